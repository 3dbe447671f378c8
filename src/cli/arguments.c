#include "base/text.h"
#include "cli/cli.h"

#include <string.h>
#include <strings.h>

enum { MOST_FLAGS = 32 };

const bm_flag bm_flag_output = {
    "output", "FILE", "write to FILE, whole or not at all; its extension picks the format", 'o',
    false};
const bm_flag bm_flag_table_or_json = {"format", "NAME", "table (the default) or json", 0, false};
const char *const bm_table_or_json[] = {"table", "json", NULL};
const bm_flag bm_flag_config = {"config", "YAML",
                                "pin or correct what discovery finds, and name masters", 0, true};
const bm_flag bm_flag_port = {
    "port", "GLOB", "only ports and arbiters with a name or alias like this; may be repeated", 0,
    true};
const bm_flag bm_flag_from = {"from", "WHEN", "start counting here, as in 4us or 1000cycles", 0,
                              true};
const bm_flag bm_flag_to = {"to", "WHEN", "stop counting here", 0, true};
const bm_flag bm_flag_window_on = {"window-on", "SIGNAL",
                                   "start a new window each time that this signal rises", 0, true};
const bm_flag bm_flag_tag = {"tag", "KEY=VALUE",
                             "label the result, as with its test, seed or commit; may be repeated",
                             0, true};
const bm_flag bm_flag_clock_period = {
    "clock-period", "TIME", "the clock of a dump that has none, as in 10ns or 100MHz", 0, true};
const bm_flag bm_flag_threads = {"threads", "N", "by default, as many as the process has CPUs", 0,
                                 true};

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
static bm_status read_flag(bm_arguments *arguments, char ***argv, bm_error *err)
{
    bm_given given;
    BM_TRY(find_flag(arguments->command, **argv, &given.flag, &given.value, err));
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

static bm_status check_operands(const bm_arguments *arguments, bm_error *err)
{
    const bm_command *command = arguments->command;
    const size_t wanted = strchr(command->operands, ' ') ? 2 : 1;
    if (arguments->operands.count < wanted)
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "'%s' needs %s; see 'busmeter %s --help'",
                       command->name, command->operands, command->name);
    if (arguments->operands.count > wanted && !strstr(command->operands, "..."))
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE,
                       "'%s' takes only %s, but also got '%s'; a value with a space in it needs "
                       "quotes",
                       command->name, command->operands, arguments->operands.items[wanted]);
    return BM_OK;
}

bm_status bm_arguments_parse(bm_arguments *arguments, char **argv, bool *wants_help, bm_error *err)
{
    for (bool has_flags = true; *argv; argv++) {
        const bool is_flag = has_flags && argv[0][0] == '-' && argv[0][1];
        *wants_help = is_flag && (strcmp(*argv, "--help") == 0 || strcmp(*argv, "-h") == 0);
        if (*wants_help)
            return BM_OK;
        if (is_flag && strcmp(*argv, "--") == 0)
            has_flags = false;
        else if (is_flag)
            BM_TRY(read_flag(arguments, &argv, err));
        else
            BM_NEED(BM_PUSH(arguments->operands, *argv), err);
    }
    return check_operands(arguments, err);
}

const char *bm_argument_named(const bm_arguments *arguments, const char *name)
{
    for (size_t i = arguments->given.count; i-- > 0;)
        if (strcmp(arguments->given.items[i].flag->name, name) == 0)
            return arguments->given.items[i].value;
    return NULL;
}

const char *bm_argument(const bm_arguments *arguments, const bm_flag *flag)
{
    return bm_argument_named(arguments, flag->name);
}

const char *bm_cli_format(const bm_arguments *arguments, const char *usual)
{
    const char *named = bm_argument_named(arguments, "format");
    const char *path = bm_argument(arguments, &bm_flag_output);
    const char *dot = path ? strrchr(path, '.') : NULL;
    return named ? named : dot && dot[1] && !strchr(dot, '/') ? dot + 1 : usual;
}

bm_status bm_cli_choose_format(const bm_arguments *arguments, const char *const *formats,
                               size_t *index, bm_error *err)
{
    static const char *const extensions[][2] = {
        {"txt", "table"}, {"xml", "junit"}, {"htm", "html"}};
    const char *given = bm_cli_format(arguments, formats[0]), *name = given;
    for (size_t i = 0; i < BM_COUNT(extensions); i++)
        name = strcasecmp(given, extensions[i][0]) == 0 ? extensions[i][1] : name;
    char all[128] = "";
    size_t used = 0;
    for (*index = 0; formats[*index]; ++*index) {
        if (strcasecmp(name, formats[*index]) == 0)
            return BM_OK;
        const char *before = *index == 0 ? "" : formats[*index + 1] ? ", " : " or ";
        used += (size_t)snprintf(all + used, sizeof all - used, "%s%s", before, formats[*index]);
    }
    return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE, "'%s' writes %s, not '%s'",
                   arguments->command->name, all, given);
}
