#include "analyses/tally/tally.h"

#include "model/cuts.h"
#include "model/rows.h"

#include <inttypes.h>
#include <stdlib.h>

bm_status bm_tally_start(bm_tally *tally, const bm_tally_job *job, bm_arena *arena, bm_error *err)
{
    *tally = (bm_tally){.job = *job};
    BM_NEED(bm_breakdown_start(&tally->job.breakdown, &job->port->identity, arena) &&
                bm_details_start(&tally->job.breakdown, job->port),
            err);
    return BM_OK;
}

static bm_status find_phase(bm_tally *tally, uint64_t value, uint32_t *index, bm_error *err)
{
    bm_port *port = tally->job.port;
    uint32_t *known = bm_map_at(&tally->phase_by_value, value);
    BM_NEED(known, err);
    *index = *known = BM_MIN(*known, (uint32_t)port->phases.count);
    if (*index < port->phases.count)
        return BM_OK;
    if (*index == BM_MOST_PHASES)
        return bm_fail(err, BM_ERR_LIMIT, BM_IN_FILE(tally->job.file),
                       "more phases than the limit of %d; choose fewer bits, as in name[7:4], or "
                       "give a counter's bit to --window-on",
                       BM_MOST_PHASES);
    const bm_port phase = {.is_stream = port->is_stream,
                           .pacing = port->pacing,
                           .has_detail = true,
                           .width_bytes = port->width_bytes,
                           .phase_value = value};
    BM_NEED(BM_PUSH(tally->phase_rows, (bm_detail_rows){0}) && BM_PUSH(port->phases, phase) &&
                bm_details_start(&tally->job.breakdown, &BM_LAST(port->phases)),
            err);
    return BM_OK;
}

/* Most are too quick to be worth looking up their times. */
static bool add_if_slow(bm_tally *tally, const bm_transaction *t, uint64_t latency)
{
    bm_port *port = tally->job.port;
    if (port->slowest.count == BM_SLOWEST_KEPT && latency <= BM_LAST(port->slowest).latency)
        return true;
    const bm_slow_transaction slow = {
        .start_ps = bm_activity_ps(tally->job.activity, tally->job.clock, t->start),
        .end_ps = bm_activity_ps(tally->job.activity, tally->job.clock, t->end),
        .latency = latency,
        .id = t->id == BM_UNKNOWN ? 0 : t->id,
        .address = t->address == BM_UNKNOWN ? 0 : t->address,
        .write = t->write,
        .has_id = t->id != BM_UNKNOWN,
        .has_address = t->address != BM_UNKNOWN,
    };
    return bm_port_note_slow(port, &slow);
}

/* `phase` is an index, or BM_NONE. */
static bm_status add_completed(bm_tally *tally, uint32_t phase, const bm_transaction *t,
                               const uint64_t *extras)
{
    bm_port *port = tally->job.port;
    const uint64_t latency = bm_transaction_latency(t);
    bm_flow flow = {1, 0, 0, bm_response_is_error(t->response), latency, latency, latency};
    bm_flow_add_one(&tally->stretch.flows[t->write], &flow); /* its beats count where they fell */
    flow.beats = t->beats;
    flow.bytes = t->bytes;

    const bm_breakdown *breakdown = &tally->job.breakdown;
    BM_TRY(bm_details_add(breakdown, &port->details[t->write], &tally->rows, t, &flow, extras));
    if (phase != BM_NONE)
        BM_TRY(bm_details_add(breakdown, &port->phases.items[phase].details[t->write],
                              &tally->phase_rows.items[phase], t, &flow, extras));
    return add_if_slow(tally, t, latency) ? BM_OK : BM_ERR_MEMORY;
}

static bm_status add_transactions(bm_tally *tally, uint32_t phase, const bm_batch *batch,
                                  bm_error *err)
{
    bm_status status = BM_OK;
    for (size_t i = 0; i < batch->ended_count && status == BM_OK; i++)
        if (batch->ended[i].outcome == BM_OUTCOME_COMPLETED)
            status = add_completed(tally, phase, &batch->ended[i], bm_batch_extras(batch, i));
    if (status == BM_ERR_LIMIT)
        return bm_fail(err, status, BM_IN_FILE(tally->job.file),
                       "--by gives %s more groups than the limit of %d; choose fewer bits, as in "
                       "name[31:20]",
                       tally->job.port->identity.name, BM_MOST_GROUPS);
    BM_NEED(status == BM_OK, err);
    return BM_OK;
}

static void add_use(bm_use *sum, const bm_use *more)
{
    for (size_t bin = 0; bin < BM_BINS; bin++)
        sum->split[bin] += more->split[bin];
    sum->outstanding_sum += more->outstanding_sum;
    sum->outstanding_peak = BM_MAX(sum->outstanding_peak, more->outstanding_peak);
}

static void add_counts(bm_tally *tally, const bm_cycle_counts *time,
                       const bm_traffic_counts *traffic)
{
    bm_port *port = tally->job.port;
    bm_port_counts *stretch = &tally->stretch;
    stretch->period.cycles += time->cycles;
    stretch->period.reset_cycles += time->reset_cycles;
    stretch->period.unknown_cycles += time->unknown_cycles;
    stretch->busy_cycles += time->busy_cycles;
    for (size_t direction = 0; direction < BM_DIRECTIONS; direction++) {
        stretch->flows[direction].beats += traffic->beats[direction];
        bm_count_add(&stretch->flows[direction].bytes, traffic->bytes[direction]);
        add_use(&stretch->uses[direction], &time->uses[direction]);
    }
    stretch->packets += traffic->packets;
    stretch->stall_cycles += traffic->stall_cycles;
    stretch->starved_cycles += traffic->starved_cycles;
    stretch->credits_returned += traffic->credits_returned;
    stretch->no_credit_cycles += traffic->no_credit_cycles;
    port->orphans += traffic->orphans;
    port->withdrawn += traffic->withdrawn;
    port->misfits += traffic->misfits;
    port->inherited += traffic->inherited;
    port->dropped += traffic->dropped;
    port->waiting_cycles += time->waiting_cycles;
    port->outstanding_sum += time->outstanding_sum;
    port->outstanding_peak = BM_MAX(port->outstanding_peak, time->outstanding_peak);
}

static void end_stretch(bm_tally *tally, uint32_t phase, const bm_period *times)
{
    bm_period *period = &tally->stretch.period;
    period->start_ps = times->start_ps;
    period->end_ps = times->end_ps;
    period->measured_ps = times->measured_ps;
    bm_port_counts_add(&tally->window, &tally->stretch);
    if (phase != BM_NONE && (period->measured_ps || period->cycles))
        bm_port_counts_add(&tally->job.port->phases.items[phase].total, &tally->stretch);
    tally->stretch = (bm_port_counts){0};
}

/* False when memory runs out. */
static bool note_turn(bm_port *port, uint64_t value, const bm_period *times)
{
    if (port->phase_turns.count > 0 && BM_LAST(port->phase_turns).value == value &&
        BM_LAST(port->phase_turns).end_ps == times->start_ps) {
        BM_LAST(port->phase_turns).end_ps = times->end_ps;
        return true;
    }
    return port->phase_turns.count == BM_MOST_PHASE_TURNS ||
           BM_PUSH(port->phase_turns, (bm_phase_turn){times->start_ps, times->end_ps, value});
}

static bool end_window(bm_tally *tally)
{
    bm_port *port = tally->job.port;
    tally->window.period.start_ps = tally->window_times.start_ps;
    tally->window.period.end_ps = tally->window_times.end_ps;
    bm_port_counts_add(&port->total, &tally->window);
    return !tally->job.keeps_windows || BM_PUSH(port->windows, tally->window);
}

static void count_unfinished(bm_port *port, const bm_batch *last)
{
    for (size_t i = 0; i < last->open_count; i++) {
        bm_flow_detail *detail = &port->details[last->open[i].write];
        if (detail->unfinished++ == 0)
            detail->oldest_unfinished_cycles = last->next_cycle - last->open[i].start;
    }
}

bm_status bm_tally_add(bm_tally *tally, const bm_batch *batch, bm_error *err)
{
    bm_port *port = tally->job.port;
    uint32_t phase = BM_NONE;
    if (batch->is_counted) {
        BM_TRY(port->has_phases ? find_phase(tally, batch->phase, &phase, err) : BM_OK);
        add_counts(tally, &batch->time, &batch->traffic);
        BM_TRY(add_transactions(tally, phase, batch, err));
        if (batch->then != BM_MORE && phase != BM_NONE && tally->job.keeps_windows &&
            tally->stretch.period.cycles > 0)
            BM_NEED(note_turn(port, batch->phase, &batch->stretch), err);
        if (batch->then != BM_MORE)
            end_stretch(tally, phase, &batch->stretch);
    }
    if (batch->then < BM_NEXT_WINDOW)
        return BM_OK;
    BM_NEED(!tally->is_in_window || end_window(tally), err);
    tally->is_in_window = batch->then == BM_NEXT_WINDOW;
    tally->window = (bm_port_counts){0};
    tally->window_times = *batch->next_window;
    if (batch->then == BM_END_OF_COUNTING) {
        count_unfinished(port, batch);
        if (phase != BM_NONE)
            count_unfinished(&port->phases.items[phase], batch);
    }
    return BM_OK;
}

/* A value that the signal has only in reset, or between two edges, makes no phase. */
static void drop_empty_phases(bm_port *port)
{
    size_t kept = 0;
    for (size_t i = 0; i < port->phases.count; i++) {
        bm_port *phase = &port->phases.items[i];
        if (phase->total.period.cycles > 0) {
            port->phases.items[kept++] = *phase;
        } else {
            const bm_row_scope scope = bm_port_scope(NULL, phase);
            bm_rows_free(bm_port_counts_rows, &scope);
        }
    }
    port->phases.count = kept;
}

bm_status bm_tally_finish(bm_tally *tally, bm_arena *arena, bm_error *err)
{
    bm_port *port = tally->job.port;
    bm_details_finish(port);
    drop_empty_phases(port);
    for (size_t i = 0; i < port->phases.count; i++) {
        bm_port *phase = &port->phases.items[i];
        const char *name = bm_phases_name(&tally->job.breakdown.config->phases, phase->phase_value);
        phase->phase_name = name ? bm_arena_copy(arena, name)
                                 : bm_arena_printf(arena, "%" PRIu64, phase->phase_value);
        BM_NEED(phase->phase_name, err);
        bm_details_finish(phase);
    }
    BM_SORT(port->phases, bm_phase_order);
    return BM_OK;
}

void bm_tally_free(bm_tally *tally)
{
    bm_detail_rows_free(&tally->rows);
    for (size_t i = 0; i < tally->phase_rows.count; i++)
        bm_detail_rows_free(&tally->phase_rows.items[i]);
    free(tally->phase_rows.items);
    bm_map_free(&tally->phase_by_value);
    free(tally->job.breakdown.ranges.items);
}
