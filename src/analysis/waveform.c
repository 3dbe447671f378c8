#include "analysis/waveform.h"

#include "base/text.h"
#include "base/threads.h"
#include "discover/discover.h"
#include "profile/diagnosis.h"
#include "wave/paths.h"

#include <limits.h>
#include <stdlib.h>

enum { PICTURE_WINDOWS = 1000, MISSES_IN_WARNING = 5 };

static bm_status want_window_signal(bm_analysis *a, bm_error *err)
{
    const bm_loc at = BM_IN_FILE(a->result->file);
    bm_slice slice;
    BM_TRY(bm_path_find(&a->wave.header, a->options->window_on, at, &slice, err));
    if (slice.width != 1)
        return bm_fail(err, BM_ERR_USAGE, at,
                       "--window-on needs one bit, and '%s' has %u; choose one as in name[0]",
                       a->options->window_on, slice.width);
    return bm_tracks_want(&a->wave.tracks, &a->wave.header, slice, true, &a->window_signal, err);
}

static bm_status warn_of_file(bm_analysis *a, bm_error *err)
{
    bm_result *result = a->result;
    bm_texts *list = &result->warnings;
    const bm_spool *spool = &a->wave.spool;
    if (result->truncated)
        BM_TRY(
            bm_result_say(result, list, err,
                          "the file is truncated, as a killed run leaves it; the figures stop at "
                          "its last whole timestamp, %s",
                          bm_label_moment(result->end_ps).text));
    if (a->wave.timescale != BM_TICK_STATED)
        BM_TRY(bm_result_say(
            result, list, err,
            "%s, so times and rates assume that its unit is %s; counts of cycles "
            "do not depend on that",
            a->wave.timescale == BM_TICK_MISSING ? "the file has no timescale"
                                                 : "by its timescale the run would take months",
            a->wave.timescale == BM_TICK_MISSING ? "1 ns"
                                                 : bm_label_time(bm_spool_ps(spool, 1)).text));
    const uint64_t off =
        spool->end - spool->start - bm_spool_recorded(spool, spool->start, spool->end);
    if (off > 0)
        BM_TRY(bm_result_say(result, list, err,
                             "dumping was off for %s ($dumpoff); that time is left out, and what "
                             "was in flight is dropped",
                             bm_label_time(bm_spool_ps(spool, off)).text));
    if (a->found.has_chi)
        BM_TRY(bm_result_say(result, list, err,
                             "the design has CHI links, which are not covered and not measured"));
    return BM_OK;
}

static bm_status warn_of_clocks(bm_analysis *a, bm_error *err)
{
    const bm_found *found = &a->found;
    bm_result *result = a->result;
    bool is_period_used = false;
    for (size_t i = 0; i < found->buses.count; i++)
        is_period_used |= !bm_signal_exists(&found->buses.items[i]->clock_signal);
    if (found->clock_period && !is_period_used && found->buses.count > 0)
        return bm_result_say(result, &result->warnings, err,
                             "--clock-period is not used, since every port has a clock");
    if (found->unclocked == 0 || found->wave->spool.blocks.count == 0)
        return BM_OK;
    return bm_result_say(
        result, &result->warnings, err,
        "no clock was found for %zu port%s, so %s not measured; if the dump has "
        "none, as a logic analyser's has not, give its period with --clock-period, "
        "and otherwise name the clock with --config",
        found->unclocked, bm_plural(found->unclocked),
        found->unclocked == 1 ? "it is" : "they are");
}

bm_status bm_waveform_discover(bm_analysis *a, const bm_wave_format *format, bm_error *err)
{
    const bm_options *options = a->options;
    const bm_read_options reading = {.threads = options->threads ? options->threads
                                                                 : bm_threads_available()};
    BM_NEED(a->result = bm_result_new(bm_input_name(a->input), format->name), err);
    if (options->config)
        BM_TRY(bm_config_load(&a->config, options->config, err));
    a->found = (bm_found){.wave = &a->wave,
                          .config = &a->config,
                          .threads = reading.threads,
                          .clock_period = options->clock_period};
    bm_input *input = a->input;
    a->input = NULL;
    BM_TRY(bm_wave_open(&a->wave, format, input, err));
    BM_TRY(bm_discover_names(&a->found, err));
    if (options->window_on)
        BM_TRY(want_window_signal(a, err));
    BM_TRY(bm_wave_read(&a->wave, &reading, err));
    BM_TRY(bm_discover_behaviour(&a->found, err));

    a->result->truncated = a->wave.truncated;
    a->result->start_ps = bm_spool_ps(&a->wave.spool, a->wave.spool.start);
    a->result->end_ps = bm_spool_ps(&a->wave.spool, a->wave.spool.end);
    BM_TRY(warn_of_file(a, err));
    return warn_of_clocks(a, err);
}

static bm_status explain_nothing(bm_analysis *a, bm_error *err)
{
    bm_result *result = a->result;
    const bm_found *found = &a->found;
    if (a->wave.spool.blocks.count == 0)
        return bm_result_say(result, &result->warnings, err,
                             "no ports were measured: the file has names but no values");
    BM_TRY(
        bm_result_say(result, &result->warnings, err,
                      "no ports were found among %s signals; %s, and --config adds a port with "
                      "other names%s",
                      bm_label_count(a->wave.header.vars.count).text,
                      found->near_misses.count ? "'busmeter ports' lists every near miss"
                                               : "none is named as a known protocol's are",
                      found->unclocked || found->clock_period || found->has_clock_names
                          ? ""
                          : ". The dump has no clock either: give its period with --clock-period"));
    for (size_t i = 0; i < found->near_misses.count && i < MISSES_IN_WARNING; i++) {
        const bm_near_miss *miss = &found->near_misses.items[i];
        BM_TRY(bm_result_say(result, &result->warnings, err, "%s is nearly %s, but lacks %s",
                             miss->name, miss->protocol, miss->lacks));
    }
    return BM_OK;
}

bm_status bm_no_such_port(const char *file, const char *glob, const char *closest, bm_error *err)
{
    return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(file),
                   "--port '%s' matches no port or arbiter%s%s", glob,
                   closest ? "; the closest is " : "", closest ? closest : "");
}

/* Marks the buses that a glob names; those are then listed, whatever they are. */
static bm_status select_buses(bm_analysis *a, const char *glob, bm_error *err)
{
    const char *closest = NULL;
    unsigned least = UINT_MAX;
    for (size_t i = 0; i < a->found.buses.count; i++) {
        bm_candidate *bus = a->found.buses.items[i];
        for (const bm_candidate *copy = bus; copy; copy = copy->next_copy) {
            const bool matches = bm_text_glob(glob, copy->name);
            const unsigned distance = matches ? 0
                                      : least ? 1 + bm_text_distance(glob, copy->name)
                                              : 1;
            closest = distance < least ? copy->name : closest;
            least = BM_MIN(least, distance);
            bus->is_selected |= matches;
        }
    }
    return least == 0 ? BM_OK : bm_no_such_port(a->result->file, glob, closest, err);
}

static int selected_first(const void *a, const void *b)
{
    const bm_candidate *x = *(bm_candidate *const *)a, *y = *(bm_candidate *const *)b;
    return x->is_selected != y->is_selected ? BM_ORDER(y->is_selected, x->is_selected)
                                            : bm_text_natural_order(x->name, y->name);
}

/* A whole number of the first bus's cycles, so that windows do not differ by one in turn. */
static bm_duration picture_window(const bm_found *found, bm_zs length)
{
    bm_zs period = found->wave->spool.tick;
    for (size_t i = found->buses.count; i-- > 0;) {
        const bm_clock *clock = &found->clocks.items[found->buses.items[i]->clock];
        if (clock->edges > 1)
            period = clock->shortest_period * found->wave->spool.tick;
    }
    return (bm_duration){.kind = BM_TIME, .time = (length / PICTURE_WINDOWS / period + 1) * period};
}

static bm_status plan(bm_analysis *a, bm_selection *selection, bm_error *err)
{
    const bm_options *options = a->options;
    const bm_spool *spool = &a->wave.spool;
    const bm_zs start = spool->start * spool->tick, end = spool->end * spool->tick;
    *selection = (bm_selection){options->from, options->to, options->window, NULL};
    if (options->from.kind == BM_TIME && options->from.time > end)
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(a->result->file),
                       "--from is after the end of the recording, at %s",
                       bm_label_moment(a->result->end_ps).text);
    if (options->window_on) {
        selection->cuts = &a->window_cuts;
        BM_TRY(bm_measure_rises(spool, a->window_signal, &a->window_cuts, err));
        if (a->window_cuts.count == 0)
            BM_TRY(bm_result_say(a->result, &a->result->warnings, err,
                                 "%s never rises, so there is only one window",
                                 options->window_on));
    } else if (options->for_picture && options->window.kind == BM_UNSET) {
        const bm_zs from =
            options->from.kind == BM_TIME ? BM_MAX(options->from.time, start) : start;
        const bm_zs to = options->to.kind == BM_TIME ? BM_MIN(options->to.time, end) : end;
        selection->window = picture_window(&a->found, to - BM_MIN(from, to));
    }
    return BM_OK;
}

static void note_period(bm_result *result, const bm_period *period, bool *is_first)
{
    result->start_ps = *is_first ? period->start_ps : BM_MIN(result->start_ps, period->start_ps);
    result->end_ps = *is_first ? period->end_ps : BM_MAX(result->end_ps, period->end_ps);
    *is_first = false;
}

static bm_status check_span(bm_analysis *a, bm_error *err)
{
    bm_result *result = a->result;
    bool is_first = true;
    for (size_t i = 0; i < result->ports.count; i++)
        note_period(result, &result->ports.items[i].total.period, &is_first);
    for (size_t i = 0; i < result->arbiters.count; i++)
        note_period(result, &result->arbiters.items[i].total.period, &is_first);
    if (!is_first && result->start_ps == result->end_ps &&
        (a->options->from.kind != BM_UNSET || a->options->to.kind != BM_UNSET))
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(result->file),
                       "--from and --to leave nothing of the recording, which ends at %s",
                       bm_label_moment(bm_spool_ps(&a->wave.spool, a->wave.spool.end)).text);
    return BM_OK;
}

typedef struct {
    const bm_tally *tally;
    bm_transaction_visitor *visit;
    void *context;
} relay;

static void relay_transaction(void *context, const bm_transaction *t)
{
    const relay *r = context;
    const bm_tally *tally = r->tally;
    const bm_past_transaction past = {
        .start_ps = bm_activity_ps(tally->activity, tally->clock, t->start),
        .end_ps = bm_activity_ps(tally->activity, tally->clock, t->end),
        .latency = t->end - t->start,
        .id = tally->has_id[t->write] ? t->id : BM_UNKNOWN,
        .address = tally->has_address[t->write] ? t->address : BM_UNKNOWN,
        .bytes = tally->port->total.flows[t->write].bytes == BM_UNKNOWN ? BM_UNKNOWN : t->bytes,
        .write = t->write,
        .error = t->error,
    };
    r->visit(r->context, &past);
}

static bm_status replay(void *source, size_t port, bm_transaction_visitor *visit, void *context,
                        bm_error *err)
{
    bm_measurement *measurement = source;
    relay r = {&measurement->ports[port].tally, visit, context};
    return bm_measure_again(measurement, port, relay_transaction, &r, err);
}

/* Buses that --port leaves out are still measured, unless they are inner, so that masters have
 * the same names and figures with it as without. They come last, and are dropped afterwards. */
static size_t order_buses(bm_analysis *a, size_t *ports, size_t *arbiters)
{
    bm_candidate **buses = a->found.buses.items;
    const bool is_all = a->options->ports.count == 0;
    size_t count = 0;
    BM_SORT(a->found.buses, selected_first);
    for (size_t i = 0; i < a->found.buses.count; i++) {
        bm_candidate *bus = buses[i];
        bus->is_inner &= !bus->is_selected;
        *(bus->protocol ? ports : arbiters) += is_all || bus->is_selected;
        if (is_all || !bus->is_inner)
            buses[count++] = bus;
    }
    return a->found.buses.count = count;
}

bm_status bm_waveform_measure(bm_analysis *a, bm_error *err)
{
    if (a->found.buses.count == 0)
        BM_TRY(explain_nothing(a, err));
    for (size_t i = 0; i < a->options->ports.count; i++)
        BM_TRY(select_buses(a, a->options->ports.items[i], err));
    size_t ports = 0, arbiters = 0;
    const size_t count = order_buses(a, &ports, &arbiters);

    bm_measurement *m = &a->measurement;
    *m = (bm_measurement){
        .found = &a->found, .result = a->result, .windows_for_inner = !a->options->for_picture};
    BM_TRY(plan(a, &m->selection, err));
    BM_TRY(bm_measure(m, a->found.buses.items, count, err));
    BM_TRY(bm_diagnose_arbiters(a->result, &m->activity, err));
    BM_TRY(bm_diagnose_siblings(a->result, &m->activity, err));
    bm_result_keep(a->result, ports, arbiters);
    a->history = (bm_history){.activity = &m->activity, .replay = replay, .source = m};
    BM_TRY(check_span(a, err));
    return bm_add_port_warnings(a->result, err);
}
