/* What the meters of ports and arbiters share: going through a block in runs of cycles in
 * which their sampler's word is the same. Those that work in planes have only the reset in it. */
#ifndef BM_DECODE_METER_H
#define BM_DECODE_METER_H

#include "base/threads.h"
#include "decode/stalls.h"
#include "decode/turns.h"
#include "decode/wiring.h"

/* In the sampler's word. */
enum { BM_RESET_BIT = BM_MAX_LEVELS };

/* One thread's room for whichever port or arbiter it is decoding. Zeroed at first. */
typedef struct {
    bm_flips flips;
    bm_transaction_list ended;
    bm_stall_marks stall_marks;
    bm_plane_room planes;
} bm_workspace;

/* That of the visit's thread, which is made on first use. NULL when memory runs out. */
bm_workspace *bm_workspace_of(bm_workspace *rooms[BM_MAX_THREADS], const bm_visit *visit);
void bm_workspaces_free(bm_workspace *rooms[BM_MAX_THREADS]);

typedef struct {
    bm_sampler sampler;
    uint64_t reset_mask, out_of_reset;
    const bm_stop *stop; /* the next; NULL after the end */
    uint64_t next_cycle; /* of that, or of a turn before it */
    bool goes_past_end;  /* of --to */
    bool in_window;      /* between --from and --to */
    bool counting;       /* there, and where --while holds */
    bm_turns turns;
    bm_period stretch; /* the times of the one that ends at the stop being made */
} bm_meter;

/* Each of these gets the meter back as its first argument. */
typedef struct {
    /* The sampler's word has changed. May be NULL. */
    void (*sample)(bm_meter *meter);
    /* Measures up to `span` cycles in which the sampler's word is the same, and returns how many it
     * took. */
    uint64_t (*run)(bm_meter *meter, uint64_t cycle, uint64_t span);
    bm_status (*stop)(bm_meter *meter, const bm_stop *stop, bm_error *err);
} bm_meter_kind;

/* False when memory runs out. */
BM_MUST_CHECK bool bm_meter_start(bm_meter *meter, const bm_wiring *wiring,
                                  const bm_schedule *schedule, bool goes_past_end);

static inline bool bm_meter_in_reset(const bm_meter *meter)
{
    return (meter->sampler.words[0] & meter->reset_mask) != meter->out_of_reset;
}

/* Makes every stop and turn up to and including those at this cycle. `visit` is NULL once the last
 * block is over. */
BM_MUST_CHECK bm_status bm_meter_stop(bm_meter *meter, const bm_meter_kind *kind,
                                      const bm_visit *visit, uint64_t cycle, bm_error *err);
/* Looks ahead in the block for the next stop or turn, from this cycle on. */
void bm_meter_look_ahead(bm_meter *meter, const bm_visit *visit, uint64_t cycle);

/* Inlined, so that a kind's functions are too. */
BM_MUST_CHECK BM_INLINE bm_status bm_meter_block(bm_meter *meter, const bm_meter_kind *kind,
                                                 bm_flips *flips, bm_visit *visit, bm_error *err)
{
    const uint64_t first = visit->edges->first;
    const uint32_t count = visit->edges->count;
    bm_sampler_load(&meter->sampler, flips, visit);
    bm_meter_look_ahead(meter, visit, first);
    for (uint32_t cycle = 0, change; cycle < count; cycle = change) {
        bm_sampler_step(&meter->sampler, 1, flips, cycle);
        change = bm_sampler_next(flips, cycle);
        if (kind->sample)
            kind->sample(meter);
        for (uint64_t at = first + cycle; at < first + change && meter->stop;) {
            if (BM_UNLIKELY(meter->next_cycle == at))
                BM_TRY(bm_meter_stop(meter, kind, visit, at, err));
            else
                at += kind->run(meter, at, BM_MIN(first + change, meter->next_cycle) - at);
        }
    }
    bm_sampler_finish(&meter->sampler, flips, count);
    bm_turns_finish(&meter->turns, visit->block);
    visit->done = meter->stop == NULL;
    return BM_OK;
}

#endif
