/* The payloads of the profiler's own records. Each function checks all that it returns. */
#ifndef BM_CAPTURE_RECORDS_H
#define BM_CAPTURE_RECORDS_H

#include "capture/reader.h"

/* A window with room for what it points to, so it must not be copied. */
typedef struct {
    bm_wire_window window;
    bm_wire_master masters[BM_WIRE_MAX_MASTERS];
    bm_wire_port ports[BM_WIRE_MAX_PORTS];
} bm_window_record;

/* The names go into `arena`. */
BM_MUST_CHECK bm_status bm_record_description(const bm_record *record, bm_arena *arena,
                                              bm_description *description, bm_error *err);
BM_MUST_CHECK bm_status bm_record_window(const bm_record *record, bm_window_record *out,
                                         bm_error *err);
BM_MUST_CHECK bm_status bm_record_clock(const bm_record *record, uint32_t *divider, bm_error *err);

#endif
