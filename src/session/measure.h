/* From what discovery found to the figures of a result, the log, and each cycle's activity. */
#ifndef BM_SESSION_MEASURE_H
#define BM_SESSION_MEASURE_H

#include "analyses/hangs/watch.h"
#include "analyses/tally/tally.h"
#include "decode/arbiter_meter.h"
#include "decode/port_decoder.h"
#include "discover/discovery.h"
#include "model/log.h"
#include "model/side_table.h"

/* How much is measured of a port. With only its name, it looks idle. */
typedef enum { BM_IN_FULL, BM_TOTALS_ONLY, BM_NAMES_ONLY } bm_depth;

/* The signals that cut a run's figures; see session/cutting.h. */
typedef struct {
    bm_bits condition, phase, from, to;
    bm_bits *extras; /* those of the columns, and then those of the keys */
    bm_group_key *keys;
    const char **column_names;
    size_t extra_count, key_count, column_count;
} bm_cutting;

typedef struct {
    const bm_candidate *source;
    bm_port_decoder decoder;
    bm_tally tally;
    bool is_judged;
    bm_hang_watch hang_watch;
    bm_port_log *log;
    bm_side_table *further;
} bm_measured_port;

/* Free it at the end whatever happens. */
typedef struct {
    /* What is asked for. The rest starts zeroed. */
    const bm_discovery *discovery;
    bm_result *result;
    bm_selection selection;
    const bm_cutting *cutting;
    bm_depth inner_ports;
    bm_rule_set rules;
    bool judges_inner;

    bm_activity activity;
    bm_log log;
    bm_further_columns further;
    bm_arena arena;
    bm_arena for_result; /* for the caller to hand over at the end */
    bm_store *time_store, *bitmap_store, *arbiter_store;
    bm_bits *clocks;        /* one for each of discovery's */
    bm_schedule *schedules; /* likewise; empty for a clock that nothing uses */
    bm_measured_port *ports;
    bm_arbiter_meter *arbiters;
    size_t port_count, arbiter_count;
    bm_workspace *rooms[BM_MAX_THREADS];
} bm_measurement;

/* Adds discovery's distinct ports and arbiters to the result, in their order, and measures the
 * outer ports. Their figures, log and bitmaps are then whole. */
BM_MUST_CHECK bm_status bm_measure_outer_ports(bm_measurement *measurement, bm_error *err);
/* Measures the others. It leaves the result's arena and notices to any other thread. */
BM_MUST_CHECK bm_status bm_measure_the_rest(bm_measurement *measurement, bm_error *err);
void bm_measurement_free(bm_measurement *measurement);

/* Appends the times, in ticks, at which a one-bit signal rises. */
BM_MUST_CHECK bm_status bm_measure_rises(const bm_spool *spool, bm_bits signal, bm_u64s *times,
                                         bm_error *err);

#endif
