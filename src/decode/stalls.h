/* Follows each channel's stalls, and judges that what is offered stays offered and unchanged.
 *
 * The decoder only marks the cycles that follow a stalled one. Each payload's changes are then gone
 * through once for the block, and its values are looked at only if one falls on a mark. */
#ifndef BM_DECODE_STALLS_H
#define BM_DECODE_STALLS_H

#include "decode/wiring.h"
#include "wave/planes.h"

/* Some bits of a channel's payload. */
typedef struct {
    bm_cursor cursor;
    uint32_t before, now; /* its values in two cycles running */
    uint32_t at;          /* its lowest bit in its signal */
    uint8_t role, channel;
} bm_payload_part;

/* For each channel, a plane of the cycles that follow a stalled one. Zeroed between blocks. */
typedef struct {
    uint64_t words[BM_MAX_CHANNELS][BM_MOST_BLOCK_WORDS];
} bm_stall_marks;

/* A zeroed one judges no payload. */
typedef struct {
    uint64_t start[BM_MAX_CHANNELS]; /* of each stall that goes on */
    uint64_t longest;                /* of those that ended */
    BM_VEC(bm_payload_part) parts;   /* by channel, and then by role */

    /* Of the block. */
    const bm_visit *visit;
    bm_stall_marks *marks; /* NULL between blocks */
    unsigned marked;       /* a bit for each channel that has any */
} bm_stalls;

/* False when memory runs out. */
BM_MUST_CHECK bool bm_stalls_watch_payloads(bm_stalls *stalls, const bm_wiring *wiring,
                                            const bm_track_set *tracks, bool with_data);
void bm_stalls_free(bm_stalls *stalls);

void bm_stalls_load(bm_stalls *stalls, const bm_visit *visit, bm_stall_marks *marks);
/* After each run whose stalls are not those of the run before. */
void bm_stalls_follow(bm_stalls *stalls, bm_bus *bus);
/* Or after each word. The longest stall is then not followed. */
void bm_stalls_follow_word(bm_stalls *stalls, bm_bus *bus, const bm_cycle_word *word);
void bm_stalls_finish(bm_stalls *stalls, bm_bus *bus);

#endif
