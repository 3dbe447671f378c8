/* Each master's share of an arbiter, and whom it waited behind. */
#include "base/text.h"
#include "report/table/sections.h"

#include <string.h>

enum { BAR_WIDTH = 20, MOST_IN_MATRIX = 8, LONGEST_NAME = 66 };

static void print_split(bm_page *page, const bm_arbiter *arbiter)
{
    const uint64_t cycles = arbiter->total.period.cycles;
    const bm_cycle_split *split = &arbiter->split;
    if (arbiter->has_split)
        bm_page_say(page, "  ", "cycles: %s data, %s owned without data, %s dead, %s idle",
                    bm_label_share(split->data, cycles).text,
                    bm_label_share(split->owned_without_data, cycles).text,
                    bm_label_share(split->dead, cycles).text,
                    bm_label_share(split->idle, cycles).text);
}

static bool has_matrix(const bm_arbiter *arbiter)
{
    bool any = false;
    for (size_t i = 0; i < arbiter->master_count; i++)
        any |= bm_arbiter_blocker(arbiter, i) != SIZE_MAX;
    return any && arbiter->master_count <= MOST_IN_MATRIX;
}

static void print_masters(bm_page *page, const bm_arbiter *arbiter)
{
    const uint64_t cycles = arbiter->total.period.cycles;
    bm_grid grid = bm_grid_start(page, "nrlrrrrn");
    bm_grid_cells(&grid, "master|owned||parked|waited|longest|at|behind most");
    for (size_t i = 0; i < arbiter->master_count; i++) {
        const bm_master *master = &arbiter->masters[i];
        const bm_master_cycles *counts = &arbiter->total.masters[i];
        const size_t blocker = bm_arbiter_blocker(arbiter, i);
        bm_grid_cell(&grid, "%s", master->name);
        bm_cell_share(&grid, counts->owned_cycles, cycles);
        bm_grid_bar(&grid, counts->owned_cycles, cycles, BAR_WIDTH);
        bm_cell_share(&grid, master->parked_cycles, cycles);
        bm_cell_share(&grid, counts->wait_cycles, cycles);
        bm_grid_count(&grid, counts->longest_wait_cycles);
        bm_grid_label(&grid, master->longest_wait_ps == BM_UNKNOWN
                                 ? (bm_label){"-"}
                                 : bm_label_moment(master->longest_wait_ps));
        bm_grid_cell(&grid, "%s", blocker == SIZE_MAX ? "-" : arbiter->masters[blocker].name);
    }
    bm_grid_finish(&grid);
}

static void print_matrix(bm_page *page, const bm_arbiter *arbiter)
{
    char layout[MOST_IN_MATRIX + 2] = "n";
    memset(layout + 1, 'N', arbiter->master_count);
    bm_grid grid = bm_grid_start(page, layout);
    bm_grid_cell(&grid, "cycles waited behind");
    for (size_t i = 0; i < arbiter->master_count; i++)
        bm_grid_cell(&grid, "%s", arbiter->masters[i].name);
    for (size_t i = 0; i < arbiter->master_count; i++) {
        const uint64_t *behind = arbiter->masters[i].waited_behind;
        bm_grid_cell(&grid, "%s", arbiter->masters[i].name);
        for (size_t j = 0; j < arbiter->master_count; j++)
            bm_grid_count(&grid, i == j || !behind ? BM_UNKNOWN : behind[j]);
    }
    fputc('\n', page->out);
    bm_grid_finish(&grid);
}

void bm_table_arbiters(const bm_listing *l)
{
    for (size_t i = 0; i < l->arbiters.count; i++) {
        const bm_arbiter *arbiter = l->arbiters.items[i];
        const bm_arbiter_counts *total = &arbiter->total;
        const char *name = bm_listing_name(l, arbiter->identity.name);
        bm_page_heading(l->page, "Arbiter %s%s, owned %s of the time",
                        BM_SHORTENED(name, LONGEST_NAME),
                        bm_label_share(total->owned_cycles, total->period.cycles).text);
        print_split(l->page, arbiter);
        print_masters(l->page, arbiter);
        if (has_matrix(arbiter) && (i == 0 || l->page->all))
            print_matrix(l->page, arbiter);
    }
}

static void add_overlap(bm_grid *grid, const bm_listing *l, const bm_port *port, size_t rank)
{
    if (rank >= port->waited_while.count) {
        bm_grid_cells(grid, "|");
        return;
    }
    bm_grid_cell(grid, "%s", bm_listing_name(l, port->waited_while.items[rank].port));
    bm_cell_share(grid, port->waited_while.items[rank].cycles, port->waiting_cycles);
}

void bm_table_siblings(const bm_listing *l)
{
    bm_grid grid = bm_grid_start(l->page, "nrnrnr");
    for (size_t i = 0; i < l->ports.count + l->streams.count; i++) {
        const bm_port *port = bm_listing_port(l, i);
        if (port->waited_while.count == 0)
            continue;
        if (grid.cells.count == 0) {
            bm_page_heading(l->page, "Siblings that moved data while a port waited (inferred)");
            bm_grid_cells(&grid, "port|waited|first|of that|second|of that");
        }
        bm_grid_cell(&grid, "%s", bm_listing_name(l, port->identity.name));
        bm_cell_share(&grid, port->waiting_cycles, port->total.period.cycles);
        add_overlap(&grid, l, port, 0);
        add_overlap(&grid, l, port, 1);
    }
    bm_grid_finish(&grid);
}
