/* Brings some of a vector's eight lanes together, lowest first. AVX2 has no instruction for that,
 * so a table has the shuffle for each set of lanes. */
#ifndef BM_BASE_LANE_LISTS_H
#define BM_BASE_LANE_LISTS_H

#include "base/compiler.h"
#include "base/cpus.h"

/* The lanes' numbers, a byte each; and for lanes of two bytes, the numbers of their bytes. */
extern const uint64_t bm_lane_lists[256];
extern const bm_u128 bm_pair_lists[256];

#if defined(__x86_64__)
#include <immintrin.h>

BM_AVX2 BM_INLINE __m256i bm_lane_numbers(unsigned set)
{
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&bm_lane_lists[set]));
}

/* These write the whole vector. */

BM_AVX2 BM_INLINE void bm_store_lanes(void *to, unsigned set, __m256i lanes)
{
    _mm256_storeu_si256(to, _mm256_permutevar8x32_epi32(lanes, bm_lane_numbers(set)));
}

BM_AVX2 BM_INLINE void bm_store_pairs(void *to, unsigned set, __m128i lanes)
{
    _mm_storeu_si128(to,
                     _mm_shuffle_epi8(lanes, _mm_load_si128((const void *)&bm_pair_lists[set])));
}
#endif

#endif
