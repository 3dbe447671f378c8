#include "base/text.h"
#include "report/found_names.h"

#include <stdlib.h>

enum { MOST_MISSES = 20, MOST_ALIASES = 3, LONGEST_NAME = 83 };

/* A long name gives up its first scopes, which the heading has, rather than break in two. */
static void print_line(bm_page *page, const char *role, const char *text, const char *note)
{
    if (text)
        bm_page_say(page, bm_label_of("  %-14s", role).text, "%s%s%s",
                    BM_SHORTENED(text, LONGEST_NAME - strlen(note)), note);
}

static void print_lines(bm_namer *namer, const char *role, const bm_signal *lines, uint32_t count)
{
    const char *names[BM_MAX_MASTERS];
    const size_t named = bm_namer_lines(namer, lines, count, names);
    for (size_t i = 0; i < named; i++)
        print_line(namer->page, i == 0 ? role : "", names[i], "");
}

static void print_aliases(bm_page *page, const bm_candidate *bus)
{
    size_t count = 0;
    for (const bm_candidate *copy = bus->next_copy; copy; copy = copy->next_copy)
        if (count++ < MOST_ALIASES || page->all)
            print_line(page, count == 1 ? "also seen as" : "", copy->name, "");
    if (count > MOST_ALIASES && !page->all)
        print_line(page, "", bm_label_of("and %zu more", count - MOST_ALIASES).text, "");
}

static void print_bus(bm_namer *namer, const bm_candidate *bus)
{
    bm_page *page = namer->page;
    const char *clock = bm_namer_signal(namer, &bus->clock_signal);
    const char *reset = bm_namer_signal(namer, &bus->reset);
    bm_page_heading(page, "%s: %s%s", bus->name, bm_candidate_kind(bus),
                    bus->is_active ? "" : ", idle");
    print_line(page, "clock", clock ? clock : "from --clock-period", "");
    print_line(page, "reset", reset ? reset : "none",
               !reset                   ? ""
               : bus->reset_active_high ? ", active high"
                                        : ", active low");
    for (uint32_t i = 0; bus->protocol && i < bus->signal_count; i++)
        print_line(page, bus->protocol->roles[i].name, bm_namer_signal(namer, &bus->signals[i]),
                   "");
    if (!bus->protocol) {
        print_lines(namer, "grant", bm_grant_of(bus, 0), bus->master_count);
        print_line(page, "encoded_grant", bm_namer_signal(namer, bm_encoded_grant_of(bus)), "");
        print_line(page, "grant_valid", bm_namer_signal(namer, bm_grant_valid_of(bus)), "");
        print_lines(namer, "request", bm_request_of(bus, 0), bus->master_count);
    }
    print_aliases(page, bus);
}

static void print_misses(bm_page *page, const bm_found *found)
{
    const size_t count = found->near_misses.count;
    const size_t shown = page->all ? count : BM_MIN(count, MOST_MISSES);
    if (count == 0)
        return;
    bm_page_heading(page, "Near misses, which --config can complete");
    bm_grid grid = bm_grid_start(page, "nll");
    bm_grid_cells(&grid, "name|nearly|lacks");
    for (const bm_near_miss *miss = found->near_misses.items;
         miss < found->near_misses.items + shown; miss++) {
        bm_grid_cell(&grid, "%s", miss->name);
        bm_grid_cell(&grid, "%s", miss->protocol);
        bm_grid_cell(&grid, "%s", miss->lacks);
    }
    bm_grid_finish(&grid);
    if (shown < count)
        bm_page_say(page, "  ", "and %zu more (--all lists them)", count - shown);
}

void bm_report_found_table(bm_page *page, const bm_found *found, const bm_result *result)
{
    size_t ports = 0, arbiters = 0, inner = 0;
    for (size_t i = 0; i < found->buses.count; i++) {
        const bm_candidate *bus = found->buses.items[i];
        ++*(bus->is_inner && !page->all ? &inner : bus->protocol ? &ports : &arbiters);
    }
    bm_page_say(page, "", "%s: %zu port%s and %zu arbiter%s among %s signals", result->file, ports,
                bm_plural(ports), arbiters, bm_plural(arbiters),
                bm_label_count(found->wave->header.vars.count).text);
    bm_namer namer = {page, &found->wave->header, {0}};
    for (size_t i = 0; i < found->buses.count; i++)
        if (page->all || !found->buses.items[i]->is_inner)
            print_bus(&namer, found->buses.items[i]);
    bm_arena_free(&namer.arena);
    if (inner > 0)
        fprintf(page->out, "\nNot listed: %zu inner one%s (--all lists them).\n", inner,
                bm_plural(inner));
    print_misses(page, found);
}

static int by_value(const void *a, const void *b)
{
    return BM_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void add_var(bm_page *page, bm_u32s *vars, const bm_signal *signal)
{
    page->out_of_memory |= bm_signal_exists(signal) && !BM_PUSH(*vars, signal->slice.var);
}

/* A data bus changes most and is never read, so it is left out where strobes give the width. */
static void add_vars(bm_page *page, bm_u32s *vars, const bm_candidate *bus)
{
    const bool has_strobes =
        bus->protocol && bm_candidate_roles(bus) & bm_protocol_roles(bus->protocol, BM_STROBES);
    add_var(page, vars, &bus->clock_signal);
    add_var(page, vars, &bus->reset);
    for (uint32_t i = 0; i < bus->signal_count; i++)
        if (!has_strobes || !(bm_candidate_flags(bus, i) & BM_DATA))
            add_var(page, vars, &bus->signals[i]);
}

void bm_report_found_signals(bm_page *page, const bm_found *found, const bm_result *result)
{
    (void)result;
    bm_u32s vars = {0};
    for (size_t i = 0; i < found->buses.count; i++)
        if (page->all || !found->buses.items[i]->is_inner)
            add_vars(page, &vars, found->buses.items[i]);
    BM_SORT(vars, by_value);
    bm_namer namer = {page, &found->wave->header, {0}};
    for (size_t i = 0; i < vars.count; i++) {
        const bm_signal whole = {.slice = bm_header_whole(namer.header, vars.items[i])};
        if (i == 0 || vars.items[i] != vars.items[i - 1])
            fprintf(page->out, "%s\n", bm_namer_signal(&namer, &whole));
    }
    bm_arena_free(&namer.arena);
    free(vars.items);
}
