/* Which ports and arbiters are the inner workings of some block. They are measured like any other,
 * but tables sum them up in a line. */
#include "discover/behaviour.h"

#include "base/text.h"
#include "discover/words.h"

/* More bare handshakes than this in the top scope show a design that was flattened into it. */
enum { MOST_AT_TOP = 8 };
enum { INBOUND = 1, OUTBOUND = 2, BOTH_WAYS = 3 };
typedef enum { MAPPED, STREAM, ARBITER, KINDS } kind;

/* What crosses a scope's boundary: what has copies both inside and outside it. */
typedef struct {
    bool is_crossed[KINDS];
    uint32_t active_ports, active_inside; /* that cross; that cross or lie within */
    bool has_payload;
    uint8_t ways[KINDS]; /* of the active ones */
    bool has_dead_end;   /* a block within it only sends, or only receives */
    /* The way in which the port in hand crosses, by the name of its shallowest copy inside. */
    const bm_candidate *port;
    uint32_t depth;
    uint8_t way;
} boundary;

typedef struct {
    const bm_scope *scopes;
    boundary *boundaries;
    uint32_t active_ports;
} hierarchy;

static kind kind_of(const bm_candidate *c)
{
    return !c->protocol ? ARBITER : bm_candidate_is_stream(c) ? STREAM : MAPPED;
}

static bool is_look_alike(const bm_candidate *c)
{
    while (c && c->is_look_alike)
        c = c->next_copy;
    return c == NULL;
}

/* Its names are common words, and its traffic does not set it apart either. */
static bool is_everyday(const bm_candidate *c)
{
    if (!c->protocol)
        return !bm_signal_exists(bm_request_of(c, 0));
    return c->protocol->is_generic && (bm_candidate_is_stream(c) || !c->is_active);
}

static uint32_t least_depth(const bm_scope *scopes, const bm_candidate *c)
{
    uint32_t depth = UINT32_MAX;
    for (; c; c = c->next_copy)
        depth = BM_MIN(depth, scopes[c->scope].depth);
    return depth;
}

static void make_inner(bm_candidate *c, const char *reason)
{
    if (c->config || c->is_inner)
        return;
    c->is_inner = true;
    c->why.inner = reason;
}

static bool is_busy_at_top(const bm_scope *scopes, const bm_candidate *c)
{
    return c->protocol && c->is_active && least_depth(scopes, c) <= 1;
}

/* Bare ready/valid pairs, and grants with no requests, are the inner workings of a design that has
 * anything else. In one that has not, those nearest to the top are its buses. */
static void mark_everyday(const bm_candidate_list *all, const bm_scope *scopes)
{
    uint32_t shallowest[2] = {UINT32_MAX, UINT32_MAX}; /* of ports, and of arbiters */
    size_t at_top = 0;
    for (size_t i = 0; i < all->count; i++) {
        bm_candidate *c = all->items[i];
        if (is_look_alike(c))
            make_inner(c, "it is seen only under the names of a block's own state");
        uint32_t *depth = &shallowest[c->protocol == NULL];
        if (c->is_active && !is_look_alike(c))
            *depth = is_everyday(c) ? BM_MIN(*depth, least_depth(scopes, c) + 1) : 0;
        at_top += is_everyday(c) && is_busy_at_top(scopes, c);
    }
    for (size_t i = 0; i < all->count; i++) {
        bm_candidate *c = all->items[i];
        if (is_everyday(c) && least_depth(scopes, c) + 1 > shallowest[c->protocol == NULL] &&
            !(is_busy_at_top(scopes, c) && at_top <= MOST_AT_TOP))
            make_inner(c, "its names are everyday words, and the design has more telling ones");
    }
}

/* The deepest scope that holds every copy. */
static uint32_t common_scope(const bm_scope *scopes, const bm_candidate *port)
{
    uint32_t common = port->scope;
    for (const bm_candidate *copy = port->next_copy; copy; copy = copy->next_copy) {
        for (uint32_t other = copy->scope; other != common;) {
            uint32_t *deeper = scopes[other].depth > scopes[common].depth ? &other : &common;
            *deeper = scopes[*deeper].parent;
        }
    }
    return common;
}

/* As the copy's own name has it; 0 if that does not say. */
static uint8_t way_of(const bm_candidate *copy)
{
    const char *stem = bm_last_part(copy->name);
    const bool is_in =
        bm_name_has_word(stem, "s slv slave i in input src sink up upstream enq sbr");
    const bool is_out =
        bm_name_has_word(stem, "m mst master o out output dst source down downstream deq mgr");
    return is_in == is_out ? 0 : is_in ? INBOUND : OUTBOUND;
}

static void note_ways(hierarchy *h, const bm_candidate *port, uint32_t common)
{
    for (const bm_candidate *copy = port; copy; copy = copy->next_copy) {
        const uint32_t depth = h->scopes[copy->scope].depth;
        const uint8_t way = copy->scope == common ? 0 : way_of(copy);
        for (uint32_t scope = copy->scope; scope != common; scope = h->scopes[scope].parent) {
            boundary *b = &h->boundaries[scope];
            if (b->port != port || depth < b->depth) {
                b->way = 0;
                b->depth = depth;
            }
            b->port = port;
            b->way |= depth == b->depth ? way : 0;
        }
    }
}

static void note_crossings(hierarchy *h, const bm_candidate *port)
{
    const uint32_t common = common_scope(h->scopes, port);
    const bool counts = port->protocol && port->is_active;
    note_ways(h, port, common);
    for (const bm_candidate *copy = port; copy; copy = copy->next_copy) {
        for (uint32_t scope = copy->scope; h->boundaries[scope].port == port;
             scope = h->scopes[scope].parent) {
            boundary *b = &h->boundaries[scope];
            b->port = NULL;
            b->is_crossed[kind_of(port)] = true;
            b->active_ports += counts;
            b->active_inside += counts;
            b->has_payload |= counts && bm_candidate_has_payload(port);
            b->ways[kind_of(port)] |= counts ? b->way : 0;
        }
    }
    for (uint32_t scope = common; scope != BM_NONE; scope = h->scopes[scope].parent)
        h->boundaries[scope].active_inside += counts;
    h->active_ports += counts;
}

static bool is_interconnect(const bm_scope *scope)
{
    return bm_name_has_word(scope->name, "xbar crossbar interconnect intercon fabric matrix switch "
                                         "noc mux demux arb arbiter socket");
}

/* Why something that never leaves this scope is a detail of it; NULL if it is not. */
static const char *detail_of(const hierarchy *h, uint32_t scope, const bm_candidate *c)
{
    const boundary *b = &h->boundaries[scope];
    if (!c->protocol)
        return b->is_crossed[ARBITER]
                   ? "it never leaves a block that has an arbiter's lines as its own"
                   : NULL;
    if ((b->is_crossed[MAPPED] || b->is_crossed[STREAM]) && is_interconnect(&h->scopes[scope]))
        return "it never leaves a block that is named as an interconnect";
    if (b->is_crossed[MAPPED] && bm_candidate_needs_proof(c))
        return "it has names of its own, and never leaves a block that has other ports";
    if (b->ways[kind_of(c)] != BOTH_WAYS)
        return NULL;
    /* A block that is the whole design, or has a master or a memory of its own, is more than a
     * stage. */
    const bool is_stage = !b->has_dead_end && b->active_inside < h->active_ports;
    return is_stage || (b->has_payload && !bm_candidate_has_payload(c))
               ? "it never leaves a block whose own inputs and outputs are ports"
               : NULL;
}

bm_status bm_mark_inner(bm_discovery *discovery, bm_error *err)
{
    const bm_candidate_list *all = &discovery->distinct;
    const size_t scopes = discovery->wave->header.scopes.count;
    hierarchy h = {discovery->wave->header.scopes.items,
                   BM_NEW(&discovery->arena, boundary, scopes), 0};
    BM_NEED(h.boundaries, err);
    mark_everyday(all, h.scopes);
    for (size_t i = 0; i < all->count; i++)
        if (!all->items[i]->is_inner)
            note_crossings(&h, all->items[i]);
    for (size_t scope = scopes; scope-- > 1;) {
        const boundary *b = &h.boundaries[scope];
        h.boundaries[h.scopes[scope].parent].has_dead_end |=
            b->has_dead_end ||
            (b->active_ports > 0 && (b->ways[MAPPED] | b->ways[STREAM]) != BOTH_WAYS);
    }
    for (size_t i = 0; i < all->count; i++) {
        bm_candidate *c = all->items[i];
        for (uint32_t scope = common_scope(h.scopes, c); scope != BM_NONE;
             scope = h.scopes[scope].parent) {
            const char *reason = detail_of(&h, scope, c);
            if (reason)
                make_inner(c, reason);
        }
    }
    return BM_OK;
}
