/* A dump that is mostly idle has far more pulses than changes. Then the merged blocks are not
 * stored, but made again whenever a pass comes to them. */
#include "wave/pulses.h"

#include <stdlib.h>

enum { HALF_BLOCK = BM_BLOCK_STEPS / 2, MOST_STORED_PULSES_PER_STEP = 4 };

/* What a merged block is made of: some steps of a source block, and some pulses. */
typedef struct {
    size_t block;
    uint32_t first_step, end_step, steps;
    uint64_t first_pulse, end_pulse;
} recipe;

typedef struct {
    bm_spool source;
    uint32_t track;
    bm_zs first, period, tick;
    BM_VEC(recipe) recipes;
} merger;

static uint64_t time_of_pulse(const merger *m, uint64_t pulse)
{
    return (uint64_t)((m->first + pulse * m->period) / m->tick);
}

static uint64_t pulses_up_to(const merger *m, uint64_t time)
{
    const bm_zs end = (time + (bm_zs)1) * m->tick;
    return end > m->first ? (uint64_t)((end - m->first + m->period - 1) / m->period) : 0;
}

static bm_changes changes_of(const recipe *r, const bm_block *source, uint32_t track)
{
    const bm_changes all = bm_block_changes(source, track);
    return (bm_changes){bm_change_from(all, r->first_step), bm_change_from(all, r->end_step),
                        all.stride};
}

/* Fills in the times and the pulses, and says where each of the source's steps went. */
static void merge_times(const merger *m, const recipe *r, const bm_block *source, uint64_t *times,
                        uint8_t *pulses, uint16_t *new_step)
{
    /* A division for each pulse would cost more than all the rest. */
    const uint64_t whole_ticks = (uint64_t)(m->period / m->tick);
    const bm_zs fraction = m->period % m->tick;
    bm_zs carried = (m->first + r->first_pulse * m->period) % m->tick;
    uint64_t due = time_of_pulse(m, r->first_pulse), left = r->end_pulse - r->first_pulse;
    const uint32_t stride = source->tracks[m->track].change_bytes;
    for (uint32_t step = 0, old = r->first_step; step < r->steps; step++) {
        const uint64_t change = old < r->end_step ? bm_time_at(source->times, old) : UINT64_MAX;
        const bool is_pulse = left > 0 && due <= change;
        times[step] = is_pulse ? due : change;
        if (times[step] == change)
            new_step[old++ - r->first_step] = (uint16_t)step;
        if (!is_pulse)
            continue;
        bm_change_write(pulses, step, 1);
        pulses += stride;
        left--;
        carried += fraction;
        due += whole_ticks + (carried >= m->tick);
        carried -= carried >= m->tick ? m->tick : 0;
    }
}

static bm_status make_block(const void *context, size_t index, bm_block_builder *builder,
                            bm_error *err)
{
    const merger *m = context;
    const recipe *r = &m->recipes.items[index];
    const bm_block source = bm_spool_block(&m->source, r->block);
    BM_TRY(bm_block_builder_start(builder, &m->source, err));
    uint32_t *cursors = builder->cursors.items;
    for (uint32_t track = 0; track < builder->cursors.count; track++) {
        const bm_changes changes = changes_of(r, &source, track);
        cursors[track] = (uint32_t)(changes.end - changes.next);
    }
    cursors[m->track] =
        (uint32_t)(r->end_pulse - r->first_pulse) * source.tracks[m->track].change_bytes;
    uint64_t *times;
    BM_TRY(bm_block_builder_lay_out(builder, r->steps, &times, err));

    uint16_t new_step[HALF_BLOCK] = {0};
    merge_times(m, r, &source, times, builder->bytes.items + cursors[m->track], new_step);
    for (uint32_t track = 0; track < builder->cursors.count; track++) {
        uint8_t *out = builder->bytes.items + cursors[track];
        for (bm_changes old = changes_of(r, &source, track); old.next < old.end;
             old.next += old.stride, out += old.stride)
            bm_change_write(out, new_step[bm_change_step(old.next) - r->first_step],
                            bm_change_with_flags(old.next));
    }
    return BM_OK;
}

/* Takes up to half a block of steps, and up to half a block of pulses. */
static void fill_recipe(const merger *m, const bm_block *source, recipe *r)
{
    const uint32_t most = BM_MIN(r->first_step + HALF_BLOCK, source->steps);
    const uint64_t in_reach = pulses_up_to(m, bm_time_at(source->times, most - 1));
    r->end_pulse = BM_MIN(in_reach, r->first_pulse + HALF_BLOCK);
    r->steps = (uint32_t)(r->end_pulse - r->first_pulse);
    const uint64_t limit = r->end_pulse < in_reach ? time_of_pulse(m, r->end_pulse) : UINT64_MAX;
    for (r->end_step = r->first_step; r->end_step < most; r->end_step++) {
        const uint64_t time = bm_time_at(source->times, r->end_step),
                       pulses = pulses_up_to(m, time);
        if (time >= limit)
            break;
        r->steps += pulses == r->first_pulse || time_of_pulse(m, pulses - 1) != time;
    }
}

static bm_status plan(merger *m, bm_error *err)
{
    recipe r = {0};
    for (size_t index = 0; index < m->source.blocks.count; index++) {
        const bm_block source = bm_spool_block(&m->source, index);
        for (r.end_step = 0; r.end_step < source.steps;) {
            r = (recipe){.block = index, .first_step = r.end_step, .first_pulse = r.end_pulse};
            fill_recipe(m, &source, &r);
            BM_NEED(BM_PUSH(m->recipes, r), err);
        }
    }
    return BM_OK;
}

static bm_status store_blocks(const merger *m, bm_spool *merged, bm_error *err)
{
    bm_block_builder builder = {0};
    bm_status status = BM_OK;
    for (size_t i = 0; i < m->recipes.count && status == BM_OK; i++) {
        status = make_block(m, i, &builder, err);
        if (status == BM_OK)
            status = bm_spool_put(merged, &builder, err);
    }
    bm_block_builder_free(&builder);
    return status;
}

static bm_status list_blocks(const merger *m, bm_spool *merged, bm_error *err)
{
    for (size_t i = 0; i < m->recipes.count; i++) {
        const uint32_t steps = m->recipes.items[i].steps;
        /* A place's times only keep it in order. */
        const bm_block_place place = {{.size = steps * sizeof(uint64_t)}, i, i, .steps = steps};
        BM_NEED(BM_PUSH(merged->blocks, place), err);
    }
    memcpy(merged->change_counts, m->source.change_counts,
           merged->tracks->all.count * sizeof *merged->change_counts);
    merged->change_counts[m->track] = pulses_up_to(m, m->source.end);
    bm_store_free(merged->store);
    BM_NEED(merged->store = bm_store_new_sharing(m->source.store), err);
    return BM_OK;
}

static bm_status merge(merger *m, bool is_stored, bm_spool *merged, bm_error *err)
{
    const bm_spool *source = &m->source;
    BM_TRY(bm_spool_init(merged, source->tracks, source->progress, err));
    BM_TRY(plan(m, err));
    BM_TRY((is_stored ? store_blocks : list_blocks)(m, merged, err));
    for (size_t i = 0; i < source->gaps.count; i++)
        BM_NEED(BM_PUSH(merged->gaps, source->gaps.items[i]), err);
    BM_TRY(bm_spool_seal(merged, err));
    merged->tick = source->tick;
    merged->start = source->start;
    merged->end = source->end;
    return BM_OK;
}

static void free_merger(void *context)
{
    merger *m = context;
    bm_spool_free(&m->source);
    free(m->recipes.items);
    free(m);
}

bm_status bm_pulses_add(bm_spool *spool, uint32_t track, bm_zs first, bm_zs period, bm_error *err)
{
    merger *m = malloc(sizeof *m);
    BM_NEED(m, err);
    *m = (merger){*spool, track, first, period, .tick = spool->tick};
    const bool is_stored =
        pulses_up_to(m, spool->end) <= MOST_STORED_PULSES_PER_STEP * bm_spool_steps(spool);
    const bm_status status = merge(m, is_stored, spool, err);
    if (is_stored)
        free_merger(m);
    else
        spool->maker = (bm_block_maker){make_block, free_merger, m};
    return status;
}
