#include "report/check_reports.h"

#include <inttypes.h>

static void print_outcomes(bm_page *page, const bm_check *check, bool holding, const char *heading)
{
    const size_t count = holding ? check->outcomes.count - check->broken : check->broken;
    if (count > 0)
        bm_page_heading(page, "%s", heading);
    for (size_t i = 0; i < check->outcomes.count; i++) {
        const bm_outcome *outcome = &check->outcomes.items[i];
        const char *name = outcome->rule ? outcome->rule->name : NULL;
        if (outcome->holds != holding)
            continue;
        if (!outcome->limit)
            bm_page_say(page, "  - ", "%s", outcome->message);
        else
            bm_page_say(page, "  - ", "%s:%" PRIu64 ": %s%s%s", check->budget->file,
                        outcome->limit->line, name ? name : "", name ? ": " : "", outcome->message);
    }
}

void bm_check_table(bm_page *page, const bm_check *check)
{
    const bm_label total = bm_label_count(check->outcomes.count);
    if (check->broken == 0)
        bm_page_say(page, "", "PASS: %s meets all %s checks of %s", check->result->file, total.text,
                    check->budget->file);
    else
        bm_page_say(page, "", "FAIL: %s breaks %s of the %s checks of %s", check->result->file,
                    bm_label_count(check->broken).text, total.text, check->budget->file);
    print_outcomes(page, check, false, "Broken");
    if (page->all)
        print_outcomes(page, check, true, "Met");
}
