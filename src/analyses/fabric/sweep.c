#include "analyses/fabric/sweep.h"

#include "base/threads.h"

#include <stdlib.h>

enum { ALL_WINDOWS = 1 << 16, SMALLEST_WINDOW = 64, AHEAD = 4 };

/* In place of an end: for a transaction that has none, and after a port's last. */
static const uint64_t still_open = UINT64_MAX - 2, exhausted = UINT64_MAX - 1;

static bm_status fill(void *context, size_t index, unsigned worker, bm_error *err)
{
    (void)worker, (void)err;
    const bm_sweep *sweep = context;
    bm_window *window = sweep->ranked[index];
    const bm_vertex *node = &sweep->graph->nodes[window->node];
    window->habits = bm_habits_of(node);
    bm_window_rewind(window, node, false);
    return BM_OK;
}

bm_status bm_sweep_start(bm_sweep *sweep, const bm_graph *graph, bm_error *err)
{
    *sweep = (bm_sweep){.graph = graph};
    sweep->windows = BM_NEW(&sweep->arena, bm_window, graph->node_count);
    sweep->ranked = BM_NEW(&sweep->arena, bm_window *, graph->node_count);
    sweep->losers = BM_NEW(&sweep->arena, bm_entrant, graph->node_count);
    BM_NEED(sweep->windows && sweep->ranked && sweep->losers, err);
    uint64_t ports = 0, transactions = 0, reach = BM_LONGEST_REACH;
    for (const bm_vertex *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        ports += node->is_mapped;
        transactions += node->is_mapped ? node->log->count : 0;
    }
    while (reach > SMALLEST_WINDOW && reach * ports > ALL_WINDOWS)
        reach /= 2;
    const bool has_all = transactions <= ALL_WINDOWS;
    sweep->rings = bm_pages_new((has_all ? ALL_WINDOWS : reach * ports) * sizeof(bm_passage),
                                transactions >= ALL_WINDOWS / 8);
    BM_NEED(sweep->rings.bytes, err);
    bm_passage *ring = (void *)sweep->rings.bytes;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const bm_vertex *node = &graph->nodes[i];
        if (!node->is_mapped)
            continue;
        bm_window *window = sweep->ranked[sweep->count++] = &sweep->windows[i];
        BM_NEED(bm_window_start(window, graph, i, &sweep->arena), err);
        window->ring = ring;
        window->mask = (has_all ? ALL_WINDOWS : reach) - 1;
        window->reach = reach;
        ring += BM_MIN(window->mask + 1, window->ended);
    }
    return bm_threads_run(graph->activity->threads, sweep->count, fill, sweep, err);
}

void bm_sweep_free(bm_sweep *sweep)
{
    free(sweep->rings.block);
    bm_arena_free(&sweep->arena);
}

/* For its next passage, or the one after. */
BM_INLINE bm_entrant entrant_of(const bm_window *window, uint64_t index)
{
    if (BM_UNLIKELY(index >= window->ended))
        return (bm_entrant){index < window->reader.port->count ? still_open : exhausted,
                            window->rank};
    const bm_passage *ahead =
        &window->ring[BM_MIN(index + AHEAD, window->loaded - 1) & window->mask];
    BM_PREFETCH(&ahead->end);
    BM_PREFETCH(&ahead->route);
    const uint64_t end = window->ring[index & window->mask].end;
    return (bm_entrant){BM_MIN(end, still_open), window->rank};
}

BM_INLINE bool is_earlier(bm_entrant one, bm_entrant other)
{
    return one.end < other.end + (one.rank < other.rank);
}

static int downstream_first(const void *a, const void *b)
{
    const bm_window *x = *(bm_window *const *)a, *y = *(bm_window *const *)b;
    return x->depth != y->depth ? BM_ORDER(y->depth, x->depth) : BM_ORDER(x->node, y->node);
}

/* The windows are the leaves of a knock-out tournament, and each match keeps its loser. Returns the
 * winner under a match. */
static bm_entrant play(bm_sweep *sweep, size_t match)
{
    if (match >= sweep->count)
        return entrant_of(sweep->ranked[match - sweep->count], 0);
    const bm_entrant one = play(sweep, 2 * match), other = play(sweep, 2 * match + 1);
    sweep->losers[match] = is_earlier(one, other) ? other : one;
    return is_earlier(one, other) ? one : other;
}

/* Plays the winner's matches again for its following passage, with no branch on who wins. */
BM_INLINE bm_entrant replay(const bm_sweep *sweep, const bm_window *window)
{
    bm_entrant own = entrant_of(window, window->next + 1), *losers = sweep->losers;
    for (size_t match = (sweep->count + own.rank) / 2; match > 0; match /= 2) {
        const bm_entrant other = losers[match];
        const uint64_t loses = -(uint64_t)is_earlier(other, own);
        const bm_entrant swap = {(own.end ^ other.end) & loses, (own.rank ^ other.rank) & loses};
        losers[match] = (bm_entrant){other.end ^ swap.end, other.rank ^ swap.rank};
        own = (bm_entrant){own.end ^ swap.end, own.rank ^ swap.rank};
    }
    return own;
}

void bm_sweep_rewind(bm_sweep *sweep)
{
    for (size_t i = 0; i < sweep->count; i++)
        bm_window_rewind(sweep->ranked[i], &sweep->graph->nodes[sweep->ranked[i]->node],
                         sweep->counts_words);
    bm_sort(sweep->ranked, sweep->count, sizeof *sweep->ranked, downstream_first);
    for (uint32_t i = 0; i < sweep->count; i++)
        sweep->ranked[i]->rank = i;
    sweep->given = NULL;
    sweep->winner = sweep->count ? play(sweep, 1) : (bm_entrant){exhausted, 0};
}

bm_passage *bm_sweep_next(bm_sweep *sweep, bm_ref *ref)
{
    bm_window *window = sweep->given;
    if (BM_LIKELY(window))
        bm_window_pass(window, sweep->given_end);
    if (BM_UNLIKELY(sweep->winner.end == exhausted))
        return NULL;
    window = sweep->given = sweep->ranked[sweep->winner.rank];
    sweep->winner = replay(sweep, window);
    const bm_vertex *node = &sweep->graph->nodes[window->node];
    bm_passage *next = bm_window_at(window, window->next);
    uint64_t *last_end = &window->last_end[bm_channel_of(node, next->write)];
    next->held_from = BM_MAX(next->start - BM_MIN(window->period, next->start), *last_end);
    if (next->end != BM_UNKNOWN && !next->is_withdrawn)
        *last_end = next->end;
    sweep->given_end = next->end;
    *ref = bm_ref_of(window->node, window->next);
    return next;
}

void bm_sweep_bring(bm_window *window, bm_entrant passage)
{
    while (is_earlier(entrant_of(window, window->next), passage))
        bm_window_pass(window, bm_window_at(window, window->next)->end);
}

const bm_passage *bm_sweep_bring_to(bm_window *window, uint64_t index)
{
    while (window->next < index)
        bm_window_pass(window, bm_window_at(window, window->next)->end);
    return bm_window_at(window, index);
}

bm_entrant bm_sweep_place(const bm_window *window, uint64_t end_cycle)
{
    const uint64_t end = end_cycle == BM_UNKNOWN
                             ? BM_UNKNOWN
                             : bm_cycles_time(window->reader.port->clock, end_cycle);
    return (bm_entrant){BM_MIN(end, still_open), window->rank};
}
