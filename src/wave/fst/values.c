/* The values of an FST file. For each of its blocks, the wanted chains are unpacked, and then
 * decoded side by side, one block of the spool at a time. The latest step is always held back,
 * since the next time in the file may repeat it. While one block of the spool is decoded, one
 * thread stores the block before it. */
#include "base/pages.h"
#include "base/threads.h"
#include "wave/fst/chain.h"
#include "wave/fst/index.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { SLAB_BYTES = 32 << 20, SMALLEST_IN_SLAB = 4096, LONG_FILE = 4 << 20 };

static const char a_chain[] = "a chain of changes";

/* A wanted track. In each block they are sorted so that those with one chain are together. */
typedef struct {
    uint32_t signal, track;
    bm_fst_chain_place place;
    bm_fst_chain chain;
    bm_bytes unpacked; /* in the first of those that share it */
    bool is_in_slab;
    bool is_held;
    uint64_t held_value;
} wanted_track;

/* A block of the spool. Its first step was held, and its last will be. */
typedef struct {
    bm_fst_stretch stretch;
    bm_bytes *changes;   /* of each track */
    uint32_t *originals; /* as bm_spool_put_tracks takes them */
} draft;

typedef struct {
    const bm_fst *fst;
    bm_wave *wave;
    unsigned threads;
    const bm_fst_block *block;
    bm_fst_index index;
    BM_VEC(wanted_track) wanted;
    bm_u32s groups;      /* the first track of each group with one chain, then the track count */
    draft next, waiting; /* to be decoded; and to be stored, if it has steps */
    bm_fst_time_table table;
    bm_bytes packed[BM_MAX_THREADS];
    bm_pages slab; /* for a block's longer chains, as far as it goes */
    atomic_size_t slab_used;
    bm_block_builder builder;
} reading;

static bool start_draft(draft *d, size_t tracks)
{
    d->changes = calloc(tracks + 1, sizeof *d->changes);
    d->originals = calloc(tracks + 1, sizeof *d->originals);
    for (uint32_t track = 0; d->originals && track < tracks; track++)
        d->originals[track] = track;
    return d->changes && d->originals;
}

static void free_draft(draft *d, size_t tracks)
{
    for (size_t i = 0; d->changes && i < tracks; i++)
        free(d->changes[i].items);
    free(d->changes);
    free(d->originals);
    bm_fst_stretch_free(&d->stretch);
}

static bm_status list_wanted(reading *r, bm_error *err)
{
    const bm_track_set *tracks = &r->wave->tracks;
    r->slab = bm_pages_new(SLAB_BYTES, r->fst->file.size >= LONG_FILE);
    BM_NEED(start_draft(&r->next, tracks->all.count) &&
                start_draft(&r->waiting, tracks->all.count) && r->slab.bytes,
            err);
    for (uint32_t signal = 0; signal < r->fst->value_bytes.count; signal++) {
        for (uint32_t track = tracks->first_of_signal[signal]; track != BM_NONE;
             track = tracks->all.items[track].next) {
            const bm_fst_chain chain = {.track = &tracks->all.items[track],
                                        .width = r->wave->header.widths.items[signal],
                                        .value_bytes = r->fst->value_bytes.items[signal],
                                        .has_vectors = r->wave->spool.has_vectors};
            BM_NEED(BM_PUSH(r->wanted,
                            (wanted_track){.signal = signal, .track = track, .chain = chain}),
                    err);
        }
    }
    return BM_OK;
}

/* The first block's frame has the values from before the first change. The tracks are still in
 * the order of their signals. */
static bm_status hold_frame(reading *r, bm_error *err)
{
    bm_fst_index *index = &r->index;
    BM_TRY(bm_fst_read_packed(r->fst, r->block, index->frame_offset, index->frame_packed_size,
                              index->frame_size, &index->scratch, "the first frame", err));
    uint64_t offset = 0;
    uint32_t signal = 0;
    for (size_t i = 0; i < r->wanted.count; i++) {
        wanted_track *next = &r->wanted.items[i];
        for (; signal < next->signal; signal++)
            offset += r->fst->value_bytes.items[signal];
        next->is_held =
            next->chain.value_bytes > 0 && offset + next->chain.value_bytes <= index->frame_size &&
            bm_fst_chain_parse(&next->chain, index->scratch.items + offset, &next->held_value);
    }
    r->table.latest = index->begin_time;
    return BM_OK;
}

/* Long chains come first, so that no thread is left alone with one at the end. */
static int by_chain(const void *a, const void *b)
{
    const wanted_track *x = a, *y = b;
    if (x->place.size != y->place.size)
        return BM_ORDER(y->place.size, x->place.size);
    if (x->place.owner != y->place.owner)
        return BM_ORDER(x->place.owner, y->place.owner);
    if (x->chain.track->lsb != y->chain.track->lsb)
        return BM_ORDER(x->chain.track->lsb, y->chain.track->lsb);
    return BM_ORDER(x->track, y->track);
}

static void forget_chain(wanted_track *l)
{
    if (!l->is_in_slab)
        free(l->unpacked.items);
    l->unpacked = (bm_bytes){0};
    l->is_in_slab = false;
}

static bm_status group_by_chain(reading *r, bm_error *err)
{
    r->slab_used = 0;
    for (size_t i = 0; i < r->wanted.count; i++) {
        wanted_track *next = &r->wanted.items[i];
        next->place = next->signal < r->index.chains.count ? r->index.chains.items[next->signal]
                                                           : (bm_fst_chain_place){.owner = BM_NONE};
        forget_chain(next);
    }
    BM_SORT(r->wanted, by_chain);
    r->groups.count = 0;
    for (uint32_t i = 0; i <= r->wanted.count; i++)
        if (i == 0 || i == r->wanted.count ||
            r->wanted.items[i].place.owner != r->wanted.items[i - 1].place.owner)
            BM_NEED(BM_PUSH(r->groups, i), err);
    return BM_OK;
}

static void try_slab(reading *r, wanted_track *first, uint64_t size)
{
    if (size < SMALLEST_IN_SLAB || size > SLAB_BYTES)
        return;
    const size_t room = (size_t)size + BM_FST_SLACK, at = atomic_fetch_add(&r->slab_used, room);
    first->is_in_slab = at + room <= SLAB_BYTES;
    if (first->is_in_slab)
        first->unpacked = (bm_bytes){r->slab.bytes + at, 0, room};
}

static bm_status unpack_chain(reading *r, wanted_track *first, bm_bytes *packed, bm_error *err)
{
    BM_TRY(bm_fst_read(r->fst, r->block, first->place.offset, first->place.size, packed, a_chain,
                       err));
    bm_fst_cursor in = bm_fst_cursor_on(packed);
    const uint64_t size = bm_fst_varint(&in);
    const bm_span rest = bm_fst_rest(&in);
    try_slab(r, first, size ? size : rest.size);
    return bm_fst_unpack(size ? r->index.packer : BM_FST_PLAIN, rest, size ? size : rest.size,
                         &first->unpacked, a_chain,
                         BM_ON_BYTE(r->fst->file.name, first->place.offset), err);
}

static bm_status unpack_group(reading *r, size_t group, unsigned worker, bm_error *err)
{
    wanted_track *first = &r->wanted.items[r->groups.items[group]];
    const bm_status status =
        first->place.size ? unpack_chain(r, first, &r->packed[worker], err) : BM_OK;
    for (wanted_track *next = first; next < r->wanted.items + r->groups.items[group + 1]; next++) {
        next->chain.unread =
            first->unpacked.items ? bm_fst_cursor_on(&first->unpacked) : (bm_fst_cursor){0};
        next->chain.time_index = 0;
    }
    return status;
}

static bm_status unpack(void *context, size_t job, unsigned worker, bm_error *err)
{
    reading *r = context;
    return job == 0 ? bm_fst_index_unpack_times(&r->index, r->fst, r->block, err)
                    : unpack_group(r, job - 1, worker, err);
}

/* Starts a track's changes with the value that was held for it. */
static bool release_held(wanted_track *next, bm_bytes *changes)
{
    changes->count = 0;
    if (!next->is_held)
        return true;
    if (!BM_RESERVE(*changes, BM_CHANGE_SLACK))
        return false;
    bm_change_write(changes->items, 0, next->held_value);
    changes->count = next->chain.track->change_bytes;
    next->is_held = false;
    return true;
}

static void hold_step(wanted_track *next, bm_bytes *changes, uint32_t step)
{
    const size_t stride = next->chain.track->change_bytes;
    for (; changes->count > 0 && bm_change_step(changes->items + changes->count - stride) == step;
         changes->count -= stride) {
        if (!next->is_held)
            next->held_value = bm_change_with_flags(changes->items + changes->count - stride) &
                               bm_low_bits(8 * stride - 16);
        next->is_held = true;
    }
}

/* Of two tracks with one chain. */
static bool change_alike(const wanted_track *one, const wanted_track *other)
{
    const bm_fst_chain *a = &one->chain, *b = &other->chain;
    return a->width == b->width && a->value_bytes == b->value_bytes &&
           a->track->lsb == b->track->lsb && a->track->keeps_unknowns == b->track->keeps_unknowns &&
           one->is_held == other->is_held &&
           (!one->is_held || one->held_value == other->held_value);
}

/* A little over what a stretch will need if the changes come evenly, so that few arrays regrow. */
static size_t expected_bytes(const reading *r, const wanted_track *l, size_t unpacked_bytes)
{
    const size_t entry_bytes = l->chain.value_bytes == 1 ? 1 : 1 + (l->chain.value_bytes + 7) / 8;
    const uint64_t changes = unpacked_bytes / entry_bytes *
                             (r->next.stretch.end - r->next.stretch.first) / r->index.time_count;
    return (size_t)(changes + changes / 8) * l->chain.track->change_bytes + BM_CHANGE_SLACK;
}

static bm_status decode_track(const reading *r, wanted_track *own, size_t unpacked_bytes,
                              bm_error *err)
{
    const bm_fst_stretch *stretch = &r->next.stretch;
    bm_bytes *changes = &r->next.changes[own->track];
    BM_NEED((changes->items || BM_RESERVE(*changes, expected_bytes(r, own, unpacked_bytes))) &&
                release_held(own, changes),
            err);
    const bm_status status = bm_fst_chain_decode(&own->chain, stretch, changes);
    BM_NEED(status != BM_ERR_MEMORY, err);
    const bool past_last_time =
        stretch->end == r->index.time_count && own->chain.unread.next != own->chain.unread.end;
    if (status != BM_OK || past_last_time)
        return bm_fst_damaged(r->fst, own->place.offset, a_chain, err);
    hold_step(own, changes, stretch->last_step);
    return BM_OK;
}

/* A port's signals often change alike in each scope that it passes through. */
static bm_status decode_group(const reading *r, size_t group, bm_error *err)
{
    wanted_track *first = &r->wanted.items[r->groups.items[group]];
    const wanted_track *end = &r->wanted.items[r->groups.items[group + 1]];
    for (wanted_track *original = first, *after; original < end; original = after) {
        for (after = original + 1; after < end && change_alike(original, after);)
            after++;
        BM_TRY(decode_track(r, original, first->unpacked.count, err));
        for (wanted_track *same = original; same < after; same++) {
            r->next.originals[same->track] = original->track;
            same->chain.unread = original->chain.unread;
            same->chain.time_index = original->chain.time_index;
            same->is_held = original->is_held;
            same->held_value = original->held_value;
        }
    }
    return BM_OK;
}

/* All but its last step. */
static bm_status store_waiting(reading *r, bm_error *err)
{
    const draft *d = &r->waiting;
    if (d->stretch.last_step == 0)
        return BM_OK;
    return bm_spool_put_tracks(&r->wave->spool, d->stretch.times, d->stretch.last_step, d->changes,
                               d->originals, &r->builder, err);
}

static bm_status store_or_decode(void *context, size_t job, unsigned worker, bm_error *err)
{
    (void)worker;
    return job == 0 ? store_waiting(context, err) : decode_group(context, job - 1, err);
}

static bm_status read_block(reading *r, bm_error *err)
{
    BM_TRY(bm_fst_index_read(&r->index, r->fst, r->block, err));
    if (r->block == r->fst->changes.items)
        BM_TRY(hold_frame(r, err));
    BM_TRY(group_by_chain(r, err));
    const size_t groups = r->groups.count - 1;
    BM_TRY(bm_threads_run(r->threads, 1 + groups, unpack, r, err));

    r->table = (bm_fst_time_table){bm_fst_cursor_on(&r->index.times), .count = r->index.time_count,
                                   .latest = r->table.latest};
    while (r->table.index < r->table.count) {
        const bm_status status = bm_fst_next_stretch(&r->table, &r->next.stretch);
        BM_NEED(status != BM_ERR_MEMORY, err);
        if (status != BM_OK)
            return bm_fst_damaged(r->fst, r->block->body, "the time table", err);
        BM_TRY(bm_threads_run(r->threads, 1 + groups, store_or_decode, r, err));
        const draft stored = r->waiting;
        r->waiting = r->next;
        r->next = stored;
    }
    return BM_OK;
}

static bm_status read_blackouts(reading *r, bm_error *err)
{
    static const char what[] = "the list of blackouts";
    const bm_fst_block *block = &r->fst->blackout;
    bm_bytes *bytes = &r->index.scratch;
    BM_TRY(bm_fst_read(r->fst, block, block->body, block->end - block->body, bytes, what, err));
    bm_fst_cursor in = bm_fst_cursor_on(bytes);
    uint64_t time = 0;
    for (uint64_t left = bm_fst_varint(&in); left > 0; left--) {
        const bool on = bm_fst_byte(&in) != 0;
        const uint64_t later = bm_fst_varint(&in);
        if (in.overrun || later >= UINT64_MAX - time)
            return bm_fst_damaged(r->fst, block->body, what, err);
        time += later;
        BM_TRY(bm_spool_switch(&r->wave->spool, time, on, err));
    }
    return BM_OK;
}

static bm_status read_blocks(reading *r, bm_error *err)
{
    BM_TRY(list_wanted(r, err));
    if (r->fst->blackout.end)
        BM_TRY(read_blackouts(r, err));
    for (size_t i = 0; i < r->fst->changes.count; i++) {
        r->block = &r->fst->changes.items[i];
        BM_TRY(read_block(r, err));
        BM_TRY(bm_input_report(r->wave->input, r->block->end, r->fst->file.size, err));
    }
    for (size_t i = 0; i < r->wanted.count; i++)
        BM_NEED(release_held(&r->wanted.items[i], &r->next.changes[r->wanted.items[i].track]), err);
    BM_TRY(store_waiting(r, err));
    if (r->fst->changes.count == 0)
        return BM_OK;
    return bm_spool_put_tracks(&r->wave->spool, (bm_times){.each = &r->table.latest}, 1,
                               r->next.changes, NULL, &r->builder, err);
}

bm_status bm_fst_read_values(bm_wave *wave, const bm_read_options *options, bm_error *err)
{
    reading r = {.fst = wave->reader, .wave = wave, .threads = options->threads};
    const bm_status status = read_blocks(&r, err);
    for (size_t i = 0; i < r.wanted.count; i++)
        forget_chain(&r.wanted.items[i]);
    for (size_t i = 0; i < r.threads; i++)
        free(r.packed[i].items);
    free(r.slab.block);
    bm_fst_index_free(&r.index);
    bm_block_builder_free(&r.builder);
    free(r.wanted.items);
    free(r.groups.items);
    free_draft(&r.next, wave->tracks.all.count);
    free_draft(&r.waiting, wave->tracks.all.count);
    return status;
}
