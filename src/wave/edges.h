/* Finding a clock's rising edges in one block of the spool. */
#ifndef BM_WAVE_EDGES_H
#define BM_WAVE_EDGES_H

#include "wave/spool.h"

/* The cycles of a block. A change at step s is first seen in cycle cycle_at[s], counted from the
 * block's first; that is `count` for a change which only a later block's cycles see. */
typedef struct {
    uint64_t first;
    uint32_t count;
    const uint16_t *cycle_at, *step_of;
    uint32_t lead;   /* if it is not 0, cycle_at[s] is (s + lead) / 2 */
    uint64_t period; /* in ticks, if they are known to be evenly spaced; else 0 */
} bm_edges;

typedef enum { BM_LOW, BM_HIGH, BM_UNSURE } bm_level;

/* The level of a one-bit range of a track that keeps unknowns. */
static inline bm_level bm_level_of(const bm_track *track, bm_bit_range range, const uint8_t *change)
{
    const uint32_t value = bm_change_value(change) >> range.shift;
    return (bm_level)((value & 1) | (value >> track->width & 1) << 1);
}

/* One thread's room for edges. */
typedef struct {
    uint16_t cycle_at[BM_BLOCK_STEPS + 4], step_of[BM_BLOCK_STEPS + 1];
} bm_edge_finder;

/* `levels` has that of each range of the clock before the block, and gets those after it. A clock
 * of several ranges has a cycle when any of them rises. The edges last until the next call, and
 * their `first` is left to the caller. */
bm_edges bm_edges_find(bm_edge_finder *finder, const bm_spool *spool, const bm_block *block,
                       bm_bits clock, bm_level *levels);

#endif
