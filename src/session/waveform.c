#include "session/waveform.h"

#include "analyses/contention/diagnosis.h"
#include "analyses/fabric/fabric.h"
#include "base/threads.h"
#include "discover/discover.h"
#include "session/cutting.h"
#include "session/drams.h"
#include "session/incidents.h"
#include "session/select.h"
#include "session/time_base.h"
#include "session/wave_warnings.h"
#include "wave/paths.h"

enum { PICTURE_WINDOWS = 1000 };

static bm_status want_window_signal(bm_analysis *a, bm_error *err)
{
    const bm_loc at = BM_IN_FILE(a->result->file);
    bm_slice slice;
    BM_TRY(bm_path_find(&a->wave.header, a->options->window_on, at, &slice, err));
    if (slice.width != 1)
        return bm_fail(err, BM_ERR_USAGE, at,
                       "--window-on needs one bit, and '%s' has %u; choose one as in name[0]",
                       a->options->window_on, slice.width);
    return bm_track_set_want(&a->wave.tracks, &a->wave.header, slice, true, &a->window_signal, err);
}

static bm_status discover(bm_analysis *a, const bm_wave_format *format, bm_error *err)
{
    const bm_options *options = a->options;
    const bm_read_options reading = {.threads = options->threads ? options->threads
                                                                 : bm_threads_available(),
                                     .progress = options->pass_progress,
                                     .more_paths = options->more_dumps.items,
                                     .more_count = options->more_dumps.count};
    BM_NEED(a->result = bm_result_new(bm_input_name(a->input), format->name), err);
    if (options->config_text)
        BM_TRY(bm_config_parse(&a->config, "the configuration", options->config_text, err));
    else if (options->config)
        BM_TRY(bm_config_load(&a->config, options->config, err));
    BM_TRY(bm_cutting_configure(a, err));
    a->discovery = (bm_discovery){.wave = &a->wave,
                                  .config = &a->config,
                                  .protocols = bm_protocols,
                                  .threads = reading.threads,
                                  .rules = bm_options_rules(options),
                                  .clock_period = options->clock_period,
                                  .excludes = {options->excludes.items, options->excludes.count}};
    bm_input *input = a->input;
    a->input = NULL;
    BM_TRY(bm_wave_open(&a->wave, format, input, err));
    BM_TRY(bm_discover_names(&a->discovery, err));
    BM_TRY(bm_discover_dram_names(&a->drams, &a->discovery, err));
    if (options->window_on)
        BM_TRY(want_window_signal(a, err));
    BM_TRY(bm_cutting_want(a, err));
    BM_TRY(bm_wave_read(&a->wave, &reading, err));
    BM_TRY(bm_discover_behaviour(&a->discovery, err));
    BM_TRY(bm_settle_time_base(a, err));
    BM_TRY(bm_discover_dram_commands(&a->drams, a->result, err));

    a->result->truncated = a->wave.truncated;
    a->result->start_ps = bm_spool_ps(&a->wave.spool, a->wave.spool.start);
    a->result->end_ps = bm_spool_ps(&a->wave.spool, a->wave.spool.end);
    BM_TRY(bm_warn_of_waveform(a, err));
    return bm_discovery_notify(&a->discovery, a->result, err);
}

bm_status bm_waveform_discover(bm_analysis *a, const bm_wave_format *format, bm_error *err)
{
    bm_threads_keep();
    const bm_status status = discover(a, format, err);
    bm_threads_release();
    return status;
}

/* A whole number of the first bus's cycles, so that windows do not differ by one in turn. */
static bm_duration picture_window(const bm_discovery *discovery, bm_zs length)
{
    bm_zs period = discovery->wave->spool.tick;
    for (size_t i = discovery->distinct.count; i-- > 0;) {
        const bm_clock *clock = &discovery->clocks.items[discovery->distinct.items[i]->clock];
        if (clock->edges > 1)
            period = clock->shortest_period * discovery->wave->spool.tick;
    }
    return (bm_duration){.kind = BM_TIME, .time = (length / PICTURE_WINDOWS / period + 1) * period};
}

static bm_status plan(bm_analysis *a, bm_selection *selection, bm_error *err)
{
    const bm_options *options = a->options;
    const bm_spool *spool = &a->wave.spool;
    const bm_zs start = spool->start * spool->tick, end = spool->end * spool->tick;
    *selection = (bm_selection){options->from, options->to, .window = options->window};
    BM_TRY(bm_cutting_plan(a, selection, err));
    if (options->from.kind == BM_TIME && options->from.time > end)
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(a->result->file),
                       "--from is after the end of the recording, at %s",
                       bm_label_moment(a->result->end_ps).text);
    if (options->window_on) {
        selection->cuts = &a->window_cuts;
        BM_TRY(bm_measure_rises(spool, a->window_signal, &a->window_cuts, err));
        if (a->window_cuts.count == 0)
            BM_TRY(BM_NOTIFY(a->result, err, "window-signal-idle", .subject = options->window_on));
    } else if (options->purpose == BM_FOR_PICTURE && options->window.kind == BM_UNSET) {
        const bm_zs from =
            selection->from.kind == BM_TIME ? BM_MAX(selection->from.time, start) : start;
        const bm_zs to = selection->to.kind == BM_TIME ? BM_MIN(selection->to.time, end) : end;
        selection->window = picture_window(&a->discovery, to - BM_MIN(from, to));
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
    const bm_selection *selection = &a->measurement.selection;
    bool is_first = true;
    for (size_t i = 0; i < result->ports.count; i++)
        note_period(result, &result->ports.items[i].total.period, &is_first);
    for (size_t i = 0; i < result->arbiters.count; i++)
        note_period(result, &result->arbiters.items[i].total.period, &is_first);
    for (size_t i = 0; i < result->drams.count; i++)
        note_period(result, &result->drams.items[i].total.period, &is_first);
    if (!is_first && result->start_ps == result->end_ps &&
        (selection->from.kind != BM_UNSET || selection->to.kind != BM_UNSET))
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(result->file),
                       "--from and --to leave nothing of the recording, which ends at %s",
                       bm_label_moment(bm_spool_ps(&a->wave.spool, a->wave.spool.end)).text);
    return BM_OK;
}

typedef struct {
    bm_analysis *analysis;
    bm_fabric_search *search;
} later_steps;

/* Most of the fabric is one thread's work, so the others go on meanwhile. */
static bm_status take_later_step(void *context, size_t index, unsigned worker, bm_error *err)
{
    (void)worker;
    const later_steps *steps = context;
    bm_analysis *a = steps->analysis;
    if (index == 0)
        return bm_fabric_find(steps->search, &a->parents, err);
    BM_TRY(bm_measure_the_rest(&a->measurement, err));
    return bm_diagnose_arbiters(a->result, &a->measurement.activity, a->discovery.threads, err);
}

static bm_status measure_with_fabric(bm_analysis *a, bm_error *err)
{
    bm_measurement *m = &a->measurement;
    BM_TRY(bm_measure_outer_ports(m, err));
    later_steps steps = {.analysis = a};
    bm_status status =
        bm_fabric_start(&steps.search, a->result, &m->activity, &m->log, &a->config, err);
    if (status == BM_OK)
        status = bm_threads_run(a->discovery.threads, 2, take_later_step, &steps, err);
    bm_fabric_search_free(steps.search);
    bm_arena_adopt(&a->result->arena, &m->for_result);
    return status;
}

static bm_status measure(bm_analysis *a, bm_error *err)
{
    if (a->discovery.distinct.count == 0 && a->drams.distinct.count == 0)
        BM_TRY(bm_explain_no_ports(a, err));
    size_t ports, arbiters;
    BM_TRY(bm_select_buses(a, &ports, &arbiters, err));

    static const bm_depth inner_ports[] = {[BM_FOR_ANYTHING] = BM_IN_FULL,
                                           [BM_FOR_PICTURE] = BM_TOTALS_ONLY,
                                           [BM_FOR_SUMMARY] = BM_NAMES_ONLY};
    bm_measurement *m = &a->measurement;
    *m = (bm_measurement){.discovery = &a->discovery,
                          .result = a->result,
                          .cutting = &a->cutting,
                          .rules = bm_options_rules(a->options),
                          .judges_inner = a->options->judges_inner,
                          .inner_ports = inner_ports[a->options->purpose]};
    BM_TRY(plan(a, &m->selection, err));
    BM_TRY(measure_with_fabric(a, err));
    BM_TRY(bm_name_masters(a->result, &m->activity, err));
    BM_TRY(bm_diagnose_siblings(a->result, &m->activity, err));
    BM_TRY(bm_measure_drams(a, err));
    BM_TRY(bm_add_incidents(m, err));
    bm_result_keep(a->result, ports, arbiters);
    a->history = (bm_history){
        .activity = &m->activity, .log = &m->log, .parents = &a->parents, .drams = &a->drams.logs};
    BM_TRY(check_span(a, err));
    BM_TRY(bm_cutting_warn(a, err));
    return bm_add_port_warnings(a->result, err);
}

bm_status bm_waveform_measure(bm_analysis *a, const bm_wave_format *format, bm_error *err)
{
    bm_threads_keep();
    bm_status status = discover(a, format, err);
    if (status == BM_OK)
        status = measure(a, err);
    bm_threads_release();
    return status;
}
