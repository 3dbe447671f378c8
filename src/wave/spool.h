/* The changes of the chosen tracks, kept so that later steps can go through them again although
 * the input is read once.
 *
 * Time is cut into blocks. A block has a table of times, called steps, which rise strictly within
 * it and from block to block, but for where two files meet, and each track's changes side by side.
 * A change is 16 bits of step and then the value, little-endian. Of several changes at one step,
 * the last counts. Steps that are evenly spaced, and a clock that flips at each, take no room. */
#ifndef BM_WAVE_SPOOL_H
#define BM_WAVE_SPOOL_H

#include "base/store.h"
#include "base/units.h"
#include "base/words.h"
#include "wave/tracks.h"

#include <pthread.h>

enum { BM_BLOCK_STEPS = 1 << 15, BM_CHANGE_SLACK = 8 /* bytes to spare after any change */ };

/* Nothing was recorded between these times. */
typedef struct {
    uint64_t off, on;
} bm_gap;

/* The times of a block's steps. */
typedef struct {
    const uint64_t *each; /* or else: */
    uint64_t first, distance;
} bm_times;

BM_INLINE uint64_t bm_time_at(bm_times times, size_t step)
{
    return times.each ? times.each[step] : times.first + step * times.distance;
}

typedef struct {
    bm_stored stored;
    uint64_t first_time, last_time;
    uint64_t distance; /* between its steps; 0 if their times are stored */
    uint32_t steps, arrival;
} bm_block_place;

/* A clock that flips at every step of a block, from low and from high: its changes, and its edges
 * as bm_edges has them. Filled in as far as the spool's longest block. */
typedef struct {
    uint8_t changes[2][3 * BM_BLOCK_STEPS + BM_CHANGE_SLACK];
    uint16_t step_of[2][BM_BLOCK_STEPS / 2 + 1];
    uint16_t cycle_at[BM_BLOCK_STEPS + 2]; /* from high, it starts one further on */
} bm_flipping;

/* In bytes. The offset of a clock that flips at every step is its first level. */
typedef struct {
    uint32_t offset, size;
} bm_block_entry;

/* A block under construction, which may be used again for the next. */
typedef struct {
    bm_bytes bytes;
    bm_u32s cursors; /* where each track's next change goes */
    uint32_t steps;
    BM_VEC(bm_block_entry) entries; /* and the pieces of it, as it is stored */
    BM_VEC(bm_piece) pieces;
} bm_block_builder;

/* For a spool whose blocks are not stored, but made whenever they are needed. */
typedef struct {
    bm_status (*make)(const void *context, size_t index, bm_block_builder *builder, bm_error *err);
    void (*free)(void *context);
    void *context;
} bm_block_maker;

/* Told how far a pass has come, one call at a time. While the spool is being filled it is called
 * too, with a total of 0. A failure, such as a wish to cancel, ends the work. */
typedef struct {
    bm_status (*report)(void *context, uint64_t done, uint64_t total, bm_error *err);
    void *context;
} bm_spool_progress;

/* All times are in ticks. */
typedef struct {
    const bm_track_set *tracks;
    bm_zs tick;
    uint64_t start, end; /* the first and last step, once sealed */
    BM_VEC(bm_gap) gaps;
    uint64_t *change_counts; /* of each track */
    BM_VEC(bm_block_place) blocks;
    bm_store *store;
    bm_block_maker maker;
    bm_flipping *flipping; /* once sealed */
    bool has_vectors;      /* as bm_cpu_has_avx2 says */
    bm_spool_progress progress;
    pthread_mutex_t lock;
} bm_spool;

typedef struct {
    const bm_track *tracks;
    const uint8_t *bytes;
    const bm_block_entry *entries;
    const bm_flipping *flipping;
    bm_times times;
    uint32_t steps;
} bm_block;

/* One track's changes in a block. */
typedef struct {
    const uint8_t *next, *end;
    uint32_t stride;
} bm_changes;

/* No track may be added afterwards. A zeroed spool may be freed too. */
BM_MUST_CHECK bm_status bm_spool_init(bm_spool *spool, const bm_track_set *tracks,
                                      bm_spool_progress progress, bm_error *err);
void bm_spool_free(bm_spool *spool);

/* Notes that dumping stopped or resumed; calls come in time order. */
BM_MUST_CHECK bm_status bm_spool_switch(bm_spool *spool, uint64_t time, bool on, bm_error *err);

/* Sets every cursor to 0, for the caller to count each track's bytes of changes in. */
BM_MUST_CHECK bm_status bm_block_builder_start(bm_block_builder *builder, const bm_spool *spool,
                                               bm_error *err);
/* Makes room for them, and turns the counts into offsets. The caller fills in *times. */
BM_MUST_CHECK bm_status bm_block_builder_lay_out(bm_block_builder *builder, size_t steps,
                                                 uint64_t **times, bm_error *err);
void bm_block_builder_free(bm_block_builder *builder);

/* From any thread, in any order. */
BM_MUST_CHECK bm_status bm_spool_put(bm_spool *spool, bm_block_builder *builder, bm_error *err);
/* The same, from an array of changes for each track. Unless `originals` is NULL, each track shares
 * the changes of the one that it names, which names itself. */
BM_MUST_CHECK bm_status bm_spool_put_tracks(bm_spool *spool, bm_times times, size_t steps,
                                            const bm_bytes *changes, const uint32_t *originals,
                                            bm_block_builder *builder, bm_error *err);
BM_MUST_CHECK bm_status bm_spool_seal(bm_spool *spool, bm_error *err);

BM_MUST_CHECK bm_status bm_spool_report(const bm_spool *spool, uint64_t done, uint64_t total,
                                        bm_error *err);

/* A block of a spool that has no maker. */
bm_block bm_spool_block(const bm_spool *spool, size_t index);
/* A block of any spool, valid until the builder is used again. */
BM_MUST_CHECK bm_status bm_spool_fetch(const bm_spool *spool, size_t index,
                                       bm_block_builder *builder, bm_block *block, bm_error *err);
uint64_t bm_spool_steps(const bm_spool *spool);

uint64_t bm_spool_ps(const bm_spool *spool, uint64_t ticks);
/* How much of the time from `from` to `to` is not in a gap. */
uint64_t bm_spool_recorded(const bm_spool *spool, uint64_t from, uint64_t to);
/* The index of the first gap that ends at or after `time`. */
size_t bm_spool_next_gap(const bm_spool *spool, uint64_t time);

static inline bm_changes bm_block_changes(const bm_block *block, uint32_t track)
{
    const bm_block_entry entry = block->entries[track];
    const uint8_t *first =
        entry.offset > 1 ? block->bytes + entry.offset : block->flipping->changes[entry.offset];
    return (bm_changes){first, first + entry.size, block->tracks[track].change_bytes};
}

static inline void bm_change_write(uint8_t *change, uint32_t step, uint64_t value)
{
    bm_store_le64(change, value << 16 | step);
}

static inline uint32_t bm_change_step(const uint8_t *change)
{
    return (uint32_t)(bm_load_le64(change) & 0xffff);
}

/* Bits above the track's own are arbitrary. */
static inline uint64_t bm_change_with_flags(const uint8_t *change)
{
    return bm_load_le64(change) >> 16;
}

/* The low 32 bits of that. */
static inline uint32_t bm_change_value(const uint8_t *change)
{
    return (uint32_t)bm_change_with_flags(change);
}

static inline uint32_t bm_range_value(bm_bit_range range, uint32_t track_value)
{
    return track_value >> range.shift & UINT32_MAX >> (32 - range.width);
}

/* The first change at or after a step; `changes.end` if there is none. */
static inline const uint8_t *bm_change_from(bm_changes changes, uint32_t step)
{
    size_t low = 0, high = (size_t)(changes.end - changes.next) / changes.stride;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (bm_change_step(changes.next + middle * changes.stride) < step)
            low = middle + 1;
        else
            high = middle;
    }
    return changes.next + low * changes.stride;
}

#endif
