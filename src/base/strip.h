/* A row of bits of any length, written once from left to right and kept in a store. */
#ifndef BM_BASE_STRIP_H
#define BM_BASE_STRIP_H

#include "base/store.h"
#include "base/vec.h"

enum { BM_STRIP_WORDS = 256, BM_STRIP_BITS = 64 * BM_STRIP_WORDS }; /* of a page */

/* Start zeroed, with a store; read only once that is sealed. */
typedef struct {
    bm_store *store;
    bm_u64s pages;  /* each one's offset in the store; UINT64_MAX if it is all 0 */
    uint64_t *open; /* the page being written */
    uint64_t word;  /* the bits from `word_at` on, which are not in it yet */
    uint64_t word_at;
    bm_status failure; /* of a write */
} bm_strip;

/* Sets the bits from `from` up to but not including `to`, which are after all that are set. */
void bm_strip_set(bm_strip *strip, uint64_t from, uint64_t to);

/* The same, if `value` is true; it usually has no branch on that. */
BM_INLINE void bm_strip_put(bm_strip *strip, uint64_t from, uint64_t count, bool value)
{
    const uint64_t offset = from - strip->word_at;
    if (BM_LIKELY((offset | count | (offset + count)) < 64))
        strip->word |= (((uint64_t)value << count) - value) << offset;
    else if (value)
        bm_strip_set(strip, from, from + count);
}

/* Sets those of the 64 bits from `at`, a multiple of 64, that are set in `word`. */
void bm_strip_put_word(bm_strip *strip, uint64_t at, uint64_t word);

/* Ends the writing, and reports any failure of it. */
BM_MUST_CHECK bm_status bm_strip_finish(bm_strip *strip, bm_error *err);
void bm_strip_free(bm_strip *strip);

/* Copies out a page, lowest bit first. Returns false, with the words cleared, if it is all 0. */
bool bm_strip_page(const bm_strip *strip, size_t page, uint64_t words[BM_STRIP_WORDS]);

/* Goes through a strip's runs of ones. Start it zeroed, with the strip. */
typedef struct {
    const bm_strip *strip;
    uint64_t at;
    size_t loaded; /* one more than the page in `words` */
    uint64_t words[BM_STRIP_WORDS];
} bm_strip_reader;

/* False after the last run. */
bool bm_strip_next_run(bm_strip_reader *reader, uint64_t *from, uint64_t *to);

#endif
