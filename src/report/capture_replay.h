/* Reads a capture a second time, for the samples and trace events that its result only sums up. */
#ifndef BM_REPORT_CAPTURE_REPLAY_H
#define BM_REPORT_CAPTURE_REPLAY_H

#include "busmeter/timeline.h"
#include "report/history.h"

/* The stretch of time that an event ends, or the gap that it begins. */
typedef struct {
    const char *kind; /* "span", "interrupt", "transfer", "wait", "grant" or "gap" */
    const char *name; /* as in the result's spans */
    uint64_t start_ns, end_ns;
} bm_trace_slice;

/* What the functions are given lasts only for the call. */
typedef struct {
    void *context;
    /* May be NULL. A sample has no time of its own, only that of the frame that sent it. */
    void (*sample)(void *context, bm_thread_id thread, uint64_t sent_ps, uint64_t address);
    /* In order of time, after all the samples. `slice` may be NULL. */
    void (*event)(void *context, const bm_timeline_event *event, const bm_trace_slice *slice);
} bm_capture_visitor;

/* Visits the chip's last run, which is the one in the result. */
BM_MUST_CHECK bm_status bm_capture_replay(const bm_extent *capture, const bm_result *result,
                                          const bm_capture_visitor *visitor, bm_error *err);

#endif
