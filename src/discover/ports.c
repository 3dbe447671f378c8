#include "discover/ports.h"

#include "base/text.h"
#include "base/words.h"
#include "discover/assembly.h"
#include "wave/paths.h"

enum { MAX_GROUP = 4096 };

/* Whether packed ports share the wide signals from one side, as they do its levels. */
static bool side_is_shared(const bm_assembly *a, unsigned side)
{
    for (uint64_t left = a->roles; left;) {
        const bm_match *member = a->members[bm_take_bit(&left)];
        const unsigned flags = bm_member_flags(a, member);
        if ((flags & (BM_LEVEL | BM_FROM_SLAVE | BM_ALWAYS_INPUT)) == (BM_LEVEL | side) &&
            !(flags & BM_STARTS && !(flags & BM_SHARED)) && bm_ports_in(a, member) == 1)
            return true;
    }
    return false;
}

static bm_slice slice_for(const bm_assembly *a, const bm_match *member, uint32_t index)
{
    const bm_header *header = &a->discovery->wave->header;
    const bm_slice whole = bm_header_whole(header, member->var);
    const unsigned flags = bm_member_flags(a, member);
    const bool is_shared = flags & BM_LEVEL ? bm_ports_in(a, member) == 1
                                            : whole.width % a->count != 0 ||
                                                  a->borrowed & BM_ROLE(member->role) ||
                                                  side_is_shared(a, flags & BM_FROM_SLAVE);
    return is_shared ? whole : bm_header_element(header, whole, index, a->count);
}

static uint32_t sum_of_fields(const bm_assembly *a)
{
    uint64_t bits = 0;
    bool has_own_mark = false;
    for (const bm_match *match = a->group.first; match < a->group.end; match++)
        has_own_mark |= match->is_field && match->mark == a->anchor->mark;
    for (const bm_match *match = a->group.first; match < a->group.end; match++)
        if (match->is_field && match->identity == a->anchor->identity &&
            (match->mark == a->anchor->mark || !has_own_mark) &&
            (match == a->group.first || match[-1].var != match->var))
            bits += bm_member_width(a, match);
    return (uint32_t)BM_MIN(bits / a->count, UINT32_MAX - 7);
}

/* A mark or a half's name that every signal has belongs to the port's name: the "i" of an
 * instruction bus. Two ports that differ only in their marks are told apart as "in" and "out". */
static const char *name_of(const bm_assembly *a)
{
    unsigned options = BM_KEEP_HALVES | (a->anchor->mark ? BM_KEEP_MARKS : 0);
    for (uint64_t left = a->roles & ~a->borrowed; left;) {
        const bm_match *member = a->members[bm_take_bit(&left)];
        if (!(bm_member_flags(a, member) & BM_HANDSHAKE))
            continue;
        options &= member->identity == a->anchor->identity ? ~0u : ~(unsigned)BM_KEEP_HALVES;
        options &= member->mark == a->anchor->mark ? ~0u : ~(unsigned)BM_KEEP_MARKS;
    }
    if (a->is_by_sides && !a->was_whole)
        options = BM_DROP_SIDES;
    const char *stem = bm_match_stem(a->matches, a->discovery, a->anchor, options);
    if (stem && options == BM_DROP_SIDES && bm_is_digit(*bm_last_part(stem)))
        stem = bm_match_stem(a->matches, a->discovery, a->anchor, 0);
    if (stem && a->has_rivals && a->anchor->mark && !(options & BM_KEEP_MARKS))
        stem = bm_arena_printf(&a->discovery->arena, "%s%s%s", stem, *stem ? "_" : "",
                               a->anchor->mark == BM_INPUT ? "in" : "out");
    if (stem && !*stem && a->anchor->host == BM_ROOT_SCOPE)
        stem = bm_protocol_name(a->protocol, a->roles);
    return stem ? bm_path_of(&a->discovery->wave->header, a->anchor->host, stem,
                             &a->discovery->arena)
                : NULL;
}

static long first_index(const bm_assembly *a)
{
    const bm_var *var = &a->discovery->wave->header.vars.items[a->anchor->var];
    return var->element || var->width == a->count ? var->low_index : 0;
}

static void wire(const bm_assembly *a, uint32_t index, bm_signal *signals)
{
    for (uint64_t left = a->roles; left;) {
        const bm_match *member = a->members[bm_take_bit(&left)];
        signals[member->role] =
            (bm_signal){.slice = slice_for(a, member, index), .inverted = member->inverted};
    }
}

/* Handshake names with a further word, and no address or data of their own, may be no more than a
 * block's own state. A slave that has only a select, or a select and an answer, is more. */
static bool may_be_state(const bm_assembly *a)
{
    const bm_protocol *protocol = a->protocol;
    const bm_roles own = a->roles & ~a->borrowed;
    if (protocol->is_generic || own & ~bm_protocol_roles(protocol, BM_LEVEL))
        return false;
    if (a->borrowed && !(own & bm_protocol_roles(protocol, BM_HANDSHAKE | BM_SHARED)))
        return BM_BIT_COUNT(own) == 1 && (a->anchor->fused_before || a->anchor->has_state_word);
    return a->anchor->odd_words || a->anchor->has_state_word;
}

/* With "i_" and "o_", or "_in" and "_out", on every handshake signal twice, the marks may be
 * directions or the names of two interfaces. Gathers the second reading, if it is whole. */
static bool gather_by_mark(const bm_assembly *a, bm_assembly *other)
{
    bool has_twin = false;
    for (const bm_match *match = a->group.first; match < a->group.end; match++)
        has_twin |= match->role == a->anchor->role && match->mark && match->mark != a->anchor->mark;
    if (!has_twin || !a->anchor->mark || a->protocol->needs_proof)
        return false;
    *other = (bm_assembly){a->discovery, a->matches, a->protocol,          a->host,
                           a->group,     a->anchor,  .keeps_to_mark = true};
    bm_assembly_gather(other);
    const bm_roles answers = a->roles & bm_protocol_roles(a->protocol, BM_RESPONSE);
    bool differs = false;
    for (uint64_t left = answers & other->roles; left;) {
        const unsigned role = bm_take_bit(&left);
        differs |= other->members[role]->var != a->members[role]->var;
    }
    return differs && !(answers & ~other->roles) && other->count == a->count &&
           !bm_protocol_lacks(a->protocol, other->roles);
}

static bm_status note_join(const bm_assembly *a, bm_candidate *port, bm_error *err)
{
    port->why.reading = a->is_by_sides ? "two prefixes only say which side drives each signal"
                                       : "two sets of names each have what the other lacks";
    if (a->is_by_sides)
        return BM_OK;
    const char *stem = bm_match_stem(a->matches, a->discovery, a->joined, 0);
    BM_NEED(stem && (port->joined = bm_path_of(&a->discovery->wave->header, a->joined->host, stem,
                                               &a->discovery->arena)),
            err);
    return BM_OK;
}

static bm_status add_port(const bm_assembly *a, const bm_assembly *other, const char *name,
                          uint32_t index, bm_error *err)
{
    bm_candidate *port = bm_discovery_add(a->discovery, a->protocol, 0, name, a->anchor->host);
    BM_NEED(port, err);
    port->sends_its_data = a->sends_its_data;
    port->is_packed = a->count > 1;
    port->is_look_alike = a->anchor->is_look_alike;
    port->may_be_state = may_be_state(a);
    port->odd_words = a->anchor->odd_words + (a->borrowed ? 1u : 0u);
    port->data_bits = sum_of_fields(a);
    port->group = bm_hash_pair(a->anchor->group, a->anchor->protocol);
    wire(a, index, port->signals);
    if (other) {
        BM_NEED(port->other_signals = BM_NEW(&a->discovery->arena, bm_signal, port->signal_count),
                err);
        wire(other, index, port->other_signals);
    }
    return a->joined ? note_join(a, port, err) : BM_OK;
}

/* A memory's wide "read" and "write" are no thousand ports. */
static bool is_packed_throughout(const bm_assembly *a)
{
    const bm_roles answers = a->roles & bm_protocol_roles(a->protocol, BM_HANDSHAKE) &
                             ~bm_protocol_roles(a->protocol, BM_STARTS);
    bool is_packed = bm_member_flags(a, a->anchor) & BM_SELECTS;
    for (uint64_t left = answers; left;)
        is_packed |= bm_ports_in(a, a->members[bm_take_bit(&left)]) == a->count;
    return is_packed && !a->protocol->needs_proof;
}

static bm_status add_ports(const bm_assembly *a, bm_error *err)
{
    const char *name = name_of(a);
    BM_NEED(name, err);
    if (a->count > BM_MAX_PACKED)
        return !is_packed_throughout(a)
                   ? BM_OK
                   : bm_discovery_over_limit(a->discovery, name, "packed ports", BM_MAX_PACKED,
                                             err);
    bm_assembly other;
    const bool has_other = gather_by_mark(a, &other);
    const bool is_indexed =
        a->count > 1 || a->discovery->wave->header.vars.items[a->anchor->var].element;
    for (uint32_t index = 0; index < a->count; index++) {
        const char *own_name = is_indexed ? bm_arena_printf(&a->discovery->arena, "%s[%ld]", name,
                                                            first_index(a) + index)
                                          : name;
        BM_TRY(add_port(a, has_other ? &other : NULL, own_name, index, err));
    }
    for (uint64_t left = a->protocol->needs_proof ? 0 : a->roles; left;) {
        const bm_match *member = a->members[bm_take_bit(&left)];
        const unsigned flags = bm_member_flags(a, member);
        if (flags & BM_LEVEL)
            a->matches->claimed[member->var] = a->protocol->is_generic ? BM_BY_GENERIC
                                               : flags & BM_DETAIL     ? BM_BY_DETAIL
                                                                       : BM_BY_OTHER;
    }
    return BM_OK;
}

/* A request whose responses are not in the dump would never end: AXI's write half with no B. */
static bm_roles unanswerable(const bm_assembly *a)
{
    bm_roles in_whole_forms = 0, in_any_form = 0;
    for (size_t i = 0; i < BM_MAX_FORMS; i++) {
        in_any_form |= a->protocol->forms[i];
        in_whole_forms |= a->protocol->forms[i] & ~a->roles ? 0 : a->protocol->forms[i];
    }
    return a->protocol->halves_apart ? a->roles & in_any_form & ~in_whole_forms : 0;
}

static bm_status miss(bm_assembly *a, bm_roles lacking, bm_error *err)
{
    return bm_discovery_near_miss(a->discovery, name_of(a), bm_protocol_name(a->protocol, a->roles),
                                  bm_discovery_role_list(a->discovery, a->protocol, lacking), err);
}

/* One everyday word such as "read" is no sign of a port; two roles together are. */
static bool is_near(const bm_assembly *a)
{
    const unsigned least = a->protocol->is_generic || !a->protocol->clock_prefix ? 3 : 2;
    return !a->matches->claimed[a->anchor->var] && !a->anchor->is_look_alike &&
           !a->anchor->odd_words &&
           BM_BIT_COUNT(a->roles & ~a->borrowed & ~bm_protocol_roles(a->protocol, BM_DETAIL)) >=
               least;
}

static bm_status assemble(bm_assembly *a, bool report_misses, bm_error *err)
{
    bm_assembly_gather(a);
    const bm_roles lacking = bm_protocol_lacks(a->protocol, a->roles);
    if (report_misses)
        return lacking && is_near(a) ? miss(a, lacking, err) : BM_OK;
    if (lacking || (a->protocol->needs_proof && a->anchor->is_look_alike))
        return BM_OK;
    const bm_roles half = unanswerable(a);
    if (half & bm_protocol_roles(a->protocol, BM_STARTS))
        BM_TRY(miss(a, bm_protocol_lacks(a->protocol, half), err));
    a->roles &= ~half;
    return add_ports(a, err);
}

/* The anchors are the signals of the first starting role that the group has. */
static bm_status assemble_group(const bm_assembly *shared, bool report_misses, bm_error *err)
{
    const bm_match *last = NULL;
    for (const bm_match *match = shared->group.first; match < shared->group.end; match++) {
        if (!(bm_member_flags(shared, match) & BM_STARTS) || !bm_ports_in(shared, match) ||
            !bm_member_is_free(shared, match) ||
            (last && (last->role != match->role || last->var == match->var)))
            continue;
        bm_assembly a = *shared;
        a.anchor = last = match;
        BM_TRY(assemble(&a, report_misses, err));
    }
    return BM_OK;
}

static void mark_state(bm_candidate *ports, size_t count)
{
    bool has_whole_port = false;
    for (size_t i = 0; i < count; i++)
        has_whole_port |= !ports[i].odd_words && bm_candidate_has_payload(&ports[i]);
    for (size_t i = 0; i < count; i++)
        ports[i].is_look_alike |= has_whole_port && ports[i].may_be_state;
}

static bm_status assemble_host(bm_assembly *a, bool report_misses, bm_error *err)
{
    bm_discovery *discovery = a->discovery;
    const size_t before = discovery->candidates.count;
    for (a->group.first = a->host.first; a->group.first < a->host.end;
         a->group.first = a->group.end) {
        a->group.end = bm_group_end(a->matches, a->group.first);
        a->anchor = a->group.first;
        if (a->group.end - a->group.first <= MAX_GROUP)
            BM_TRY(assemble_group(a, report_misses, err));
        else if (report_misses && !a->protocol->is_generic)
            BM_TRY(bm_discovery_over_limit(discovery, name_of(a), "signals with one stem",
                                           MAX_GROUP, err));
    }
    if (discovery->candidates.count > before)
        mark_state(discovery->candidates.items + before, discovery->candidates.count - before);
    return BM_OK;
}

static bm_status assemble_all(bm_discovery *discovery, bm_matches *matches, bool report_misses,
                              bm_error *err)
{
    bm_assembly a = {.discovery = discovery, .matches = matches};
    const bm_match *end = BM_END(matches->all);
    for (const bm_match *first = matches->all.items;
         first < end && discovery->protocols[first->protocol]; first = a.host.end) {
        a.protocol = discovery->protocols[first->protocol];
        a.host = (bm_match_run){first, first};
        while (a.host.end < end && a.host.end->host == first->host &&
               a.host.end->protocol == first->protocol)
            a.host.end++;
        if (!report_misses || !a.protocol->needs_proof)
            BM_TRY(assemble_host(&a, report_misses, err));
    }
    return BM_OK;
}

bm_status bm_assemble_ports(bm_discovery *discovery, bm_matches *matches, bm_error *err)
{
    if (matches->all.count == 0)
        return BM_OK;
    BM_TRY(assemble_all(discovery, matches, false, err));
    BM_TRY(bm_assemble_arbiters(discovery, matches, err));
    return assemble_all(discovery, matches, true, err);
}
