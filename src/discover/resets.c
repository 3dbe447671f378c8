/* Which reset a port has, and at which level it is active: the one under which ports are quiet.
 * Names and first values both mislead, so they decide only when nothing else can. */
#include "discover/behaviour.h"
#include "discover/timing_words.h"
#include "wave/sampler.h"

#include <stdlib.h>

enum { ENOUGH_RISES = 1024, TOLERATED_RISES = 8, FEW_CHANGES = 8 };

/* How often one request signal rises under each level of one reset. A watch with no request times
 * the reset's levels, and sums up the others. */
typedef struct {
    bm_bit_range reset, request;
    bool has_request, inverted;
    uint32_t summary;
    bm_level reset_level, request_level;
    uint64_t since;
    uint64_t first_rise, first_at[BM_UNSURE + 1]; /* UINT64_MAX for never */
    uint64_t rises[BM_UNSURE + 1], ticks[BM_UNSURE + 1];
} watch;

typedef struct {
    bm_discovery *discovery;
    bm_map by_key, spare_by_domain;
    BM_VEC(watch) watches;
    BM_VEC(bm_pass_item) items;
} chooser;

/* Follows the reset up to and including a step. Returns whether it changed at that very step. */
static bool follow_reset(watch *w, const bm_block *block, bm_changes *changes, uint32_t step)
{
    bool changed = false;
    for (; changes->next < changes->end && bm_change_step(changes->next) <= step;
         changes->next += changes->stride) {
        const bm_level level = bm_level_of(&block->tracks[w->reset.track], w->reset, changes->next);
        const uint64_t time = bm_time_at(block->times, bm_change_step(changes->next));
        changed = level != w->reset_level && time == bm_time_at(block->times, step);
        w->ticks[w->reset_level] += time - w->since;
        w->first_at[level] = BM_MIN(w->first_at[level], time);
        w->since = time;
        w->reset_level = level;
    }
    return changed;
}

/* The rest of a block in which the reset holds still. Returns whether it has seen enough. */
static bool count_rises(watch *w, const bm_visit *visit, bm_changes requests)
{
    const uint64_t high = BM_BIT(16 + w->request.shift);
    const uint64_t asserted = w->inverted ? 0 : high, resting = high - asserted;
    bm_sieve sieve = bm_level_sieve(visit, w->request, w->request_level);
    sieve.changes = requests;
    /* A step's last change is known only at the next step's. */
    uint64_t before = sieve.last, latest = sieve.last, rises = w->rises[w->reset_level];
    uint64_t picked[BM_SIEVE_CHANGES];
    while (!bm_sieve_is_empty(&sieve) && rises < ENOUGH_RISES) {
        const size_t count = bm_sieve_pick(&sieve, picked);
        for (size_t i = 0; i < count; latest = picked[i++]) {
            if (BM_UNLIKELY((uint16_t)picked[i] == (uint16_t)latest))
                continue;
            rises += (((latest & sieve.mask) ^ asserted) | (before ^ resting)) == 0;
            before = latest & sieve.mask;
        }
    }
    rises += sieve.last == asserted && before == resting;
    w->request_level = bm_sieve_level(&sieve, sieve.last);
    w->rises[w->reset_level] = BM_MIN(rises, ENOUGH_RISES);
    return rises >= ENOUGH_RISES;
}

static bm_status watch_block(void *context, bm_visit *visit, bm_error *err)
{
    (void)err;
    watch *w = &((chooser *)context)->watches.items[visit->item];
    const bm_block *block = visit->block;
    bm_changes resets = bm_block_changes(block, w->reset.track);
    bm_changes requests =
        w->has_request ? bm_block_changes(block, w->request.track) : (bm_changes){0};
    const bm_level asserted = w->inverted ? BM_LOW : BM_HIGH,
                   resting = w->inverted ? BM_HIGH : BM_LOW;
    for (; requests.next != requests.end && !visit->done; requests.next += requests.stride) {
        if (resets.next == resets.end && w->first_rise != UINT64_MAX) {
            visit->done = count_rises(w, visit, requests);
            break;
        }
        const bm_level level =
            bm_level_of(&block->tracks[w->request.track], w->request, requests.next);
        if (!bm_change_is_final(&requests))
            continue;
        bool rises = (level == asserted) & (w->request_level == resting);
        w->request_level = level;
        if (BM_UNLIKELY(w->first_rise == UINT64_MAX) && rises)
            w->first_rise = bm_time_at(block->times, bm_change_step(requests.next));
        if (resets.next < resets.end && rises)
            rises = !follow_reset(w, block, &resets, bm_change_step(requests.next));
        w->rises[w->reset_level] += rises;
        visit->done = w->rises[w->reset_level] == ENOUGH_RISES;
    }
    follow_reset(w, block, &resets, block->steps - 1);
    return BM_OK;
}

static uint64_t key_of(const bm_option *option, const bm_signal *request)
{
    return bm_hash_pair(bm_bits_identity(option->signal.bits),
                        request ? bm_bits_identity(request->bits) : 0);
}

static const watch *watch_of(const chooser *c, const bm_option *option, const bm_signal *request)
{
    return &c->watches.items[bm_map_get(&c->by_key, key_of(option, request))];
}

static bm_status add_watch(chooser *c, const bm_option *option, const bm_signal *request,
                           bm_error *err)
{
    const uint32_t summary = bm_map_get(&c->by_key, key_of(option, NULL));
    uint32_t *index = bm_map_at(&c->by_key, key_of(option, request));
    BM_NEED(index, err);
    if (*index != BM_NONE)
        return BM_OK;
    *index = (uint32_t)c->watches.count;
    const watch w = {.reset = option->signal.bits.ranges[0],
                     .request = request ? request->bits.ranges[0] : (bm_bit_range){0},
                     .has_request = request != NULL,
                     .inverted = request && request->inverted,
                     .summary = summary,
                     .first_rise = UINT64_MAX,
                     .first_at = {UINT64_MAX, UINT64_MAX, UINT64_MAX},
                     .reset_level = BM_UNSURE,
                     .request_level = BM_UNSURE};
    BM_NEED(BM_PUSH(c->watches, w) && BM_PUSH(c->items, (bm_pass_item){BM_NONE, 1}), err);
    return BM_OK;
}

static bool is_watched(const chooser *c, const bm_candidate *candidate, uint32_t signal)
{
    return bm_candidate_flags(candidate, signal) & BM_STARTS &&
           bm_pass_cost(&c->discovery->wave->spool, candidate->signals[signal].bits) > 1;
}

static bm_status add_watches(chooser *c, const bm_candidate *candidate, bm_error *err)
{
    for (size_t i = 0; i < candidate->options[BM_RESET].count; i++) {
        const bm_option *option = &candidate->options[BM_RESET].items[i];
        BM_TRY(add_watch(c, option, NULL, err));
        for (uint32_t signal = 0; signal < candidate->signal_count; signal++)
            if (is_watched(c, candidate, signal))
                BM_TRY(add_watch(c, option, &candidate->signals[signal], err));
    }
    return BM_OK;
}

static bool is_active_high(const chooser *c, const bm_candidate *candidate, const bm_option *option)
{
    if (candidate->config && candidate->config->reset_active != BM_LEVEL_UNSET)
        return candidate->config->reset_active == BM_LEVEL_HIGH;
    const watch *all = watch_of(c, option, NULL);
    if (all->rises[BM_LOW] > 2 * all->rises[BM_HIGH] ||
        all->rises[BM_HIGH] > 2 * all->rises[BM_LOW])
        return all->rises[BM_LOW] > all->rises[BM_HIGH];
    if (all->ticks[BM_LOW] != all->ticks[BM_HIGH])
        return all->ticks[BM_LOW] > all->ticks[BM_HIGH];
    return !option->is_named_low;
}

typedef struct {
    const bm_option *option; /* NULL for none */
    unsigned rank;
    bool is_high, is_credible;
    bool is_ever_active, is_active_first; /* the second: before the port's first request */
} verdict;

/* A signal that is never known, or under which the port is busy, is not its reset. Nor is one with
 * another's name that comes and goes, but only once traffic has begun. */
static verdict judge(const chooser *c, const bm_candidate *candidate, const bm_option *option)
{
    const bool high = is_active_high(c, candidate, option);
    uint64_t inside = 0, outside = 0, first_request = UINT64_MAX;
    for (uint32_t signal = 0; signal < candidate->signal_count; signal++) {
        if (is_watched(c, candidate, signal)) {
            const watch *w = watch_of(c, option, &candidate->signals[signal]);
            inside += w->rises[high] + w->rises[BM_UNSURE];
            outside += w->rises[!high];
            first_request = BM_MIN(first_request, w->first_rise);
        }
    }
    const uint64_t *first_at = watch_of(c, option, NULL)->first_at;
    /* Among names that say as much about the port, the one that goes with its clock's comes first.
     */
    const bool agrees =
        bm_signal_exists(&candidate->clock_signal) && option->domain == candidate->domain;
    verdict v = {.option = option,
                 .rank = agrees ? BM_MAX(option->score, BM_SCORE_OWN - 1) : option->score,
                 .is_high = high,
                 .is_ever_active = first_at[high] != UINT64_MAX,
                 .is_active_first = first_at[high] < (first_request == UINT64_MAX ? first_at[!high]
                                                                                  : first_request)};
    const bool is_quiet = inside <= (outside ? TOLERATED_RISES : 0) || inside <= outside / 4;
    const bool is_stray =
        v.rank == BM_SCORE_FOREIGN && !v.is_active_first &&
        bm_pass_cost(&c->discovery->wave->spool, option->signal.bits) > FEW_CHANGES;
    v.is_credible = (is_quiet && !is_stray) || candidate->options[BM_RESET].is_pinned ||
                    (candidate->config && candidate->config->reset_active);
    v.is_active_first &= inside == 0;
    return v;
}

static bool is_better(const verdict *next, const verdict *best)
{
    if (!best->is_ever_active && next->is_active_first)
        return true;
    return next->option->distance <= best->option->distance && next->rank > best->rank &&
           (next->is_ever_active || !best->is_active_first);
}

static const char *reason_for(const bm_option_list *options, const verdict *best)
{
    if (options->count == 1)
        return options->is_pinned ? "given in the configuration" : "the only reset in reach";
    if (best->rank > best->option->score && best->option->domain)
        return "its name goes with the clock's";
    if (best->option->distance > 0 || best->rank < options->items->score)
        return "those with better names never move, or the port is busy under them";
    return bm_timing_score_reason(best->rank);
}

static void choose(const chooser *c, bm_candidate *candidate)
{
    const bm_option_list *options = &candidate->options[BM_RESET];
    verdict best = {0};
    for (size_t i = 0; i < options->count; i++) {
        const verdict next = judge(c, candidate, &options->items[i]);
        if (next.is_credible && (!best.option || is_better(&next, &best)))
            best = next;
    }
    if (!best.option) {
        candidate->why.reset =
            options->count ? "the port is busy under each that is named as one" : NULL;
        return;
    }
    candidate->reset = best.option->signal;
    candidate->reset_active_high = best.is_high;
    candidate->why.reset = reason_for(options, &best);
}

/* Of more resets than can be offered, a port may still have the one that goes with its clock. */
static bm_status offer_spares(chooser *c, bm_error *err)
{
    const bm_option *spares = c->discovery->spares[BM_RESET].items;
    for (uint32_t i = 0; i < c->discovery->spares[BM_RESET].count; i++) {
        uint32_t *first = bm_map_at(&c->spare_by_domain, spares[i].domain);
        BM_NEED(first, err);
        *first = BM_MIN(*first, i);
    }
    for (size_t i = 0; i < c->discovery->candidates.count; i++) {
        bm_candidate *candidate = &c->discovery->candidates.items[i];
        bm_option_list *options = &candidate->options[BM_RESET];
        const uint32_t spare = bm_map_get(&c->spare_by_domain, candidate->domain);
        if (options->is_crowded && candidate->domain && spare != BM_NONE)
            options->items[options->count++] = spares[spare];
    }
    return BM_OK;
}

static bm_status choose_all(chooser *c, bm_error *err)
{
    const bm_discovery *discovery = c->discovery;
    BM_TRY(offer_spares(c, err));
    for (size_t i = 0; i < discovery->candidates.count; i++)
        BM_TRY(add_watches(c, &discovery->candidates.items[i], err));
    BM_TRY(bm_discovery_pass(discovery, c->items.items, c->items.count, watch_block, c, err));
    for (size_t i = 0; i < c->watches.count; i++) {
        watch *w = &c->watches.items[i];
        w->ticks[w->reset_level] += discovery->wave->spool.end - w->since;
        for (size_t level = BM_LOW; w->has_request && level <= BM_HIGH; level++)
            c->watches.items[w->summary].rises[level] += w->rises[level];
    }
    for (size_t i = 0; i < discovery->candidates.count && c->watches.count > 0; i++)
        choose(c, &discovery->candidates.items[i]);
    return BM_OK;
}

bm_status bm_choose_resets(bm_discovery *discovery, bm_error *err)
{
    chooser c = {.discovery = discovery};
    const bm_status status = choose_all(&c, err);
    bm_map_free(&c.by_key);
    bm_map_free(&c.spare_by_domain);
    free(c.watches.items);
    free(c.items.items);
    return status;
}
