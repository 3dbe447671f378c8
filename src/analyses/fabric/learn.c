/* Each direction of each port is learnt by itself. The ports on which its samples have suspects are
 * its possible sources. Each sample is shared among its suspects, each source's traits are counted
 * from those shares, and the shares are then renewed from how well each suspect fits its source.
 * After a few rounds of this (expectation-maximisation) a source that fits by chance has nothing.
 */
#include "analyses/fabric/learn.h"

#include "base/threads.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 6, MOST_PRUNINGS = 12, MOST_SOURCES = 256, CONVINCING = 8, LEEWAY = 7 };

static const float SETTLED = 0.2f;

typedef struct {
    const bm_port_pair *pair;
    bool is_out, leads, takes_posted;
    float weight;
    float counts[BM_TRAITS][BM_TRAIT_BINS];
    /* Parts of the weight: with a nearer suspect, with no other, and as a suspect's flags say. */
    float shadowed, alone, level, posted, plain;
} source;

typedef struct {
    bm_samples *samples;
    bm_routes *routes;
    uint32_t node;
    bool write;
    bm_sample_set *set;
    BM_VEC(source) sources;
} learner;

/* fmaxf is a call, for the sake of NaN. */
static float larger(float one, float other)
{
    return one > other ? one : other;
}

static source *source_of(const learner *l, const bm_suspect *suspect)
{
    source *own = suspect->source == BM_NONE ? NULL : &l->sources.items[suspect->source];
    const bool is_out = !own || own->is_out || (suspect->is_posted && !own->takes_posted) ||
                        (suspect->is_level && !own->leads);
    return is_out ? NULL : own;
}

static bool list_sources(learner *l, bool takes_posted)
{
    l->sources.count = 0;
    for (size_t i = 0; i < l->set->suspects.count; i++) {
        bm_suspect *suspect = &l->set->suspects.items[i];
        uint32_t at = 0;
        while (at < l->sources.count && l->sources.items[at].pair->from != suspect->from)
            at++;
        const bool is_new = at == l->sources.count;
        suspect->source = at;
        if (is_new && (at == MOST_SOURCES || (suspect->is_posted && !takes_posted))) {
            suspect->source = BM_NONE;
        } else if (is_new) {
            const bm_port_pair *pair = bm_samples_pair(l->samples, suspect->from, l->node);
            const source added = {pair, pair->ruling == BM_FORBIDDEN || pair->is_refuted[l->write],
                                  bm_samples_lead(l->samples, suspect->from, l->node),
                                  .takes_posted = takes_posted};
            if (!BM_PUSH(l->sources, added))
                return false;
        }
    }
    return true;
}

/* `own` leaves a suspect out of the counts by which it is judged, so that none vouches for itself.
 */
static float chance_of(const source *from, unsigned trait, unsigned bin, float own)
{
    const float count = larger(from->counts[trait][bin] - own, 0);
    return (count + 1.0f / BM_TRAIT_BINS) / (larger(from->weight - own, 0) + 1) /
           bm_bin_width(trait, bin);
}

static double fit_of(const source *from, const bm_suspect *suspect)
{
    double fit = larger(from->weight - suspect->weight, 0) + 0.1f;
    float id = 0;
    for (unsigned trait = 0; trait < BM_TRAITS; trait++) {
        const float chance =
            chance_of(from, trait, suspect->likeness.traits[trait], suspect->weight);
        if (trait < BM_FIXED_ID)
            fit *= chance;
        else
            id = larger(id, chance);
    }
    return fit * id;
}

/* At first the nearer suspects get more. Returns how much the largest share moved. */
static float share_out(const learner *l, const bm_sample *sample, bool is_first)
{
    bm_suspect *suspects = &l->set->suspects.items[sample->first];
    if (sample->count == 1 && !is_first)
        return 0;
    double sum = 0;
    float before = 0, after = 0;
    for (uint32_t i = 0; i < sample->count; i++)
        before = larger(before, suspects[i].weight);
    for (uint32_t i = 0, rank = 0; i < sample->count; i++) {
        const source *from = source_of(l, &suspects[i]);
        suspects[i].weight = !from ? 0
                             : is_first
                                 ? 1.0f / (float)++rank
                                 : larger((float)(1e18 * fit_of(from, &suspects[i])), 1e-18f);
        sum += suspects[i].weight;
    }
    for (uint32_t i = 0; i < sample->count && sum > 0; i++) {
        suspects[i].weight = (float)(suspects[i].weight / sum);
        after = larger(after, suspects[i].weight);
    }
    return fabsf(after - before);
}

static void count_traits(const learner *l)
{
    for (source *from = l->sources.items; from < BM_END(l->sources); from++)
        *from = (source){from->pair, from->is_out, from->leads, .takes_posted = from->takes_posted};
    for (size_t i = 0; i < l->set->suspects.count; i++) {
        const bm_suspect *suspect = &l->set->suspects.items[i];
        source *from = source_of(l, suspect);
        if (!from)
            continue;
        from->weight += suspect->weight;
        from->level += suspect->is_level ? suspect->weight : 0;
        from->posted += suspect->is_posted ? suspect->weight : 0;
        from->plain += suspect->is_plain ? suspect->weight : 0;
        for (unsigned trait = 0; trait < BM_TRAITS; trait++)
            from->counts[trait][suspect->likeness.traits[trait]] += suspect->weight;
    }
}

/* Whether `inner` lies between `outer` and the child, which makes `outer` a grandparent at best. */
static bool is_between(const learner *l, const bm_suspect *inner, const bm_suspect *outer)
{
    if (inner->start < outer->start || (inner->end > outer->end && !outer->is_posted))
        return false;
    return inner->start != outer->start || inner->end != outer->end ||
           bm_samples_lead(l->samples, outer->from, inner->from);
}

static void compare_suspects(const learner *l, const bm_sample *sample)
{
    const bm_suspect *suspects = &l->set->suspects.items[sample->first];
    for (const bm_suspect *one = suspects; one < suspects + sample->count; one++) {
        source *from = source_of(l, one);
        bool is_alone = true, is_shadowed = false;
        for (const bm_suspect *other = suspects;
             from && !is_shadowed && other < suspects + sample->count; other++) {
            if (other->from == one->from || !source_of(l, other))
                continue;
            is_alone = false;
            is_shadowed = is_between(l, other, one);
        }
        if (from) {
            from->alone += is_alone ? one->weight : 0;
            from->shadowed += is_shadowed ? one->weight : 0;
        }
    }
}

static void fit(const learner *l, unsigned rounds)
{
    const bm_sample *samples = l->set->samples.items;
    for (unsigned round = 0; round < rounds; round++) {
        float moved = 0;
        for (size_t i = 0; i < l->set->samples.count; i++)
            moved += share_out(l, &samples[i], round == 0);
        count_traits(l);
        if (round > 0 && moved < SETTLED)
            break;
    }
    for (size_t i = 0; i < l->set->samples.count; i++)
        compare_suspects(l, &samples[i]);
}

static bool is_regular(const source *from, unsigned trait)
{
    float most = 0;
    for (unsigned bin = 0; bin < BM_UNKNOWN_DELAY; bin++)
        most = larger(most, from->counts[trait][bin] / bm_bin_width(trait, bin));
    return most >= 0.7f * from->weight;
}

static bool is_sharp(const source *from)
{
    return from->weight >= CONVINCING &&
           (is_regular(from, BM_BACK_DELAY) || is_regular(from, BM_DATA_DELAY) ||
            is_regular(from, BM_OUT_DELAY));
}

static float share_of(const source *from, unsigned trait, unsigned bin)
{
    return from->counts[trait][bin] / from->weight;
}

static bool has_read_route(const learner *l, uint32_t from)
{
    for (size_t i = l->routes->count; i-- > 0;)
        if (l->routes->items[i].from == from && !l->routes->items[i].write)
            return true;
    return false;
}

/* Some earlier write always has the address, where there are few, so posting needs more proof. */
static bool may_post(const learner *l, const source *from)
{
    return from->pair->ruling == BM_PINNED || has_read_route(l, from->pair->from) ||
           (from->posted >= CONVINCING &&
            (from->plain >= 0.8f * from->posted || is_regular(from, BM_OUT_DELAY)));
}

static bool is_grandparent(const learner *l, const source *from)
{
    (void)l;
    return from->weight > 0 && from->shadowed >= 0.9f * from->weight;
}

static bool is_chance(const learner *l, const source *from)
{
    if (from->weight < 0.5f)
        return true;
    if (is_sharp(from))
        return false;
    const bool is_slight = from->weight < larger(3, 0.02f * (float)l->set->samples.count);
    return (is_slight && from->alone < 0.5f) || share_of(from, BM_SHAPE, BM_NO_ADDRESS) > 0.5f ||
           !l->samples->sweep->windows[l->node].habits.has_addresses;
}

/* Returns whether it took any source out. */
static bool prune(const learner *l, bool (*fails)(const learner *, const source *))
{
    bool any = false;
    for (source *from = l->sources.items; from < BM_END(l->sources); from++) {
        if (from->is_out)
            continue;
        if (from->posted > 0 && fails == is_chance && !may_post(l, from)) {
            from->takes_posted = false;
            any = true;
        } else if (from->pair->ruling != BM_PINNED && fails(l, from)) {
            any = from->is_out = true;
        }
    }
    return any;
}

/* Returns the share of the typical samples that have a source. */
static float explain(const learner *l)
{
    fit(l, 1);
    prune(l, is_grandparent);
    fit(l, ROUNDS);
    for (unsigned i = 0; i < MOST_PRUNINGS && (prune(l, is_grandparent) || prune(l, is_chance));
         i++)
        fit(l, ROUNDS);
    float typical = 0, explained = 0;
    for (size_t i = 0; i < l->set->samples.count; i++) {
        const bm_sample *sample = &l->set->samples.items[i];
        typical += sample->is_leftover ? 0.0f : 1.0f;
        for (uint32_t j = 0; j < sample->count && !sample->is_leftover; j++)
            explained += l->set->suspects.items[sample->first + j].weight;
    }
    return explained / typical;
}

static unsigned cost_of(float chance)
{
    return (unsigned)fminf(-BM_COST_UNIT * logf(fminf(chance, 1)) + 0.5f, UINT8_MAX);
}

unsigned bm_route_cost(const bm_route *route, const bm_likeness *likeness)
{
    unsigned cost = route->rarity, id = UINT8_MAX;
    for (unsigned trait = 0; trait < BM_FIXED_ID; trait++)
        cost += route->costs[trait][likeness->traits[trait]];
    for (unsigned trait = BM_FIXED_ID; trait < BM_TRAITS; trait++)
        id = BM_MIN(id, route->costs[trait][likeness->traits[trait]]);
    return cost + id;
}

static void describe(const learner *l, const source *from, bm_route *route)
{
    route->share = from->weight / (float)l->set->samples.count;
    route->rarity = cost_of(route->share);
    route->splits = share_of(from, BM_SHAPE, BM_SAME_BYTES) < 0.999f;
    float last = 0;
    for (unsigned i = 0, cost = 0; i < BM_TRAITS * BM_TRAIT_BINS; i++) {
        const float chance = chance_of(from, i / BM_TRAIT_BINS, i % BM_TRAIT_BINS, 0);
        cost = chance == last ? cost : cost_of(chance);
        last = chance;
        route->costs[i / BM_TRAIT_BINS][i % BM_TRAIT_BINS] = (uint8_t)cost;
    }
    float sum = 0;
    for (size_t i = 0; i < l->set->suspects.count; i++) {
        const bm_suspect *suspect = &l->set->suspects.items[i];
        if (source_of(l, suspect) == from)
            sum += suspect->weight * (float)bm_route_cost(route, &suspect->likeness);
    }
    route->usual_cost = (unsigned)(sum / from->weight) + LEEWAY * BM_COST_UNIT;
}

/* Masters that keep in step often use the same places in different pages. */
static bool is_plausible(const learner *l, const source *from)
{
    return share_of(from, BM_HIGH_ADDRESS, BM_SAME_PAGE) > 0.9f ||
           bm_block_name_between(l->samples->sweep->graph, from->pair->from, l->node);
}

/* Where much of a port's traffic has no parent, as behind a cache, only regular timing tells a link
 * from chance. Two ports that merely run in step now and then have that too. */
static bool add_routes(const learner *l, float explained)
{
    for (const source *from = l->sources.items; from < BM_END(l->sources); from++) {
        bm_route route = {from->pair->from,
                          l->node,
                          .write = l->write,
                          .is_pinned = from->pair->ruling == BM_PINNED,
                          .is_posted = from->posted >= 0.5f,
                          .is_sharp = is_sharp(from),
                          .is_partial = explained < 0.85f};
        const bool is_proved =
            !route.is_partial ||
            (route.is_sharp && from->level < 0.9f * from->weight && is_plausible(l, from));
        if (from->is_out || from->weight <= 0 || !(is_proved || route.is_pinned))
            continue;
        describe(l, from, &route);
        if (!BM_PUSH(*l->routes, route))
            return false;
    }
    return true;
}

static bool learn(learner *l)
{
    l->set = bm_samples_of(l->samples, l->node, l->write);
    if (l->set->suspects.count == 0)
        return true;
    if (!list_sources(l, false))
        return false;
    float explained = explain(l);
    if (l->write && explained < 0.98f) {
        if (!list_sources(l, true))
            return false;
        explained = explain(l);
    }
    return add_routes(l, explained);
}

typedef struct {
    bm_samples *samples;
    bm_routes *routes; /* to each mapped node */
} lessons;

static bm_status learn_port(void *context, size_t index, unsigned worker, bm_error *err)
{
    (void)worker;
    const lessons *all = context;
    learner l = {all->samples, &all->routes[index], .node = all->samples->mapped.items[index]};
    bool has_memory = BM_RESERVE(l.sources, 1);
    for (unsigned direction = 0; direction < BM_DIRECTIONS && has_memory; direction++) {
        l.write = direction;
        has_memory = learn(&l);
    }
    free(l.sources.items);
    return has_memory ? BM_OK : bm_no_memory(err);
}

bm_status bm_routes_learn(bm_routes *routes, bm_samples *samples, bm_error *err)
{
    const size_t count = samples->mapped.count;
    lessons all = {samples, calloc(count + 1, sizeof *all.routes)};
    BM_NEED(all.routes, err);
    bm_status status =
        bm_threads_run(samples->sweep->graph->activity->threads, count, learn_port, &all, err);
    routes->count = 0;
    for (bm_routes *own = all.routes; own < all.routes + count; own++) {
        for (size_t i = 0; i < own->count && status == BM_OK; i++)
            status = BM_PUSH(*routes, own->items[i]) ? BM_OK : bm_no_memory(err);
        free(own->items);
    }
    free(all.routes);
    return status;
}
