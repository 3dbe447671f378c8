/* Counts who has an arbiter's grant, and who waits for it. */
#ifndef BM_DECODE_ARBITER_METER_H
#define BM_DECODE_ARBITER_METER_H

#include "decode/meter.h"
#include "model/activity.h"

typedef struct {
    bm_wiring wiring;
    const bm_schedule *schedule;
    bool keeps_windows;
    bm_arbiter *arbiter;
    bm_arbiter_activity *activity;
    const bm_activity *all;
    bm_arena *arena; /* lasts as long as the result */
} bm_arbiter_job;

typedef struct {
    bm_meter meter;
    bm_arbiter_job job;
    bm_plane grants[BM_MAX_MASTERS], requests[BM_MAX_MASTERS];
    bm_plane code[BM_GRANT_CODE_BITS], valid; /* of an encoded grant */
    uint32_t code_bits;
    const bm_edges *edges; /* of the block */
    bm_plane unknown;      /* high where any grant is unknown */
    uint64_t active;       /* the masters that have a request or a grant in it */
    uint64_t waiting;      /* in the cycle before; a bit for each master */
    uint64_t wait_start[BM_MAX_MASTERS], longest_wait[BM_MAX_MASTERS];
    uint64_t longest_wait_start[BM_MAX_MASTERS];
    bm_arbiter_counts window;
    bm_master_cycles masters[BM_MAX_MASTERS];
    BM_VEC(bm_master_cycles) kept; /* of each window, until they can go into the job's arena */
} bm_arbiter_meter;

/* Start it, give it each block of a pass, and finish it. Free it whatever happens. */
BM_MUST_CHECK bm_status bm_arbiter_meter_start(bm_arbiter_meter *meter, const bm_arbiter_job *job,
                                               bm_error *err);
BM_MUST_CHECK bm_status bm_arbiter_meter_block(bm_arbiter_meter *meter, bm_workspace *room,
                                               bm_visit *visit, bm_error *err);
BM_MUST_CHECK bm_status bm_arbiter_meter_finish(bm_arbiter_meter *meter, bm_error *err);
void bm_arbiter_meter_free(bm_arbiter_meter *meter);

#endif
