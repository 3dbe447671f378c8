#include "wave/sieve.h"

#include "base/lane_lists.h"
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
    sieve->last = last & sieve->mask;
    sieve->ever |= ever;
    return count;
}

#if defined(__x86_64__)
BM_AVX2 static size_t pick_in_vectors(bm_sieve *sieve, bm_changes changes, uint64_t *picked)
{
    const __m256i mask = bm_each_lane(sieve->mask), kept = bm_each_lane(sieve->mask | UINT16_MAX);
    __m256i before = bm_each_lane(sieve->last), ever = _mm256_setzero_si256();
    size_t count = 0;
    while (bm_has_four(changes)) {
        const __m256i now = bm_take_four(&changes);
        const __m256i flips = _mm256_and_si256(bm_flips_of(now, before), mask);
        const __m256i is_same = _mm256_cmpeq_epi64(flips, _mm256_setzero_si256());
        const unsigned halves =
            (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(is_same)) ^ UINT8_MAX;
        bm_store_lanes(picked + count, halves, _mm256_and_si256(now, kept));
        count += BM_BIT_COUNT(halves) / 2;
        ever = _mm256_or_si256(ever, now);
        before = now;
    }
    sieve->last = bm_last_lane(before) & sieve->mask;
    sieve->ever |= (uint64_t)(ever[0] | ever[1] | ever[2] | ever[3]);
    return count + pick_one_by_one(sieve, changes, picked + count);
}
#else
#define pick_in_vectors pick_one_by_one
#endif

size_t bm_sieve_pick(bm_sieve *sieve, uint64_t picked[BM_SIEVE_CHANGES])
{
    bm_changes some = sieve->changes;
    some.end = some.next + BM_MIN(some.end - some.next, (ptrdiff_t)some.stride * BM_SIEVE_CHANGES);
    sieve->changes.next = some.end;
    return sieve->has_vectors ? pick_in_vectors(sieve, some, picked)
                              : pick_one_by_one(sieve, some, picked);
}
