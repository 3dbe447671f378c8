/* A row of bits of any length, written once from left to right and kept in a store. */
#ifndef BM_MODEL_BITMAP_H
#define BM_MODEL_BITMAP_H

#include "base/store.h"
#include "base/vec.h"

enum { BM_BITMAP_WORDS = 256, BM_BITMAP_BITS = 64 * BM_BITMAP_WORDS }; /* of a page */

/* Start zeroed, with a store; read only once that is sealed. */
typedef struct {
    bm_store *store;
    bm_u64s pages;     /* each one's offset in the store; UINT64_MAX if it is all 0 */
    uint64_t *open;    /* the page after those, which is being written; NULL while it is all 0 */
    bm_status failure; /* of a write */
} bm_bitmap;

/* The slow part of what follows. */
void bm_bitmap_open_page(bm_bitmap *bitmap, uint64_t at, uint64_t word);

/* Sets those of the 64 bits from `at` that are set in `word`. `at` is a multiple of 64, and does
 * not go back. */
BM_INLINE void bm_bitmap_put_word(bm_bitmap *bitmap, uint64_t at, uint64_t word)
{
    if (BM_LIKELY(bitmap->open && at / BM_BITMAP_BITS == bitmap->pages.count))
        bitmap->open[at / 64 % BM_BITMAP_WORDS] |= word;
    else if (word)
        bm_bitmap_open_page(bitmap, at, word);
}

/* Ends the writing, and reports any failure of it. */
BM_MUST_CHECK bm_status bm_bitmap_finish(bm_bitmap *bitmap, bm_error *err);
void bm_bitmap_free(bm_bitmap *bitmap);

extern const uint64_t bm_empty_page[BM_BITMAP_WORDS];

/* A page's words, lowest bit first; bm_empty_page itself if they are all 0. */
const uint64_t *bm_bitmap_page(const bm_bitmap *bitmap, size_t page);

static inline bool bm_bitmap_has(const bm_bitmap *bitmap, uint64_t at)
{
    return bm_bitmap_page(bitmap, at / BM_BITMAP_BITS)[at / 64 % BM_BITMAP_WORDS] >> at % 64 & 1;
}

/* Goes through a bitmap's runs of ones. Start it zeroed, with the bitmap. */
typedef struct {
    const bm_bitmap *bitmap;
    uint64_t at;
    size_t loaded; /* one more than the page in `words` */
    const uint64_t *words;
} bm_bitmap_reader;

/* False after the last run. */
bool bm_bitmap_next_run(bm_bitmap_reader *reader, uint64_t *from, uint64_t *to);

#endif
