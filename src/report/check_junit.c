/* A test case for each outcome. Its name holds no figure, so that a CI server can follow it from
 * night to night. */
#include "report/check_reports.h"

#include <inttypes.h>
#include <string.h>

/* The text is clean, so of what XML forbids it can hold only U+FFFE and U+FFFF. */
static void put_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0) {
            fputs("\ufffd", out);
            text += 2;
        } else if (strchr("<>&\"", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

static void put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    put_text(out, value);
    fputc('"', out);
}

static void put_case_name(FILE *out, const bm_outcome *outcome)
{
    static const char *const spans[] = {"", " in every window", " in every run"};
    const bm_rule *rule = outcome->rule;
    fputs(" name=\"", out);
    if (!rule) {
        put_text(out, outcome->run ? outcome->run->file : "the recording");
        fputs(" is not truncated\"", out);
        return;
    }
    if (rule->name) {
        put_text(out, rule->name);
        fputs(": ", out);
    }
    put_text(out, outcome->name);
    fprintf(out, " %s%s\"", outcome->limit->key, spans[rule->span]);
}

static void put_case(FILE *out, const bm_check *check, const bm_outcome *outcome)
{
    fputs("    <testcase classname=\"busmeter\"", out);
    put_case_name(out, outcome);
    if (outcome->limit) {
        put_attribute(out, "file", check->budget->file);
        fprintf(out, " line=\"%" PRIu64 "\"", outcome->limit->line);
    }
    fputs(outcome->holds ? ">\n      <system-out" : ">\n      <failure", out);
    if (!outcome->holds) {
        put_attribute(out, "type", outcome->limit ? outcome->limit->key : "truncated");
        put_attribute(out, "message", outcome->message);
    }
    fputc('>', out);
    put_text(out, outcome->message);
    fprintf(out, "</%s>\n    </testcase>\n", outcome->holds ? "system-out" : "failure");
}

static void put_tags(FILE *out, const bm_tags *tags)
{
    if (tags->count == 0)
        return;
    fputs("    <properties>\n", out);
    for (size_t i = 0; i < tags->count; i++) {
        fputs("      <property", out);
        put_attribute(out, "name", tags->items[i].key);
        put_attribute(out, "value", tags->items[i].value);
        fputs("/>\n", out);
    }
    fputs("    </properties>\n", out);
}

void bm_check_junit(bm_page *page, const bm_check *check)
{
    FILE *out = page->out;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite", out);
    put_attribute(out, "name", check->result->file);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"0\">\n",
            check->outcomes.count, check->broken);
    put_tags(out, &check->result->tags);
    for (size_t i = 0; i < check->outcomes.count; i++)
        put_case(out, check, &check->outcomes.items[i]);
    fputs("  </testsuite>\n</testsuites>\n", out);
}
