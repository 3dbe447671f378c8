/* A log-linear histogram: exact up to 255, then 128 buckets an octave, so that any value is within
 * 0.4% of its bucket's middle. Histograms add. A zeroed one is empty; free(counts.items). */
#ifndef BM_MODEL_HISTOGRAM_H
#define BM_MODEL_HISTOGRAM_H

#include "base/vec.h"

typedef struct {
    bm_u64s counts; /* by bucket, up to the highest that is used */
} bm_histogram;

static inline size_t bm_histogram_bucket(uint64_t value)
{
    const unsigned dropped = BM_HIGHEST_BIT(value | 128) - 7;
    return (size_t)dropped * 128 + (size_t)(value >> dropped);
}

/* The lowest value that falls in a bucket. */
uint64_t bm_histogram_floor(size_t bucket);

/* These return false when memory runs out. */
BM_MUST_CHECK bool bm_histogram_add(bm_histogram *histogram, uint64_t value, uint64_t count);

BM_MUST_CHECK static inline bool bm_histogram_add_one(bm_histogram *histogram, uint64_t value)
{
    const size_t bucket = bm_histogram_bucket(value);
    if (BM_UNLIKELY(bucket >= histogram->counts.count))
        return bm_histogram_add(histogram, value, 1);
    histogram->counts.items[bucket]++;
    return true;
}

BM_MUST_CHECK bool bm_histogram_merge(bm_histogram *sum, const bm_histogram *more);

bm_u128 bm_histogram_count(const bm_histogram *histogram);
/* Of its values, each taken at its bucket's floor: exact if none is above 256. */
uint64_t bm_histogram_sum(const bm_histogram *histogram);

/* The nearest-rank quantile, in thousandths, of two histograms whose values span min to max. */
uint64_t bm_histograms_quantile(const bm_histogram *one, const bm_histogram *other,
                                unsigned thousandths, uint64_t min, uint64_t max);

#endif
