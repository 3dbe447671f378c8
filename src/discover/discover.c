#include "discover/discover.h"

#include "base/text.h"
#include "discover/behaviour.h"
#include "discover/configure.h"
#include "discover/ports.h"
#include "discover/timing_names.h"
#include "wave/metronome.h"

#include <stdlib.h>

enum { WIDEST_FIELD = 64, WIDEST_STROBES = 4096 };

static int by_name_and_signals(const void *a, const void *b)
{
    const bm_candidate *x = a, *y = b;
    const int names = strcmp(x->name, y->name);
    if (names != 0)
        return names;
    if (x->signal_count != y->signal_count)
        return BM_ORDER(y->signal_count, x->signal_count);
    for (uint32_t i = 0; i < x->signal_count; i++)
        if (x->signals[i].slice.var != y->signals[i].slice.var)
            return BM_ORDER(y->signals[i].slice.var, x->signals[i].slice.var);
    return 0;
}

/* Two protocols with no prefix in one scope, for example, would have the same name. */
static bm_status make_names_unique(bm_found *found, bm_error *err)
{
    BM_SORT(found->candidates, by_name_and_signals);
    const char *taken = NULL;
    size_t uses = 0;
    for (size_t i = 0; i < found->candidates.count; i++) {
        bm_candidate *c = &found->candidates.items[i];
        uses = taken && strcmp(c->name, taken) == 0 ? uses + 1 : 1;
        taken = c->name;
        if (uses > 1)
            BM_NEED(c->name = bm_arena_printf(&found->arena, "%s~%zu", taken, uses), err);
    }
    return BM_OK;
}

static bm_status want(bm_found *found, bm_signal *signal, unsigned flags, bm_error *err)
{
    bm_slice slice = signal->slice;
    if (slice.width == 0 || flags & BM_DATA)
        return BM_OK;
    if (flags & BM_LEVEL)
        slice = (bm_slice){slice.var, slice.lsb + slice.width - 1, 1};
    slice.width = BM_MIN(slice.width, flags & BM_STROBES ? WIDEST_STROBES : WIDEST_FIELD);
    return bm_tracks_want(&found->wave->tracks, &found->wave->header, slice,
                          flags & BM_LEVEL || flags & BM_HANDSHAKE, &signal->bits, err);
}

static bm_status want_candidate(bm_found *found, bm_candidate *c, bm_error *err)
{
    for (uint32_t i = 0; i < c->signal_count; i++) {
        const bool is_encoded = !c->protocol && i >= 2 * c->master_count;
        BM_TRY(
            want(found, &c->signals[i], is_encoded ? BM_HANDSHAKE : bm_candidate_flags(c, i), err));
    }
    for (size_t i = 0; i < c->clock_option_count; i++)
        BM_TRY(want(found, &c->clock_options[i].signal, BM_LEVEL, err));
    for (size_t i = 0; i < c->reset_option_count; i++)
        BM_TRY(want(found, &c->reset_options[i].signal, BM_LEVEL, err));
    return BM_OK;
}

static bm_status find_candidates(bm_found *found, bm_timing_names *timing, bm_matches *matches,
                                 bm_error *err)
{
    BM_TRY(bm_timing_names_find(timing, found, err));
    matches->host_of_scope = timing->host_of_scope;
    BM_TRY(bm_matches_find(matches, found, err));
    BM_TRY(bm_assemble_ports(found, matches, err));
    BM_TRY(make_names_unique(found, err));
    BM_TRY(bm_configure(found, err));
    for (size_t i = 0; i < found->candidates.count; i++) {
        BM_TRY(bm_timing_names_offer(timing, found, &found->candidates.items[i], err));
        BM_TRY(want_candidate(found, &found->candidates.items[i], err));
    }
    return found->clock_period ? bm_tracks_invent(&found->wave->tracks, &found->invented_clock, err)
                               : BM_OK;
}

bm_status bm_discover_names(bm_found *found, bm_error *err)
{
    bm_timing_names timing = {0};
    bm_matches matches = {0};
    const bm_status status = find_candidates(found, &timing, &matches, err);
    bm_timing_names_free(&timing);
    free(matches.all.items);
    return status;
}

static int buses_by_name(const void *a, const void *b)
{
    return bm_text_natural_order((*(bm_candidate *const *)a)->name,
                                 (*(bm_candidate *const *)b)->name);
}

static int misses_by_name(const void *a, const void *b)
{
    const bm_near_miss *x = a, *y = b;
    const int names = bm_text_natural_order(x->name, y->name);
    return names ? names : strcmp(x->protocol, y->protocol);
}

static bool is_look_alike(const bm_candidate *c)
{
    while (c && c->is_look_alike)
        c = c->next_copy;
    return c == NULL;
}

static bool is_everyday(const bm_candidate *c)
{
    return c->protocol ? c->protocol->is_generic : !bm_signal_exists(bm_request_of(c, 0));
}

/* Bare ready/valid pairs, and grants with no requests, are the inner workings of a design that has
 * anything else. In one that has not, those nearest to the top are its buses. */
static void mark_inner(bm_found *found)
{
    uint32_t shallowest[2] = {UINT32_MAX, UINT32_MAX}; /* of ports, and of arbiters */
    const bm_scope *scopes = found->wave->header.scopes.items;
    for (size_t i = 0; i < found->buses.count; i++) {
        const bm_candidate *c = found->buses.items[i];
        uint32_t *depth = &shallowest[c->protocol == NULL];
        if (c->is_active && !is_look_alike(c))
            *depth = is_everyday(c) ? BM_MIN(*depth, scopes[c->scope].depth + 1) : 0;
    }
    for (size_t i = 0; i < found->buses.count; i++) {
        bm_candidate *c = found->buses.items[i];
        const bool is_deep = scopes[c->scope].depth + 1 > shallowest[c->protocol == NULL];
        c->is_inner = !c->config && (is_look_alike(c) || (is_everyday(c) && is_deep));
    }
}

bm_status bm_discover_behaviour(bm_found *found, bm_error *err)
{
    if (found->clock_period)
        BM_TRY(bm_metronome_add(&found->wave->spool, found->invented_clock.track,
                                found->clock_period, BM_IN_FILE(bm_input_name(found->wave->input)),
                                err));
    BM_TRY(bm_choose_clocks(found, err));
    BM_TRY(bm_choose_resets(found, err));
    BM_TRY(bm_fold_copies(found, err));
    for (size_t i = 0; i < found->candidates.count; i++) {
        bm_candidate *c = &found->candidates.items[i];
        if (c->is_copy || (c->config && c->config->ignore))
            continue;
        found->unclocked += c->clock == BM_NONE;
        if (c->clock == BM_NONE)
            BM_TRY(bm_found_near_miss(found, c->name, bm_candidate_kind(c), "a clock", err));
        else
            BM_NEED(BM_PUSH(found->buses, c), err);
    }
    mark_inner(found);
    BM_SORT(found->buses, buses_by_name);
    BM_SORT(found->near_misses, misses_by_name);
    return BM_OK;
}

void bm_found_free(bm_found *found)
{
    bm_arena_free(&found->arena);
    free(found->candidates.items);
    free(found->near_misses.items);
    free(found->clocks.items);
    free(found->buses.items);
}
