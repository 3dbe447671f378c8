#include "cli/cli.h"
#include "report/diff_reports.h"

static const bm_flag tolerance_flag = {
    "tolerance", "[FIGURE=]N",
    "how far figures may move, as in 5% or '*latency=3cycles' (default: 1%); may be repeated", 0,
    false};
static const bm_flag strict_flag = {
    "strict", NULL, "also fail on a change for the better, and on a port that appears", 0, false};
static const bm_flag all_flag = {"all", NULL, "list every figure, changed or not", 0, false};

static bm_status write_table(bm_page *page, const void *diff, bm_error *err)
{
    (void)err;
    bm_diff_table(page, diff);
    return BM_OK;
}

static bm_status write_json(bm_page *page, const void *diff, bm_error *err)
{
    (void)err;
    bm_diff_json(page, diff);
    return BM_OK;
}

static bm_status read_side(const bm_arguments *arguments, const char *path, bm_result **result,
                           bm_error *err)
{
    BM_TRY(bm_analyze(path, arguments->options, result, err));
    bm_result *side = *result;
    BM_TRY(bm_cli_name_after(side, path, err));
    bm_progress_bar_clear(&arguments->options->progress);
    for (size_t i = 0; i < side->warnings.count; i++)
        bm_cli_warn_of(side->file, side->warnings.items[i]);
    return BM_OK;
}

static bm_status compare(const bm_arguments *arguments, const bm_diff_options *options,
                         bm_cli_writer *write, bool *passed, bm_error *err)
{
    const char *path = bm_argument(arguments, &bm_flag_output);
    bm_result *before = NULL, *after = NULL;
    bm_diff diff = {0};
    bm_status status = read_side(arguments, arguments->operands.items[0], &before, err);
    if (status == BM_OK)
        status = read_side(arguments, arguments->operands.items[1], &after, err);
    if (status == BM_OK)
        status = bm_diff_run(&diff, before, after, options, err);
    if (status == BM_OK)
        status = bm_cli_write(arguments, path, write, &diff, err);
    *passed = diff.reasons.count == 0;
    if (status == BM_OK && !*passed && (write != write_table || !bm_cli_is_standard(path)))
        bm_diff_verdict(&(bm_page){.out = stderr}, &diff);
    bm_diff_free(&diff);
    bm_result_free(before);
    bm_result_free(after);
    return status;
}

static bm_status judge(const bm_arguments *arguments, bool *passed, bm_error *err)
{
    size_t format;
    BM_TRY(bm_cli_choose_format(arguments, bm_table_or_json, &format, err));
    bm_diff_options options = bm_diff_defaults();
    options.is_strict = bm_argument(arguments, &strict_flag) != NULL;
    for (size_t i = 0; i < arguments->given.count; i++)
        if (arguments->given.items[i].flag == &tolerance_flag)
            BM_TRY(bm_diff_tolerate(&options, arguments->given.items[i].value, err));

    /* A port that only one side has is news, not an error, so the comparison applies --port. */
    bm_options *reading = arguments->options;
    options.globs = reading->ports.items;
    options.glob_count = reading->ports.count;
    reading->ports.count = 0;
    reading->is_lenient = true;
    return compare(arguments, &options, format == 0 ? write_table : write_json, passed, err);
}

const bm_command bm_diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "what changed from one run to another",
    .details = "Compares any two of a waveform, a capture and a saved result. Exits with 1 if a "
               "figure is worse by more than its tolerance, if a port has vanished, or if a run is "
               "truncated.",
    .examples = (const char *const[]){"busmeter diff old.json run.fst",
                                      "busmeter diff old.json run.json --tolerance 5% "
                                      "--tolerance '*latency=3cycles'",
                                      NULL},
    .flags = (const bm_flag *const[]){&tolerance_flag, &strict_flag, &bm_flag_output,
                                      &bm_flag_table_or_json, &all_flag, &bm_flag_port,
                                      &bm_flag_from, &bm_flag_to, &bm_flag_config,
                                      &bm_flag_clock_period, &bm_flag_threads, NULL},
    .judge = judge,
};
