/* Finds the links between memory-mapped ports, and each transaction's parent. */
#ifndef BM_ANALYSES_FABRIC_MATCH_H
#define BM_ANALYSES_FABRIC_MATCH_H

#include "analyses/fabric/learn.h"

/* What a few transactions suggest. Start it zeroed, and free it whatever happens. */
typedef struct {
    bm_samples samples;
    bm_routes routes;
} bm_proposal;

BM_MUST_CHECK bm_status bm_propose_routes(bm_proposal *proposal, bm_sweep *sweep, bm_error *err);
void bm_proposal_free(bm_proposal *proposal);

/* Adds the edges to the graph, which has none yet, and paths, blame and losses to the result.
 * Free `parents` whatever happens. */
BM_MUST_CHECK bm_status bm_match_parents(bm_graph *graph, bm_proposal *proposal,
                                         bm_parents *parents, bm_error *err);

#endif
