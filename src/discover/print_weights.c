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
BM_AVX512 BM_INLINE __m512i weights_of(__m512i moved)
{
    const __m512i mixed = _mm512_add_epi64(_mm512_mul_epu32(moved, bm_each_lane(odd)), moved);
    return _mm512_add_epi64(_mm512_mul_epu32(mixed, _mm512_srli_epi64(mixed, 32)), mixed);
}

BM_AVX512 BM_INLINE __m512i cycles_of(__m512i changes, __mmask8 live, const bm_edges *edges)
{
    const __m512i steps = _mm512_and_si512(changes, bm_each_lane(UINT16_MAX));
    if (edges->lead)
        return _mm512_srli_epi64(_mm512_add_epi64(steps, bm_each_lane(edges->lead)), 1);
    const __m256i pairs =
        _mm512_mask_i64gather_epi32(_mm256_setzero_si256(), live, steps, edges->cycle_at, 2);
    return _mm512_and_si512(_mm512_cvtepu32_epi64(pairs), bm_each_lane(UINT16_MAX));
}

BM_AVX512 BM_INLINE uint64_t join_lanes(__m512i lanes)
{
    const __m256i four =
        _mm256_xor_si256(_mm512_castsi512_si256(lanes), _mm512_extracti64x4_epi64(lanes, 1));
    const __m128i two =
        _mm_xor_si128(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    return (uint64_t)(_mm_cvtsi128_si64(two) ^ _mm_extract_epi64(two, 1));
}

BM_AVX512 BM_INLINE void add_in_vectors(bm_print *print, bm_changes changes, bm_edges edges,
                                        unsigned width)
{
    const __m512i places = bm_change_places(changes.stride);
    const unsigned shift = 16u + print->range.shift;
    __m512i before = bm_each_lane((uint64_t)print->levels << shift), sums[BM_PRINT_BITS] = {0};
    for (__mmask8 live; changes.next < changes.end;) {
        const __m512i now = bm_take_eight(&changes, places, &live);
        const __m512i flips =
            _mm512_maskz_xor_epi64(live, now, _mm512_alignr_epi64(now, before, 7));
        const __m512i weights = weights_of(
            _mm512_add_epi64(cycles_of(now, live, &edges), bm_each_lane(edges.first + offset)));
        BM_UNROLL
        for (unsigned bit = 0; bit < width; bit++)
            sums[bit] = _mm512_mask_xor_epi64(
                sums[bit], _mm512_test_epi64_mask(flips, bm_each_lane(BM_BIT(shift + bit))),
                sums[bit], weights);
        before = now;
    }
    BM_UNROLL
    for (unsigned bit = 0; bit < width; bit++)
        print->weights[bit] ^= join_lanes(sums[bit]);
}

BM_AVX512 void bm_print_add_in_vectors(bm_print *print, bm_changes changes, const bm_edges *edges)
{
    if (changes.next == changes.end)
        return;
    if (print->range.width == 1)
        add_in_vectors(print, changes, *edges, 1);
    else if (print->range.width == 2)
        add_in_vectors(print, changes, *edges, 2);
    else
        add_in_vectors(print, changes, *edges, BM_PRINT_BITS);
    print->levels = bm_change_value(changes.end - changes.stride) >> print->range.shift &
                    ((1 << BM_PRINT_BITS) - 1);
}
#else
void bm_print_add_in_vectors(bm_print *print, bm_changes changes, const bm_edges *edges)
{
    bm_print_add(print, changes, edges);
}
#endif
