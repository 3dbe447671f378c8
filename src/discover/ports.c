#include "discover/ports.h"

#include "base/words.h"
#include "wave/paths.h"

enum { MAX_PACKED = 1024, MAX_GROUP = 4096, MAX_LENDERS_SEARCHED = 2048 };

typedef struct {
    const bm_match *first, *end;
} run;

/* A port being put together around one signal that starts transactions. */
typedef struct {
    bm_found *found;
    bm_matches *matches;
    const bm_protocol *protocol;
    run host, group; /* the protocol's matches in the host, and those with the port's stem */
    const bm_match *anchor;
    const bm_match *members[BM_MAX_ROLES];
    uint32_t roles, borrowed;
    uint32_t count; /* of ports that are packed into the signals */
    bool has_rivals;
} draft;

static uint32_t width_of(const draft *d, const bm_match *match)
{
    return d->found->wave->header.vars.items[match->var].width;
}

static const bm_role *role_of(const draft *d, const bm_match *match)
{
    return &d->protocol->roles[match->role];
}

static uint32_t ports_in(const draft *d, const bm_match *level)
{
    const uint32_t width = width_of(d, level), one = bm_role_width(role_of(d, level));
    return width % one == 0 && width / one <= MAX_PACKED ? width / one : 0;
}

static bool is_free(const draft *d, const bm_match *match)
{
    return !d->protocol->is_generic || !d->matches->claimed[match->var] ||
           role_of(d, match)->flags & BM_DATA;
}

/* A level has a bit for each packed port, or one that they share; a select sets their number. */
static bool fits(const draft *d, const bm_match *match)
{
    const unsigned flags = role_of(d, match)->flags;
    if (match->is_field || !is_free(d, match))
        return false;
    if (!(flags & BM_LEVEL))
        return true;
    const uint32_t count = ports_in(d, match);
    return count == d->count || (count == 1 && !d->protocol->is_generic) ||
           (count > 1 && d->count == 1 && flags & BM_STARTS);
}

static void take_members(draft *d, run group, const bm_match *anchor, uint32_t wanted)
{
    unsigned best[BM_MAX_ROLES] = {0};
    for (const bm_match *match = group.first; match < group.end; match++) {
        if (!(wanted & BM_ROLE(match->role)) || !fits(d, match))
            continue;
        const unsigned affinity = 1 + bm_match_affinity(anchor, match, role_of(d, match)->flags);
        if (affinity > best[match->role]) {
            best[match->role] = affinity;
            d->members[match->role] = match;
            d->roles |= BM_ROLE(match->role);
            if (role_of(d, match)->flags & BM_STARTS)
                d->count = BM_MAX(d->count, ports_in(d, match));
        }
    }
}

/* In "valid_i, ready_o, valid_o", the ready belongs to one valid only. */
static void give_up_contested(draft *d)
{
    for (const bm_match *rival = d->group.first; rival < d->group.end; rival++) {
        if (rival->role != d->anchor->role || rival->var == d->anchor->var || !fits(d, rival))
            continue;
        d->has_rivals = true;
        for (uint64_t left = d->roles & ~BM_ROLE(d->anchor->role); left;) {
            const unsigned role = bm_take_bit(&left), flags = d->protocol->roles[role].flags;
            if (bm_match_affinity(rival, d->members[role], flags) >
                bm_match_affinity(d->anchor, d->members[role], flags))
                d->roles &= ~BM_ROLE(role);
        }
    }
}

/* How many words of a lender's stem the borrower's has, less how many it has not. */
static int closeness(draft *d, const bm_words *own, const bm_match *lender)
{
    const char *stem = bm_match_stem(d->matches, d->found, lender, 0);
    bm_words words;
    bm_words_set(&words, stem ? stem : "");
    int score = 0;
    for (size_t i = 0; i < words.count; i++) {
        bool shared = false;
        for (size_t j = 0; j < own->count; j++)
            shared |=
                bm_word_length(own, j) == bm_word_length(&words, i) &&
                !memcmp(bm_word_text(own, j), bm_word_text(&words, i), bm_word_length(own, j));
        score += shared ? 2 : -1;
    }
    return score;
}

/* Slaves may have only a select and a response of their own. They borrow the rest from the one
 * group in their host that has it and whose name is closest. */
static void borrow(draft *d)
{
    const uint32_t shared = bm_protocol_roles(d->protocol, BM_SHARED);
    const uint32_t direction = bm_protocol_roles(d->protocol, BM_DIRECTION) & shared;
    const uint32_t lacking = bm_protocol_lacks(d->protocol, d->roles);
    const uint32_t sought = lacking ? lacking & shared & -(lacking & shared) : direction;
    const bool has_own_bus = d->roles & (direction | bm_protocol_roles(d->protocol, BM_ADDRESS));
    if (!sought || (has_own_bus && !lacking) || d->host.end - d->host.first > MAX_LENDERS_SEARCHED)
        return;

    const char *stem = bm_match_stem(d->matches, d->found, d->anchor, 0);
    bm_words own;
    bm_words_set(&own, stem ? stem : "");
    const bm_match *lender = NULL;
    int best = INT32_MIN;
    for (const bm_match *match = d->host.first; match < d->host.end; match++) {
        if (BM_ROLE(match->role) != sought || ports_in(d, match) != 1)
            continue;
        const int score = closeness(d, &own, match);
        if (score >= best)
            lender = score > best ? match : NULL;
        best = BM_MAX(best, score);
    }
    if (!lender)
        return;
    run group = {lender, bm_group_end(d->matches, lender)};
    while (group.first > d->host.first && group.first[-1].group == lender->group)
        group.first--;
    const uint32_t own_roles = d->roles;
    take_members(d, group, lender, shared & ~own_roles);
    d->borrowed = d->roles & ~own_roles;
}

/* Whether packed ports share the wide signals from one side, as they do its levels. */
static bool side_is_shared(const draft *d, unsigned side)
{
    for (uint64_t left = d->roles; left;) {
        const bm_match *member = d->members[bm_take_bit(&left)];
        const unsigned flags = role_of(d, member)->flags;
        if ((flags & (BM_LEVEL | BM_FROM_SLAVE | BM_ALWAYS_INPUT)) == (BM_LEVEL | side) &&
            !(flags & BM_STARTS && !(flags & BM_SHARED)) && ports_in(d, member) == 1)
            return true;
    }
    return false;
}

static bm_slice slice_for(const draft *d, const bm_match *member, uint32_t index)
{
    const bm_header *header = &d->found->wave->header;
    const bm_slice whole = bm_header_whole(header, member->var);
    const unsigned flags = role_of(d, member)->flags;
    const bool is_shared = flags & BM_LEVEL ? ports_in(d, member) == 1
                                            : whole.width % d->count != 0 ||
                                                  d->borrowed & BM_ROLE(member->role) ||
                                                  side_is_shared(d, flags & BM_FROM_SLAVE);
    return is_shared ? whole : bm_header_element(header, whole, index, d->count);
}

static uint32_t sum_of_fields(const draft *d)
{
    uint64_t bits = 0;
    bool has_own_mark = false;
    for (const bm_match *match = d->group.first; match < d->group.end; match++)
        has_own_mark |= match->is_field && match->mark == d->anchor->mark;
    for (const bm_match *match = d->group.first; match < d->group.end; match++)
        if (match->is_field && match->identity == d->anchor->identity &&
            (match->mark == d->anchor->mark || !has_own_mark) &&
            (match == d->group.first || match[-1].var != match->var))
            bits += width_of(d, match);
    return (uint32_t)BM_MIN(bits / d->count, UINT32_MAX - 7);
}

/* A mark or a half's name that every signal has belongs to the port's name: the "i" of an
 * instruction bus. Two ports that differ only in their marks are told apart as "in" and "out". */
static const char *name_of(const draft *d)
{
    unsigned options = BM_KEEP_HALVES | (d->anchor->mark ? BM_KEEP_MARKS : 0);
    for (uint64_t left = d->roles & ~d->borrowed; left;) {
        const bm_match *member = d->members[bm_take_bit(&left)];
        if (!(role_of(d, member)->flags & BM_HANDSHAKE))
            continue;
        options &= member->identity == d->anchor->identity ? ~0u : ~(unsigned)BM_KEEP_HALVES;
        options &= member->mark == d->anchor->mark ? ~0u : ~(unsigned)BM_KEEP_MARKS;
    }
    const char *stem = bm_match_stem(d->matches, d->found, d->anchor, options);
    if (stem && d->has_rivals && d->anchor->mark && !(options & BM_KEEP_MARKS))
        stem = bm_arena_printf(&d->found->arena, "%s%s%s", stem, *stem ? "_" : "",
                               d->anchor->mark == BM_INPUT ? "in" : "out");
    if (stem && !*stem && d->anchor->host == BM_ROOT_SCOPE)
        stem = bm_protocol_name(d->protocol, d->roles);
    return stem ? bm_path_of(&d->found->wave->header, d->anchor->host, stem, &d->found->arena)
                : NULL;
}

static long first_index(const draft *d)
{
    const bm_var *var = &d->found->wave->header.vars.items[d->anchor->var];
    return var->element || var->width == d->count ? var->low_index : 0;
}

static bm_status add_ports(draft *d, bm_error *err)
{
    const char *name = name_of(d);
    BM_NEED(name, err);
    const bool is_indexed =
        d->count > 1 || d->found->wave->header.vars.items[d->anchor->var].element;
    for (uint32_t index = 0; index < d->count; index++) {
        const char *own_name =
            is_indexed ? bm_arena_printf(&d->found->arena, "%s[%ld]", name, first_index(d) + index)
                       : name;
        bm_candidate *port = bm_found_add(d->found, d->protocol, 0, own_name, d->anchor->host);
        BM_NEED(port, err);
        port->is_packed = d->count > 1;
        port->is_look_alike = d->anchor->is_look_alike;
        port->odd_words = d->anchor->odd_words + (d->borrowed ? 1u : 0u);
        port->data_bits = sum_of_fields(d);
        for (uint64_t left = d->roles; left;) {
            const bm_match *member = d->members[bm_take_bit(&left)];
            port->signals[member->role] =
                (bm_signal){.slice = slice_for(d, member, index), .inverted = member->inverted};
            d->matches->claimed[member->var] |= (role_of(d, member)->flags & BM_LEVEL) != 0;
        }
    }
    return BM_OK;
}

/* A request whose responses are not in the dump would never end: AXI's write half with no B. */
static uint32_t unanswerable(const draft *d)
{
    uint32_t in_whole_forms = 0, in_any_form = 0;
    for (size_t i = 0; i < BM_MAX_FORMS; i++) {
        in_any_form |= d->protocol->forms[i];
        in_whole_forms |= d->protocol->forms[i] & ~d->roles ? 0 : d->protocol->forms[i];
    }
    return d->protocol->halves_apart ? d->roles & in_any_form & ~in_whole_forms : 0;
}

static bm_status miss(draft *d, uint32_t lacking, bm_error *err)
{
    return bm_found_near_miss(d->found, name_of(d), bm_protocol_name(d->protocol, d->roles),
                              bm_found_role_list(d->found, d->protocol, lacking), err);
}

/* One everyday word such as "read" is no sign of a port; two roles together are. */
static bool is_near(const draft *d)
{
    const unsigned least = d->protocol->is_generic || !d->protocol->clock_prefix ? 3 : 2;
    return !d->matches->claimed[d->anchor->var] && !d->anchor->is_look_alike &&
           !d->anchor->odd_words && BM_BIT_COUNT(d->roles & ~d->borrowed) >= least;
}

static bm_status assemble(draft *d, bool report_misses, bm_error *err)
{
    d->members[d->anchor->role] = d->anchor;
    d->roles = BM_ROLE(d->anchor->role);
    take_members(d, d->group, d->anchor, ~d->roles);
    give_up_contested(d);
    borrow(d);
    if (d->protocol->misread)
        d->roles &= ~d->protocol->misread(d->roles);
    const uint32_t lacking = bm_protocol_lacks(d->protocol, d->roles);
    if (report_misses)
        return lacking && is_near(d) ? miss(d, lacking, err) : BM_OK;
    if (lacking)
        return BM_OK;
    const uint32_t half = unanswerable(d);
    if (half & bm_protocol_roles(d->protocol, BM_STARTS))
        BM_TRY(miss(d, bm_protocol_lacks(d->protocol, half), err));
    d->roles &= ~half;
    return add_ports(d, err);
}

/* The anchors are the signals of the first starting role that the group has. */
static bm_status assemble_group(const draft *shared, bool report_misses, bm_error *err)
{
    const bm_match *last = NULL;
    for (const bm_match *match = shared->group.first; match < shared->group.end; match++) {
        if (!(role_of(shared, match)->flags & BM_STARTS) || !ports_in(shared, match) ||
            !is_free(shared, match) ||
            (last && (last->role != match->role || last->var == match->var)))
            continue;
        draft d = *shared;
        d.anchor = last = match;
        d.count = ports_in(shared, match);
        BM_TRY(assemble(&d, report_misses, err));
    }
    return BM_OK;
}

static bm_status assemble_all(bm_found *found, bm_matches *matches, bool report_misses,
                              bm_error *err)
{
    draft d = {.found = found, .matches = matches};
    const bm_match *end = matches->all.items + matches->all.count;
    for (const bm_match *first = matches->all.items; first < end && bm_protocols[first->protocol];
         first = d.group.end) {
        d.protocol = bm_protocols[first->protocol];
        if (!d.host.end || first == d.host.end)
            for (d.host = (run){first, first}; d.host.end < end &&
                                               d.host.end->host == first->host &&
                                               d.host.end->protocol == first->protocol;)
                d.host.end++;
        d.group = (run){first, bm_group_end(matches, first)};
        if (d.group.end - first <= MAX_GROUP)
            BM_TRY(assemble_group(&d, report_misses, err));
    }
    return BM_OK;
}

bm_status bm_assemble_ports(bm_found *found, bm_matches *matches, bm_error *err)
{
    if (matches->all.count == 0)
        return BM_OK;
    BM_TRY(assemble_all(found, matches, false, err));
    BM_TRY(bm_assemble_arbiters(found, matches, err));
    return assemble_all(found, matches, true, err);
}
