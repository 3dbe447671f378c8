#include "wave/spool.h"

#include "base/cpus.h"

#include <stdlib.h>

/* For the spool, and for every store that shares its budget. */
enum { MEMORY_BYTES = 24 << 20 };

bm_status bm_spool_init(bm_spool *spool, const bm_track_set *tracks, bm_spool_progress progress,
                        bm_error *err)
{
    *spool = (bm_spool){.tracks = tracks,
                        .change_counts = calloc(tracks->all.count + 1, sizeof(uint64_t)),
                        .store = bm_store_new(MEMORY_BYTES),
                        .has_vectors = bm_cpu_has_avx512(),
                        .progress = progress,
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    BM_NEED(spool->change_counts && spool->store, err);
    return BM_OK;
}

void bm_spool_free(bm_spool *spool)
{
    free(spool->gaps.items);
    free(spool->change_counts);
    free(spool->blocks.items);
    free(spool->flipping);
    bm_store_free(spool->store);
    if (spool->maker.free)
        spool->maker.free(spool->maker.context);
}

bm_status bm_spool_switch(bm_spool *spool, uint64_t time, bool on, bm_error *err)
{
    const bool is_off = spool->gaps.count > 0 && BM_LAST(spool->gaps).on == UINT64_MAX;
    if (on && is_off)
        BM_LAST(spool->gaps).on = time;
    else if (!on && !is_off)
        BM_NEED(BM_PUSH(spool->gaps, (bm_gap){time, UINT64_MAX}), err);
    return BM_OK;
}

bm_status bm_block_builder_start(bm_block_builder *builder, const bm_spool *spool, bm_error *err)
{
    builder->cursors.count = spool->tracks->all.count;
    BM_NEED(BM_RESERVE(builder->cursors, builder->cursors.count + 1), err);
    memset(builder->cursors.items, 0, builder->cursors.count * sizeof *builder->cursors.items);
    return BM_OK;
}

/* A block's bytes are its times, an entry for each track, and the changes. */
bm_status bm_block_builder_lay_out(bm_block_builder *builder, size_t steps, uint64_t **times,
                                   bm_error *err)
{
    uint32_t *cursors = builder->cursors.items;
    const size_t times_size = steps * sizeof **times;
    size_t offset = times_size + builder->cursors.count * sizeof(bm_block_entry);
    size_t size = offset + BM_CHANGE_SLACK; /* for a last track that is empty */
    for (size_t track = 0; track < builder->cursors.count; track++)
        size += cursors[track] ? (size_t)cursors[track] + BM_CHANGE_SLACK : 0;
    BM_NEED(size < UINT32_MAX && BM_RESERVE(builder->bytes, size), err);
    builder->bytes.count = size;
    builder->steps = (uint32_t)steps;

    *times = (uint64_t *)builder->bytes.items;
    bm_block_entry *entries = (bm_block_entry *)(builder->bytes.items + times_size);
    for (size_t track = 0; track < builder->cursors.count; track++) {
        entries[track] = (bm_block_entry){(uint32_t)offset, cursors[track]};
        cursors[track] = (uint32_t)offset;
        if (entries[track].size > 0) {
            offset += entries[track].size;
            memset(builder->bytes.items + offset, 0, BM_CHANGE_SLACK);
            offset += BM_CHANGE_SLACK;
        }
    }
    memset(builder->bytes.items + offset, 0, BM_CHANGE_SLACK);
    return BM_OK;
}

void bm_block_builder_free(bm_block_builder *builder)
{
    free(builder->bytes.items);
    free(builder->cursors.items);
}

static bm_block view(const bm_spool *spool, const void *bytes, uint32_t steps)
{
    const uint64_t *times = bytes;
    return (bm_block){spool->tracks->all.items, bytes, (const bm_block_entry *)(times + steps),
                      times, steps};
}

bm_status bm_spool_put(bm_spool *spool, const bm_block_builder *builder, bm_error *err)
{
    const bm_block block = view(spool, builder->bytes.items, builder->steps);
    bm_block_place place = {.first_time = block.times[0],
                            .last_time = block.times[block.steps - 1],
                            .steps = block.steps};
    BM_TRY(bm_store_put(spool->store, block.bytes, builder->bytes.count, &place.stored, err));

    pthread_mutex_lock(&spool->lock);
    place.arrival = (uint32_t)spool->blocks.count;
    const bool listed = BM_PUSH(spool->blocks, place);
    for (size_t track = 0; track < builder->cursors.count; track++)
        spool->change_counts[track] += block.entries[track].size / block.tracks[track].change_bytes;
    const bm_status status = listed ? bm_spool_report(spool, 0, 0, err) : bm_no_memory(err);
    pthread_mutex_unlock(&spool->lock);
    return status;
}

bm_status bm_spool_put_tracks(bm_spool *spool, const uint64_t *times, size_t steps,
                              const bm_bytes *changes, bm_block_builder *builder, bm_error *err)
{
    BM_TRY(bm_block_builder_start(builder, spool, err));
    uint32_t *cursors = builder->cursors.items;
    for (size_t track = 0; track < builder->cursors.count; track++) {
        BM_NEED(changes[track].count < UINT32_MAX, err);
        cursors[track] = (uint32_t)changes[track].count;
    }
    uint64_t *block_times;
    BM_TRY(bm_block_builder_lay_out(builder, steps, &block_times, err));
    memcpy(block_times, times, steps * sizeof *times);
    for (size_t track = 0; track < builder->cursors.count; track++)
        if (changes[track].count > 0)
            memcpy(builder->bytes.items + cursors[track], changes[track].items,
                   changes[track].count);
    return bm_spool_put(spool, builder, err);
}

static int by_time(const void *a, const void *b)
{
    const bm_block_place *x = a, *y = b;
    if (x->first_time != y->first_time)
        return BM_ORDER(x->first_time, y->first_time);
    return x->last_time != y->last_time ? BM_ORDER(x->last_time, y->last_time)
                                        : BM_ORDER(x->arrival, y->arrival);
}

static void fill_flipping(bm_flipping *flipping, const bm_spool *spool)
{
    uint32_t steps = 0;
    for (size_t i = 0; i < spool->blocks.count; i++)
        steps = BM_MAX(steps, spool->blocks.items[i].steps);
    flipping->cycle_at[0] = 0;
    for (uint32_t step = 0; step < steps; step++) {
        bm_change_write(flipping->changes[0] + 3 * step, step, step % 2);
        bm_change_write(flipping->changes[1] + 3 * step, step, 1 - step % 2);
        flipping->step_of[1 - step % 2][step / 2] = (uint16_t)step;
        flipping->cycle_at[step + 1] = (uint16_t)(step / 2 + 1);
    }
}

bm_status bm_spool_seal(bm_spool *spool, bm_error *err)
{
    BM_SORT(spool->blocks, by_time);
    if (spool->blocks.count > 0) {
        spool->start = spool->blocks.items[0].first_time;
        spool->end = BM_LAST(spool->blocks).last_time;
    }
    BM_NEED(spool->flipping = malloc(sizeof *spool->flipping), err);
    fill_flipping(spool->flipping, spool);
    return bm_store_seal(spool->store, err);
}

bm_status bm_spool_report(const bm_spool *spool, uint64_t done, uint64_t total, bm_error *err)
{
    const bm_spool_progress progress = spool->progress;
    return progress.report ? progress.report(progress.context, done, total, err) : BM_OK;
}

bm_block bm_spool_block(const bm_spool *spool, size_t index)
{
    const bm_block_place *place = &spool->blocks.items[index];
    return view(spool, bm_store_get(spool->store, place->stored), place->steps);
}

bm_status bm_spool_fetch(const bm_spool *spool, size_t index, bm_block_builder *builder,
                         bm_block *block, bm_error *err)
{
    if (!spool->maker.make) {
        *block = bm_spool_block(spool, index);
        return BM_OK;
    }
    BM_TRY(spool->maker.make(spool->maker.context, index, builder, err));
    *block = view(spool, builder->bytes.items, builder->steps);
    return BM_OK;
}

uint64_t bm_spool_steps(const bm_spool *spool)
{
    uint64_t steps = 0;
    for (size_t i = 0; i < spool->blocks.count; i++)
        steps += spool->blocks.items[i].steps;
    return steps;
}

uint64_t bm_spool_ps(const bm_spool *spool, uint64_t ticks)
{
    return (uint64_t)(ticks * spool->tick / BM_ZS_PER_PS);
}

size_t bm_spool_next_gap(const bm_spool *spool, uint64_t time)
{
    size_t low = 0, high = spool->gaps.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (spool->gaps.items[middle].on < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t bm_spool_recorded(const bm_spool *spool, uint64_t from, uint64_t to)
{
    uint64_t recorded = to - from;
    for (size_t i = bm_spool_next_gap(spool, from); i < spool->gaps.count; i++) {
        const bm_gap gap = spool->gaps.items[i];
        if (gap.off >= to)
            break;
        recorded -= BM_MIN(gap.on, to) - BM_MAX(gap.off, from);
    }
    return recorded;
}
