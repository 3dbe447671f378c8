/* Adds what a port's decoder reports to its figures, and to those of its phases and groups. */
#ifndef BM_ANALYSES_TALLY_TALLY_H
#define BM_ANALYSES_TALLY_TALLY_H

#include "analyses/tally/details.h"
#include "model/activity.h"
#include "model/batch.h"

enum { BM_MOST_PHASES = 4096 };

typedef struct {
    bm_port *port;
    const char *file;
    bool keeps_windows;
    bm_breakdown breakdown;
    const bm_activity *activity;
    const bm_cycles *clock;
} bm_tally_job;

typedef struct {
    bm_tally_job job;
    bm_port_counts stretch, window;
    bm_period window_times;
    bool is_in_window;
    bm_detail_rows rows;
    BM_VEC(bm_detail_rows) phase_rows; /* one for each of the port's phases */
    bm_map phase_by_value;
} bm_tally;

/* Start it, add each batch in order, and finish it. Free it whatever happens. Only the first
 * and the last use an arena, which must last as long as the result, so the batches may come on any
 * thread. */
BM_MUST_CHECK bm_status bm_tally_start(bm_tally *tally, const bm_tally_job *job, bm_arena *arena,
                                       bm_error *err);
BM_MUST_CHECK bm_status bm_tally_add(bm_tally *tally, const bm_batch *batch, bm_error *err);
BM_MUST_CHECK bm_status bm_tally_finish(bm_tally *tally, bm_arena *arena, bm_error *err);
void bm_tally_free(bm_tally *tally);

#endif
