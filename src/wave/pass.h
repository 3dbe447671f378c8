/* One pass over the spool for many items at once. Items are split into shards, and a free thread
 * takes the shard that is furthest behind through a few more blocks. So no thread waits, and each
 * item is visited in order of time, by one thread at a time, whatever the thread count. */
#ifndef BM_WAVE_PASS_H
#define BM_WAVE_PASS_H

#include "base/threads.h"
#include "wave/edges.h"

typedef struct {
    size_t item;
    unsigned worker;
    const bm_block *block;
    const bm_edges *edges; /* NULL for an item with no clock */
    bool has_vectors;      /* as bm_cpu_has_avx2 says */
    bool done;             /* set it to skip the item's later blocks */
} bm_visit;

typedef struct {
    uint32_t clock; /* an index into `clocks`, or BM_NONE */
    uint64_t cost;  /* roughly, in changes */
} bm_pass_item;

typedef struct {
    const bm_spool *spool;
    unsigned threads;
    const bm_bits *clocks;
    const bm_pass_item *items;
    size_t item_count;
    bm_status (*visit)(void *context, bm_visit *visit, bm_error *err);
    void *context;
} bm_pass;

BM_MUST_CHECK bm_status bm_pass_run(const bm_pass *pass, bm_error *err);

/* How many changes the tracks of these bits have. */
uint64_t bm_pass_cost(const bm_spool *spool, bm_bits bits);

/* Whether no later change of the track has the same step. */
static inline bool bm_change_is_final(const bm_changes *changes)
{
    const uint8_t *next = changes->next + changes->stride;
    return next == changes->end || bm_change_step(next) != bm_change_step(changes->next);
}

#endif
