#include "model/cycles.h"

static uint64_t time_on_page(const bm_cycles *cycles, const bm_cycles_page *page, uint64_t cycle)
{
    if (page->period)
        return page->first_time + (cycle - page->first_cycle) * page->period;
    const uint64_t *times = bm_store_get(cycles->store, page->times);
    return times[cycle - page->first_cycle];
}

static bm_status add_page(bm_cycles *cycles, bm_cycles_page page, uint64_t count, bm_error *err)
{
    cycles->count += count;
    if (cycles->pages.count > 0 && page.period && BM_LAST(cycles->pages).period == page.period &&
        time_on_page(cycles, &BM_LAST(cycles->pages), page.first_cycle) == page.first_time)
        return BM_OK; /* the last page simply goes on */
    BM_NEED(BM_PUSH(cycles->pages, page), err);
    return BM_OK;
}

bm_status bm_cycles_append(bm_cycles *cycles, const uint64_t *times, size_t count, bm_error *err)
{
    if (count == 0)
        return BM_OK;
    bm_cycles_page page = {cycles->count, times[0], count > 1 ? times[1] - times[0] : 1, {0, 0}};
    for (size_t i = 2; i < count && page.period; i++)
        if (times[i] - times[i - 1] != page.period)
            page.period = 0;
    if (page.period == 0)
        BM_TRY(bm_store_put(cycles->store, times, count * sizeof *times, &page.times, err));
    return add_page(cycles, page, count, err);
}

bm_status bm_cycles_append_steady(bm_cycles *cycles, uint64_t first_time, uint64_t period,
                                  uint64_t count, bm_error *err)
{
    return add_page(cycles, (bm_cycles_page){cycles->count, first_time, period, {0, 0}}, count,
                    err);
}

uint64_t bm_cycles_time(const bm_cycles *cycles, uint64_t cycle)
{
    size_t low = 0, high = cycles->pages.count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (cycles->pages.items[middle].first_cycle <= cycle)
            low = middle;
        else
            high = middle;
    }
    return time_on_page(cycles, &cycles->pages.items[low], cycle);
}

uint64_t bm_cycles_from(const bm_cycles *cycles, uint64_t time)
{
    uint64_t low = 0, high = cycles->count;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (bm_cycles_time(cycles, middle) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
