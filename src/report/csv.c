#include "report/csv.h"

#include "report/rows.h"

#include <inttypes.h>
#include <string.h>

#define WHOLE_RUN SIZE_MAX

void bm_csv_text(FILE *out, const char *text)
{
    const char first = text[strspn(text, " ")];
    const bool is_formula = first && strchr("=+-@", first);
    const bool needs_quotes = is_formula || strpbrk(text, ",;\"");
    fputs(is_formula ? "\"'" : needs_quotes ? "\"" : "", out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fputs(needs_quotes ? "\"" : "", out);
}

static void write_row(FILE *out, bm_row row, size_t window)
{
    bm_csv_text(out, row.name);
    fputc(',', out);
    bm_csv_text(out, row.protocol);
    fputc(',', out);
    bm_csv_text(out, row.part);
    fputc(',', out);
    if (window != WHOLE_RUN)
        fprintf(out, "%zu", window);
    for (size_t column = 0; column < BM_COLUMNS; column++) {
        fputc(',', out);
        if (row.figures[column] != BM_UNKNOWN)
            fprintf(out, "%" PRIu64, row.figures[column]);
    }
    fputc(',', out);
    if (row.bytes_per_second >= 0)
        fprintf(out, "%.0f", row.bytes_per_second);
    fputc('\n', out);
}

static void write_port(FILE *out, const bm_port *port)
{
    for (size_t part = 0; part < bm_port_parts(port); part++) {
        write_row(out, bm_port_row(port, &port->total, part), WHOLE_RUN);
        for (size_t i = 0; i < port->windows.count; i++)
            write_row(out, bm_port_row(port, &port->windows.items[i], part), i);
    }
}

static void write_arbiter(FILE *out, const bm_arbiter *arbiter)
{
    for (size_t master = 0; master < arbiter->master_count; master++) {
        write_row(out, bm_master_row(arbiter, &arbiter->total, master), WHOLE_RUN);
        for (size_t i = 0; i < arbiter->windows.count; i++)
            write_row(out, bm_master_row(arbiter, &arbiter->windows.items[i], master), i);
    }
}

void bm_report_csv(FILE *out, const bm_result *result)
{
    fputs("name,protocol,part,window", out);
    for (size_t column = 0; column < BM_COLUMNS; column++)
        fprintf(out, ",%s", bm_column_names[column]);
    fputs(",bytes_per_second\n", out);
    for (size_t i = 0; i < result->ports.count; i++)
        write_port(out, &result->ports.items[i]);
    for (size_t i = 0; i < result->arbiters.count; i++)
        write_arbiter(out, &result->arbiters.items[i]);
}
