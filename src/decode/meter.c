#include "decode/meter.h"

#include <stdlib.h>

bm_workspace *bm_workspace_of(bm_workspace *rooms[BM_MAX_THREADS], const bm_visit *visit)
{
    if (!rooms[visit->worker])
        rooms[visit->worker] = calloc(1, sizeof(bm_workspace));
    return rooms[visit->worker];
}

void bm_workspaces_free(bm_workspace *rooms[BM_MAX_THREADS])
{
    for (size_t i = 0; i < BM_MAX_THREADS; i++) {
        free(rooms[i] ? rooms[i]->ended.items : NULL);
        free(rooms[i]);
        rooms[i] = NULL;
    }
}

bool bm_meter_start(bm_meter *meter, const bm_wiring *wiring, const bm_schedule *schedule,
                    bool goes_past_end)
{
    *meter = (bm_meter){.stop = schedule->stops.items,
                        .goes_past_end = goes_past_end,
                        .turns = bm_turns_start(schedule, wiring->protocol != NULL)};
    if (bm_signal_exists(&wiring->reset)) {
        meter->reset_mask = BM_BIT(BM_RESET_BIT) | BM_BIT(32 + BM_RESET_BIT);
        meter->out_of_reset = wiring->reset_active_high ? 0 : BM_BIT(BM_RESET_BIT);
    }
    return bm_sampler_add(&meter->sampler, wiring->reset.bits, 0, BM_RESET_BIT);
}

static void choose_next(bm_meter *meter)
{
    meter->next_cycle =
        BM_MIN(meter->stop ? meter->stop->cycle : UINT64_MAX, meter->turns.next_cycle);
}

void bm_meter_look_ahead(bm_meter *meter, const bm_visit *visit, uint64_t cycle)
{
    if (meter->turns.has_any)
        bm_turns_find(&meter->turns, visit, cycle);
    choose_next(meter);
}

static bm_status make_stop(bm_meter *meter, const bm_meter_kind *kind, const bm_stop *stop,
                           bm_error *err)
{
    if (stop->kind == BM_STOP_GAP)
        return kind->stop(meter, stop, err);
    meter->stretch = bm_turns_end_stretch(&meter->turns, stop);
    BM_TRY(kind->stop(meter, stop, err));
    if (stop->kind == BM_STOP_TURN)
        meter->turns.now = meter->turns.next;
    else
        meter->in_window = stop->kind == BM_STOP_WINDOW;
    meter->counting = meter->in_window && meter->turns.now.holds;
    return BM_OK;
}

bm_status bm_meter_stop(bm_meter *meter, const bm_meter_kind *kind, const bm_visit *visit,
                        uint64_t cycle, bm_error *err)
{
    while (meter->stop && meter->stop->cycle <= cycle) {
        const bm_stop *stop = meter->stop;
        BM_TRY(make_stop(meter, kind, stop, err));
        meter->stop =
            stop->kind == (meter->goes_past_end ? BM_STOP_LAST : BM_STOP_END) ? NULL : stop + 1;
    }
    choose_next(meter);
    if (!visit || !meter->stop || meter->turns.next_cycle != cycle)
        return BM_OK;
    BM_TRY(make_stop(meter, kind, &(bm_stop){.cycle = cycle, .kind = BM_STOP_TURN}, err));
    bm_meter_look_ahead(meter, visit, cycle);
    return BM_OK;
}
