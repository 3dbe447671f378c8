/* What only a comparison of ports and arbiters with each other can tell. */
#ifndef BM_ANALYSES_CONTENTION_DIAGNOSIS_H
#define BM_ANALYSES_CONTENTION_DIAGNOSIS_H

#include "model/activity.h"
#include "model/result.h"

/* Finds the port behind each request line, and counts the parked cycles and the split of the bus's
 * cycles. Of the result, it writes only to the arbiters. */
BM_MUST_CHECK bm_status bm_diagnose_arbiters(bm_result *result, bm_activity *activity,
                                             unsigned threads, bm_error *err);
/* Gives a short name to each master that has a port, unless the user has named it. */
BM_MUST_CHECK bm_status bm_name_masters(bm_result *result, const bm_activity *activity,
                                        bm_error *err);
/* For ports whose waits no arbiter explains, fills in which siblings moved data meanwhile. */
BM_MUST_CHECK bm_status bm_diagnose_siblings(bm_result *result, const bm_activity *activity,
                                             bm_error *err);

/* The sentences above and below the tables; these need only the result. */
BM_MUST_CHECK bm_status bm_add_findings(bm_result *result, bm_error *err);
BM_MUST_CHECK bm_status bm_add_port_warnings(bm_result *result, bm_error *err);

#endif
