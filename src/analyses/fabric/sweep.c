#include "analyses/fabric/sweep.h"

#include "model/log_rows.h"

#include <stdlib.h>

enum { ALL_WINDOWS = 1 << 16, SMALLEST_WINDOW = 64, LARGEST_WINDOW = 4096 };
enum { MOST_OPEN = 64, HABIT_FORMING = 512, AHEAD = 4 };

/* In place of an end: for a transaction that has none, and after a port's last. */
static const uint64_t still_open = UINT64_MAX - 2, exhausted = UINT64_MAX - 1;

typedef struct bm_busy_runs {
    bm_bitmap_reader reader;
    uint64_t from, to;
} busy_runs;

/* The cycles that are asked for must not go back. */
static bool is_busy(busy_runs *runs, uint64_t cycle)
{
    while (runs->to <= cycle)
        if (!bm_bitmap_next_run(&runs->reader, &runs->from, &runs->to))
            return false;
    return runs->from <= cycle;
}

static unsigned bit_length(uint64_t word)
{
    return word ? BM_HIGHEST_BIT(word) + 1 : 0;
}

/* Moves on to the clock's page that has a cycle. */
static void turn_to(bm_window *window, uint64_t cycle)
{
    const bm_cycles *clock = window->reader.port->clock;
    while (window->next_page < clock->pages.count &&
           clock->pages.items[window->next_page].first_cycle <= cycle)
        window->next_page++;
    const bm_cycles_page *page = &clock->pages.items[window->next_page - 1];
    window->steady = (bm_steady_cycles){
        page->period ? page->first_cycle : UINT64_MAX,
        window->next_page < clock->pages.count ? page[1].first_cycle : UINT64_MAX,
        page->first_time - page->first_cycle * page->period, page->period};
}

/* `steady` is NULL unless it has the cycle. */
BM_INLINE uint64_t time_of(const bm_cycles *clock, const bm_steady_cycles *steady, uint64_t cycle)
{
    if (steady)
        return (steady->origin + cycle * steady->period) | -(uint64_t)(cycle == BM_UNKNOWN);
    return cycle == BM_UNKNOWN ? BM_UNKNOWN : bm_cycles_time(clock, cycle);
}

/* Where the data is not dumped, the largest beat shows the width. */
static uint32_t word_of(const bm_vertex *node)
{
    uint32_t width = node->activity->width_bytes;
    bm_log_reader reader = bm_log_read_from(node->log, 0);
    for (bm_transaction t; node->activity->width_bytes == 0 && reader.index < HABIT_FORMING &&
                           bm_log_next(&reader, &t);)
        width = BM_MAX(width, t.size);
    return width ? UINT32_C(1) << BM_HIGHEST_BIT(width) : 1;
}

/* A port that counts words, as Wishbone and Avalon may, seems to have many unaligned accesses. */
static bm_habits habits_of(const bm_vertex *node)
{
    bm_habits habits = {.word = word_of(node), .quickest = {UINT32_MAX, UINT32_MAX}};
    uint64_t addresses = 0, ids = 0, whole = 0, unaligned = 0;
    bool has_bursts = false;
    bm_log_reader reader = bm_log_read_from(node->log, 0);
    for (bm_transaction t; reader.index < HABIT_FORMING && bm_log_next(&reader, &t);) {
        addresses |= t.address == BM_UNKNOWN ? 0 : bm_transaction_bytes(&t).last;
        habits.has_addresses |= t.address != BM_UNKNOWN && t.address != 0;
        has_bursts |= t.length > 1;
        ids |= t.id == BM_UNKNOWN ? 0 : t.id;
        whole += t.size == habits.word;
        unaligned += t.size == habits.word && t.address != BM_UNKNOWN && t.address % habits.word;
        if (t.outcome == BM_OUTCOME_COMPLETED) {
            const uint64_t cycles = bm_transaction_latency(&t) + 1;
            habits.quickest[t.write] =
                BM_MIN(habits.quickest[t.write], cycles - BM_MIN(BM_MAX(t.beats, 1), cycles));
        }
    }
    for (size_t i = 0; i < BM_DIRECTIONS; i++)
        habits.quickest[i] =
            habits.quickest[i] == UINT32_MAX ? 0 : habits.quickest[i] * node->period;
    habits.address_bits = bit_length(addresses);
    habits.id_bits = bit_length(ids);
    /* A burst with an address channel of its own, as on AXI, may start at any byte. */
    habits.may_count_words =
        4 * unaligned > whole && !(has_bursts && node->activity->has_split_channels);
    return habits;
}

BM_INLINE void set_times(const bm_window *window, const bm_steady_cycles *steady,
                         const bm_transaction *t, bm_passage *passage)
{
    const bm_cycles *clock = window->reader.port->clock;
    const uint64_t offered = time_of(clock, steady, t->start);
    const uint64_t accepted = time_of(clock, steady, t->accepted);
    passage->answered = time_of(clock, steady, t->answered);
    passage->end = time_of(clock, steady, t->end);
    const uint64_t of_write = -(uint64_t)t->write;
    passage->data = time_of(clock, steady, (t->first_beat & of_write) | (t->answered & ~of_write));
    passage->offered = offered;
    passage->accepted = accepted;
    /* An address phase that waits for another's data phase, as on AHB, may be replaced. */
    passage->start = window->is_in_lockstep && t->accepted < t->end ? accepted : offered;
}

BM_NO_INLINE static void set_any_times(const bm_window *window, uint64_t cycles[5], bool write,
                                       bm_passage *passage)
{
    const bm_transaction t = {.start = cycles[0],
                              .accepted = cycles[1],
                              .first_beat = cycles[2],
                              .answered = cycles[3],
                              .end = cycles[4],
                              .write = write};
    set_times(window, NULL, &t, passage);
}

BM_INLINE void convert(bm_window *window, bm_transaction *t, bm_passage *passage)
{
    const bm_port_log *log = window->reader.port;
    const uint64_t word = window->habits.word;
    if (BM_UNLIKELY(window->counts_words) && t->address != BM_UNKNOWN)
        t->address *= word;
    const bm_number_range range = bm_transaction_bytes(t);
    const uint64_t first = range.first & ~(word - 1), last = range.last | (word - 1);
    if (BM_UNLIKELY(t->end >= window->steady.end) && t->end != BM_UNKNOWN)
        turn_to(window, t->end);
    const bm_steady_cycles steady = window->steady;
    if (BM_LIKELY(t->end != BM_UNKNOWN && steady.first <= BM_MIN(t->start, t->first_beat)))
        set_times(window, &steady, t, passage);
    else
        set_any_times(window,
                      (uint64_t[]){t->start, t->accepted, t->first_beat, t->answered, t->end},
                      t->write, passage);
    passage->address = t->address == BM_UNKNOWN ? BM_UNKNOWN : first;
    passage->id = t->id;
    passage->span = (uint32_t)BM_MIN(last - first, UINT32_MAX - 1) + 1;
    passage->bytes = (uint32_t)BM_MIN(t->bytes, UINT32_MAX);
    passage->beats = BM_MAX(t->beats, t->length);
    passage->to_earlier = passage->to_waiting = 0;
    passage->write = t->write;
    passage->is_withdrawn = t->outcome == BM_OUTCOME_WITHDRAWN;
    passage->is_completed = t->outcome == BM_OUTCOME_COMPLETED;
    passage->is_counted = passage->is_completed && t->end >= log->from && t->end < log->to &&
                          (!window->busy || is_busy(window->busy, t->end));
    passage->awaits_slave = t->outcome == BM_OUTCOME_OPEN && t->owes == BM_SLAVE_TO_RESPOND;
}

BM_INLINE void unmatch(bm_passage *passage)
{
    passage->route = passage->edge = BM_NONE;
    passage->parent = passage->first_child = passage->last_child = passage->served = BM_UNKNOWN;
}

/* Those that have no later one that started earlier form a stack, through `to_waiting`. */
BM_PER_CPU static void read_next(bm_window *window)
{
    const uint64_t index = window->reader.index;
    bm_transaction t;
    bm_log_take(&window->reader, &t);
    bm_passage *passage = &window->ring[index & window->mask];
    convert(window, &t, passage);
    for (uint64_t back = 1; back <= BM_MIN(index, window->reach - 1);) {
        bm_passage *before = &window->ring[(index - back) & window->mask];
        if (before->start <= passage->start) {
            passage->to_waiting = (uint16_t)back;
            return;
        }
        before->to_earlier = (uint16_t)back;
        back += before->to_waiting ? before->to_waiting : LARGEST_WINDOW;
    }
}

BM_INLINE void load(bm_window *window)
{
    if (window->loaded == window->ended)
        return;
    if (window->loaded == window->reader.index)
        read_next(window);
    unmatch(&window->ring[window->loaded++ & window->mask]);
}

static uint64_t count_ended(const bm_port_log *log)
{
    bm_log_reader reader = bm_log_read_from(log, log->count - BM_MIN(log->count, MOST_OPEN));
    for (bm_transaction t; bm_log_next(&reader, &t);)
        if (t.outcome == BM_OUTCOME_OPEN)
            return reader.index - 1;
    return log->count;
}

bm_status bm_sweep_start(bm_sweep *sweep, const bm_graph *graph, bm_error *err)
{
    *sweep = (bm_sweep){.graph = graph};
    sweep->windows = BM_NEW(&sweep->arena, bm_window, graph->node_count);
    sweep->ranked = BM_NEW(&sweep->arena, bm_window *, graph->node_count);
    sweep->losers = BM_NEW(&sweep->arena, bm_entrant, graph->node_count);
    BM_NEED(sweep->windows && sweep->ranked && sweep->losers, err);
    uint64_t ports = 0, transactions = 0, reach = LARGEST_WINDOW;
    for (const bm_vertex *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        ports += node->is_mapped;
        transactions += node->is_mapped ? node->log->count : 0;
    }
    while (reach > SMALLEST_WINDOW && reach * ports > ALL_WINDOWS)
        reach /= 2;
    const bool has_all = transactions <= ALL_WINDOWS;
    sweep->rings = bm_pages_new((has_all ? ALL_WINDOWS : reach * ports) * sizeof(bm_passage));
    BM_NEED(sweep->rings.bytes, err);
    bm_passage *ring = (void *)sweep->rings.bytes;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const bm_vertex *node = &graph->nodes[i];
        if (!node->is_mapped)
            continue;
        bm_window *window = sweep->ranked[sweep->count++] = &sweep->windows[i];
        *window = (bm_window){i,
                              habits_of(node),
                              .is_in_lockstep = node->port->pacing == BM_IN_LOCKSTEP,
                              .ring = ring,
                              .mask = (has_all ? ALL_WINDOWS : reach) - 1,
                              .reach = reach,
                              .ended = count_ended(node->log)};
        ring += BM_MIN(window->mask + 1, window->ended);
        BM_NEED(window->open =
                    BM_NEW(&sweep->arena, bm_passage, node->log->count - window->ended + 1),
                err);
        BM_NEED(!graph->result->condition || (window->busy = BM_NEW(&sweep->arena, busy_runs, 1)),
                err);
    }
    return BM_OK;
}

void bm_sweep_free(bm_sweep *sweep)
{
    free(sweep->rings.block);
    bm_arena_free(&sweep->arena);
}

BM_INLINE bm_entrant entrant_of(const bm_window *window)
{
    if (BM_UNLIKELY(window->next == window->reader.port->count))
        return (bm_entrant){exhausted, window->rank};
    if (BM_UNLIKELY(window->next >= window->ended))
        return (bm_entrant){still_open, window->rank};
    const bm_passage *ahead =
        &window->ring[BM_MIN(window->next + AHEAD, window->loaded - 1) & window->mask];
    BM_PREFETCH(&ahead->end);
    BM_PREFETCH(&ahead->route);
    const uint64_t end = window->ring[window->next & window->mask].end;
    return (bm_entrant){BM_MIN(end, still_open), window->rank};
}

BM_INLINE bool is_earlier(bm_entrant one, bm_entrant other)
{
    return one.end < other.end + (one.rank < other.rank);
}

static int downstream_first(const void *a, const void *b)
{
    const bm_window *x = *(bm_window *const *)a, *y = *(bm_window *const *)b;
    return x->depth != y->depth ? BM_ORDER(y->depth, x->depth) : BM_ORDER(x->node, y->node);
}

/* The windows are the leaves of a knock-out tournament, and each match keeps its loser. Returns the
 * winner under a match. */
static bm_entrant play(bm_sweep *sweep, size_t match)
{
    if (match >= sweep->count)
        return entrant_of(sweep->ranked[match - sweep->count]);
    const bm_entrant one = play(sweep, 2 * match), other = play(sweep, 2 * match + 1);
    sweep->losers[match] = is_earlier(one, other) ? other : one;
    return is_earlier(one, other) ? one : other;
}

/* Plays the last winner's matches again, with no branch on who wins. */
BM_INLINE bm_entrant replay(const bm_sweep *sweep, const bm_window *window)
{
    bm_entrant own = entrant_of(window), *losers = sweep->losers;
    for (size_t match = (sweep->count + own.rank) / 2; match > 0; match /= 2) {
        const bm_entrant other = losers[match];
        const uint64_t loses = -(uint64_t)is_earlier(other, own);
        const bm_entrant swap = {(own.end ^ other.end) & loses, (own.rank ^ other.rank) & loses};
        losers[match] = (bm_entrant){other.end ^ swap.end, other.rank ^ swap.rank};
        own = (bm_entrant){own.end ^ swap.end, own.rank ^ swap.rank};
    }
    return own;
}

static void start_reading(const bm_vertex *node, bm_window *window)
{
    const unsigned bits = window->habits.address_bits +
                          (window->counts_words ? BM_HIGHEST_BIT(window->habits.word) : 0);
    window->kept_bits = bm_low_bits(BM_MIN(bits, BM_PAGE_BITS));
    window->reader = bm_log_read_from(node->log, window->ended);
    for (bm_transaction t; bm_log_next(&window->reader, &t);)
        convert(window, &t, bm_window_at(window, window->reader.index - 1));
    window->reader = bm_log_read_from(node->log, 0);
    if (window->busy)
        *window->busy = (busy_runs){.reader.bitmap = &node->activity->bitmaps[BM_BUSY]};
    window->next_page = 0;
    window->steady = (bm_steady_cycles){0};
}

/* A ring that has lost nothing is not filled again. */
static void rewind_window(const bm_sweep *sweep, bm_window *window)
{
    const bm_vertex *node = &sweep->graph->nodes[window->node];
    const bool counts_words = sweep->counts_words && window->habits.may_count_words;
    const bool is_kept = window->reader.port && window->reader.index <= window->mask + 1 &&
                         counts_words == window->counts_words;
    window->depth = node->depth;
    window->counts_words = counts_words;
    if (!is_kept)
        start_reading(node, window);
    for (uint64_t i = window->ended; i < node->log->count; i++)
        unmatch(bm_window_at(window, i));
    window->next = window->loaded = window->last_end[0] = window->last_end[1] = 0;
    while (window->loaded < BM_MIN((window->reach - 1) / 2, window->ended))
        load(window);
}

void bm_sweep_rewind(bm_sweep *sweep)
{
    for (size_t i = 0; i < sweep->count; i++)
        rewind_window(sweep, sweep->ranked[i]);
    bm_sort(sweep->ranked, sweep->count, sizeof *sweep->ranked, downstream_first);
    for (uint32_t i = 0; i < sweep->count; i++)
        sweep->ranked[i]->rank = i;
    sweep->given = NULL;
}

bm_passage *bm_sweep_next(bm_sweep *sweep, bm_ref *ref)
{
    bm_window *window = sweep->given;
    bm_entrant first = {exhausted, 0};
    if (BM_LIKELY(window)) {
        window->next++;
        load(window);
        first = replay(sweep, window);
    } else if (sweep->count > 0) {
        first = play(sweep, 1);
    }
    if (BM_UNLIKELY(first.end == exhausted))
        return NULL;
    window = sweep->given = sweep->ranked[first.rank];
    const bm_vertex *node = &sweep->graph->nodes[window->node];
    bm_passage *next = bm_window_at(window, window->next);
    uint64_t *last_end = &window->last_end[bm_channel_of(node, next->write)];
    next->held_from = BM_MAX(next->start - BM_MIN(node->period, next->start), *last_end);
    if (next->end != BM_UNKNOWN && !next->is_withdrawn)
        *last_end = next->end;
    *ref = bm_ref_of(window->node, window->next);
    return next;
}

void bm_sweep_bring(bm_window *window, bm_entrant passage)
{
    for (; is_earlier(entrant_of(window), passage); load(window))
        window->next++;
}

const bm_passage *bm_sweep_bring_to(bm_window *window, uint64_t index)
{
    for (; window->next < index; load(window))
        window->next++;
    return bm_window_at(window, index);
}

bm_entrant bm_sweep_place(const bm_window *window, uint64_t end_cycle)
{
    const uint64_t end = time_of(window->reader.port->clock, NULL, end_cycle);
    return (bm_entrant){BM_MIN(end, still_open), window->rank};
}
