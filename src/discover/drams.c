#include "discover/drams.h"

#include "base/text.h"
#include "base/threads.h"
#include "decode/edge_times.h"
#include "discover/behaviour.h"
#include "discover/discover.h"
#include "discover/dram_copies.h"
#include "wave/paths.h"

#include <stdlib.h>

/* All that choosing a clock needs to know: the signals that keep time with it. */
static const bm_role timed_pins[BM_PIN_CS + 1] = {
    [BM_PIN_RAS] = {"ras", "", .flags = BM_REQUEST},
    [BM_PIN_CAS] = {"cas", "", .flags = BM_REQUEST},
    [BM_PIN_WE] = {"we", "", .flags = BM_REQUEST},
    [BM_PIN_ACT] = {"act", "", .flags = BM_REQUEST},
    [BM_PIN_CS] = {"cs", "", .flags = BM_REQUEST},
};
static const bm_protocol command_bus = {
    .name = "dram", .roles = timed_pins, .role_count = BM_COUNT(timed_pins)};

/* Each interface is timed twice: by its own CK, and, should that never run, as a port is. */
enum { BY_OWN_CLOCK, BY_ANY_CLOCK, TIMINGS };

static int nearest_the_top(const void *a, const void *b)
{
    const bm_dram_candidate *x = a, *y = b;
    if (x->depth != y->depth)
        return BM_ORDER(x->depth, y->depth);
    if (strlen(x->name) != strlen(y->name))
        return BM_ORDER(strlen(x->name), strlen(y->name));
    return bm_text_natural_order(x->name, y->name);
}

static bm_status add_timings(bm_discovery *timing, const bm_dram_candidate *c, bm_error *err)
{
    for (int way = 0; way < TIMINGS; way++) {
        bm_candidate *timed = bm_discovery_add(timing, &command_bus, 0, c->name, c->scope);
        bm_option *own = BM_NEW(&timing->arena, bm_option, 1);
        BM_NEED(timed && own, err);
        memcpy(timed->signals, c->levels, sizeof c->levels);
        own->signal = c->clock;
        for (size_t kind = 0; kind < BM_TIMING_KINDS; kind++)
            timed->options[kind].is_pinned = kind != BM_CLOCK;
        if (way == BY_OWN_CLOCK)
            timed->options[BM_CLOCK] =
                (bm_option_list){own, bm_signal_exists(&c->clock), .is_pinned = true};
    }
    return BM_OK;
}

bm_status bm_discover_dram_names(bm_dram_discovery *d, bm_discovery *ports, bm_error *err)
{
    bm_wave *wave = ports->wave;
    d->timing = (bm_discovery){.wave = wave,
                               .config = ports->config,
                               .threads = ports->threads,
                               .clock_period = ports->clock_period,
                               .excludes = ports->excludes,
                               .synthetic_clock = ports->synthetic_clock};
    BM_TRY(bm_dram_names_find(&d->candidates, &wave->header, &wave->tracks, &d->timing.arena, err));
    BM_SORT(d->candidates, nearest_the_top);
    const char **names = BM_NEW(&ports->arena, const char *, d->candidates.count);
    BM_NEED(names, err);
    for (size_t i = 0; i < d->candidates.count; i++) {
        names[i] = d->candidates.items[i].name;
        BM_TRY(add_timings(&d->timing, &d->candidates.items[i], err));
    }
    ports->dram_names = (bm_names){names, d->candidates.count};
    return d->candidates.count ? bm_discover_timing(&d->timing, err) : BM_OK;
}

static void take_clock(const bm_dram_discovery *d, bm_dram_candidate *c)
{
    const bm_candidate *timed = &d->timing.candidates.items[(c - d->candidates.items) * TIMINGS];
    timed += bm_signal_exists(&timed[BY_OWN_CLOCK].clock_signal) ? BY_OWN_CLOCK : BY_ANY_CLOCK;
    c->clock_index = timed->clock;
    c->clock = timed->clock_signal;
}

/* Equal for two names of the very same signals. */
static uint64_t wiring_identity(const bm_dram_candidate *c)
{
    uint64_t hash = c->clock_index;
    for (uint32_t phase = 0; phase < c->wiring.phases; phase++)
        for (unsigned pin = 0; pin < BM_DRAM_PINS; pin++)
            hash = bm_hash_pair(hash, bm_bits_identity(c->wiring.pins[phase][pin]));
    return hash;
}

typedef struct {
    bm_dram_candidate *candidate;
    uint64_t identity;
    bm_dram_decoder decoder;
} trial;

typedef struct {
    trial *trials;
    bm_pass_item *items;
    size_t count;
    bm_flips *rooms[BM_MAX_THREADS];
} decoding;

static bm_status decode_block(void *context, bm_visit *visit, bm_error *err)
{
    decoding *all = context;
    trial *t = &all->trials[visit->item];
    bm_flips **room = &all->rooms[visit->worker];
    BM_NEED(*room || (*room = calloc(1, sizeof **room)), err);
    if (t->candidate->cycles.store)
        BM_TRY(bm_cycles_add_block(&t->candidate->cycles, visit, err));
    return bm_dram_decoder_block(&t->decoder, *room, visit, err);
}

static bm_status add_trial(bm_dram_discovery *d, decoding *all, bm_dram_candidate *c, bm_error *err)
{
    const uint64_t identity = wiring_identity(c);
    for (size_t i = 0; i < all->count && !c->original; i++)
        c->original = all->trials[i].identity == identity ? all->trials[i].candidate : NULL;
    if (c->original)
        return BM_OK;
    const bm_wave *wave = d->timing.wave;
    const bm_clock *clock = &d->timing.clocks.items[c->clock_index];
    if (clock->shortest_period == clock->longest_period)
        BM_TRY(bm_cycles_append_steady(&c->cycles, clock->first_edge, clock->longest_period,
                                       clock->edges, err));
    else
        c->cycles.store = d->store;
    c->log = (bm_dram_log){.store = d->store, .clock = &c->cycles, .tick = wave->spool.tick};
    all->items[all->count] = (bm_pass_item){c->clock_index, clock->edges};
    trial *t = &all->trials[all->count++];
    t->candidate = c;
    t->identity = identity;
    BM_NEED(bm_dram_decoder_start(&t->decoder, &c->wiring, &wave->tracks, &c->log), err);
    return BM_OK;
}

static bm_status decode_all(bm_dram_discovery *d, decoding *all, bm_error *err)
{
    all->trials = BM_NEW(&d->timing.arena, trial, d->candidates.count);
    all->items = BM_NEW(&d->timing.arena, bm_pass_item, d->candidates.count);
    d->store = bm_store_new_sharing(d->timing.wave->spool.store);
    BM_NEED(all->trials && all->items && d->store, err);
    for (size_t i = 0; i < d->candidates.count; i++) {
        bm_dram_candidate *c = &d->candidates.items[i];
        take_clock(d, c);
        if (c->form == BM_DECODABLE && c->clock_index != BM_NONE)
            BM_TRY(add_trial(d, all, c, err));
    }
    BM_TRY(bm_discovery_pass(&d->timing, all->items, all->count, decode_block, all, err));
    for (size_t i = 0; i < all->count; i++)
        BM_TRY(bm_dram_log_finish(&all->trials[i].candidate->log, err));
    return bm_store_seal(d->store, err);
}

static bm_status decode(bm_dram_discovery *d, bm_error *err)
{
    decoding all = {0};
    const bm_status status = decode_all(d, &all, err);
    for (size_t i = 0; i < all.count; i++)
        bm_dram_decoder_free(&all.trials[i].decoder);
    for (size_t i = 0; i < BM_MAX_THREADS; i++)
        free(all.rooms[i]);
    return status;
}

/* No memory could serve these commands. */
static bool is_senseless(const bm_dram_log *log)
{
    return log->closed_accesses > log->accesses / 4;
}

/* Signals that are active high seem to write a mode register whenever they rest. */
static bool carries_commands(const bm_dram_candidate *c)
{
    const bm_dram_log *log = &c->log;
    return log->count > 0 &&
           (c->is_marked || (log->mode_writes <= log->count && !is_senseless(log)));
}

/* Two channels are refreshed in step, so an idle one is no copy of a busy one. But the start-up
 * commands of a busy one often come from a block of their own, beside it. */
static bool is_copy_of(const bm_dram_candidate *part, const bm_dram_candidate *whole)
{
    const bool is_idle_channel = part->log.accesses == 0 && whole->log.accesses > 0 &&
                                 part->log.mode_writes == whole->log.mode_writes &&
                                 (part->scope != whole->scope || part->log.mode_writes == 0);
    return !is_idle_channel && bm_dram_log_contains(&whole->log, &part->log);
}

static void fold_copies(bm_dram_discovery *d)
{
    bm_dram_candidate *const end = BM_END(d->candidates);
    for (bm_dram_candidate *c = d->candidates.items; c < end; c++) {
        for (bm_dram_candidate *earlier = d->candidates.items; earlier < c; earlier++) {
            if (c->original || earlier->original || !carries_commands(c) ||
                !carries_commands(earlier))
                continue;
            if (is_copy_of(c, earlier))
                c->original = earlier;
            else if (is_copy_of(earlier, c))
                earlier->original = c;
        }
    }
    for (bm_dram_candidate *c = d->candidates.items; c < end; c++)
        while (c->original && c->original->original)
            c->original = c->original->original;
}

/* Pins tell more than a DFI does, and a controller may use DDR4's code only in its last copy. */
static void share_generations(bm_dram_discovery *d)
{
    for (size_t i = 0; i < d->candidates.count; i++) {
        bm_dram_candidate *c = &d->candidates.items[i], *source = c->original ? c->original : c;
        if (c->log.uses_act)
            source->generation = BM_DDR4;
        else if (source->generation != BM_DDR4 && c->generation != BM_SOME_GENERATION &&
                 (source->generation == BM_SOME_GENERATION || (source->is_dfi && !c->is_dfi)))
            source->generation = c->generation;
    }
}

static bool is_excluded(const bm_dram_discovery *d, const bm_dram_candidate *source)
{
    const bm_discovery *options = &d->timing;
    bool is_named = false;
    for (const bm_dram_candidate *c = d->candidates.items; c < BM_END(d->candidates); c++) {
        if (c != source && c->original != source)
            continue;
        for (size_t i = 0; i < options->excludes.count; i++)
            is_named |= bm_text_glob(options->excludes.items[i], c->name);
        for (size_t i = 0; i < options->config->ignored.count; i++)
            is_named |= bm_text_glob(options->config->ignored.items[i].text, c->name);
    }
    return is_named;
}

/* More often than a reset explains. */
static bool moves(const bm_dram_discovery *d, const bm_dram_candidate *c, bm_dram_pin pin)
{
    enum { FEWEST_CHANGES = 6 };
    return bm_pass_cost(&d->timing.wave->spool, c->wiring.pins[0][pin]) >= FEWEST_CHANGES;
}

/* The kind of warning for one that is in use and gave no commands, or NULL. A DFI for LPDDR or DDR5
 * may have RAS and CAS all the same, and holds them still. */
static const char *why_left_out(const bm_dram_discovery *d, const bm_dram_candidate *c)
{
    if (c->original || c->log.count > 0)
        return NULL;
    if (!moves(d, c, BM_PIN_RAS) && !moves(d, c, BM_PIN_CAS) && !moves(d, c, BM_PIN_ACT)) {
        const bool has_packets = c->form == BM_PACKETS || (c->is_dfi && !d->distinct.count);
        return has_packets && moves(d, c, BM_PIN_CS) ? "dram-not-decoded" : NULL;
    }
    if (c->form == BM_TOO_WIDE)
        return "dram-too-wide";
    if (d->distinct.count > 0 || !c->is_marked)
        return NULL;
    if (c->form == BM_INCOMPLETE)
        return "dram-incomplete";
    return c->clock_index == BM_NONE ? "dram-no-clock" : "dram-never-selected";
}

static bm_status list_and_warn(bm_dram_discovery *d, bm_result *result, bm_error *err)
{
    bm_dram_candidate *const end = BM_END(d->candidates);
    for (bm_dram_candidate *c = d->candidates.items; c < end; c++) {
        if (c->original || !carries_commands(c) || is_excluded(d, c))
            continue;
        BM_NEED(BM_PUSH(d->distinct, c), err);
        if (is_senseless(&c->log))
            BM_TRY(BM_NOTIFY(result, err, "dram-rows-not-open", .subject = c->name,
                             .values = {BM_NUMBER("closed", c->log.closed_accesses),
                                        BM_NUMBER("accesses", c->log.accesses)}));
    }
    /* Without their commands, copies cannot be told from other interfaces: one stands for all. */
    for (const bm_dram_candidate *c = d->candidates.items; c < end; c++) {
        const char *kind = is_excluded(d, c) ? NULL : why_left_out(d, c);
        if (kind)
            return BM_NOTIFY(result, err, kind, .subject = c->name);
    }
    return BM_OK;
}

bm_status bm_discover_dram_commands(bm_dram_discovery *d, bm_result *result, bm_error *err)
{
    if (d->candidates.count == 0)
        return BM_OK;
    BM_TRY(bm_choose_clocks(&d->timing, err));
    BM_TRY(decode(d, err));
    fold_copies(d);
    share_generations(d);
    return list_and_warn(d, result, err);
}

static bool add_text(bm_texts *texts, const char *text)
{
    for (size_t i = 0; text && i < texts->count; i++)
        if (strcmp(texts->items[i], text) == 0)
            return true;
    return text && BM_PUSH(*texts, text);
}

bm_status bm_dram_identity_fill(bm_identity *identity, const bm_dram_discovery *d,
                                const bm_dram_candidate *source, bm_arena *arena, bm_error *err)
{
    const bm_header *header = &d->timing.wave->header;
    BM_NEED(identity->name = bm_arena_copy(arena, source->name), err);
    for (size_t i = 0; i < d->candidates.count; i++)
        if (d->candidates.items[i].original == source)
            BM_NEED(add_text(&identity->aliases, bm_arena_copy(arena, d->candidates.items[i].name)),
                    err);
    if (bm_signal_exists(&source->clock)) {
        const bm_slice clock = source->clock.slice;
        BM_NEED(identity->clock = bm_path_of_slice(header, clock, arena), err);
        BM_NEED(add_text(&identity->signals, bm_path_with_range(header, clock.var, arena)), err);
    }
    for (size_t i = 0; i < source->vars.count; i++)
        BM_NEED(
            add_text(&identity->signals, bm_path_with_range(header, source->vars.items[i], arena)),
            err);
    return BM_OK;
}

void bm_dram_discovery_free(bm_dram_discovery *d)
{
    for (bm_dram_candidate *c = d->candidates.items; d->candidates.count-- > 0; c++) {
        free(c->vars.items);
        free(c->cycles.pages.items);
        bm_dram_log_free(&c->log);
    }
    free(d->candidates.items);
    free(d->distinct.items);
    free(d->logs.items);
    bm_discovery_free(&d->timing);
    bm_store_free(d->store);
}
