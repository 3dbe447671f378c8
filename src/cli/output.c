/* Where results and warnings go. */
#include "base/text.h"
#include "cli/cli.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool bm_cli_is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bm_status cannot_write(const char *name, bm_error *err)
{
    return bm_fail(err, BM_ERR_IO, BM_IN_FILE(name), "cannot write it: %s", strerror(errno));
}

typedef struct {
    const char *name;
    bm_cli_writer *write;
    const void *context;
    bool all;
} job;

static bm_status write_stream(const job *j, FILE *out, bm_error *err)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bm_page page = {.out = out,
                    .all = j->all,
                    .colour = isatty(fileno(out)) && !(no_colour && *no_colour) &&
                              !(terminal && strcmp(terminal, "dumb") == 0)};
    BM_TRY(j->write(&page, j->context, err));
    BM_NEED(!page.out_of_memory, err);
    return fflush(out) != 0 || ferror(out) ? cannot_write(j->name, err) : BM_OK;
}

static bm_status write_and_close(const job *j, FILE *out, bm_error *err)
{
    if (!out)
        return cannot_write(j->name, err);
    const bm_status status = write_stream(j, out, err);
    return fclose(out) != 0 && status == BM_OK ? cannot_write(j->name, err) : status;
}

static mode_t usual_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Writes beside the target, and renames. A link's target is replaced, not the link. */
static bm_status replace_file(const job *j, mode_t mode, bm_error *err)
{
    char resolved[PATH_MAX], temporary[PATH_MAX + 16];
    const char *target = realpath(j->name, resolved) ? resolved : j->name;
    snprintf(temporary, sizeof temporary, "%s.part-XXXXXX", target);
    const int fd = mkstemp(temporary);
    if (fd < 0)
        return cannot_write(j->name, err);
    fchmod(fd, mode);
    bm_status status = write_and_close(j, fdopen(fd, "w"), err);
    if (status == BM_OK && rename(temporary, target) != 0)
        status = cannot_write(j->name, err);
    if (status != BM_OK)
        unlink(temporary);
    return status;
}

static bool is_at(const char *path, const struct stat *target)
{
    struct stat file;
    return path && stat(path, &file) == 0 && same_file(&file, target);
}

static bool is_input(const bm_arguments *arguments, const char *path, const struct stat *target)
{
    /* A configuration is read whole before --write-config brings it up to date. */
    const bool is_rewrite = path == bm_argument_named(arguments, "write-config");
    bool found = is_at(arguments->options->elf, target) ||
                 is_at(bm_argument_named(arguments, "budget"), target) ||
                 (!is_rewrite && is_at(arguments->options->config, target));
    for (size_t i = 0; i < arguments->operands.count; i++)
        found |= is_at(arguments->operands.items[i], target);
    return found;
}

bm_status bm_cli_write(const bm_arguments *arguments, const char *path, bm_cli_writer *write,
                       const void *context, bm_error *err)
{
    bm_progress_bar_clear(&arguments->options->progress);
    const job j = {bm_cli_is_standard(path) ? "standard output" : path, write, context,
                   bm_argument_named(arguments, "all") != NULL};
    struct stat target;
    if (bm_cli_is_standard(path))
        return write_stream(&j, stdout, err);
    if (stat(path, &target) != 0)
        return replace_file(&j, usual_mode(), err);
    if (!S_ISREG(target.st_mode))
        return write_and_close(&j, fopen(path, "we"), err);
    if (is_input(arguments, path, &target))
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(path),
                       "this is an input; choose another name for the output");
    return replace_file(&j, target.st_mode & 0777, err);
}

bm_status bm_cli_name_after(bm_result *result, const char *path, bm_error *err)
{
    if (!bm_cli_is_standard(path))
        BM_NEED(result->file = bm_text_clean(&result->arena, path, strlen(path)), err);
    return BM_OK;
}

void bm_cli_complain(const bm_error *err)
{
    fprintf(stderr, "busmeter: %s\n", err->message);
}

void bm_cli_warn_of(const char *subject, const char *warning)
{
    fprintf(stderr, "busmeter: warning: %s: %s\n", subject, warning);
}

void bm_cli_warn(const char *warning)
{
    fprintf(stderr, "busmeter: warning: %s\n", warning);
}

void bm_cli_warn_all(const bm_arguments *arguments, const bm_texts *warnings)
{
    bm_progress_bar_clear(&arguments->options->progress);
    for (size_t i = 0; i < warnings->count; i++)
        bm_cli_warn(warnings->items[i]);
}

bool bm_cli_shares_errors(const char *path)
{
    struct stat out, errors;
    return bm_cli_is_standard(path) && fstat(STDOUT_FILENO, &out) == 0 &&
           fstat(STDERR_FILENO, &errors) == 0 && same_file(&out, &errors);
}
