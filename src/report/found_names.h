/* The names of a found bus's signals, as every report of them gives them. */
#ifndef BM_REPORT_FOUND_NAMES_H
#define BM_REPORT_FOUND_NAMES_H

#include "report/found_reports.h"

typedef struct {
    bm_page *page; /* told if memory runs out */
    const bm_header *header;
    bm_arena arena; /* the caller frees it */
} bm_namer;

/* NULL for a signal that is absent. An inverted one has a "~" before it. */
const char *bm_namer_signal(bm_namer *namer, const bm_signal *signal);
/* Names an arbiter's grants or requests: as one vector if they are one, else line by line.
 * Returns how many names there are. */
size_t bm_namer_lines(bm_namer *namer, const bm_signal *lines, uint32_t count,
                      const char *names[BM_MAX_MASTERS]);

#endif
