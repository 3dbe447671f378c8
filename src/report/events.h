/* Lists a trace's events, one a line. */
#ifndef BM_REPORT_EVENTS_H
#define BM_REPORT_EVENTS_H

#include "base/error.h"
#include "busmeter/timeline.h"

#include <stdio.h>

typedef enum { BM_EVENTS_TEXT, BM_EVENTS_CSV, BM_EVENTS_JSONL } bm_events_format;

/* Lists the events from `from_ns` up to but not including `to_ns`, and any gap that reaches into
 * that time. It stops early if the stream fails, which the caller checks. */
BM_MUST_CHECK bm_status bm_report_events(bm_timeline *timeline, bm_events_format format,
                                         uint64_t from_ns, uint64_t to_ns, FILE *out,
                                         bm_error *err);

#endif
