/* A run as one web page that needs no other file. docs/report.md describes it. */
#ifndef BM_REPORT_HTML_HTML_H
#define BM_REPORT_HTML_HTML_H

#include "report/history.h"

#include <stdio.h>

/* The caller checks the stream for errors. */
BM_MUST_CHECK bm_status bm_report_html(FILE *out, const bm_result *result,
                                       const bm_history *history, bm_error *err);

#endif
