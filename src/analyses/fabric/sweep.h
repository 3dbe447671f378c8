/* Goes through the transactions of all ports in the order of their ends. */
#ifndef BM_ANALYSES_FABRIC_SWEEP_H
#define BM_ANALYSES_FABRIC_SWEEP_H

#include "analyses/fabric/window.h"
#include "base/pages.h"

/* A passage's place in the sweep: its end, and then its window's rank. */
typedef struct {
    uint64_t end, rank;
} bm_entrant;

typedef struct {
    const bm_graph *graph;
    bool counts_words; /* in the ports that may */
    bm_arena arena;
    bm_pages rings;
    bm_window *windows; /* one for each node; empty unless it is memory-mapped */
    bm_window **ranked; /* those that are not empty */
    bm_entrant *losers;
    size_t count;
    bm_entrant winner; /* a turn early, so that nothing waits for it to be worked out */
    bm_window *given;  /* which had the last passage */
    uint64_t given_end;
} bm_sweep;

/* Free it whatever happens. */
BM_MUST_CHECK bm_status bm_sweep_start(bm_sweep *sweep, const bm_graph *graph, bm_error *err);
void bm_sweep_free(bm_sweep *sweep);
/* Begins a pass. */
void bm_sweep_rewind(bm_sweep *sweep);
/* NULL after the last. Of those that end together, the one furthest downstream comes first. */
bm_passage *bm_sweep_next(bm_sweep *sweep, bm_ref *ref);

/* Instead of that, brings one window to where the sweep would have it at another's passage, which
 * is not before the last that it was brought to. Nothing gets its `held_from`. */
void bm_sweep_bring(bm_window *window, bm_entrant passage);
/* The same for a passage of its own. */
const bm_passage *bm_sweep_bring_to(bm_window *window, uint64_t index);
/* That of a window's passage which ends in this cycle. */
bm_entrant bm_sweep_place(const bm_window *window, uint64_t end_cycle);

/* Reads and writes share channel 0, unless the port has one for each. */
static inline bool bm_channel_of(const bm_vertex *node, bool write)
{
    return write & node->activity->has_split_channels;
}

static inline bm_passage *bm_sweep_at(const bm_sweep *sweep, bm_ref ref)
{
    if (ref == BM_UNKNOWN)
        return NULL;
    return bm_window_at(&sweep->windows[bm_ref_port(ref)], bm_ref_index(ref));
}

#endif
