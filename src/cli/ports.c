#include "analysis/analysis.h"
#include "cli/cli.h"
#include "report/found_reports.h"

#include <strings.h>

static const bm_flag format_flag = {"format", "NAME", "table (the default) or json", 0, false};
static const bm_flag all_flag = {
    "all", NULL, "also inner ports and arbiters, and every alias and near miss", 0, false};
static const bm_flag write_config_flag = {
    "write-config", "YAML", "save the findings as a configuration, to edit and give to --config", 0,
    false};
static const bm_flag signals_flag = {"signals", NULL,
                                     "list only the signals worth dumping next time", 0, false};

typedef struct {
    const bm_analysis *analysis;
    void (*write)(bm_page *page, const bm_found *found, const bm_result *result);
    bool all;
} report;

static bm_status write_report(bm_page *page, const void *context, bm_error *err)
{
    (void)err;
    const report *r = context;
    page->all = r->all;
    r->write(page, &r->analysis->found, r->analysis->result);
    return BM_OK;
}

static bm_status write_reports(const bm_arguments *arguments, const report *r, bm_error *err)
{
    const char *config = bm_argument(arguments, &write_config_flag);
    const report yaml = {r->analysis, bm_report_found_yaml, r->all};
    if (config)
        BM_TRY(bm_cli_write(arguments, config, write_report, &yaml, err));
    if (!config || strcmp(config, "-") != 0)
        BM_TRY(
            bm_cli_write(arguments, bm_argument(arguments, &bm_flag_output), write_report, r, err));
    bm_cli_warn_all(&r->analysis->result->warnings);
    return BM_OK;
}

static bm_status run(const bm_arguments *arguments, bm_error *err)
{
    const char *format = bm_cli_format(arguments, &format_flag, "table");
    bm_analysis analysis;
    report r = {&analysis, bm_report_found_table, bm_argument(arguments, &all_flag) != NULL};
    if (bm_argument(arguments, &signals_flag))
        r.write = bm_report_found_signals;
    else if (strcasecmp(format, "json") == 0)
        r.write = bm_report_found_json;
    else if (strcasecmp(format, "table") != 0 && strcasecmp(format, "txt") != 0)
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE,
                       "'ports' writes a table or json, not '%s'; --write-config writes YAML",
                       format);

    bm_status status = bm_analysis_discover(&analysis, arguments->operand, arguments->options, err);
    if (status == BM_OK)
        status = write_reports(arguments, &r, err);
    bm_analysis_free(&analysis);
    return status;
}

const bm_command bm_ports_command = {
    .name = "ports",
    .operand = "WAVE",
    .summary = "what was found in a waveform, and what was nearly found",
    .details = "Lists each port and arbiter in a VCD or FST waveform with its signals, clock and "
               "reset, and each near miss with what it lacks.",
    .examples = (const char *const[]){"busmeter ports run.fst",
                                      "busmeter ports run.fst --write-config buses.yaml", NULL},
    .flags = (const bm_flag *const[]){&bm_flag_output, &format_flag, &all_flag, &signals_flag,
                                      &write_config_flag, &bm_flag_config, &bm_flag_clock_period,
                                      &bm_flag_threads, NULL},
    .run = run,
};
