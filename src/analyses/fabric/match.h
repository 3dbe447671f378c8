/* Finds the links between memory-mapped ports, and each transaction's parent. */
#ifndef BM_ANALYSES_FABRIC_MATCH_H
#define BM_ANALYSES_FABRIC_MATCH_H

#include "analyses/fabric/sweep.h"

/* Adds the edges to the graph, which has none yet, and paths, blame and losses to the result.
 * Free `parents` whatever happens. */
BM_MUST_CHECK bm_status bm_match_parents(bm_graph *graph, bm_sweep *sweep, bm_parents *parents,
                                         bm_error *err);

#endif
