/* A port's transactions that are just past and soon to come, so that relatives can be looked up in
 * bounded memory. */
#ifndef BM_ANALYSES_FABRIC_WINDOW_H
#define BM_ANALYSES_FABRIC_WINDOW_H

#include "analyses/fabric/graph.h"

enum { BM_LONGEST_REACH = 4096 };

/* A transaction, in terms that are the same on every port: ticks, and addresses of bytes. */
typedef struct {
    uint64_t offered, accepted, answered, end; /* a step that it did not reach is BM_UNKNOWN */
    uint64_t start;                            /* from when its request is surely this one */
    uint64_t data;        /* a read is first answered, or a write has its first beat */
    uint64_t held_from;   /* from when it is the next to end on its channel; set in its turn */
    uint64_t address, id; /* the address is of the first bus word, or BM_UNKNOWN */
    uint32_t span;        /* bytes from there to the end of its last word */
    uint32_t bytes, beats;
    uint16_t to_earlier; /* how far on the next one that started earlier is; 0 if none is */
    uint16_t to_waiting; /* how far back the last one that has no such next one yet is */
    bool write, is_withdrawn, is_completed;
    bool is_counted;   /* completed, between --from and --to */
    bool awaits_slave; /* it is open, and only its response is missing */

    /* Set by matching; all ones at first. */
    uint32_t route; /* of its first child */
    uint32_t edge;  /* from its parent */
    bm_ref parent, first_child, last_child;
    uint64_t served; /* bytes that its children have taken */
} bm_passage;

/* What the start of a port's log says of it. */
typedef struct {
    unsigned address_bits, id_bits;
    uint32_t word;                    /* bytes of its bus, a power of two */
    bool has_addresses;               /* that are not all 0 */
    bool may_count_words;             /* its addresses may be of words, not bytes */
    uint64_t quickest[BM_DIRECTIONS]; /* latency, but for the cycles of further beats */
} bm_habits;

bm_habits bm_habits_of(const bm_vertex *node);

/* Cycles that are a period apart, up to but not including `end`. */
typedef struct {
    uint64_t first, end;
    uint64_t origin, period; /* cycle 0 would be at the origin */
} bm_steady_cycles;

/* No burst crosses a 4 KB page, and no address map splits one, so every block keeps these bits. */
enum { BM_PAGE_BITS = 12 };

typedef struct {
    uint32_t node;
    bm_habits habits;
    uint64_t period;
    bool is_in_lockstep, counts_words;
    uint32_t depth, rank; /* its node's; and its place among those that end together */
    uint64_t kept_bits;   /* those of an address within a page that the port has */
    bm_log_reader reader;
    struct bm_busy_runs *busy; /* with --while, outside which its bitmaps are 0; else NULL */
    bm_steady_cycles steady;   /* of a page of its clock */
    size_t next_page;
    bm_passage *ring;
    uint64_t mask;         /* of an index, for its place in the ring */
    uint64_t reach;        /* how many may be looked at; a ring holds more if all logs are short */
    uint64_t next, loaded; /* indexes: of the one that comes next, and past the last in reach */
    uint64_t ended;        /* those from here on never end; they are in `open` from the start */
    uint64_t passed_end;   /* of the one before the next; 0 for none */
    bm_passage *open;
    uint64_t first_open_start;        /* UINT64_MAX for none */
    uint64_t last_end[BM_DIRECTIONS]; /* on each channel */
} bm_window;

/* The caller then gives it its habits, ring, mask and reach. False when memory runs out. */
BM_MUST_CHECK bool bm_window_start(bm_window *window, const bm_graph *graph, uint32_t node,
                                   bm_arena *arena);
/* Goes to its first transaction. `counts_words` says how to read it, if it may. */
void bm_window_rewind(bm_window *window, const bm_vertex *node, bool counts_words);
void bm_window_read_next(bm_window *window);

BM_INLINE void bm_passage_unmatch(bm_passage *passage)
{
    passage->route = passage->edge = BM_NONE;
    passage->parent = passage->first_child = passage->last_child = passage->served = BM_UNKNOWN;
}

/* Brings one more into reach, if there is one. */
BM_INLINE void bm_window_load(bm_window *window)
{
    if (window->loaded == window->ended)
        return;
    if (window->loaded == window->reader.index)
        bm_window_read_next(window);
    bm_passage_unmatch(&window->ring[window->loaded++ & window->mask]);
}

/* Moves past the next one, which ends then. */
BM_INLINE void bm_window_pass(bm_window *window, uint64_t end)
{
    window->passed_end = end;
    window->next++;
    bm_window_load(window);
}

/* NULL if it is out of reach. */
static inline bm_passage *bm_window_at(const bm_window *window, uint64_t index)
{
    if (index >= window->ended)
        return &window->open[index - window->ended];
    return window->loaded - index - 1 < window->reach ? &window->ring[index & window->mask] : NULL;
}

#endif
