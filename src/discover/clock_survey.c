#include "discover/clock_survey.h"

enum { FEWEST_STEADY_EDGES = 16 };

bm_status bm_clock_add(bm_discovery *discovery, bm_bits bits, uint32_t *index, bm_error *err)
{
    uint32_t *known = bm_map_at(&discovery->clock_by_bits, bm_bits_identity(bits));
    BM_NEED(known, err);
    if (*known == BM_NONE) {
        *known = (uint32_t)discovery->clocks.count;
        const bm_clock clock = {
            .bits = bits, .shortest_period = UINT64_MAX, .last_period = UINT64_MAX};
        BM_NEED(BM_PUSH(discovery->clocks, clock), err);
    }
    *index = *known;
    return BM_OK;
}

/* Adds `count` edges that each come a period after the one before. The fingerprint has those at
 * which the period changes, which with their number say when all of them are. */
BM_INLINE void add_edges(bm_clock *clock, uint64_t period, uint64_t count)
{
    if (period != clock->last_period) {
        clock->fingerprint += bm_hash_word(bm_hash_word(clock->last_edge + 1) + period);
        clock->shortest_period = BM_MIN(clock->shortest_period, period);
        clock->longest_period = BM_MAX(clock->longest_period, period);
        clock->last_period = period;
    }
    clock->edges += count;
    clock->last_edge += count * period;
}

static bm_status survey_block(void *context, bm_visit *visit, bm_error *err)
{
    (void)err;
    /* A copy, since another thread may be writing to its neighbour. */
    bm_clock *kept = (bm_clock *)context + visit->item, clock = *kept;
    const bm_times times = visit->block->times;
    const bm_edges edges = *visit->edges;
    const uint32_t listed = edges.period ? BM_MIN(edges.count, 1) : edges.count;
    for (uint32_t i = 0; i < listed; i++) {
        const uint64_t time = bm_time_at(times, edges.step_of[i]);
        if (BM_LIKELY(clock.edges > 0)) {
            add_edges(&clock, time - clock.last_edge, 1);
            continue;
        }
        clock.first_edge = clock.last_edge = time;
        clock.edges = 1;
    }
    if (edges.count > listed)
        add_edges(&clock, edges.period, edges.count - listed);
    *kept = clock;
    return BM_OK;
}

static bm_status find_originals(bm_discovery *discovery, bm_map *by_fingerprint, bm_error *err)
{
    for (uint32_t i = 0; i < discovery->clocks.count; i++) {
        const bm_clock *clock = &discovery->clocks.items[i];
        const uint64_t key =
            bm_hash_pair(bm_hash_pair(clock->fingerprint, clock->edges), clock->first_edge);
        uint32_t *first = bm_map_at(by_fingerprint, key);
        BM_NEED(first, err);
        discovery->clocks.items[i].original = *first = BM_MIN(*first, i);
    }
    return BM_OK;
}

bm_status bm_clocks_survey(bm_discovery *discovery, size_t first, bm_error *err)
{
    const size_t count = discovery->clocks.count - first;
    if (count == 0)
        return BM_OK;
    bm_clock *clocks = discovery->clocks.items + first;
    bm_pass_item *items = BM_NEW(&discovery->arena, bm_pass_item, count);
    BM_NEED(items, err);
    for (size_t i = 0; i < count; i++)
        items[i] = (bm_pass_item){(uint32_t)(first + i),
                                  bm_pass_cost(&discovery->wave->spool, clocks[i].bits)};
    BM_TRY(bm_discovery_pass(discovery, items, count, survey_block, clocks, err));
    bm_map by_fingerprint = {0};
    const bm_status status = find_originals(discovery, &by_fingerprint, err);
    bm_map_free(&by_fingerprint);
    return status;
}

uint32_t bm_clock_of(const bm_discovery *discovery, bm_bits bits)
{
    return discovery->clocks.items[bm_map_get(&discovery->clock_by_bits, bm_bits_identity(bits))]
        .original;
}

/* Periods that differ by a tick are one period, rounded. */
bool bm_clock_is_steady(const bm_clock *clock)
{
    return clock->edges >= FEWEST_STEADY_EDGES &&
           clock->longest_period - clock->shortest_period <= clock->shortest_period / 16 + 1;
}
