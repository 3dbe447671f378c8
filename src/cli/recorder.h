/* Saves a capture as it arrives, and shows it on a page. */
#ifndef BM_CLI_RECORDER_H
#define BM_CLI_RECORDER_H

#include "report/grid.h"

#include <stdbool.h>

typedef struct {
    const char *device, *output;
    bool may_replace;
    uint64_t baud;        /* 0 keeps the port's */
    uint64_t duration_ms; /* 0 for no limit */
} bm_recorder_options;

/* Runs until the stream ends, the time is up or a signal asks it to stop. It fails if the stream
 * could not be read as a capture, but saves it all the same. */
BM_MUST_CHECK bm_status bm_recorder_run(const bm_recorder_options *options, bm_page *page,
                                        bm_error *err);

#endif
