/* Broken rules and hangs, where there are more than the findings have room for. */
#include "report/table/sections.h"

#include "base/text.h"

#include <stdlib.h>

enum { MOST_ROWS = 4 };

static void list_violations(const bm_listing *l, const bm_port_violations *all)
{
    if (all->count < (l->page->all ? 1 : 2))
        return;
    bm_page_heading(l->page, "Broken rules, earliest first");
    bm_grid grid = bm_grid_start(l->page, "nllrrn");
    bm_grid_cells(&grid, "port|rule|side|count|first at|signal");
    for (size_t i = 0; i < bm_page_shown(l->page, all->count, MOST_ROWS); i++) {
        const bm_violation *v = all->items[i].violation;
        bm_grid_cell(&grid, "%s", bm_listing_name(l, all->items[i].port->identity.name));
        bm_grid_cell(&grid, "%s", v->rule);
        bm_grid_cell(&grid, "%s", bm_side_names[v->side]);
        bm_grid_count(&grid, v->count);
        bm_grid_label(&grid, bm_label_moment(v->first_ps));
        bm_grid_cell(&grid, "%s", v->signals.count ? bm_last_part(v->signals.items[0].name) : "-");
    }
    bm_grid_finish(&grid);
    bm_page_more(l->page, all->count, MOST_ROWS);
}

static void list_hangs(const bm_listing *l)
{
    const size_t count = l->result->hangs.count;
    size_t roots = 0;
    for (size_t i = 0; i < count; i++)
        roots += !l->result->hangs.items[i].behind;
    if (roots < (l->page->all ? 1 : 3))
        return;
    bm_page_heading(l->page, "Hangs, the root cause first");
    bm_grid grid = bm_grid_start(l->page, "nllrrn");
    bm_grid_cells(&grid, "port|side|is to|since|open|behind");
    for (size_t i = 0; i < bm_page_shown(l->page, count, MOST_ROWS); i++) {
        const bm_hang *hang = &l->result->hangs.items[i];
        bm_grid_cell(&grid, "%s", bm_listing_name(l, hang->port));
        bm_grid_cell(&grid, "%s", bm_side_names[hang->side]);
        bm_grid_cell(&grid, "%s", bm_next_move_names[hang->owes]);
        bm_grid_label(&grid, bm_label_moment(hang->since_ps));
        bm_grid_count(&grid, hang->transactions);
        bm_grid_cell(&grid, "%s", hang->behind ? bm_listing_name(l, hang->behind) : "-");
    }
    bm_grid_finish(&grid);
    bm_page_more(l->page, count, MOST_ROWS);
}

void bm_table_incidents(const bm_listing *l)
{
    bm_port_violations all = {0};
    l->page->out_of_memory |= !bm_violations_of(l->result, &all);
    list_violations(l, &all);
    free(all.items);
    list_hangs(l);
    if (all.count > 0 || l->result->hangs.count > 0)
        bm_page_say(l->page, "",
                    "A port with ! broke a rule or hangs, so its figures may mislead.");
}
