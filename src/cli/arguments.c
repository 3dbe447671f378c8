#include "base/text.h"
#include "cli/cli.h"

#include <string.h>

enum { MOST_FLAGS = 32 };

const bm_flag bm_flag_output = {
    "output", "FILE", "write to FILE, whole or not at all; its extension picks the format", 'o',
    false};
const bm_flag bm_flag_config = {"config", "YAML",
                                "pin or correct what discovery finds, and name masters", 0, true};
const bm_flag bm_flag_port = {
    "port", "GLOB", "only ports and arbiters with a name or alias like this; may be repeated", 0,
    true};
const bm_flag bm_flag_from = {"from", "WHEN", "start counting here, as in 4us or 1000cycles", 0,
                              true};
const bm_flag bm_flag_to = {"to", "WHEN", "stop counting here", 0, true};
const bm_flag bm_flag_clock_period = {
    "clock-period", "TIME", "the clock of a dump that has none, as in 10ns or 100MHz", 0, true};
const bm_flag bm_flag_threads = {
    "threads", "N", "how many to use (default: the CPUs that the process may use)", 0, true};

static bm_status find_flag(const bm_command *command, const char *word, const bm_flag **flag,
                           const char **value, bm_error *err)
{
    const bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    const size_t length = is_long ? strcspn(name, "=") : 1;
    *value = name[length] ? name + length + is_long : NULL;
    const char *names[MOST_FLAGS + 1] = {"help"};
    for (size_t i = 0; (*flag = command->flags[i]) && i + 1 < MOST_FLAGS; i++) {
        if (is_long ? strncmp((*flag)->name, name, length) == 0 && !(*flag)->name[length]
                    : (*flag)->letter == *name)
            return BM_OK;
        names[i + 1] = (*flag)->name;
    }
    return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "'%s' has no flag '%s'; did you mean --%s?",
                   command->name, word, bm_text_nearest(name, names));
}

/* Moves *argv past a value that is a word of its own. */
static bm_status read_flag(bm_arguments *arguments, const bm_command *command, char ***argv,
                           bm_error *err)
{
    bm_given given;
    BM_TRY(find_flag(command, **argv, &given.flag, &given.value, err));
    const bm_flag *flag = given.flag;
    if (!flag->value && given.value)
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "--%s takes no value", flag->name);
    if (!given.value)
        given.value = !flag->value ? "" : (*argv)[1] ? *++*argv : NULL;
    if (!given.value)
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "--%s needs a value: %s", flag->name,
                       flag->value);
    BM_NEED(BM_PUSH(arguments->given, given), err);
    return flag->is_option ? bm_options_set(arguments->options, flag->name, given.value, err)
                           : BM_OK;
}

bm_status bm_arguments_parse(bm_arguments *arguments, const bm_command *command, char **argv,
                             bool *wants_help, bm_error *err)
{
    for (bool has_flags = true; *argv; argv++) {
        const bool is_flag = has_flags && argv[0][0] == '-' && argv[0][1];
        *wants_help = is_flag && (strcmp(*argv, "--help") == 0 || strcmp(*argv, "-h") == 0);
        if (*wants_help)
            return BM_OK;
        if (is_flag && strcmp(*argv, "--") == 0)
            has_flags = false;
        else if (is_flag)
            BM_TRY(read_flag(arguments, command, &argv, err));
        else if (!arguments->operand)
            arguments->operand = *argv;
        else
            return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE,
                           "'%s' takes one %s, but got '%s' and '%s'; a value with a space in it "
                           "needs quotes",
                           command->name, command->operand, arguments->operand, *argv);
    }
    if (!arguments->operand)
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "'%s' needs a %s; see 'busmeter %s --help'",
                       command->name, command->operand, command->name);
    return BM_OK;
}

const char *bm_argument(const bm_arguments *arguments, const bm_flag *flag)
{
    for (size_t i = arguments->given.count; i-- > 0;)
        if (arguments->given.items[i].flag == flag)
            return arguments->given.items[i].value;
    return NULL;
}

const char *bm_cli_format(const bm_arguments *arguments, const bm_flag *format, const char *usual)
{
    const char *named = bm_argument(arguments, format);
    const char *path = bm_argument(arguments, &bm_flag_output);
    const char *dot = path ? strrchr(path, '.') : NULL;
    return named ? named : dot && dot[1] && !strchr(dot, '/') ? dot + 1 : usual;
}

void bm_command_help(const bm_command *command)
{
    bm_page page = {.out = stdout};
    printf("usage: busmeter %s %s [flags]\n\n", command->name, command->operand);
    bm_page_say(&page, "", "%s", command->details);
    putchar('\n');
    for (const bm_flag *const *next = command->flags; *next; next++) {
        const bm_flag *flag = *next;
        const bm_label letter = flag->letter ? bm_label_of("-%c,", flag->letter) : (bm_label){""};
        const bm_label usage = bm_label_of("--%s %s", flag->name, flag->value ? flag->value : "");
        bm_page_say(&page, bm_label_of("  %-4s%-21s", letter.text, usage.text).text, "%s",
                    flag->help);
    }
    puts("\nexamples:");
    for (const char *const *example = command->examples; *example; example++)
        printf("  %s\n", *example);
}
