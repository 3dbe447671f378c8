/* Samples propose routes, and matching every transaction tests them. A route that fails is refuted,
 * children that no route explains become samples, and if that changes the routes it starts again.
 */
#include "analyses/fabric/match.h"

#include "analyses/fabric/journeys.h"
#include "analyses/fabric/learn.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_PASSES = 5, MOST_LEFTOVERS = 64, POSTED_REACH = 256, FEW = 20, MOST_RIVALS = 8 };
/* A parent is left unknown unless it is this much likelier than the next. */
enum { MARGIN = 2 * BM_COST_UNIT };
enum { OVERDRAWN = 10 * BM_COST_UNIT };

/* One direction of a port. */
typedef struct {
    size_t first_route, end_route;
    uint64_t matched, unmatched;
} channel;

typedef struct {
    bm_graph *graph;
    bm_sweep *sweep;
    bm_parents *parents;
    bm_journeys journeys;
    bm_samples samples;
    bm_routes routes, proposed;
    channel *channels;
    bool has_leftovers;
} matcher;

typedef struct {
    bm_passage *parent;
    bm_route *route;
    uint64_t index;
    unsigned cost, next_cost;
} choice;

static channel *channel_of(const matcher *m, uint32_t node, bool write)
{
    return &m->channels[(size_t)node * BM_DIRECTIONS + write];
}

static uint64_t size_of(const bm_passage *passage)
{
    const bool is_known = passage->end != BM_UNKNOWN && passage->bytes != UINT32_MAX;
    return is_known ? BM_MAX(passage->bytes, 1) : passage->span;
}

static bool is_used_up(const bm_passage *parent)
{
    return parent->route != BM_NONE && parent->served >= size_of(parent);
}

/* Every protocol keeps the order of one ID's requests to one place. */
static bool is_behind(const bm_passage *parent, const bm_passage *const *rivals, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rivals[i]->id == parent->id && (rivals[i]->address ^ parent->address) >> 12 == 0)
            return true;
    return false;
}

static void consider(choice *best, choice next)
{
    if (next.cost < best->cost) {
        next.next_cost = best->cost;
        *best = next;
    } else {
        best->next_cost = BM_MIN(best->next_cost, next.cost);
    }
}

/* The others that the search of one route has found, and that could still take the child. */
typedef struct {
    const bm_passage *all[MOST_RIVALS];
    size_t count;
} rivalry;

BM_NO_INLINE static void weigh(const matcher *m, choice next, const bm_passage *child,
                               rivalry *rivals, choice *best)
{
    const bm_passage *parent = next.parent;
    const bm_route *route = next.route;
    const bool is_overdrawn = is_used_up(parent);
    if (is_behind(parent, rivals->all, rivals->count) ||
        (is_overdrawn && !route->splits && &m->routes.items[parent->route] == route))
        return;
    const bm_window *windows = m->sweep->windows;
    const bm_likeness likeness =
        bm_likeness_of(&windows[route->from], parent, &windows[route->to], child);
    const unsigned cost = bm_route_cost(route, &likeness);
    if (route->is_partial && cost > route->usual_cost)
        return;
    next.cost = cost + (is_overdrawn ? OVERDRAWN : 0);
    consider(best, next);
    if (!is_overdrawn && (route->splits || likeness.traits[BM_SHAPE] == BM_SAME_BYTES))
        rivals->all[rivals->count++] = parent;
}

BM_NO_INLINE static choice find_parent(const matcher *m, uint32_t node, const bm_passage *child)
{
    const channel *own = channel_of(m, node, child->write);
    const bm_window *windows = m->sweep->windows;
    const bm_passage copy = *child; /* which the compiler knows not to change */
    choice best = {.cost = UINT_MAX};
    rivalry rivals;
    for (size_t i = own->first_route; i < own->end_route; i++) {
        bm_route *route = &m->routes.items[i];
        const uint64_t next = windows[route->from].next;
        const uint64_t earlier =
            route->is_posted ? BM_MIN(next - BM_MIN(route->next_posted, next), POSTED_REACH) : 0;
        bm_search search = bm_search_start(&windows[route->from], &windows[node], &copy, earlier);
        rivals.count = 0;
        for (bm_passage *parent; rivals.count < MOST_RIVALS && (parent = bm_search_next(&search));)
            weigh(m, (choice){parent, route, .index = search.next - 1}, child, &rivals, &best);
    }
    return best;
}

static void adopt(const matcher *m, const choice *best, bm_ref ref, bm_passage *child)
{
    bm_passage *parent = best->parent;
    bm_route *route = best->route;
    if (parent->route == BM_NONE) {
        parent->route = (uint32_t)(route - m->routes.items);
        parent->served = 0;
        parent->first_child = ref;
    } else if (is_used_up(parent) && &m->routes.items[parent->route] != route) {
        route->shared++;
        m->routes.items[parent->route].shared++;
    }
    parent->served += route->splits ? size_of(child) : size_of(parent);
    parent->last_child = ref;
    child->parent = bm_ref_of(route->from, best->index);
    child->edge = route->edge;
    route->matched++;
    route->counted += child->is_counted;
    if (parent->end != BM_UNKNOWN)
        route->next_posted = best->index;
}

static bm_status match_one(matcher *m, bm_ref ref, bm_passage *child, bm_error *err)
{
    const uint32_t node = bm_ref_port(ref);
    channel *own = channel_of(m, node, child->write);
    const choice best = child->is_withdrawn ? (choice){0} : find_parent(m, node, child);
    const bool is_sure = best.parent && best.next_cost - best.cost >= MARGIN;
    if (is_sure)
        adopt(m, &best, ref, child);
    own->matched += best.parent != NULL;
    own->unmatched += !best.parent && !child->is_withdrawn;
    m->graph->result->fabric.children += child->is_counted;

    bm_sample_set *set = bm_samples_of(&m->samples, node, child->write);
    const bool is_odd =
        best.parent ? best.cost > best.route->usual_cost + OVERDRAWN : !child->is_withdrawn;
    if (is_odd && set->seen > set->samples.count && set->leftovers++ < MOST_LEFTOVERS) {
        BM_NEED(bm_samples_add(&m->samples, node, child, true), err);
        m->has_leftovers = true;
    }
    return bm_parents_append(m->parents, node, child->parent, err);
}

static bm_status match_all(matcher *m, bm_error *err)
{
    bm_parents_free(m->parents);
    BM_NEED(bm_parents_start(m->parents, m->graph->log), err);
    m->graph->result->fabric.children = 0;
    bm_journeys_free(&m->journeys);
    BM_NEED(bm_journeys_start(&m->journeys, m->graph, m->sweep), err);
    bm_sweep_rewind(m->sweep);
    bm_ref ref;
    for (bm_passage *next; m->routes.count > 0 && (next = bm_sweep_next(m->sweep, &ref));) {
        if (m->graph->nodes[bm_ref_port(ref)].entering.count > 0)
            BM_TRY(match_one(m, ref, next, err));
        BM_NEED(bm_journeys_note(&m->journeys, ref, next), err);
        if (next->route == BM_NONE)
            continue;
        bm_route *route = &m->routes.items[next->route];
        if (!route->is_posted && next->beats > 1 && next->is_counted) {
            route->bursts++;
            route->cut += 2 * next->served < size_of(next);
        }
    }
    return bm_parents_seal(m->parents, err);
}

static void refute(const matcher *m, const bm_route *route)
{
    bm_samples_pair(&m->samples, route->from, route->to)->is_refuted[route->write] = true;
}

/* Of routes that would form a loop, the best supported are kept. */
static bool draw_routes(matcher *m)
{
    bm_graph_clear(m->graph);
    for (unsigned turn = 0; turn < 4; turn++) {
        for (size_t i = 0; i < m->routes.count; i++) {
            const bm_route *route = &m->routes.items[i];
            const unsigned own_turn = route->is_pinned    ? 0
                                      : route->is_partial ? 3
                                      : route->is_posted  ? 2
                                                          : 1;
            if (own_turn == turn && !bm_graph_reaches(m->graph, route->to, route->from) &&
                !bm_graph_join(m->graph, route->from, route->to, 0))
                return false;
        }
    }
    memset(m->channels, 0, (size_t)m->graph->node_count * BM_DIRECTIONS * sizeof *m->channels);
    size_t kept = 0;
    for (size_t i = 0; i < m->routes.count; i++) {
        bm_route *route = &m->routes.items[i];
        route->edge = bm_graph_edge(m->graph, route->from, route->to);
        if (route->edge == BM_NONE) {
            refute(m, route);
            continue;
        }
        channel *own = channel_of(m, route->to, route->write);
        own->first_route = own->end_route ? own->first_route : kept;
        m->graph->nodes[route->to].is_fed[route->write] |= !route->is_partial;
        m->routes.items[kept++] = *route;
        own->end_route = kept;
    }
    m->routes.count = kept;
    return true;
}

static bool is_mostly_unmatched(uint64_t matched, uint64_t unmatched)
{
    return 3 * unmatched > matched;
}

/* Whether both feed one port: then `to` is no stage after `from`, but a master beside it. */
static bool joins_siblings(const bm_graph *graph, const bm_route *route)
{
    const bm_u32s *leaving = &graph->nodes[route->to].leaving;
    for (size_t i = 0; i < leaving->count; i++)
        if (bm_graph_edge(graph, route->from, graph->edges.items[leaving->items[i]].to) != BM_NONE)
            return true;
    return false;
}

static bool is_between_siblings(const matcher *m, const bm_route *route)
{
    return 2 * route->shared > route->matched &&
           (route->is_partial || joins_siblings(m->graph, route));
}

static bool is_unfounded(const matcher *m, const bm_route *route)
{
    const channel *own = channel_of(m, route->to, route->write);
    const channel *other = channel_of(m, route->to, !route->write);
    if (route->matched == 0)
        return true;
    if (route->is_sharp && route->matched >= FEW / 4)
        return false;
    if (2 * route->cut > route->bursts || is_mostly_unmatched(own->matched, own->unmatched))
        return true;
    return route->matched < FEW &&
           (2 * route->shared > route->matched || own->unmatched > 4 * route->matched ||
            is_mostly_unmatched(own->matched + other->matched, own->unmatched + other->unmatched));
}

/* Returns whether any failed. */
static bool test_routes(const matcher *m, bool (*fails)(const matcher *, const bm_route *))
{
    bool any = false;
    for (size_t i = 0; i < m->routes.count; i++) {
        const bm_route *route = &m->routes.items[i];
        if (!route->is_pinned && fails(m, route)) {
            refute(m, route);
            any = true;
        }
    }
    return any;
}

static bool are_alike(const bm_routes *a, const bm_routes *b)
{
    for (size_t i = 0; i < a->count && a->count == b->count; i++)
        if (a->items[i].from != b->items[i].from || a->items[i].to != b->items[i].to ||
            a->items[i].write != b->items[i].write)
            return false;
    return a->count == b->count;
}

/* Where addresses may be of words or of bytes, the reading under which more agree is right. */
static bm_status take_samples(bm_samples *samples, bm_sweep *sweep, bm_error *err)
{
    bool is_in_doubt = false;
    for (uint32_t i = 0; i < sweep->graph->node_count; i++)
        is_in_doubt |= sweep->windows[i].habits.may_count_words;
    BM_TRY(bm_samples_take(samples, sweep, err));
    if (!is_in_doubt)
        return BM_OK;
    bm_samples of_bytes = *samples;
    sweep->counts_words = true;
    const bm_status status = bm_samples_take(samples, sweep, err);
    sweep->counts_words = samples->covered >= of_bytes.covered;
    bm_samples_free(sweep->counts_words ? &of_bytes : samples);
    if (!sweep->counts_words)
        *samples = of_bytes;
    return status;
}

static bm_status match(matcher *m, bm_error *err)
{
    BM_TRY(take_samples(&m->samples, m->sweep, err));
    BM_TRY(bm_routes_learn(&m->proposed, &m->samples, err));
    for (unsigned pass = 1;; pass++) {
        const bm_routes last = m->routes;
        m->routes = m->proposed;
        m->proposed = last;
        m->has_leftovers = false;
        BM_NEED(draw_routes(m), err);
        BM_TRY(match_all(m, err));
        const bool any_failed = test_routes(m, is_between_siblings) || test_routes(m, is_unfounded);
        if (pass == MOST_PASSES || !(any_failed || m->has_leftovers))
            break;
        BM_TRY(bm_routes_learn(&m->proposed, &m->samples, err));
        if (are_alike(&m->proposed, &m->routes))
            break;
    }
    for (const bm_route *route = m->routes.items; route < BM_END(m->routes); route++) {
        m->graph->result->fabric.matched += route->counted;
        BM_NEED(bm_graph_join(m->graph, route->from, route->to, route->counted), err);
    }
    BM_NEED(bm_journeys_list(&m->journeys), err);
    if (m->samples.mapped.count > m->samples.compared)
        return BM_NOTIFY(m->graph->result, err, "fabric-too-large",
                         .values = {BM_NUMBER("ports", m->samples.mapped.count),
                                    BM_NUMBER("most", m->samples.compared)});
    return BM_OK;
}

bm_status bm_match_parents(bm_graph *graph, bm_sweep *sweep, bm_parents *parents, bm_error *err)
{
    matcher m = {graph, sweep, .parents = parents};
    m.channels = BM_NEW(&graph->arena, channel, (size_t)graph->node_count * BM_DIRECTIONS);
    const bool has_memory = m.channels && BM_RESERVE(m.routes, 1) && BM_RESERVE(m.proposed, 1);
    const bm_status status = has_memory ? match(&m, err) : bm_no_memory(err);
    bm_journeys_free(&m.journeys);
    bm_samples_free(&m.samples);
    free(m.routes.items);
    free(m.proposed.items);
    return status;
}
