/* What the subcommands share. To add one, define a bm_command and list it in main.c. */
#ifndef BM_CLI_CLI_H
#define BM_CLI_CLI_H

#include "analysis/options.h"
#include "profile/result.h"
#include "report/grid.h"

typedef struct {
    const char *name;
    const char *value; /* what the help calls it; NULL for a switch */
    const char *help;
    char letter;
    bool is_option; /* it goes to bm_options_set */
} bm_flag;

/* Flags that several commands have. */
extern const bm_flag bm_flag_output, bm_flag_config, bm_flag_port, bm_flag_from, bm_flag_to,
    bm_flag_clock_period, bm_flag_threads;

typedef struct {
    const bm_flag *flag;
    const char *value; /* "" for a switch */
} bm_given;

typedef struct {
    const char *operand;
    BM_VEC(bm_given) given; /* in order */
    bm_options *options;    /* from the flags that are options, with a progress bar */
} bm_arguments;

typedef struct {
    const char *name, *operand, *summary;
    const char *details;         /* a paragraph */
    const char *const *examples; /* both end with NULL */
    const bm_flag *const *flags;
    bm_status (*run)(const bm_arguments *arguments, bm_error *err);
} bm_command;

extern const bm_command bm_analyze_command, bm_ports_command;
extern const bm_command bm_clock_command, bm_record_command;

/* Sets *wants_help instead of checking, if the arguments ask for help. */
BM_MUST_CHECK bm_status bm_arguments_parse(bm_arguments *arguments, const bm_command *command,
                                           char **argv, bool *wants_help, bm_error *err);
/* The flag's last value, or NULL if it was not given. */
const char *bm_argument(const bm_arguments *arguments, const bm_flag *flag);
void bm_command_help(const bm_command *command);

/* What --format says, or else the extension of -o, or else `usual`. */
const char *bm_cli_format(const bm_arguments *arguments, const bm_flag *format, const char *usual);

/* Calls `write` with a page on standard output if `path` is NULL or "-", and otherwise on a file
 * that appears whole or not at all. It refuses to replace the command's input. */
typedef bm_status bm_cli_writer(bm_page *page, const void *context, bm_error *err);
BM_MUST_CHECK bm_status bm_cli_write(const bm_arguments *arguments, const char *path,
                                     bm_cli_writer *write, const void *context, bm_error *err);

/* To standard error. */
void bm_cli_warn(const char *warning);
void bm_cli_warn_all(const bm_texts *warnings);
/* Whether what goes to `path` ends up where standard error does. */
bool bm_cli_shares_errors(const char *path);

/* A bar on standard error, once reading has taken a while, if that is a terminal. */
typedef struct {
    double started, drawn;
} bm_progress_bar;
bm_progress bm_progress_bar_start(bm_progress_bar *bar);
/* Call it before printing anything else. */
void bm_progress_bar_clear(const bm_progress *progress);

#endif
