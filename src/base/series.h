/* A value for each cycle, kept as a list of its changes and a bit for each cycle that has one. So
 * any cycle's is found with no search. There is one of these for each 64 cycles. */
#ifndef BM_BASE_SERIES_H
#define BM_BASE_SERIES_H

#include "base/words.h"

typedef struct {
    uint64_t changes;
    const uint64_t *values; /* from before the first of the 64 */
} bm_series;

BM_INLINE uint64_t bm_series_at(const bm_series *word, uint64_t cycle)
{
    return word->values[bm_count_ones(word->changes << (~cycle & 63))];
}

/* The next cycle that has a change, or else the first of the next 64. */
BM_INLINE uint64_t bm_series_until(const bm_series *word, uint64_t cycle)
{
    return cycle + 1 + BM_LOWEST_BIT((word->changes >> 1 | BM_BIT(63)) >> cycle % 64);
}

#endif
