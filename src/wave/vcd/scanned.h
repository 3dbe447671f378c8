/* The wanted changes of one chunk of VCD text, in the file's order. */
#ifndef BM_WAVE_VCD_SCANNED_H
#define BM_WAVE_VCD_SCANNED_H

#include "wave/spool.h"

typedef struct {
    uint32_t track, step;
    uint64_t value;
} bm_scanned_change;

/* Most changes are of a signal of at most four bits, whose one track's value is a byte. A scanner
 * may list these apart, as the step times 256 plus the value. */
enum { BM_NARROW_BITS = 4, BM_NARROW_CHANGE_BYTES = 3 };

/* $dumpoff or $dumpon. */
typedef struct {
    uint32_t step;
    bool on;
} bm_scanned_switch;

/* Step 0 holds what comes before the chunk's first timestamp, whose time an earlier chunk knows.
 * The times of the other steps rise strictly. */
typedef struct {
    bm_u64s times;
    uint32_t first_step;                   /* 1 if step 0 has been merged with it */
    bm_u32s narrow_tracks, narrow_changes; /* side by side; they come before the others */
    BM_VEC(bm_scanned_change) changes;
    BM_VEC(bm_scanned_switch) switches;
    /* The last step with a comment that speaks of a limit, or BM_NONE. A dump that $dumplimit has
     * stopped ends with one (IEEE 1364 18.1.5). */
    uint32_t limit_step;
} bm_scanned;

/* The latest step, held back because the next chunk may add to it. Zeroed at the start. */
typedef struct {
    BM_VEC(bm_scanned_change) changes;
    uint64_t time;
    bool has_time;
} bm_held_step;

/* Leaves only an empty step 0. False when memory runs out. */
BM_MUST_CHECK bool bm_scanned_reset(bm_scanned *scanned);
void bm_scanned_free(bm_scanned *scanned);

BM_INLINE uint32_t bm_scanned_last_step(const bm_scanned *scanned)
{
    return (uint32_t)scanned->times.count - 1;
}

BM_MUST_CHECK BM_INLINE bool bm_scanned_reserve_narrows(bm_scanned *scanned, size_t more)
{
    const size_t count = scanned->narrow_changes.count + more;
    return BM_RESERVE(scanned->narrow_changes, count) && BM_RESERVE(scanned->narrow_tracks, count);
}

/* Adds a step unless the time repeats. The time is not before the last step's. */
BM_MUST_CHECK BM_INLINE bool bm_scanned_advance(bm_scanned *scanned, uint64_t time)
{
    if (scanned->times.count > 1 && time == BM_LAST(scanned->times))
        return true;
    return BM_PUSH(scanned->times, time);
}

/* Joins a chunk to what came before; one chunk at a time, in the file's order. Its last
 * step becomes the held one, and the changes that were held go to `before`. */
BM_MUST_CHECK bm_status bm_scanned_join(bm_scanned *scanned, bm_held_step *held,
                                        bm_held_step *before, bm_spool *spool, bm_error *err);
/* Spools all but the last step of a joined chunk. */
BM_MUST_CHECK bm_status bm_scanned_spool(const bm_scanned *scanned, const bm_held_step *before,
                                         bm_block_builder *builder, bm_spool *spool, bm_error *err);
/* Spools the held step, at the end of the file. */
BM_MUST_CHECK bm_status bm_scanned_spool_held(const bm_held_step *held, bm_spool *spool,
                                              bm_error *err);

#endif
