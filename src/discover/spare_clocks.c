/* Among a hundred clocks, a port's is the slowest whose period divides the times between the port's
 * changes. That takes only arithmetic, so every clock is tried on every port. */
#include "discover/clock_survey.h"

#include <math.h>

enum { KEPT_CHANGES = 32, FEWEST_CHANGES = 4 };

typedef struct {
    bm_candidate *port;
    bm_bit_range range;
    bm_level level;
    uint32_t count;
    uint64_t times[KEPT_CHANGES];
} sample;

typedef struct {
    const bm_option *option;
    const bm_clock *clock;
    double period;
} spare;

static bm_status sample_block(void *context, bm_visit *visit, bm_error *err)
{
    (void)err;
    sample *s = (sample *)context + visit->item;
    const bm_block *block = visit->block;
    for (bm_changes changes = bm_block_changes(block, s->range.track);
         changes.next < changes.end && !visit->done; changes.next += changes.stride) {
        const bm_level level = bm_level_of(&block->tracks[s->range.track], s->range, changes.next);
        if (level == s->level || !bm_change_is_final(&changes))
            continue;
        if (level != BM_UNSURE && s->level != BM_UNSURE)
            s->times[s->count++] = bm_time_at(block->times, bm_change_step(changes.next));
        s->level = level;
        visit->done = s->count == KEPT_CHANGES;
    }
    return BM_OK;
}

/* The busiest of the signals that start transactions; NULL if none moves. */
static const bm_signal *busiest(const bm_spool *spool, const bm_candidate *port)
{
    const bm_signal *best = NULL;
    uint64_t most = FEWEST_CHANGES;
    for (uint32_t i = 0; i < port->signal_count; i++) {
        const uint64_t changes = bm_pass_cost(spool, port->signals[i].bits);
        if (bm_candidate_has(port, i, BM_STARTS) && changes > most) {
            best = &port->signals[i];
            most = changes;
        }
    }
    return best;
}

/* How long after an edge the changes come, or -1 if more than a few come at other times. */
static double delay_on(const spare *clock, const sample *s)
{
    const double jitter = (double)(clock->clock->longest_period - clock->clock->shortest_period);
    uint32_t misses = 0;
    for (uint32_t i = 1; i < s->count; i++) {
        const double apart = (double)(s->times[i] - s->times[i - 1]);
        misses += fabs(apart - clock->period * rint(apart / clock->period)) > jitter;
        if (misses > s->count / 8)
            return -1;
    }
    const uint64_t middle = s->times[s->count / 2];
    const double since = (double)middle - (double)clock->clock->first_edge + jitter;
    return since - clock->period * floor(since / clock->period);
}

static void offer(const spare *spares, size_t count, const sample *s)
{
    const spare *best = NULL;
    double least = 0;
    for (const spare *next = spares; next < spares + count && s->count >= FEWEST_CHANGES; next++) {
        const double delay = best && next->period < best->period ? -1 : delay_on(next, s);
        if (delay >= 0 && (!best || next->period > best->period || delay < least)) {
            best = next;
            least = delay;
        }
    }
    bm_option_list *options = &s->port->options[BM_CLOCK];
    if (best)
        options->items[options->count++] = *best->option;
}

static size_t list_spares(const bm_discovery *discovery, spare *spares, bool *is_listed)
{
    size_t count = 0;
    for (size_t i = 0; i < discovery->spares[BM_CLOCK].count; i++) {
        const bm_option *option = &discovery->spares[BM_CLOCK].items[i];
        const uint32_t index = bm_clock_of(discovery, option->signal.bits);
        const bm_clock *clock = &discovery->clocks.items[index];
        if (!is_listed[index] && bm_clock_is_steady(clock))
            spares[count++] = (spare){option, clock,
                                      (double)(clock->last_edge - clock->first_edge) /
                                          (double)(clock->edges - 1)};
        is_listed[index] = true;
    }
    return count;
}

bm_status bm_offer_spare_clocks(bm_discovery *discovery, bm_error *err)
{
    if (discovery->spares[BM_CLOCK].count == 0)
        return BM_OK;
    bm_arena *arena = &discovery->arena;
    sample *samples = BM_NEW(arena, sample, discovery->candidates.count);
    bm_pass_item *items = BM_NEW(arena, bm_pass_item, discovery->candidates.count);
    spare *spares = BM_NEW(arena, spare, discovery->clocks.count);
    bool *is_listed = BM_NEW(arena, bool, discovery->clocks.count);
    BM_NEED(samples && items && spares && is_listed, err);
    size_t count = 0;
    for (size_t i = 0; i < discovery->candidates.count; i++) {
        bm_candidate *port = &discovery->candidates.items[i];
        const bm_signal *signal = busiest(&discovery->wave->spool, port);
        if (!port->options[BM_CLOCK].is_crowded || !signal)
            continue;
        samples[count] = (sample){port, signal->bits.ranges[0], .level = BM_UNSURE};
        items[count++] = (bm_pass_item){BM_NONE, 1};
    }
    BM_TRY(bm_discovery_pass(discovery, items, count, sample_block, samples, err));
    const size_t spare_count = list_spares(discovery, spares, is_listed);
    for (size_t i = 0; i < count; i++)
        offer(spares, spare_count, &samples[i]);
    return BM_OK;
}
