/* A track's changes eight at a time, in the lanes of an AVX-512 vector. */
#ifndef BM_WAVE_CHANGE_VECTORS_H
#define BM_WAVE_CHANGE_VECTORS_H

#include "base/cpus.h"
#include "wave/spool.h"

#if defined(__x86_64__)
#include <immintrin.h>

BM_AVX512 BM_INLINE __m512i bm_each_lane(uint64_t value)
{
    return _mm512_set1_epi64((long long)value);
}

/* Where each byte of eight changes comes from. */
BM_AVX512 BM_INLINE __m512i bm_change_places(uint32_t stride)
{
    const __m512i starts = _mm512_mullo_epi64(_mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0),
                                              bm_each_lane(BM_EACH_BYTE(stride)));
    return _mm512_add_epi8(starts, bm_each_lane(0x0706050403020100));
}

/* Takes eight changes, or those that are left; `live` says which lanes have one. */
BM_AVX512 BM_INLINE __m512i bm_take_eight(bm_changes *changes, __m512i places, __mmask8 *live)
{
    const uint8_t *first = changes->next;
    const size_t left = (size_t)(changes->end - first), size = 8 * (size_t)changes->stride;
    if (BM_LIKELY(left >= sizeof places)) {
        BM_PREFETCH_AHEAD(first);
        changes->next += size;
        *live = UINT8_MAX;
        return _mm512_permutexvar_epi8(places, _mm512_loadu_si512(first));
    }
    changes->next += BM_MIN(left, size);
    *live = _mm512_cmplt_epu64_mask(_mm512_and_si512(places, bm_each_lane(UINT8_MAX)),
                                    bm_each_lane(left));
    return _mm512_permutexvar_epi8(places, _mm512_maskz_loadu_epi8(BM_BIT(left) - 1, first));
}
#endif

#endif
