#include "profile/histogram.h"

uint64_t bm_histogram_floor(size_t bucket)
{
    return bucket < 256 ? bucket : (uint64_t)(128 + bucket % 128) << (bucket / 128 - 1);
}

bool bm_histogram_add(bm_histogram *histogram, uint64_t value, uint64_t count)
{
    const size_t bucket = bm_histogram_bucket(value);
    while (histogram->counts.count <= bucket)
        if (!BM_PUSH(histogram->counts, 0))
            return false;
    histogram->counts.items[bucket] += count;
    return true;
}

uint64_t bm_histogram_quantile(const bm_histogram *histogram, unsigned thousandths, uint64_t min,
                               uint64_t max)
{
    const bm_u64s *counts = &histogram->counts;
    bm_u128 total = 0;
    for (size_t bucket = 0; bucket < counts->count; bucket++)
        total += counts->items[bucket];
    const bm_u128 rank = (total * thousandths + 999) / 1000;

    bm_u128 seen = 0;
    for (size_t bucket = 0; bucket < counts->count && rank < total; bucket++) {
        seen += counts->items[bucket];
        if (seen >= rank) {
            const uint64_t floor = bm_histogram_floor(bucket);
            const uint64_t middle = floor + (bm_histogram_floor(bucket + 1) - floor) / 2;
            return BM_MAX(min, BM_MIN(middle, max));
        }
    }
    return max;
}
