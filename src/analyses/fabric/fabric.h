/* Works out how the ports connect, from their traffic: see docs/methods.md. */
#ifndef BM_ANALYSES_FABRIC_FABRIC_H
#define BM_ANALYSES_FABRIC_FABRIC_H

#include "config/config.h"
#include "model/activity.h"
#include "model/parents.h"

typedef struct bm_fabric_search bm_fabric_search;

/* Needs only the outer ports' figures, activity and log, which are the result's. It uses every
 * thread. Free the search whatever happens. */
BM_MUST_CHECK bm_status bm_fabric_start(bm_fabric_search **search, bm_result *result,
                                        const bm_activity *activity, const bm_log *log,
                                        const bm_config *config, bm_error *err);
/* Fills in the result's `fabric`, and `parents`, which the caller frees whatever happens. Most of
 * this is one thread's work. */
BM_MUST_CHECK bm_status bm_fabric_find(bm_fabric_search *search, bm_parents *parents,
                                       bm_error *err);
void bm_fabric_search_free(bm_fabric_search *search);

#endif
