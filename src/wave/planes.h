/* A block's cycles 64 at a time. Word 0 has the block's first cycle, and a cycle's bit is its
 * number modulo 64, as in the cycle bitmaps. */
#ifndef BM_WAVE_PLANES_H
#define BM_WAVE_PLANES_H

#include "base/series.h"
#include "wave/sampler.h"

enum { BM_MOST_BLOCK_WORDS = BM_BLOCK_STEPS / 64 + 2, BM_MOST_PLANES = 160 };

/* One thread's room for what is made of one block. It is enough for BM_MOST_PLANES. */
typedef struct {
    size_t used;
    uint64_t words[2 * BM_MOST_PLANES * BM_MOST_BLOCK_WORDS];
} bm_plane_room;

static inline size_t bm_block_words(const bm_edges *edges)
{
    return (size_t)(edges->first % 64 + edges->count) / 64 + 1;
}

/* A level, with one bit a cycle. */
typedef struct {
    bm_bit_range range; /* of one bit that keeps unknowns; its width is 0 if the signal is absent */
    uint64_t last;      /* as a sieve has it */

    /* Of the block; bits of other cycles mean nothing. */
    uint64_t *high;
    const uint64_t *unknown; /* NULL if it never is */
    bool is_ever_high;
} bm_plane;

/* On one bit of a signal, which is unknown until its first change. With no such bit it is low. */
bm_plane bm_plane_on(const bm_track_set *tracks, bm_bits bits, uint32_t bit);
void bm_plane_load(bm_plane *plane, const bm_visit *visit, bm_plane_room *room);

/* The values that a cursor has still to come to in the block, shifted up; NULL if any is unknown or
 * there is no room. */
const bm_series *bm_series_of(const bm_cursor *cursor, unsigned shift, const bm_visit *visit,
                              bm_plane_room *room);

/* Some cycles of one word. */
typedef struct {
    uint64_t first; /* the cycle of bit 0 */
    uint64_t bits;
    size_t index; /* in a plane */
} bm_word_part;

/* Those from `cycle` up to `end`, or to the end of the word. */
static inline bm_word_part bm_word_part_from(const bm_edges *edges, uint64_t cycle, uint64_t end)
{
    const uint64_t first = cycle - cycle % 64;
    return (bm_word_part){first, bm_low_bits(end - first) & UINT64_MAX << cycle % 64,
                          (size_t)(cycle / 64 - edges->first / 64)};
}

#endif
