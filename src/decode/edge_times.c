#include "decode/edge_times.h"

enum { TIMES_AT_ONCE = 2048 };

bm_status bm_cycles_add_block(bm_cycles *cycles, const bm_visit *visit, bm_error *err)
{
    const bm_edges *edges = visit->edges;
    if (edges->period && edges->count > 0)
        return bm_cycles_append_steady(cycles, bm_time_at(visit->block->times, edges->step_of[0]),
                                       edges->period, edges->count, err);
    uint64_t times[TIMES_AT_ONCE];
    for (uint32_t first = 0; first < edges->count; first += TIMES_AT_ONCE) {
        const uint32_t count = BM_MIN(edges->count - first, TIMES_AT_ONCE);
        for (uint32_t i = 0; i < count; i++)
            times[i] = bm_time_at(visit->block->times, edges->step_of[first + i]);
        BM_TRY(bm_cycles_append(cycles, times, count, err));
    }
    return BM_OK;
}
