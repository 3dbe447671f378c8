#include "wave/watch.h"

/* Lowers *next_step to that of the next change. */
static uint64_t value_before(const bm_watch *watch, const bm_block *block, uint32_t step,
                             uint32_t *next_step)
{
    uint64_t value = watch->before;
    for (uint32_t i = 0, at = 0; i < watch->bits.count; at += watch->bits.ranges[i++].width) {
        const bm_bit_range range = watch->bits.ranges[i];
        const bm_changes changes = bm_block_changes(block, range.track);
        const uint8_t *next = bm_change_from(changes, step);
        if (next < changes.end)
            *next_step = BM_MIN(*next_step, bm_change_step(next));
        if (next > changes.next)
            value = (value & ~(bm_low_bits(range.width) << at)) |
                    (uint64_t)bm_range_value(range, bm_change_value(next - changes.stride)) << at;
    }
    return value;
}

uint64_t bm_watch_read(const bm_watch *watch, const bm_visit *visit, uint64_t cycle,
                       uint64_t *until)
{
    const bm_edges *edges = visit->edges;
    uint32_t next = BM_BLOCK_STEPS;
    const uint64_t value =
        value_before(watch, visit->block, edges->step_of[cycle - edges->first], &next);
    if (next < BM_BLOCK_STEPS)
        *until = BM_MIN(*until, edges->first + edges->cycle_at[next]);
    return value;
}

void bm_watch_finish(bm_watch *watch, const bm_block *block)
{
    uint32_t none = 0;
    watch->before = value_before(watch, block, block->steps, &none);
}

typedef struct {
    bm_bit_range range;
    uint64_t from, time;
    bool was_high;
} search;

static bm_status search_block(void *context, bm_visit *visit, bm_error *err)
{
    (void)err;
    search *s = context;
    bm_changes changes = bm_block_changes(visit->block, s->range.track);
    for (; changes.next < changes.end && !visit->done; changes.next += changes.stride) {
        if (!bm_change_is_final(&changes))
            continue;
        const uint64_t time = bm_time_at(visit->block->times, bm_change_step(changes.next));
        const bool is_high = bm_range_value(s->range, bm_change_value(changes.next));
        if (time >= s->from && is_high && !s->was_high) {
            s->time = time;
            visit->done = true;
        }
        s->was_high = is_high;
    }
    return BM_OK;
}

bm_status bm_watch_rise(const bm_spool *spool, bm_bits bit, uint64_t from, uint64_t *time,
                        bm_error *err)
{
    search s = {bit.ranges[0], from, UINT64_MAX, false};
    const bm_pass_item item = {BM_NONE, 1};
    const bm_pass all = {spool,        1, .items = &item, .item_count = 1, .visit = search_block,
                         .context = &s};
    const bm_status status = bm_pass_run(&all, err);
    *time = s.time;
    return status;
}
