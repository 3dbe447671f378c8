#include "config/syntax.h"

#include <stdbool.h>
#include <string.h>

static size_t line_of_byte(bm_yaml_source source, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset && i < source.size; i++)
        line += source.bytes[i] == '\n';
    return line;
}

static bool line_has(bm_yaml_source source, size_t wanted_line, const char *text)
{
    const size_t length = strlen(text);
    for (size_t i = 0, line = 1; i + length <= source.size; line += source.bytes[i++] == '\n')
        if (line == wanted_line && memcmp(source.bytes + i, text, length) == 0)
            return true;
    return false;
}

static const char *advice(const yaml_parser_t *parser, bm_yaml_source source, size_t line)
{
    const char *context = parser->context ? parser->context : "";
    if (line_has(source, line, "\t"))
        return "indent with spaces, not tabs";
    if (line_has(source, line, "\u00a0") || line_has(source, line - 1, "\u00a0"))
        return "this line or the one before has a no-break space; type a plain one";
    if (line_has(source, line, "```"))
        return "take out the ``` lines round the text";
    if (strstr(context, "alias"))
        return "put a pattern that starts with '*' in quotes";
    if (strstr(context, "quoted"))
        return "close the quotes, and use single ones round a name with a backslash";
    if (strstr(context, "flow"))
        return "inside [ ] or { }, put a name with brackets in quotes";
    return "check the indentation, and that each key has ': ' after it";
}

bm_status bm_yaml_explain(const yaml_parser_t *parser, bm_yaml_source source, bm_error *err)
{
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return bm_no_memory(err);
    if (parser->error == YAML_READER_ERROR)
        return bm_fail(err, BM_ERR_SYNTAX,
                       BM_ON_LINE(source.file, line_of_byte(source, parser->problem_offset)),
                       "this is not plain text (%s); save the file as UTF-8", parser->problem);
    /* An open quote or a key with no colon is noticed only on a later line. */
    const bool began_earlier =
        parser->context && (strstr(parser->context, "quoted") || strstr(parser->context, "key"));
    const size_t line = (began_earlier ? parser->context_mark : parser->problem_mark).line + 1;
    return bm_fail(err, BM_ERR_SYNTAX, BM_ON_LINE(source.file, line),
                   "this is not valid YAML (%s); %s", parser->problem,
                   advice(parser, source, line));
}
