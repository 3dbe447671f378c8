#include "session/measure.h"

#include "base/text.h"
#include "base/threads.h"
#include "decode/edge_times.h"
#include "decode/trial.h"
#include "discover/identity.h"

#include <stdlib.h>

/* One pass over the spool. */
typedef struct {
    bm_measurement *m;
    BM_VEC(bm_pass_item) items;
    bm_u32s buses; /* of each item: a port, or the count of ports plus an arbiter */
} measuring;

static bm_status run_pass(measuring *p, bm_status (*visit)(void *, bm_visit *, bm_error *),
                          bm_error *err)
{
    const bm_discovery *discovery = p->m->discovery;
    const bm_pass all = {&discovery->wave->spool,
                         discovery->threads,
                         p->m->clocks,
                         p->items.items,
                         p->items.count,
                         visit,
                         p};
    return bm_pass_run(&all, err);
}

static bm_status time_block(void *context, bm_visit *visit, bm_error *err)
{
    const measuring *p = context;
    bm_cycles *cycles = &p->m->schedules[p->items.items[visit->item].clock].cycles;
    return bm_cycles_add_block(cycles, visit, err);
}

static bm_status plan_clocks(measuring *p, bm_error *err)
{
    bm_measurement *m = p->m;
    for (size_t i = 0; i < m->discovery->distinct.count; i++) {
        const uint32_t clock = m->discovery->distinct.items[i]->clock;
        if (m->clocks[clock].count > 0)
            continue;
        const bm_clock *found = &m->discovery->clocks.items[clock];
        bm_cycles *cycles = &m->schedules[clock].cycles;
        m->clocks[clock] = found->bits;
        cycles->store = m->time_store;
        if (found->shortest_period == found->longest_period)
            BM_TRY(bm_cycles_append_steady(cycles, found->first_edge, found->longest_period,
                                           found->edges, err));
        else
            BM_NEED(BM_PUSH(p->items, (bm_pass_item){clock, 1}), err);
    }
    BM_TRY(run_pass(p, time_block, err));
    BM_TRY(bm_store_seal(m->time_store, err));
    for (size_t clock = 0; clock < m->discovery->clocks.count; clock++)
        if (m->clocks[clock].count > 0)
            BM_TRY(bm_schedule_plan(&m->schedules[clock], &m->discovery->wave->spool, &m->selection,
                                    BM_IN_FILE(m->result->file), err));
    return BM_OK;
}

static bm_status describe(bm_measurement *m, const bm_candidate *source, bm_identity *identity,
                          bm_error *err)
{
    identity->clock_hz = m->schedules[source->clock].hz;
    identity->clock_varies = m->schedules[source->clock].varies;
    identity->inner = source->is_inner;
    return bm_identity_fill(identity, &m->discovery->wave->header, source, &m->result->arena, err);
}

static bool keeps_windows(const bm_measurement *m, const bm_candidate *source)
{
    return bm_selection_has_windows(&m->selection) &&
           (m->inner_ports == BM_IN_FULL || !source->is_inner);
}

static bm_status consume(void *context, const bm_batch *batch, bm_error *err)
{
    bm_measured_port *port = context;
    BM_TRY(bm_tally_add(&port->tally, batch, err));
    if (port->is_judged)
        bm_hang_watch_add(&port->hang_watch, batch, port->source->protocol->kind == BM_STREAMING);
    if (!port->log->store)
        return BM_OK;
    const size_t open_count = batch->then == BM_END_OF_RECORDING ? batch->open_count : 0;
    for (size_t i = 0; port->further->columns && i < batch->ended_count + open_count; i++)
        BM_TRY(bm_side_table_append(port->further, bm_batch_extras(batch, i), err));
    BM_TRY(bm_log_append(port->log, batch->ended, batch->ended_count, err));
    return bm_log_append(port->log, batch->open, open_count, err);
}

/* An address that would have 32 or 64 bits if it counted bytes counts words, as LiteX's does. */
static unsigned word_shift(const bm_candidate *source, const bm_signal *address)
{
    const unsigned shift = BM_HIGHEST_BIT(bm_candidate_bytes(source) | 1);
    const bool is_short = address->shift == 0 && (address->slice.width + shift) % 32 == 0;
    return source->protocol->may_count_words && is_short ? shift : 0;
}

static bm_status start_tally(bm_measurement *m, bm_measured_port *own, bm_port *port, bm_error *err)
{
    const bm_candidate *source = own->source;
    bm_tally_job job = {.port = port,
                        .file = m->result->file,
                        .keeps_windows = keeps_windows(m, source),
                        .breakdown = {.config = m->discovery->config,
                                      .keys = m->cutting->keys,
                                      .key_count = m->cutting->key_count},
                        .activity = &m->activity,
                        .clock = &m->schedules[source->clock].cycles};
    /* Where a protocol has two addresses, the first is the reads' and the second the writes'. */
    const bm_roles addresses = bm_protocol_roles(source->protocol, BM_ADDRESS);
    if (addresses) {
        const bm_signal *first = &source->signals[BM_LOWEST_BIT(addresses)];
        job.breakdown.has_address[BM_READ] = bm_signal_exists(first);
        job.breakdown.has_address[BM_WRITE] =
            bm_signal_exists(&source->signals[BM_HIGHEST_BIT(addresses)]);
        job.breakdown.word_shift = word_shift(source, first);
    }
    return bm_tally_start(&own->tally, &job, &m->result->arena, err);
}

static bm_status add_port(bm_measurement *m, const bm_candidate *source, bm_error *err)
{
    const uint32_t width_bytes = bm_candidate_bytes(source);
    const bm_port empty = {.protocol = bm_candidate_kind(source),
                           .is_stream = source->protocol->kind == BM_STREAMING,
                           .pacing = source->protocol->pacing,
                           .has_detail = true,
                           .has_withdrawn = true,
                           .width_bytes = width_bytes ? width_bytes : BM_UNKNOWN,
                           .has_phases = bm_selection_has_phases(&m->selection)};
    BM_NEED(BM_PUSH(m->result->ports, empty), err);
    bm_port *port = &BM_LAST(m->result->ports);
    const size_t index = m->port_count++;
    const bm_schedule *schedule = &m->schedules[source->clock];

    bm_port_activity *activity = &m->activity.ports[index];
    *activity = (bm_port_activity){.clock = &schedule->cycles,
                                   .recorded = !source->is_inner,
                                   .has_split_channels = source->protocol->has_split_channels,
                                   .width_bytes = width_bytes};
    for (size_t i = 0; i < BM_PORT_BITMAPS; i++)
        activity->bitmaps[i].store = m->bitmap_store;

    const bool is_logged = !source->is_inner && !port->is_stream;
    bm_measured_port *own = &m->ports[index];
    *own = (bm_measured_port){.source = source,
                              .is_judged = !source->is_inner || m->judges_inner,
                              .log = &m->log.ports[index],
                              .further = &m->further.ports[index]};
    *own->further = (bm_side_table){.store = m->log.store, .columns = m->further.count};
    *own->log = (bm_port_log){is_logged ? m->log.store : NULL, &schedule->cycles,
                              .from = schedule->from, .to = schedule->to};
    const bm_port_job job = {.wiring = bm_candidate_wiring(source),
                             .tracks = &m->discovery->wave->tracks,
                             .clock = source->clock,
                             .schedule = schedule,
                             .rules = own->is_judged ? m->rules : BM_NO_RULES,
                             .file = m->result->file,
                             .follows_all = own->is_judged,
                             .bitmaps = activity->recorded ? activity->bitmaps : NULL,
                             .extras = m->cutting->extras,
                             .extra_count = m->cutting->extra_count,
                             .consume = consume,
                             .context = own};
    BM_TRY(describe(m, source, &port->identity, err));
    BM_TRY(start_tally(m, own, port, err));
    return bm_port_decoder_start(&own->decoder, &job, err);
}

static bm_status add_arbiter(bm_measurement *m, const bm_candidate *source, bm_error *err)
{
    bm_arena *arena = &m->result->arena;
    const bm_arbiter_job job = {
        .wiring = bm_candidate_wiring(source),
        .schedule = &m->schedules[source->clock],
        .keeps_windows = keeps_windows(m, source),
        .arbiter = bm_result_add_arbiter(m->result, source->name, source->master_count),
        .activity = &m->activity.arbiters[m->arbiter_count],
        .all = &m->activity,
        .arena = &m->for_result};
    bm_master_activity *masters = BM_NEW(&m->arena, bm_master_activity, source->master_count);
    BM_NEED(job.arbiter && masters, err);
    BM_TRY(describe(m, source, &job.arbiter->identity, err));

    const bool has_names = source->config && source->config->masters.count > 0;
    *job.activity = (bm_arbiter_activity){
        &job.schedule->cycles, bm_signal_exists(bm_request_of(source, 0)), masters, has_names};
    for (size_t i = 0; i < source->master_count; i++) {
        masters[i] =
            (bm_master_activity){{.store = m->arbiter_store}, {.store = m->arbiter_store}, BM_NONE};
        const char *name = has_names ? source->config->masters.items[i].text : NULL;
        BM_NEED(!name || (job.arbiter->masters[i].name = bm_text_clean(arena, name, strlen(name))),
                err);
    }
    return bm_arbiter_meter_start(&m->arbiters[m->arbiter_count++], &job, err);
}

static bool is_skipped(const bm_measurement *m, const bm_candidate *source)
{
    return source->protocol && source->is_inner && m->inner_ports == BM_NAMES_ONLY;
}

static bm_status measure_block(void *context, bm_visit *visit, bm_error *err)
{
    measuring *p = context;
    bm_measurement *m = p->m;
    bm_workspace *room = bm_workspace_of(m->rooms, visit);
    BM_NEED(room, err);
    const size_t bus = p->buses.items[visit->item];
    if (bus >= m->port_count)
        return bm_arbiter_meter_block(&m->arbiters[bus - m->port_count], room, visit, err);
    return bm_port_decoder_block(&m->ports[bus].decoder, room, visit, err);
}

static bool is_outer_port(const bm_candidate *source)
{
    return source->protocol && !source->is_inner;
}

/* A pass for the outer ports, or one for the rest. */
static bm_status measure_some(measuring *p, bool outer, bm_error *err)
{
    bm_measurement *m = p->m;
    p->items.count = p->buses.count = 0;
    uint32_t port = 0, arbiter = (uint32_t)m->port_count;
    for (size_t i = 0; i < m->discovery->distinct.count; i++) {
        const bm_candidate *source = m->discovery->distinct.items[i];
        const uint32_t bus = source->protocol ? port++ : arbiter++;
        if (is_outer_port(source) != outer || is_skipped(m, source))
            continue;
        bm_pass_item item = {source->clock, 0};
        for (uint32_t j = 0; j < source->signal_count; j++)
            item.cost += bm_pass_cost(&m->discovery->wave->spool, source->signals[j].bits);
        BM_NEED(BM_PUSH(p->items, item) && BM_PUSH(p->buses, bus), err);
    }
    BM_TRY(run_pass(p, measure_block, err));
    for (size_t i = 0; i < m->port_count; i++) {
        if (is_outer_port(m->ports[i].source) != outer)
            continue;
        BM_TRY(bm_port_decoder_finish(&m->ports[i].decoder, err));
        BM_TRY(bm_tally_finish(&m->ports[i].tally, &m->for_result, err));
        BM_TRY(bm_side_table_finish(m->ports[i].further, err));
    }
    return BM_OK;
}

static bm_status survey(bm_measurement *m, bm_error *err)
{
    bm_port_decoder **decoders = BM_NEW(&m->arena, bm_port_decoder *, m->port_count);
    BM_NEED(decoders, err);
    size_t count = 0;
    for (size_t i = 0; i < m->port_count; i++)
        if (!is_skipped(m, m->ports[i].source))
            decoders[count++] = &m->ports[i].decoder;
    const bm_recording recording = {&m->discovery->wave->spool, m->discovery->threads, m->clocks};
    return bm_survey_ports(&recording, decoders, count, err);
}

static bm_status measure_outer_ports(measuring *p, bm_error *err)
{
    bm_measurement *m = p->m;
    const bm_candidate_list *buses = &m->discovery->distinct;
    BM_TRY(plan_clocks(p, err));
    for (size_t i = 0; i < buses->count; i++)
        BM_TRY((buses->items[i]->protocol ? add_port : add_arbiter)(m, buses->items[i], err));
    BM_TRY(survey(m, err));
    BM_TRY(measure_some(p, true, err));
    BM_TRY(bm_log_seal(&m->log, err));
    return bm_store_seal(m->bitmap_store, err);
}

static bm_status measure_the_rest(measuring *p, bm_error *err)
{
    bm_measurement *m = p->m;
    BM_TRY(measure_some(p, false, err));
    for (size_t i = 0; i < m->arbiter_count; i++)
        BM_TRY(bm_arbiter_meter_finish(&m->arbiters[i], err));
    return bm_store_seal(m->arbiter_store, err);
}

/* Tallies and meters point into the result's arrays, which therefore must not move. */
static bool allocate(bm_measurement *m, size_t ports, size_t arbiters)
{
    const bm_spool *spool = &m->discovery->wave->spool;
    m->activity =
        (bm_activity){spool->tick, BM_NEW(&m->arena, bm_port_activity, ports),
                      BM_NEW(&m->arena, bm_arbiter_activity, arbiters), m->discovery->threads};
    m->time_store = bm_store_new_sharing(spool->store);
    m->bitmap_store = bm_store_new_sharing(spool->store);
    m->arbiter_store = bm_store_new_sharing(spool->store);
    m->clocks = BM_NEW(&m->arena, bm_bits, m->discovery->clocks.count);
    m->schedules = BM_NEW(&m->arena, bm_schedule, m->discovery->clocks.count);
    m->ports = BM_NEW(&m->arena, bm_measured_port, ports);
    m->arbiters = BM_NEW(&m->arena, bm_arbiter_meter, arbiters);
    m->further = (bm_further_columns){m->cutting->column_names, m->cutting->column_count,
                                      BM_NEW(&m->arena, bm_side_table, ports)};
    return m->further.ports && m->activity.ports && m->activity.arbiters && m->time_store &&
           m->bitmap_store && m->arbiter_store && m->clocks && m->schedules && m->ports &&
           m->arbiters && bm_log_start(&m->log, ports, spool->tick, spool->store) &&
           BM_RESERVE(m->result->ports, ports) && BM_RESERVE(m->result->arbiters, arbiters);
}

static bm_status run(bm_measurement *m, bm_status (*steps)(measuring *, bm_error *), bm_error *err)
{
    measuring p = {.m = m};
    const bm_status status = steps(&p, err);
    free(p.items.items);
    free(p.buses.items);
    return status;
}

bm_status bm_measure_outer_ports(bm_measurement *m, bm_error *err)
{
    const bm_candidate_list *buses = &m->discovery->distinct;
    size_t ports = 0;
    for (size_t i = 0; i < buses->count; i++)
        ports += buses->items[i]->protocol != NULL;
    BM_NEED(allocate(m, ports, buses->count - ports), err);
    return run(m, measure_outer_ports, err);
}

bm_status bm_measure_the_rest(bm_measurement *m, bm_error *err)
{
    const bm_status status = run(m, measure_the_rest, err);
    bm_workspaces_free(m->rooms);
    return status;
}

void bm_measurement_free(bm_measurement *m)
{
    for (size_t i = 0; i < m->port_count; i++) {
        for (size_t bitmap = 0; bitmap < BM_PORT_BITMAPS; bitmap++)
            bm_bitmap_free(&m->activity.ports[i].bitmaps[bitmap]);
        bm_port_decoder_free(&m->ports[i].decoder);
        bm_tally_free(&m->ports[i].tally);
        bm_side_table_free(&m->further.ports[i]);
    }
    for (size_t i = 0; i < m->arbiter_count; i++) {
        bm_master_activity *masters = m->activity.arbiters[i].masters;
        for (size_t j = 0; j < m->arbiters[i].job.wiring.master_count; j++) {
            bm_bitmap_free(&masters[j].grant);
            bm_bitmap_free(&masters[j].request);
        }
        bm_arbiter_meter_free(&m->arbiters[i]);
    }
    for (size_t i = 0; m->schedules && i < m->discovery->clocks.count; i++)
        bm_schedule_free(&m->schedules[i]);
    bm_workspaces_free(m->rooms);
    bm_log_close(&m->log);
    bm_store_free(m->time_store);
    bm_store_free(m->bitmap_store);
    bm_store_free(m->arbiter_store);
    bm_arena_free(&m->for_result);
    bm_arena_free(&m->arena);
}

static bm_status list_rises(void *context, bm_visit *visit, bm_error *err)
{
    bm_u64s *times = context;
    for (uint32_t i = 0; i < visit->edges->count; i++)
        BM_NEED(BM_PUSH(*times, bm_time_at(visit->block->times, visit->edges->step_of[i])), err);
    return BM_OK;
}

bm_status bm_measure_rises(const bm_spool *spool, bm_bits signal, bm_u64s *times, bm_error *err)
{
    const bm_pass_item item = {0, 1};
    const bm_pass all = {spool, 1, &signal, &item, 1, list_rises, times};
    return bm_pass_run(&all, err);
}
