#include "model/bitmap.h"

#include "base/words.h"

#include <stdlib.h>

#define EMPTY_PAGE UINT64_MAX
enum { PAGE_BYTES = BM_BITMAP_BITS / 8 };

static bm_status close_page(bm_bitmap *bitmap, bm_error *err)
{
    bm_stored place = {.offset = EMPTY_PAGE};
    if (bitmap->open)
        BM_TRY(bm_store_put(bitmap->store, bitmap->open, PAGE_BYTES, &place, err));
    free(bitmap->open);
    bitmap->open = NULL;
    BM_NEED(BM_PUSH(bitmap->pages, place.offset), err);
    return BM_OK;
}

static bm_status open_page(bm_bitmap *bitmap, uint64_t at, uint64_t word, bm_error *err)
{
    while (bitmap->pages.count < at / BM_BITMAP_BITS)
        BM_TRY(close_page(bitmap, err));
    BM_NEED(bitmap->open = calloc(1, PAGE_BYTES), err);
    bitmap->open[at / 64 % BM_BITMAP_WORDS] = word;
    return BM_OK;
}

void bm_bitmap_open_page(bm_bitmap *bitmap, uint64_t at, uint64_t word)
{
    bm_error ignored;
    if (bitmap->failure == BM_OK)
        bitmap->failure = open_page(bitmap, at, word, &ignored);
}

bm_status bm_bitmap_finish(bm_bitmap *bitmap, bm_error *err)
{
    BM_NEED(bitmap->failure != BM_ERR_MEMORY, err);
    if (bitmap->failure != BM_OK)
        return bm_fail(err, BM_ERR_IO, BM_NOWHERE,
                       "cannot write a temporary file; set TMPDIR to a folder with room");
    return bitmap->open ? close_page(bitmap, err) : BM_OK;
}

void bm_bitmap_free(bm_bitmap *bitmap)
{
    free(bitmap->pages.items);
    free(bitmap->open);
}

const uint64_t bm_empty_page[BM_BITMAP_WORDS] = {0};

const uint64_t *bm_bitmap_page(const bm_bitmap *bitmap, size_t page)
{
    if (page >= bitmap->pages.count || bitmap->pages.items[page] == EMPTY_PAGE)
        return bm_empty_page;
    return bm_store_get(bitmap->store, (bm_stored){bitmap->pages.items[page], PAGE_BYTES});
}

/* Moves on to the next bit of this value, or to the end of the last page. */
static bool seek(bm_bitmap_reader *reader, bool value)
{
    for (; reader->at / BM_BITMAP_BITS < reader->bitmap->pages.count;
         reader->at += 64 - reader->at % 64) {
        if (reader->loaded != reader->at / BM_BITMAP_BITS + 1) {
            reader->loaded = (size_t)(reader->at / BM_BITMAP_BITS + 1);
            reader->words = bm_bitmap_page(reader->bitmap, reader->loaded - 1);
        }
        const uint64_t word = reader->words[reader->at / 64 % BM_BITMAP_WORDS];
        const uint64_t ahead = (value ? word : ~word) >> reader->at % 64;
        if (ahead) {
            reader->at += BM_LOWEST_BIT(ahead);
            return true;
        }
    }
    return false;
}

bool bm_bitmap_next_run(bm_bitmap_reader *reader, uint64_t *from, uint64_t *to)
{
    if (!seek(reader, true))
        return false;
    *from = reader->at;
    seek(reader, false);
    *to = reader->at;
    return true;
}
