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
                        .has_vectors = bm_cpu_has_avx2(),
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

/* A builder's bytes are its times, an entry for each track, the changes, and slack. */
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
    free(builder->entries.items);
    free(builder->pieces.items);
}

static bm_block view(const bm_spool *spool, const uint8_t *bytes, const bm_block_place *place)
{
    const uint64_t *each = place->distance ? NULL : (const void *)bytes;
    const void *entries = each ? (const void *)(each + place->steps) : bytes;
    return (bm_block){spool->tracks->all.items,
                      bytes,
                      entries,
                      spool->flipping,
                      {each, place->first_time, place->distance},
                      place->steps};
}

static bm_block view_builder(const bm_spool *spool, const bm_block_builder *builder)
{
    return view(spool, builder->bytes.items, &(bm_block_place){.steps = builder->steps});
}

/* 0 unless the steps are evenly spaced. */
static uint64_t distance_of(bm_times times, size_t steps)
{
    if (!times.each)
        return times.distance;
    const uint64_t distance = steps > 1 ? times.each[1] - times.each[0] : 0;
    for (size_t step = 2; step < steps; step++)
        if (times.each[step] - times.each[step - 1] != distance)
            return 0;
    return distance;
}

/* Two changes at a time. */
static bool flips_at_each_step(const bm_track *track, bm_piece changes, size_t steps)
{
    if (track->width != 1 || track->change_bytes != 3 || changes.size != 3 * steps)
        return false;
    const uint8_t *next = changes.bytes, *last = next + changes.size - 3;
    const uint64_t level = next[2] & 1;
    uint64_t expected = level << 16 | (uint64_t)1 << 24 | (level ^ 1) << 40;
    for (; next < last; next += 6, expected += 2 | 2 << 24)
        if ((bm_load_le64(next) ^ expected) << 16)
            return false;
    return next > last || (bm_load_le64(next) ^ expected) << 40 == 0;
}

/* A builder's tracks are stored together, with the slack between them. Returns the piece's offset.
 */
static size_t add_piece(bm_block_builder *builder, bm_piece piece, bool is_built, size_t *size)
{
    bm_piece *last = &BM_LAST(builder->pieces);
    const bool follows = is_built && builder->pieces.count > 2 &&
                         piece.bytes == (const uint8_t *)last->bytes + last->size + BM_CHANGE_SLACK;
    const size_t offset = *size + (follows ? BM_CHANGE_SLACK : 0);
    if (follows)
        last->size += BM_CHANGE_SLACK + piece.size;
    else
        builder->pieces.items[builder->pieces.count++] = piece;
    *size = offset + piece.size;
    return offset;
}

static bm_status list_block(bm_spool *spool, bm_block_place place, const bm_block_entry *entries,
                            bm_error *err)
{
    const bm_track *tracks = spool->tracks->all.items;
    pthread_mutex_lock(&spool->lock);
    place.arrival = (uint32_t)spool->blocks.count;
    const bool listed = BM_PUSH(spool->blocks, place);
    for (size_t track = 0; track < spool->tracks->all.count; track++)
        spool->change_counts[track] += entries[track].size / tracks[track].change_bytes;
    const bm_status status = listed ? bm_spool_report(spool, 0, 0, err) : bm_no_memory(err);
    pthread_mutex_unlock(&spool->lock);
    return status;
}

/* The changes are those of `built` or, if that is NULL, of the arrays. They are stored as a builder
 * has them, less what takes no room; only the last is sure to have slack of its own. */
static bm_status put(bm_spool *spool, bm_times times, size_t steps, const bm_block *built,
                     const bm_bytes *arrays, const uint32_t *originals, bm_block_builder *builder,
                     bm_error *err)
{
    static const uint8_t slack[BM_CHANGE_SLACK];
    const size_t count = spool->tracks->all.count;
    BM_NEED(BM_RESERVE(builder->entries, count + 1) && BM_RESERVE(builder->pieces, count + 3), err);
    bm_block_place place = {.first_time = bm_time_at(times, 0),
                            .last_time = bm_time_at(times, steps - 1),
                            .distance = distance_of(times, steps),
                            .steps = (uint32_t)steps};
    bm_block_entry *entries = builder->entries.items;
    bm_piece *pieces = builder->pieces.items;
    pieces[0] = (bm_piece){place.distance ? slack : (const void *)times.each,
                           place.distance ? 0 : steps * sizeof *times.each};
    pieces[1] = (bm_piece){entries, count * sizeof *entries};
    builder->pieces.count = 2;
    size_t size = pieces[0].size + pieces[1].size;
    for (uint32_t track = 0; track < count; track++) {
        if (originals && originals[track] != track)
            continue;
        const bm_piece changes = built ? (bm_piece){built->bytes + built->entries[track].offset,
                                                    built->entries[track].size}
                                       : (bm_piece){arrays[track].items, arrays[track].count};
        const size_t offset = changes.size == 0 ? size
                              : flips_at_each_step(&spool->tracks->all.items[track], changes, steps)
                                  ? bm_change_value(changes.bytes) & 1
                                  : add_piece(builder, changes, built, &size);
        entries[track] = (bm_block_entry){(uint32_t)offset, (uint32_t)changes.size};
    }
    for (uint32_t track = 0; originals && track < count; track++)
        entries[track] = entries[originals[track]];
    pieces[builder->pieces.count++] = (bm_piece){slack, sizeof slack};
    BM_NEED(size < UINT32_MAX, err);
    BM_TRY(bm_store_put_pieces(spool->store, pieces, builder->pieces.count, &place.stored, err));
    return list_block(spool, place, entries, err);
}

bm_status bm_spool_put(bm_spool *spool, bm_block_builder *builder, bm_error *err)
{
    const bm_block built = view_builder(spool, builder);
    return put(spool, built.times, built.steps, &built, NULL, NULL, builder, err);
}

bm_status bm_spool_put_tracks(bm_spool *spool, bm_times times, size_t steps,
                              const bm_bytes *changes, const uint32_t *originals,
                              bm_block_builder *builder, bm_error *err)
{
    return put(spool, times, steps, NULL, changes, originals, builder, err);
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
    return view(spool, bm_store_get(spool->store, place->stored), place);
}

bm_status bm_spool_fetch(const bm_spool *spool, size_t index, bm_block_builder *builder,
                         bm_block *block, bm_error *err)
{
    if (!spool->maker.make) {
        *block = bm_spool_block(spool, index);
        return BM_OK;
    }
    BM_TRY(spool->maker.make(spool->maker.context, index, builder, err));
    *block = view_builder(spool, builder);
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
