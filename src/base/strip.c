#include "base/strip.h"

#include "base/words.h"

#include <stdlib.h>

#define EMPTY_PAGE UINT64_MAX
enum { PAGE_BYTES = BM_STRIP_BITS / 8 };

/* The open page is the one after those that are listed. */
static bm_status close_page(bm_strip *strip, bm_error *err)
{
    bm_stored place = {.offset = EMPTY_PAGE};
    if (strip->open)
        BM_TRY(bm_store_put(strip->store, strip->open, PAGE_BYTES, &place, err));
    free(strip->open);
    strip->open = NULL;
    BM_NEED(BM_PUSH(strip->pages, place.offset), err);
    return BM_OK;
}

static bm_status write_word(bm_strip *strip, bm_error *err)
{
    while (strip->pages.count < strip->word_at / BM_STRIP_BITS)
        BM_TRY(close_page(strip, err));
    if (!strip->open)
        BM_NEED(strip->open = calloc(1, PAGE_BYTES), err);
    strip->open[strip->word_at / 64 % BM_STRIP_WORDS] = strip->word;
    return BM_OK;
}

static void move_to(bm_strip *strip, uint64_t word_at)
{
    bm_error ignored;
    if (strip->word && strip->failure == BM_OK)
        strip->failure = write_word(strip, &ignored);
    strip->word = 0;
    strip->word_at = word_at;
}

void bm_strip_set(bm_strip *strip, uint64_t from, uint64_t to)
{
    while (from < to) {
        if (from - strip->word_at >= 64)
            move_to(strip, from - from % 64);
        const uint64_t count = BM_MIN(to - from, 64 - from % 64);
        strip->word |= bm_low_bits(count) << from % 64;
        from += count;
    }
}

void bm_strip_put_word(bm_strip *strip, uint64_t at, uint64_t word)
{
    if (at != strip->word_at)
        move_to(strip, at);
    strip->word |= word;
}

bm_status bm_strip_finish(bm_strip *strip, bm_error *err)
{
    move_to(strip, strip->word_at);
    BM_NEED(strip->failure != BM_ERR_MEMORY, err);
    if (strip->failure != BM_OK)
        return bm_fail(err, BM_ERR_IO, BM_NOWHERE,
                       "cannot write a temporary file; set TMPDIR to a folder with room");
    return strip->open ? close_page(strip, err) : BM_OK;
}

void bm_strip_free(bm_strip *strip)
{
    free(strip->pages.items);
    free(strip->open);
}

bool bm_strip_page(const bm_strip *strip, size_t page, uint64_t words[BM_STRIP_WORDS])
{
    if (page >= strip->pages.count || strip->pages.items[page] == EMPTY_PAGE) {
        memset(words, 0, PAGE_BYTES);
        return false;
    }
    const bm_stored place = {strip->pages.items[page], PAGE_BYTES};
    memcpy(words, bm_store_get(strip->store, place), PAGE_BYTES);
    return true;
}

/* Moves on to the next bit of this value, or to the end of the last page. */
static bool seek(bm_strip_reader *reader, bool value)
{
    for (; reader->at / BM_STRIP_BITS < reader->strip->pages.count;
         reader->at += 64 - reader->at % 64) {
        if (reader->loaded != reader->at / BM_STRIP_BITS + 1) {
            reader->loaded = (size_t)(reader->at / BM_STRIP_BITS + 1);
            bm_strip_page(reader->strip, reader->loaded - 1, reader->words);
        }
        const uint64_t word = reader->words[reader->at / 64 % BM_STRIP_WORDS];
        const uint64_t ahead = (value ? word : ~word) >> reader->at % 64;
        if (ahead) {
            reader->at += BM_LOWEST_BIT(ahead);
            return true;
        }
    }
    return false;
}

bool bm_strip_next_run(bm_strip_reader *reader, uint64_t *from, uint64_t *to)
{
    if (!seek(reader, true))
        return false;
    *from = reader->at;
    seek(reader, false);
    *to = reader->at;
    return true;
}
