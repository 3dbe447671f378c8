#include "analyses/fabric/match.h"
#include "analyses/fabric/streams.h"

#include <stdlib.h>

struct bm_fabric_search {
    bm_graph graph;
    bm_sweep sweep;
};

static bm_status list_links(const bm_graph *graph, bm_error *err)
{
    for (uint32_t from = 0; from < graph->node_count; from++) {
        const bm_u32s *leaving = &graph->nodes[from].leaving;
        for (size_t i = 0; i < leaving->count; i++) {
            const bm_edge *edge = &graph->edges.items[leaving->items[i]];
            const bm_link link = {bm_node_name(graph, from), bm_node_name(graph, edge->to),
                                  bm_block_name_between(graph, from, edge->to), edge->transactions};
            BM_NEED(BM_PUSH(graph->result->fabric.links, link), err);
        }
    }
    return BM_OK;
}

bm_status bm_fabric_start(bm_fabric_search **search, bm_result *result, const bm_activity *activity,
                          const bm_log *log, const bm_config *config, bm_error *err)
{
    bm_fabric_search *own = *search = malloc(sizeof *own);
    BM_NEED(own, err);
    *own = (bm_fabric_search){.graph = {result, activity, log, .config = config}};
    result->has_fabric = true;
    BM_TRY(bm_graph_start(&own->graph, err));
    return bm_sweep_start(&own->sweep, &own->graph, err);
}

bm_status bm_fabric_find(bm_fabric_search *search, bm_parents *parents, bm_error *err)
{
    bm_graph *graph = &search->graph;
    BM_TRY(bm_match_parents(graph, &search->sweep, parents, err));
    BM_TRY(bm_streams_link(graph, err));
    BM_TRY(bm_stages_rank(graph, err));
    return list_links(graph, err);
}

void bm_fabric_search_free(bm_fabric_search *search)
{
    if (!search)
        return;
    bm_sweep_free(&search->sweep);
    bm_graph_free(&search->graph);
    free(search);
}
