/* Any bytes, as a budget. It loads and can be checked, or is refused with its file named. */
#include "harness.h"
#include "report/check_reports.h"

static void check_against_an_arbiter(const bm_budget *budget)
{
    bm_result *result = bm_result_new("run", "vcd");
    bm_arbiter *arbiter = result ? bm_result_add_arbiter(result, "tb.bus_gnt", 2) : NULL;
    fuzz_expect(arbiter != NULL);
    arbiter->identity.clock_hz = 1e8;
    arbiter->total.period.cycles = 100;
    arbiter->total.masters[0] = (bm_master_cycles){30, 0, 20, 7};

    bm_check check;
    bm_error err;
    fuzz_expect(bm_check_run(&check, result, budget, &err) == BM_OK);
    fuzz_expect(check.outcomes.count > budget->rule_count);
    for (size_t i = 0; i < check.outcomes.count; i++)
        fuzz_expect_clean(check.outcomes.items[i].message);
    bm_page page = {.out = fopen("/dev/null", "w"), .all = true};
    fuzz_expect(page.out != NULL);
    bm_check_table(&page, &check);
    bm_check_json(&page, &check);
    bm_check_junit(&page, &check);
    fclose(page.out);
    bm_check_free(&check);
    bm_result_free(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file(data, size);
    bm_budget budget;
    bm_error err;
    if (bm_budget_load(&budget, path, &err) == BM_OK)
        check_against_an_arbiter(&budget);
    else
        fuzz_expect_refusal(&err, path);
    bm_budget_free(&budget);
    return 0;
}
