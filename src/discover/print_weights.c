#include "discover/print_weights.h"

#include "wave/change_vectors.h"

static const uint64_t offset = 0x243f6a8885a308d3, odd = 0x9e3779b1;

/* Its products are of 32 bits by 32, which vectors are quick at. */
uint64_t bm_weight_of(uint64_t cycle)
{
    const uint64_t moved = cycle + offset, mixed = (uint32_t)moved * odd + moved;
    return (uint32_t)mixed * (mixed >> 32) + mixed;
}

BM_INLINE void add(bm_print *print, bm_changes changes, const bm_edges *edges, unsigned shift)
{
    const uint64_t first = edges->first;
    const uint16_t *cycle_at = edges->cycle_at;
    uint64_t by_flips[1 << BM_PRINT_BITS] = {0};
    uint32_t levels = print->levels;
    for (const uint8_t *next = changes.next; next < changes.end; next += changes.stride) {
        const uint32_t now = next[2 + shift / 8] >> shift % 8 & ((1 << BM_PRINT_BITS) - 1);
        by_flips[now ^ levels] ^= bm_weight_of(first + cycle_at[bm_change_step(next)]);
        levels = now;
    }
    print->levels = levels;
    BM_UNROLL_ALL
    for (unsigned i = 0; i < BM_PRINT_BITS << BM_PRINT_BITS; i++)
        if (i / BM_PRINT_BITS >> i % BM_PRINT_BITS & 1)
            print->weights[i % BM_PRINT_BITS] ^= by_flips[i / BM_PRINT_BITS];
}

void bm_print_add(bm_print *print, bm_changes changes, const bm_edges *edges)
{
    if (print->range.shift == 0)
        add(print, changes, edges, 0);
    else
        add(print, changes, edges, print->range.shift);
}

#if defined(__x86_64__)
/* For cycles that have had the offset added. */
BM_AVX2 BM_INLINE __m256i weights_of(__m256i moved)
{
    const __m256i mixed = _mm256_add_epi64(_mm256_mul_epu32(moved, bm_each_lane(odd)), moved);
    return _mm256_add_epi64(_mm256_mul_epu32(mixed, _mm256_srli_epi64(mixed, 32)), mixed);
}

/* Of the four changes that start at `first`. */
BM_AVX2 BM_INLINE __m256i cycles_of(__m256i four, const uint8_t *first, size_t stride,
                                    const bm_edges *edges)
{
    const __m256i steps = _mm256_and_si256(four, bm_each_lane(UINT16_MAX));
    if (edges->lead)
        return _mm256_srli_epi64(_mm256_add_epi64(steps, bm_each_lane(edges->lead)), 1);
    const uint16_t *at = edges->cycle_at;
    return _mm256_setr_epi64x(at[bm_change_step(first)], at[bm_change_step(first + stride)],
                              at[bm_change_step(first + 2 * stride)],
                              at[bm_change_step(first + 3 * stride)]);
}

/* Leaves the last few changes. */
BM_AVX2 BM_INLINE bm_changes add_in_vectors(bm_print *print, bm_changes changes, bm_edges edges,
                                            unsigned width)
{
    const unsigned shift = 16u + print->range.shift;
    __m256i before = bm_each_lane((uint64_t)print->levels << shift), sums[BM_PRINT_BITS] = {0};
    while (bm_has_four(changes)) {
        const uint8_t *first = changes.next;
        const __m256i now = bm_take_four(&changes), flips = bm_flips_of(now, before);
        const __m256i weights = weights_of(_mm256_add_epi64(
            cycles_of(now, first, changes.stride, &edges), bm_each_lane(edges.first + offset)));
        BM_UNROLL
        for (unsigned bit = 0; bit < width; bit++) {
            const __m256i own = bm_each_lane(BM_BIT(shift + bit));
            const __m256i has_flipped = _mm256_cmpeq_epi64(_mm256_and_si256(flips, own), own);
            sums[bit] = _mm256_xor_si256(sums[bit], _mm256_and_si256(weights, has_flipped));
        }
        before = now;
    }
    BM_UNROLL
    for (unsigned bit = 0; bit < width; bit++)
        print->weights[bit] ^=
            (uint64_t)(sums[bit][0] ^ sums[bit][1] ^ sums[bit][2] ^ sums[bit][3]);
    print->levels = bm_last_lane(before) >> shift & ((1 << BM_PRINT_BITS) - 1);
    return changes;
}

BM_AVX2 void bm_print_add_in_vectors(bm_print *print, bm_changes changes, const bm_edges *edges)
{
    const unsigned width = print->range.width;
    bm_print_add(print,
                 width == 1   ? add_in_vectors(print, changes, *edges, 1)
                 : width == 2 ? add_in_vectors(print, changes, *edges, 2)
                 : width == 3 ? add_in_vectors(print, changes, *edges, 3)
                              : add_in_vectors(print, changes, *edges, BM_PRINT_BITS),
                 edges);
}
#else
void bm_print_add_in_vectors(bm_print *print, bm_changes changes, const bm_edges *edges)
{
    bm_print_add(print, changes, edges);
}
#endif
