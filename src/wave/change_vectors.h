/* A track's changes four at a time, in the lanes of an AVX2 vector. */
#ifndef BM_WAVE_CHANGE_VECTORS_H
#define BM_WAVE_CHANGE_VECTORS_H

#include "base/cpus.h"
#include "wave/spool.h"

#if defined(__x86_64__)
#include <immintrin.h>

BM_AVX2 BM_INLINE __m256i bm_each_lane(uint64_t value)
{
    return _mm256_set1_epi64x((int64_t)value);
}

/* Reading four takes in a fifth, and the slack after that. */
BM_INLINE bool bm_has_four(bm_changes changes)
{
    return (size_t)(changes.end - changes.next) > 4 * (size_t)changes.stride;
}

BM_AVX2 BM_INLINE __m256i bm_take_four(bm_changes *changes)
{
    const size_t stride = changes->stride;
    const int64_t first = 0x0706050403020100, second = first + (int64_t)BM_EACH_BYTE(stride);
    const __m256i pairs = _mm256_loadu2_m128i((const void *)(changes->next + 2 * stride),
                                              (const void *)changes->next);
    BM_PREFETCH_AHEAD(changes->next);
    changes->next += 4 * stride;
    return _mm256_shuffle_epi8(pairs, _mm256_setr_epi64x(first, second, first, second));
}

/* How each of them differs from the change before it. */
BM_AVX2 BM_INLINE __m256i bm_flips_of(__m256i now, __m256i before)
{
    return _mm256_xor_si256(
        now, _mm256_alignr_epi8(now, _mm256_permute2x128_si256(before, now, 0x21), 8));
}

BM_AVX2 BM_INLINE uint64_t bm_last_lane(__m256i lanes)
{
    return (uint64_t)_mm256_extract_epi64(lanes, 3);
}
#endif

#endif
