#include "decode/port_cycles.h"

#include "protocol/rules.h"

#include <stddef.h>
#include <stdlib.h>

static void read_field(bm_bus *bus, unsigned role)
{
    bm_port_decoder *d = (void *)((char *)bus - offsetof(bm_port_decoder, bus));
    bm_port_fields_read(&d->fields, bus, role);
}

static bool connect_level(bm_port_decoder *d, unsigned role)
{
    const bm_signal *signal = &d->job.wiring.signals[role];
    const unsigned flags = d->job.wiring.protocol->roles[role].flags;
    d->words.planes[role] = bm_plane_on(d->job.tracks, signal->bits, 0);
    d->words.levels.roles |= BM_ROLE(role);
    if (!bm_signal_exists(signal)) {
        d->absent_high |= flags & BM_DEFAULT_HIGH ? BM_ROLE(role) : 0;
        return true;
    }
    d->inverted |= signal->inverted ? BM_ROLE(role) : 0;
    d->handshakes |= flags & BM_HANDSHAKE ? BM_ROLE(role) : 0;
    return d->bus.protocol->decode_word ||
           (bm_sampler_add(&d->meter.sampler, signal->bits, 0, role) &&
            bm_sampler_add(&d->meter.sampler, signal->low, 0, BM_LOW_BIT));
}

static bool start_judging(bm_port_decoder *d)
{
    const bm_port_job *job = &d->job;
    bm_bus *bus = &d->bus;
    bus->judges = job->rules != BM_NO_RULES && bm_protocol_has_rules(bus->protocol, bus->roles);
    if (!bus->judges)
        return true;
    bus->judged_from = job->schedule->from;
    bus->judged_to = job->schedule->to;
    return bm_stalls_watch_payloads(&d->stalls, &job->wiring, job->tracks,
                                    job->rules == BM_ALL_RULES);
}

static void resume(bm_port_decoder *d)
{
    const bool inherits = d->stretch < d->inheritances.count;
    bm_bus_resume(&d->bus, inherits ? d->inheritances.items[d->stretch] : (bm_inheritance){0});
}

void bm_port_decoder_inherit(bm_port_decoder *d, bm_inheritances inheritances)
{
    d->inheritances = inheritances;
    resume(d);
}

bm_status bm_port_decoder_start(bm_port_decoder *d, const bm_port_job *job, bm_error *err)
{
    *d = (bm_port_decoder){.job = *job};
    const bm_wiring *wiring = &d->job.wiring;
    const bm_protocol *protocol = wiring->protocol;
    const bm_roles roles = bm_wiring_roles(wiring);
    BM_NEED(bm_meter_start(&d->meter, wiring, job->schedule, job->follows_all) &&
                bm_bus_start(&d->bus, protocol, roles, wiring->width_bytes, read_field) &&
                bm_port_fields_start(&d->fields, wiring, job->tracks, &d->bus) && start_judging(d),
            err);
    memcpy(d->bus.settings, wiring->settings, sizeof wiring->settings);
    for (size_t i = 0; i < job->extra_count; i++)
        BM_NEED(BM_PUSH(d->extras.watches, (bm_watch){.bits = job->extras[i]}), err);
    d->bus.survey = job->survey;
    d->bus.notes_offers = job->follows_all;
    resume(d);
    for (bm_roles left = bm_protocol_roles(protocol, BM_LEVEL); left;)
        BM_NEED(connect_level(d, bm_take_bit(&left)), err);
    d->knows_bytes[BM_READ] =
        wiring->width_bytes || roles & bm_protocol_roles(protocol, BM_SIZES_READS);
    d->knows_bytes[BM_WRITE] =
        wiring->width_bytes || roles & bm_protocol_roles(protocol, BM_SIZES_WRITES);
    return BM_OK;
}

uint64_t bm_port_reset(bm_port_decoder *d, uint64_t cycle, uint64_t span)
{
    bm_bus_begin(&d->bus, cycle, span);
    bm_bus_reset(&d->bus);
    bm_stalls_follow(&d->stalls, &d->bus);
    d->counts.reset_cycles += span;
    return span;
}

void bm_port_note_unknown_handshakes(bm_port_decoder *d)
{
    bm_bus *bus = &d->bus;
    d->counts.unknown_cycles += bus->span;
    if (bus->judges)
        bm_bus_judge_unknown_handshakes(bus, bus->unknown_levels & d->handshakes);
}

static bm_status check_failure(const bm_port_decoder *d, bm_error *err)
{
    BM_NEED(d->bus.failure != BM_ERR_MEMORY, err);
    if (d->bus.failure != BM_OK)
        return bm_fail(err, BM_ERR_LIMIT, BM_IN_FILE(d->job.file),
                       "%s has more open transactions than the limit of %d; if it is not a real "
                       "port, list it in a configuration with 'ignore: true'",
                       d->job.wiring.name, BM_MAX_OPEN_TRANSACTIONS);
    return BM_OK;
}

static void forget_bytes(bm_bus *bus, unsigned direction)
{
    bus->counts.bytes[direction] = BM_UNKNOWN;
    for (size_t i = 0; i < bus->ended.count; i++)
        if (bus->ended.items[i].write == direction)
            bus->ended.items[i].bytes = BM_UNKNOWN;
}

static void note_stalls(const bm_port_decoder *d, bm_batch *batch)
{
    const bm_bus *bus = &d->bus;
    const unsigned channel = bus->protocol->data_channel;
    const bool has_data = channel || bus->protocol->kind == BM_STREAMING;
    const bool is_stalled = has_data && bus->was_stalled >> channel & 1;
    batch->stall_start = is_stalled ? d->stalls.start[channel] : BM_UNKNOWN;
    batch->longest_stall = d->stalls.longest;
    batch->blocked_since[BM_READ] = bus->stalled_since[BM_READ] - 1;
    batch->blocked_since[BM_WRITE] = bus->stalled_since[channel ? BM_WRITE : BM_EITHER] - 1;
}

/* `batch` says what comes next, and gets all that has happened since the last one. */
static bm_status hand_on(bm_port_decoder *d, bm_batch batch, bm_error *err)
{
    bm_bus *bus = &d->bus;
    BM_TRY(check_failure(d, err));
    batch.ended_count = bus->ended.count;
    if (batch.then >= BM_END_OF_COUNTING)
        BM_NEED(bm_bus_list_open(bus, &bus->ended), err);
    for (unsigned direction = 0; direction < BM_DIRECTIONS; direction++)
        if (!d->knows_bytes[direction])
            forget_bytes(bus, direction);
    note_stalls(d, &batch);
    BM_NEED(bm_extras_read(&d->extras, d->visit, bus->ended.items, bus->ended.count), err);
    batch.extras = d->extras.values.items;
    batch.extra_count = d->extras.watches.count;
    batch.is_counted = d->meter.counting;
    batch.phase = d->meter.turns.now.phase;
    batch.time = d->counts;
    for (unsigned bin = 0; bin < BM_BINS; bin++)
        batch.time.cycles += d->counts.uses[BM_READ].split[bin];
    for (unsigned direction = 0; direction < BM_DIRECTIONS; direction++)
        batch.time.outstanding_sum += d->counts.uses[direction].outstanding_sum;
    batch.traffic = bus->counts;
    batch.ended = bus->ended.items;
    batch.open_count = bus->ended.count - batch.ended_count;
    batch.open = batch.open_count ? &bus->ended.items[batch.ended_count] : NULL;
    d->counts = (bm_cycle_counts){0};
    bus->counts = (bm_traffic_counts){0};
    bus->ended.count = 0;
    return d->job.consume(d->job.context, &batch, err);
}

bm_status bm_port_stop(bm_meter *meter, const bm_stop *at, bm_error *err)
{
    bm_port_decoder *d = (bm_port_decoder *)meter;
    if (at->kind == BM_STOP_GAP) {
        bm_bus_begin(&d->bus, at->cycle, 0);
        d->stretch++;
        resume(d);
        bm_stalls_follow(&d->stalls, &d->bus);
        return BM_OK;
    }
    const bm_batch batch = {.then = at->kind == BM_STOP_WINDOW ? BM_NEXT_WINDOW
                                    : at->kind == BM_STOP_TURN ? BM_NEXT_TURN
                                    : at->kind == BM_STOP_END  ? BM_END_OF_COUNTING
                                                               : BM_END_OF_RECORDING,
                            .stretch = meter->stretch,
                            .next_window = &at->window,
                            .next_cycle = at->cycle};
    return hand_on(d, batch, err);
}

/* Each thread lends its ports room for a block's transactions, so that memory does not grow with
 * their number. */
static void swap_lists(bm_transaction_list *a, bm_transaction_list *b)
{
    const bm_transaction_list kept = *a;
    *a = *b;
    *b = kept;
}

static bm_status keep_extras(bm_port_decoder *d, bm_error *err)
{
    bm_transaction_list *open = &d->bus.ended;
    const bool fits = bm_bus_list_open(&d->bus, open) &&
                      bm_extras_keep(&d->extras, d->visit, open->items, open->count);
    open->count = 0;
    BM_NEED(fits, err);
    return BM_OK;
}

bm_status bm_port_decoder_block(bm_port_decoder *d, bm_workspace *room, bm_visit *visit,
                                bm_error *err)
{
    swap_lists(&d->bus.ended, &room->ended);
    d->visit = visit;
    room->planes.used = 0;
    bm_port_fields_load(&d->fields, &d->bus, visit, &room->planes);
    bm_stalls_load(&d->stalls, visit, &room->stall_marks);
    bm_status status = d->bus.protocol->decode_word ? bm_port_go_in_words(d, room, visit, err)
                                                    : bm_port_go_in_runs(d, room, visit, err);
    bm_stalls_finish(&d->stalls, &d->bus);
    bm_port_fields_finish(&d->fields, &d->bus);
    if (status == BM_OK)
        status = hand_on(d, (bm_batch){.then = BM_MORE}, err);
    if (status == BM_OK && d->extras.watches.count > 0)
        status = keep_extras(d, err);
    d->visit = NULL;
    swap_lists(&d->bus.ended, &room->ended);
    return status;
}

bm_status bm_port_decoder_finish(bm_port_decoder *d, bm_error *err)
{
    static const bm_meter_kind only_stops = {.stop = bm_port_stop};
    BM_TRY(bm_meter_stop(&d->meter, &only_stops, NULL, UINT64_MAX, err));
    for (size_t i = 0; i < BM_PORT_BITMAPS && d->job.bitmaps; i++)
        BM_TRY(bm_bitmap_finish(&d->job.bitmaps[i], err));
    return BM_OK;
}

void bm_port_decoder_free(bm_port_decoder *d)
{
    bm_sampler_free(&d->meter.sampler);
    bm_port_fields_free(&d->fields);
    bm_extras_free(&d->extras);
    bm_stalls_free(&d->stalls);
    bm_inheritances_free(&d->inheritances);
    bm_bus_free(&d->bus);
}
