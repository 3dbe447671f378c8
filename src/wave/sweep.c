#include "wave/sweep.h"

#include "base/threads.h"

#include <stdlib.h>

typedef struct {
    const bm_sweep *sweep;
    unsigned *hand_of;
} dealt;

typedef struct {
    uint32_t clock;
    size_t item;
    bool done;
} task;

/* A thread's tasks on one clock. */
typedef struct {
    size_t first, end, undone;
    uint64_t cycles;
    bm_level *levels; /* of each piece of the clock */
} group;

typedef struct {
    const bm_sweep *sweep;
    BM_VEC(task) tasks;
    BM_VEC(group) groups;
    bm_arena arena;
    uint16_t cycle_at[BM_BLOCK_STEPS + 4], step_of[BM_BLOCK_STEPS + 1];
} hand;

uint64_t bm_sweep_cost(const bm_spool *spool, bm_bits bits)
{
    uint64_t cost = 0;
    for (uint32_t i = 0; i < bits.count; i++)
        cost += spool->change_counts[bits.pieces[i].track];
    return cost;
}

/* Puts a 1 in `rises` for each step at which the piece rises, and lists those steps in `step_of`.
 * Returns how many they are. */
static uint32_t mark_rises(const bm_block *block, bm_piece piece, bm_level *level,
                           uint16_t *restrict rises, uint16_t *restrict step_of)
{
    const bm_track track = block->tracks[piece.track];
    const bm_changes changes = bm_block_changes(block, piece.track);
    /* A change's bits for the piece: its value, and that it is unknown. */
    const uint64_t high = BM_BIT(16 + piece.shift), unsure = high << track.width;
    const uint64_t levels[] = {[BM_LOW] = 0, [BM_HIGH] = high, [BM_UNSURE] = unsure};
    uint64_t before = levels[*level];
    uint32_t count = 0;
    for (const uint8_t *next = changes.next; next < changes.end; next += changes.stride) {
        const uint64_t change = bm_load_le64(next), now = change & (high | unsure);
        const uint16_t step = (uint16_t)change;
        if (BM_UNLIKELY(bm_change_step(next + changes.stride) == step) &&
            next + changes.stride < changes.end)
            continue;
        const uint16_t is_rise = ((before == 0) & (now == high)) | track.pulses;
        rises[step] |= is_rise;
        step_of[count] = step;
        count += is_rise;
        before = now;
    }
    *level = before == 0 ? BM_LOW : before == high ? BM_HIGH : BM_UNSURE;
    return count;
}

/* Lists the marked steps afresh. What a simulator writes as dumping resumes is the clock's level,
 * not an edge. */
static uint32_t list_rises(const bm_spool *spool, const bm_block *block, uint16_t *rises,
                           uint16_t *step_of)
{
    size_t gap = bm_spool_next_gap(spool, block->times[0]);
    uint32_t count = 0;
    for (uint32_t step = 0; step < block->steps; step++) {
        while (gap < spool->gaps.count && spool->gaps.items[gap].on < block->times[step])
            gap++;
        if (gap < spool->gaps.count && block->times[step] > spool->gaps.items[gap].off)
            rises[step] = 0;
        step_of[count] = (uint16_t)step;
        count += rises[step];
    }
    return count;
}

/* Running sums, four at a time: the product has each lane plus all those below it. */
static void accumulate(uint16_t *values, uint32_t count)
{
    const uint64_t each_lane = 0x0001000100010001;
    for (uint64_t at = 0, so_far = 0; at < count && !BM_BIG_ENDIAN; at += 4) {
        const uint64_t sums = bm_load_le64(values + at) * each_lane;
        bm_store_le64(values + at, sums + so_far * each_lane);
        so_far += sums >> 48;
    }
    for (uint32_t at = 1; at < count && BM_BIG_ENDIAN; at++)
        values[at] = (uint16_t)(values[at] + values[at - 1]);
}

static bm_edges find_edges(hand *h, group *g, bm_bits clock, const bm_block *block)
{
    const bm_spool *spool = h->sweep->spool;
    memset(h->cycle_at, 0, (block->steps + 4) * sizeof *h->cycle_at);
    uint32_t count = 0;
    for (uint32_t i = 0; i < clock.count; i++)
        count = mark_rises(block, clock.pieces[i], &g->levels[i], h->cycle_at, h->step_of);
    if (clock.count > 1 || spool->gaps.count > 0)
        count = list_rises(spool, block, h->cycle_at, h->step_of);
    accumulate(h->cycle_at, block->steps);
    g->cycles += count;
    return (bm_edges){g->cycles - count, count, h->cycle_at, h->step_of};
}

static bm_status visit_group(hand *h, group *g, const bm_block *block, unsigned worker,
                             bm_error *err)
{
    const bm_sweep *sweep = h->sweep;
    const uint32_t clock = h->tasks.items[g->first].clock;
    const bm_edges edges =
        clock == BM_NONE ? (bm_edges){0} : find_edges(h, g, sweep->clocks[clock], block);
    for (task *next = h->tasks.items + g->first; next < h->tasks.items + g->end; next++) {
        if (next->done)
            continue;
        bm_visit visit = {next->item, worker, block, clock == BM_NONE ? NULL : &edges, false};
        BM_TRY(sweep->visit(sweep->context, &visit, err));
        next->done = visit.done;
        g->undone -= visit.done;
    }
    return BM_OK;
}

static int by_clock(const void *a, const void *b)
{
    const task *x = a, *y = b;
    return x->clock != y->clock ? BM_ORDER(x->clock, y->clock) : BM_ORDER(x->item, y->item);
}

static bm_status take_tasks(hand *h, const unsigned *hand_of, size_t index, bm_error *err)
{
    const bm_sweep *sweep = h->sweep;
    for (size_t item = 0; item < sweep->item_count; item++)
        if (hand_of[item] == index)
            BM_NEED(BM_PUSH(h->tasks, (task){sweep->items[item].clock, item, false}), err);
    BM_SORT(h->tasks, by_clock);
    for (size_t i = 0; i < h->tasks.count; i++) {
        const uint32_t clock = h->tasks.items[i].clock;
        if (i == 0 || clock != h->tasks.items[i - 1].clock) {
            const uint32_t pieces = clock == BM_NONE ? 0 : sweep->clocks[clock].count;
            const group next = {.first = i, .levels = BM_NEW(&h->arena, bm_level, pieces)};
            BM_NEED(next.levels && BM_PUSH(h->groups, next), err);
            for (uint32_t piece = 0; piece < pieces; piece++)
                next.levels[piece] = BM_UNSURE;
        }
        BM_LAST(h->groups).end = i + 1;
        BM_LAST(h->groups).undone++;
    }
    return BM_OK;
}

static bm_status visit_blocks(hand *h, unsigned worker, bm_error *err)
{
    const bm_spool *spool = h->sweep->spool;
    bool any_undone = true;
    for (size_t index = 0; index < spool->blocks.count && any_undone; index++) {
        const bm_block block = bm_spool_block(spool, index);
        any_undone = false;
        for (size_t i = 0; i < h->groups.count; i++) {
            if (h->groups.items[i].undone > 0)
                BM_TRY(visit_group(h, &h->groups.items[i], &block, worker, err));
            any_undone |= h->groups.items[i].undone > 0;
        }
    }
    return BM_OK;
}

static bm_status play_hand(void *context, size_t index, unsigned worker, bm_error *err)
{
    const dealt *deal = context;
    hand *h = calloc(1, sizeof *h);
    BM_NEED(h, err);
    h->sweep = deal->sweep;
    bm_status status = take_tasks(h, deal->hand_of, index, err);
    if (status == BM_OK)
        status = visit_blocks(h, worker, err);
    free(h->tasks.items);
    free(h->groups.items);
    bm_arena_free(&h->arena);
    free(h);
    return status;
}

bm_status bm_sweep_run(const bm_sweep *sweep, bm_error *err)
{
    const unsigned hands = (unsigned)BM_MIN(sweep->threads, sweep->item_count);
    dealt deal = {sweep, calloc(sweep->item_count + 1, sizeof *deal.hand_of)};
    uint64_t *costs = calloc(sweep->item_count + 1, sizeof *costs);
    bm_status status = deal.hand_of && costs ? BM_OK : bm_no_memory(err);
    for (size_t item = 0; status == BM_OK && item < sweep->item_count; item++)
        costs[item] = sweep->items[item].cost;
    if (status == BM_OK)
        status = bm_threads_deal(costs, sweep->item_count, hands, deal.hand_of, err);
    if (status == BM_OK)
        status = bm_threads_run(hands, hands, play_hand, &deal, err);
    free(costs);
    free(deal.hand_of);
    return status;
}
