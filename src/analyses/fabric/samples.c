#include "analyses/fabric/samples.h"

#include "model/log_rows.h"

#include <stdlib.h>

enum { ALL_SAMPLES = 16384, FEWEST_SAMPLES = 8, MOST_SAMPLES = 320 };
enum { ALL_COMPARED = 1 << 18, FEWEST_COMPARED = 48 };
/* A transaction that this many ports seem to have at once says nothing of any of them. */
enum { CROWD = 32 };
enum { SUSPECTS_A_PORT = 4, MOST_SUSPECTS = 48, POSTED_REACH = 32, RECENT = 8 };

typedef struct {
    bm_entrant place;
    bm_ref ref;
} choice;

typedef BM_VEC(choice) choices;

static uint64_t pair_key(uint32_t from, uint32_t to)
{
    return (uint64_t)from << 32 | to;
}

bm_port_pair *bm_samples_pair(const bm_samples *samples, uint32_t from, uint32_t to)
{
    const uint32_t index = bm_map_get(&samples->pair_index, pair_key(from, to));
    return index == BM_NONE ? NULL : &samples->pairs.items[index];
}

/* Counts one port's suspects of a sample. */
static bool note_pair(bm_samples *samples, uint32_t to, const bm_passage *child,
                      const bm_suspect *suspects, size_t count)
{
    uint32_t *index = bm_map_at(&samples->pair_index, pair_key(suspects->from, to));
    if (index && *index == BM_NONE) {
        const bm_ruling ruling = bm_graph_ruling(samples->sweep->graph, suspects->from, to);
        if (!BM_PUSH(samples->pairs, (bm_port_pair){suspects->from, to, .ruling = ruling}))
            return false;
        *index = (uint32_t)samples->pairs.count - 1;
    }
    if (!index)
        return false;
    bool is_level = false, shares_a_step = false, is_tied = false;
    for (const bm_suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        is_level |= suspect->is_level;
        is_tied |=
            suspect->end == child->end && suspect->likeness.traits[BM_SHAPE] == BM_SAME_BYTES;
        shares_a_step |=
            !suspect->is_posted && (suspect->start == child->start || suspect->end == child->end);
    }
    samples->pairs.items[*index].covered += !suspects->is_posted;
    samples->pairs.items[*index].tied += is_tied;
    samples->pairs.items[*index].led += shares_a_step && !is_level;
    return true;
}

BM_INLINE bm_suspect suspect_of(const bm_search *search, const bm_passage *parent)
{
    const bm_passage *child = search->child;
    return (bm_suspect){search->window->node,
                        bm_likeness_of(search->window, parent, search->home, child),
                        .is_posted = parent->end < child->end,
                        .is_level = parent->start == child->start && parent->end == child->end,
                        .start = parent->start,
                        .end = parent->end};
}

/* Those that last as long as the child; or with none, the last write that ended before it. */
static size_t find_suspects(const bm_sweep *sweep, uint32_t from, uint32_t to,
                            const bm_passage *child, bm_suspect found[SUSPECTS_A_PORT])
{
    size_t count = 0, posted = 0;
    bm_search search = bm_search_start(&sweep->windows[from], &sweep->windows[to], child, 0);
    for (const bm_passage *parent; count < SUSPECTS_A_PORT && (parent = bm_search_next(&search));)
        found[count++] = suspect_of(&search, parent);
    if (count > 0 || !child->write)
        return count;
    search = bm_search_start(&sweep->windows[from], &sweep->windows[to], child, POSTED_REACH);
    for (const bm_passage *parent; (parent = bm_search_next(&search)); posted++) {
        *found = suspect_of(&search, parent);
        found->is_plain = posted == 0 && search.overlap_from - search.next < RECENT;
    }
    return posted > 0;
}

/* Those that end soonest after the child, and only then the posted ones, latest first. */
static int nearest_first(const void *a, const void *b)
{
    const bm_suspect *x = a, *y = b;
    if (x->is_posted != y->is_posted)
        return BM_ORDER(x->is_posted, y->is_posted);
    if (x->end != y->end)
        return x->is_posted ? BM_ORDER(y->end, x->end) : BM_ORDER(x->end, y->end);
    return x->start != y->start ? BM_ORDER(y->start, x->start) : BM_ORDER(x->from, y->from);
}

static const uint32_t *first_compared(const bm_samples *samples, uint32_t node)
{
    size_t low = 0, high = samples->mapped.count - samples->compared;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (samples->mapped.items[middle + samples->compared / 2] < node)
            low = middle + 1;
        else
            high = middle;
    }
    return &samples->mapped.items[low];
}

/* Each port's suspects follow each other. */
static bool note_pairs(bm_samples *samples, uint32_t to, const bm_passage *child,
                       const bm_suspect *next, const bm_suspect *end)
{
    for (const bm_suspect *first = next; first < end; first = next) {
        while (next < end && next->from == first->from)
            next++;
        if (!note_pair(samples, to, child, first, (size_t)(next - first)))
            return false;
    }
    return true;
}

/* Returns how many, or SIZE_MAX for a crowd. */
static size_t gather(const bm_samples *samples, uint32_t node, const bm_passage *child)
{
    const uint32_t *others = first_compared(samples, node);
    size_t count = 0;
    for (size_t i = 0, crowd = 0; i < samples->compared; i++) {
        bm_suspect *found = &samples->gathered[count];
        const size_t more =
            others[i] == node ? 0 : find_suspects(samples->sweep, others[i], node, child, found);
        if (more > 0 && !found->is_posted && ++crowd == CROWD)
            return SIZE_MAX;
        count += more;
    }
    return count;
}

bool bm_samples_add(bm_samples *samples, uint32_t node, const bm_passage *child, bool is_leftover)
{
    bm_sample_set *set = bm_samples_of(samples, node, child->write);
    bm_suspect *found = samples->gathered;
    const size_t count = gather(samples, node, child);
    if (count == SIZE_MAX)
        return true;
    if (!is_leftover && !note_pairs(samples, node, child, found, found + count))
        return false;
    bm_sort(found, count, sizeof *found, nearest_first);
    const bm_sample sample = {(uint32_t)set->suspects.count, (uint32_t)BM_MIN(count, MOST_SUSPECTS),
                              is_leftover};
    samples->covered += count > 0 && !found->is_posted;
    for (const bm_suspect *suspect = found; suspect < found + sample.count; suspect++) {
        const bool is_new = is_leftover && !bm_samples_pair(samples, suspect->from, node);
        if ((is_new && !note_pair(samples, node, child, suspect, 1)) ||
            !BM_PUSH(set->suspects, *suspect))
            return false;
    }
    return BM_PUSH(set->samples, sample);
}

/* A fixed stride could fall in step with the traffic, and see only one of two masters. The first
 * few are always taken, since a direction may have no more. */
static bool choose(const bm_samples *samples, uint32_t node, choices *chosen)
{
    const bm_window *window = &samples->sweep->windows[node];
    const uint64_t count = window->reader.port->count;
    bm_sample_set *sets = bm_samples_of(samples, node, false);
    for (bm_log_reader reader = bm_log_read_from(window->reader.port, 0); reader.index < count;) {
        const bm_ref ref = bm_ref_of(node, reader.index);
        bm_transaction t;
        bm_log_take(&reader, &t);
        const bool is_chosen = t.outcome != BM_OUTCOME_WITHDRAWN &&
                               (sets[t.write].seen++ < FEWEST_SAMPLES / 2 ||
                                (bm_hash_word(ref) >> 32) * count >> 32 < samples->quota);
        if (is_chosen && !BM_PUSH(*chosen, (choice){bm_sweep_place(window, t.end), ref}))
            return false;
    }
    return true;
}

static int as_swept(const void *a, const void *b)
{
    const choice *x = a, *y = b;
    if (x->place.end != y->place.end)
        return BM_ORDER(x->place.end, y->place.end);
    return x->place.rank != y->place.rank ? BM_ORDER(x->place.rank, y->place.rank)
                                          : BM_ORDER(x->ref, y->ref);
}

static bool take_chosen(bm_samples *samples, choices *chosen)
{
    bm_window *windows = samples->sweep->windows;
    bm_sweep_rewind(samples->sweep);
    for (size_t i = 0; i < samples->mapped.count; i++)
        if (!choose(samples, samples->mapped.items[i], chosen))
            return false;
    BM_SORT(*chosen, as_swept);
    for (const choice *next = chosen->items; next < BM_END(*chosen); next++) {
        const uint32_t node = bm_ref_port(next->ref), *others = first_compared(samples, node);
        for (size_t i = 0; i < samples->compared; i++)
            bm_sweep_bring(&windows[others[i]], next->place);
        const bm_passage *child = bm_sweep_bring_to(&windows[node], bm_ref_index(next->ref));
        if (!bm_samples_add(samples, node, child, false))
            return false;
    }
    return true;
}

bm_status bm_samples_take(bm_samples *samples, bm_sweep *sweep, bm_error *err)
{
    const bm_graph *graph = sweep->graph;
    *samples = (bm_samples){.sweep = sweep};
    samples->sets = calloc((size_t)graph->node_count * BM_DIRECTIONS + 1, sizeof *samples->sets);
    BM_NEED(samples->sets, err);
    for (uint32_t i = 0; i < graph->node_count; i++)
        BM_NEED(!graph->nodes[i].is_mapped || BM_PUSH(samples->mapped, i), err);
    samples->quota = BM_MIN(BM_MAX(ALL_SAMPLES / BM_MAX(samples->mapped.count, 1), FEWEST_SAMPLES),
                            MOST_SAMPLES);
    samples->compared =
        BM_MIN(samples->mapped.count,
               BM_MAX(ALL_COMPARED / BM_MAX(samples->mapped.count, 1), FEWEST_COMPARED));
    BM_NEED(samples->gathered = calloc(samples->compared * SUSPECTS_A_PORT + 1, sizeof(bm_suspect)),
            err);
    choices chosen = {0};
    const bool has_memory = take_chosen(samples, &chosen);
    free(chosen.items);
    return has_memory ? BM_OK : bm_no_memory(err);
}

void bm_samples_free(bm_samples *samples)
{
    const size_t sets =
        samples->sets ? samples->sweep->graph->node_count * (size_t)BM_DIRECTIONS : 0;
    for (size_t i = 0; i < sets; i++) {
        free(samples->sets[i].samples.items);
        free(samples->sets[i].suspects.items);
    }
    free(samples->sets);
    free(samples->gathered);
    free(samples->mapped.items);
    free(samples->pairs.items);
    bm_map_free(&samples->pair_index);
    *samples = (bm_samples){0};
}

static uint32_t led_by(const bm_samples *samples, uint32_t from, uint32_t to)
{
    const bm_port_pair *pair = bm_samples_pair(samples, from, to);
    return pair ? pair->led : 0;
}

/* Whether `quiet` is a master of `busy` (above 0) or a slave (below 0), going by the ports that
 * wait for `busy`: their transactions may reach a slave, but never another master. */
static int role_beside(const bm_samples *samples, uint32_t quiet, uint32_t busy)
{
    uint64_t leaders = 0, covered = 0;
    const uint32_t *others = first_compared(samples, busy);
    for (size_t i = 0; i < samples->compared; i++) {
        const uint32_t other = others[i];
        if (other == quiet || led_by(samples, other, busy) <= led_by(samples, busy, other))
            continue;
        const bm_port_pair *pair = bm_samples_pair(samples, other, quiet);
        if (pair && pair->tied > 1)
            return -1;
        leaders++;
        covered += pair ? pair->covered : 0;
    }
    const uint64_t count = bm_samples_of(samples, quiet, false)->samples.count +
                           bm_samples_of(samples, quiet, true)->samples.count;
    return leaders == 0 ? 0 : 2 * covered < count ? 1 : -1;
}

/* The one that sometimes waits for the other is upstream. With no sign of that kind, what lies
 * between them is most likely an address decoder, whose input is the busier. */
static bool leads(const bm_samples *samples, uint32_t from, uint32_t to)
{
    const bm_graph *graph = samples->sweep->graph;
    const bm_ruling ruling = bm_graph_ruling(graph, from, to);
    if (ruling != BM_UNRULED)
        return ruling == BM_PINNED;
    const uint32_t ahead = led_by(samples, from, to), behind = led_by(samples, to, from);
    if (ahead != behind)
        return ahead > behind;
    const uint64_t one = graph->nodes[from].log->count, other = graph->nodes[to].log->count;
    const int role = one == other  ? 0
                     : one > other ? role_beside(samples, to, from)
                                   : role_beside(samples, from, to);
    const int named = bm_names_lead(graph, from, to);
    if (named && role >= 0)
        return named > 0;
    return one == other ? from < to : (one > other) != (role > 0);
}

bool bm_samples_lead(const bm_samples *samples, uint32_t from, uint32_t to)
{
    bm_port_pair *pair = bm_samples_pair(samples, from, to);
    if (pair && pair->lead == 0)
        pair->lead = leads(samples, from, to) ? 1 : -1;
    return pair ? pair->lead > 0 : leads(samples, from, to);
}
