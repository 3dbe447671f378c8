#include "analyses/fabric/window.h"

#include "model/log_rows.h"

enum { MOST_OPEN = 64 };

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

/* Those that have no later one that started earlier form a stack, through `to_waiting`. */
BM_PER_CPU void bm_window_read_next(bm_window *window)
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
        back += before->to_waiting ? before->to_waiting : BM_LONGEST_REACH;
    }
}

static uint64_t count_ended(const bm_port_log *log)
{
    bm_log_reader reader = bm_log_read_from(log, log->count - BM_MIN(log->count, MOST_OPEN));
    for (bm_transaction t; bm_log_next(&reader, &t);)
        if (t.outcome == BM_OUTCOME_OPEN)
            return reader.index - 1;
    return log->count;
}

bool bm_window_start(bm_window *window, const bm_graph *graph, uint32_t index, bm_arena *arena)
{
    const bm_vertex *node = &graph->nodes[index];
    *window = (bm_window){index, .period = node->period,
                          .is_in_lockstep = node->port->pacing == BM_IN_LOCKSTEP,
                          .ended = count_ended(node->log)};
    window->open = BM_NEW(arena, bm_passage, node->log->count - window->ended + 1);
    return window->open &&
           (!graph->result->condition || (window->busy = BM_NEW(arena, busy_runs, 1)));
}

static void start_reading(const bm_vertex *node, bm_window *window)
{
    const unsigned bits = window->habits.address_bits +
                          (window->counts_words ? BM_HIGHEST_BIT(window->habits.word) : 0);
    window->kept_bits = bm_low_bits(BM_MIN(bits, BM_PAGE_BITS));
    window->reader = bm_log_read_from(node->log, window->ended);
    for (bm_transaction t; bm_log_next(&window->reader, &t);)
        convert(window, &t, bm_window_at(window, window->reader.index - 1));
    window->first_open_start = window->ended < node->log->count ? window->open->start : UINT64_MAX;
    window->reader = bm_log_read_from(node->log, 0);
    if (window->busy)
        *window->busy = (busy_runs){.reader.bitmap = &node->activity->bitmaps[BM_BUSY]};
    window->next_page = 0;
    window->steady = (bm_steady_cycles){0};
}

/* A ring that has lost nothing is not filled again. */
void bm_window_rewind(bm_window *window, const bm_vertex *node, bool counts_words)
{
    counts_words &= window->habits.may_count_words;
    const bool is_kept = window->reader.port && window->reader.index <= window->mask + 1 &&
                         counts_words == window->counts_words;
    window->depth = node->depth;
    window->counts_words = counts_words;
    if (!is_kept)
        start_reading(node, window);
    for (uint64_t i = window->ended; i < node->log->count; i++)
        bm_passage_unmatch(bm_window_at(window, i));
    while (window->reader.index < BM_MIN(window->mask, window->ended))
        bm_window_read_next(window);
    window->next = window->loaded = window->passed_end = 0;
    window->last_end[0] = window->last_end[1] = 0;
    while (window->loaded < BM_MIN((window->reach - 1) / 2, window->ended))
        bm_window_load(window);
}
