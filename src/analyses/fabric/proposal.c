#include "analyses/fabric/match.h"

#include <stdlib.h>

/* Where addresses may be of words or of bytes, the reading under which more agree is right. */
static bm_status take_samples(bm_samples *samples, bm_sweep *sweep, bm_error *err)
{
    bool is_in_doubt = false;
    for (uint32_t i = 0; i < sweep->graph->node_count; i++)
        is_in_doubt |= sweep->windows[i].habits.may_count_words;
    BM_TRY(bm_samples_take(samples, sweep, err));
    if (!is_in_doubt)
        return BM_OK;
    bm_samples of_bytes = *samples;
    sweep->counts_words = true;
    const bm_status status = bm_samples_take(samples, sweep, err);
    sweep->counts_words = samples->covered >= of_bytes.covered;
    bm_samples_free(sweep->counts_words ? &of_bytes : samples);
    if (!sweep->counts_words)
        *samples = of_bytes;
    return status;
}

bm_status bm_propose_routes(bm_proposal *proposal, bm_sweep *sweep, bm_error *err)
{
    BM_TRY(take_samples(&proposal->samples, sweep, err));
    return bm_routes_learn(&proposal->routes, &proposal->samples, err);
}

void bm_proposal_free(bm_proposal *proposal)
{
    bm_samples_free(&proposal->samples);
    free(proposal->routes.items);
}
