#include "base/text.h"
#include "cli/cli.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_BAD_INPUT = 2 };

static const bm_command *const commands[] = {
    &bm_analyze_command,
    &bm_ports_command,
    &bm_clock_command,
    &bm_record_command,
};

static void print_help(FILE *out)
{
    fputs("busmeter tells who uses a bus, who is starved and by whom.\n\n"
          "usage: busmeter COMMAND FILE [flags]\n\n",
          out);
    for (size_t i = 0; i < BM_COUNT(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nexample:\n  busmeter analyze run.fst\n\n"
          "'busmeter COMMAND --help' lists a command's flags; --version prints the version.\n",
          out);
}

static bm_status find_command(const char *name, const bm_command **command, bm_error *err)
{
    const char *names[BM_COUNT(commands) + 1] = {0};
    for (size_t i = 0; i < BM_COUNT(commands); i++) {
        *command = commands[i];
        names[i] = commands[i]->name;
        if (strcmp(name, names[i]) == 0)
            return BM_OK;
    }
    if (strpbrk(name, "./"))
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE,
                       "a command comes first, as in 'busmeter analyze %s'", name);
    return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "unknown command '%s'; did you mean '%s'?", name,
                   bm_text_nearest(name, names));
}

static bm_status run_command(char **argv, bm_error *err)
{
    const bm_command *command;
    BM_TRY(find_command(argv[0], &command, err));
    bm_progress_bar bar;
    bm_arguments arguments = {.options = bm_options_new()};
    BM_NEED(arguments.options, err);
    arguments.options->progress = bm_progress_bar_start(&bar);

    bool wants_help = false;
    bm_status status = bm_arguments_parse(&arguments, command, argv + 1, &wants_help, err);
    if (status == BM_OK && wants_help)
        bm_command_help(command);
    else if (status == BM_OK)
        status = command->run(&arguments, err);
    bm_progress_bar_clear(&arguments.options->progress);
    bm_options_free(arguments.options);
    free(arguments.given.items);
    return status;
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit is then a write error, with a message. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    bm_error err;
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_help(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        puts("busmeter " BM_VERSION);
    } else if (run_command(argv + 1, &err) != BM_OK) {
        fprintf(stderr, "busmeter: %s\n", err.message);
        return EXIT_BAD_INPUT;
    }
    return EXIT_SUCCESS;
}
