#include "wave/sieve.h"

#include "wave/change_vectors.h"

static size_t pick_one_by_one(bm_sieve *sieve, bm_changes changes, uint64_t *picked)
{
    const uint64_t kept = sieve->mask | UINT16_MAX;
    uint64_t last = sieve->last, ever = 0;
    size_t count = 0;
    BM_UNROLL
    for (; changes.next < changes.end; changes.next += changes.stride) {
        const uint64_t whole = bm_load_le64(changes.next), change = whole & kept;
        picked[count] = change;
        count += (change ^ last) > UINT16_MAX;
        ever |= whole;
        last = change;
    }
    sieve->ever |= ever;
    return count;
}

#if defined(__x86_64__)
BM_AVX512 static size_t pick_in_vectors(bm_sieve *sieve, bm_changes changes, uint64_t *picked)
{
    const __m512i places = bm_change_places(changes.stride);
    const __m512i mask = bm_each_lane(sieve->mask), kept = bm_each_lane(sieve->mask | UINT16_MAX);
    __m512i before = bm_each_lane(sieve->last), ever = _mm512_setzero_si512();
    size_t count = 0;
    for (__mmask8 live; changes.next < changes.end;) {
        const __m512i whole = bm_take_eight(&changes, places, &live);
        const __m512i now = _mm512_and_si512(whole, kept);
        const __m512i flips = _mm512_xor_si512(now, _mm512_alignr_epi64(now, before, 7));
        const __mmask8 differ = _mm512_mask_test_epi64_mask(live, flips, mask);
        _mm512_storeu_si512(picked + count, _mm512_maskz_compress_epi64(differ, now));
        count += BM_BIT_COUNT(differ);
        ever = _mm512_or_si512(ever, whole);
        before = now;
    }
    sieve->ever |= (uint64_t)_mm512_reduce_or_epi64(ever);
    return count;
}
#else
#define pick_in_vectors pick_one_by_one
#endif

size_t bm_sieve_pick(bm_sieve *sieve, uint64_t picked[BM_SIEVE_ROOM])
{
    bm_changes some = sieve->changes;
    some.end = some.next + BM_MIN(some.end - some.next, (ptrdiff_t)some.stride * BM_SIEVE_CHANGES);
    sieve->changes.next = some.end;
    const size_t count = sieve->has_vectors ? pick_in_vectors(sieve, some, picked)
                                            : pick_one_by_one(sieve, some, picked);
    sieve->last = count ? picked[count - 1] & sieve->mask : sieve->last;
    return count;
}
