#include "session/analysis.h"

#include "analyses/contention/diagnosis.h"
#include "chip/capture.h"
#include "chip/rtems/reports.h"
#include "discover/discover.h"
#include "model/json/load.h"
#include "session/cutting.h"
#include "session/select.h"
#include "session/waveform.h"
#include "wave/foreign.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_BOOT_LOG = 16 << 20 };

static bool has_config(const bm_options *options)
{
    return options->config || options->config_text;
}

static bm_status check_options(const bm_options *options, bm_error *err)
{
    const bm_duration from = options->from, to = options->to;
    if (options->window_on && options->window.kind != BM_UNSET)
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "give --window or --window-on, not both");
    if (options->config && options->config_text)
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "give 'config' or 'config-text', not both");
    if (from.kind != BM_UNSET && from.kind == to.kind && from.time >= to.time &&
        from.cycles >= to.cycles)
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "--from must be before --to");
    return BM_OK;
}

/* An option that cannot apply is an error, since figures that ignore it would mislead. */
static bm_status refuse_options(const bm_analysis *a, const char *what, bool has_time,
                                bm_error *err)
{
    const bm_options *options = a->options;
    const bool is_strict = !options->is_lenient;
    const char *cutting_flag = bm_cutting_flag(options, a->result);
    const struct {
        bool is_refused;
        const char *flag;
    } flags[] = {
        {is_strict && has_config(options), "--config"},
        {options->window_on, "--window-on"},
        {cutting_flag, cutting_flag},
        {is_strict && options->clock_period != 0, "--clock-period"},
        {!has_time && options->elf, "--elf"},
        {!has_time && options->run != 0 && options->run != BM_LAST_RUN, "--run"},
        {!has_time && options->from.kind != BM_UNSET, "--from"},
        {!has_time && options->to.kind != BM_UNSET, "--to"},
        {is_strict && !has_time && options->window.kind != BM_UNSET, "--window"},
    };
    for (size_t i = 0; i < BM_COUNT(flags); i++)
        if (flags[i].is_refused)
            return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(bm_input_name(a->input)),
                           "%s does not apply to %s", flags[i].flag, what);
    return BM_OK;
}

static bm_status read_capture(bm_analysis *a, bm_error *err)
{
    const bm_options *options = a->options;
    BM_TRY(refuse_options(a, "a capture", true, err));
    BM_NEED(a->result = bm_result_new(bm_input_name(a->input), "capture"), err);
    const bm_capture_options wanted = {
        {options->from, options->to, options->window}, options->elf, options->run};
    bm_chip_log **log = options->purpose == BM_FOR_PICTURE ? &a->chip_log : NULL;
    BM_TRY(bm_capture_read(a->input, &wanted, a->result, log, err));
    a->history.capture = a->chip_log;
    return BM_OK;
}

/* An RTEMS report may be anywhere in a console log, so any input of no other format is searched. */
static bm_status read_anything_else(bm_analysis *a, bm_error *err)
{
    BM_NEED(a->result = bm_result_new(bm_input_name(a->input), "rtems"), err);
    const bm_status status = bm_rtems_read(a->input, a->result, err);
    if (status == BM_ERR_FORMAT)
        return bm_fail(err, BM_ERR_FORMAT, BM_ON_BYTE(a->result->file, 0),
                       "this is not a VCD or FST waveform, a capture, a saved result or an RTEMS "
                       "profiling report");
    BM_TRY(status);
    return refuse_options(a, "an RTEMS report", false, err);
}

/* A capture may start with a long boot log, so ever more of the input is looked at. */
static bm_status find_frame(bm_input *input, bool *found, bm_error *err)
{
    for (size_t wanted = BM_HEAD_BYTES;; wanted *= 4) {
        bm_span ahead;
        BM_TRY(bm_input_peek(input, wanted, &ahead, err));
        *found = bm_capture_recognises(ahead.bytes, BM_MIN(ahead.size, wanted));
        if (*found || ahead.size < wanted || wanted >= LONGEST_BOOT_LOG)
            return BM_OK;
    }
}

static bm_status read_from_chip(bm_analysis *a, bm_span head, bm_error *err)
{
    bool is_capture = bm_capture_recognises(head.bytes, head.size);
    if (!is_capture) {
        BM_TRY(bm_foreign_check(bm_input_name(a->input), head, err));
        BM_TRY(find_frame(a->input, &is_capture, err));
    }
    BM_TRY(is_capture ? read_capture(a, err) : read_anything_else(a, err));
    BM_TRY(bm_select_from_result(a, err));
    return bm_add_findings(a->result, err);
}

static bm_status read_saved(bm_analysis *a, bm_error *err)
{
    BM_TRY(bm_result_load(a->input, &a->result, err));
    BM_TRY(refuse_options(a, "a saved result", false, err));
    if (!bm_options_select(a->options))
        return BM_OK;
    BM_TRY(bm_select_from_result(a, err));
    BM_TRY(bm_add_port_warnings(a->result, err));
    return bm_add_findings(a->result, err);
}

static bm_status read_waveform(bm_analysis *a, const bm_wave_format *format, bm_error *err)
{
    if (a->options->elf || (a->options->run != 0 && a->options->run != BM_LAST_RUN))
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(bm_input_name(a->input)),
                       "%s does not apply to a waveform", a->options->elf ? "--elf" : "--run");
    BM_TRY(bm_waveform_measure(a, format, err));
    return bm_add_findings(a->result, err);
}

static bm_status open_input(bm_analysis *a, const char *path, const bm_options *options,
                            bm_span *head, bm_error *err)
{
    *a = (bm_analysis){.options = options};
    BM_TRY(check_options(options, err));
    /* Some simulators' dumps are folders, which get their own advice. */
    struct stat file;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode))
        BM_TRY(bm_foreign_check(path, (bm_span){0}, err));
    BM_TRY(bm_input_open(path, options->progress, &a->input, err));
    if (options->input_name)
        bm_input_rename(a->input, options->input_name);
    BM_TRY(bm_input_peek(a->input, BM_HEAD_BYTES, head, err));
    head->size = BM_MIN(head->size, BM_HEAD_BYTES);
    if (head->size == 0)
        return bm_fail(err, BM_ERR_FORMAT, BM_IN_FILE(bm_input_name(a->input)),
                       "it is empty; did the simulator write its dump?");
    return BM_OK;
}

static bm_status warn_of_skipped_text(bm_analysis *a, bm_error *err)
{
    const uint64_t bytes = bm_input_skipped_text(a->input ? a->input : a->wave.input);
    return bytes == 0 ? BM_OK
                      : BM_NOTIFY(a->result, err, "text-after-packed-data",
                                  .values = {BM_NUMBER("bytes", bytes)});
}

bm_status bm_analysis_run(bm_analysis *a, const char *path, const bm_options *options,
                          bm_error *err)
{
    bm_span head;
    BM_TRY(open_input(a, path, options, &head, err));
    const bm_wave_format *format = bm_wave_format_of(head);
    const bool is_saved = bm_result_recognises(head.bytes, head.size) &&
                          !bm_capture_recognises(head.bytes, head.size);
    if (!format && options->more_dumps.count > 0)
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(bm_input_name(a->input)),
                       "this is not a waveform, and only the parts of a run's dump are read as "
                       "one; 'busmeter merge' adds up separate runs");
    if (format)
        BM_TRY(read_waveform(a, format, err));
    else
        BM_TRY(is_saved ? read_saved(a, err) : read_from_chip(a, head, err));
    if (!format && (has_config(options) || options->clock_period))
        BM_TRY(BM_NOTIFY(
            a->result, err, "option-not-used",
            .values = {BM_TEXT("option", has_config(options) ? "--config" : "--clock-period")}));
    BM_TRY(warn_of_skipped_text(a, err));
    a->result->has_history = format || (!is_saved && strcmp(a->result->source, "capture") == 0);
    return bm_tags_set_all(&a->result->tags, &a->result->arena, &options->tags, err);
}

bm_status bm_analysis_discover(bm_analysis *a, const char *path, const bm_options *options,
                               bm_error *err)
{
    bm_span head;
    BM_TRY(open_input(a, path, options, &head, err));
    const bm_wave_format *format = bm_wave_format_of(head);
    if (format)
        return bm_waveform_discover(a, format, err);
    BM_TRY(bm_foreign_check(bm_input_name(a->input), head, err));
    return bm_fail(err, BM_ERR_FORMAT, BM_ON_BYTE(bm_input_name(a->input), 0),
                   "this is not a VCD or FST waveform");
}

void bm_analysis_free(bm_analysis *a)
{
    bm_parents_free(&a->parents);
    bm_measurement_free(&a->measurement);
    bm_dram_discovery_free(&a->drams);
    bm_discovery_free(&a->discovery);
    bm_wave_close(&a->wave);
    bm_config_free(&a->config);
    bm_input_close(a->input);
    bm_chip_log_free(a->chip_log);
    bm_result_free(a->result);
    free(a->window_cuts.items);
}
