/* Which transactions of one port could be the parent of a transaction on another, and how the two
 * compare. A real link gives much the same comparison every time, and chance does not. */
#ifndef BM_ANALYSES_FABRIC_LIKENESS_H
#define BM_ANALYSES_FABRIC_LIKENESS_H

#include "analyses/fabric/sweep.h"

/* Each trait of a pair is one of BM_TRAIT_BINS values. */
enum {
    BM_BACK_DELAY, /* between their ends */
    BM_DATA_DELAY,
    BM_OUT_DELAY, /* from the parent's acceptance to the child's start */
    BM_SHAPE,
    BM_HIGH_ADDRESS,
    /* A block does one of these to an ID, so only the likeliest of them counts. */
    BM_FIXED_ID,
    BM_PREFIXED_ID,
    BM_SUFFIXED_ID,
    BM_TRAITS
};

enum {
    BM_DELAY_TRAITS = BM_OUT_DELAY + 1,
    BM_TRAIT_BINS = 128,
    BM_UNKNOWN_DELAY = BM_TRAIT_BINS - 1
};

/* The values of BM_SHAPE: where the child's bytes lie among the parent's. */
enum {
    BM_SAME_BYTES,
    BM_FIRST_PIECE,
    BM_MIDDLE_PIECE,
    BM_LAST_PIECE,
    BM_MORE_BYTES,
    BM_NO_ADDRESS
};

enum { BM_SAME_PAGE = 0 }; /* of BM_HIGH_ADDRESS */

typedef struct {
    uint8_t traits[BM_TRAITS];
} bm_likeness;

/* How many cycles of delay a bin stands for; 1 for any other trait. */
float bm_bin_width(unsigned trait, unsigned bin);

enum { BM_MOST_SEARCH_STEPS = 1024 };

/* A search of one port's window. It is valid until the sweep moves on. */
typedef struct {
    const bm_window *window, *home;
    const bm_passage *child;
    uint64_t next; /* the index to look at; the one before it was found last */
    uint64_t overlap_from;
    unsigned steps;
} bm_search;

/* Looks among those that last as long as the child does, and at up to `earlier` that ended before
 * it, as a posted write does. The child is the one that the sweep has come to. */
BM_INLINE bm_search bm_search_start(const bm_window *window, const bm_window *home,
                                    const bm_passage *child, uint64_t earlier)
{
    uint64_t first = window->next;
    if (BM_LIKELY(earlier == 0 && window->passed_end < child->end))
        return (bm_search){window, home, child, first, first, 0};
    const uint64_t oldest = window->loaded - BM_MIN(window->loaded, window->reach);
    while (first > oldest && bm_window_at(window, first - 1)->end >= child->end)
        first--;
    return (bm_search){window, home, child, first - BM_MIN(earlier, first - oldest), first, 0};
}

/* It has no branch on what is a matter of chance. */
BM_INLINE bool bm_search_fits(const bm_search *search, const bm_passage *parent)
{
    const bm_passage *child = search->child;
    const uint64_t mask = search->window->kept_bits & search->home->kept_bits;
    const uint64_t offset = (child->address - parent->address) & mask;
    const bool overlaps = (offset < parent->span) | (mask - offset < child->span - 1) |
                          (child->address == BM_UNKNOWN) | (parent->address == BM_UNKNOWN);
    return overlaps & (parent->write == child->write) & !parent->is_withdrawn;
}

/* In the order of their ends; NULL after the last. */
BM_INLINE bm_passage *bm_search_next(bm_search *search)
{
    const bm_window *window = search->window;
    const uint64_t start = search->child->start;
    for (; search->next < window->loaded && search->steps < BM_MOST_SEARCH_STEPS; search->steps++) {
        bm_passage *parent = &window->ring[search->next & window->mask];
        if (parent->start <= start) {
            search->next++;
            if (bm_search_fits(search, parent))
                return parent;
        } else if (parent->to_earlier) {
            search->next += parent->to_earlier;
        } else {
            search->steps++;
            break;
        }
    }
    if (BM_LIKELY(start < window->first_open_start))
        return NULL;
    search->next = BM_MAX(search->next, window->ended);
    for (; search->steps < BM_MOST_SEARCH_STEPS && search->next < window->reader.port->count;
         search->steps++) {
        bm_passage *parent = &window->open[search->next++ - window->ended];
        if (parent->start > start)
            break; /* open ones are oldest first */
        if (bm_search_fits(search, parent))
            return parent;
    }
    return NULL;
}

/* Of a parent in one window and a child in another. */
bm_likeness bm_likeness_of(const bm_window *window, const bm_passage *parent, const bm_window *home,
                           const bm_passage *child);

#endif
