/* What is kept in bounded memory reads back as it was, also once it has gone to a file. */
#include "base/map.h"
#include "model/bitmap.h"
#include "model/cycles.h"
#include "model/histogram.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { RUNS = 3000, TIMES = 5000, LITTLE_MEMORY = 5000 };

static void a_bitmap_gives_back_its_runs(void **state)
{
    (void)state;
    static uint64_t starts[RUNS], ends[RUNS];
    bm_bitmap bitmap = {.store = bm_store_new(LITTLE_MEMORY)};
    for (uint64_t i = 0, at = 0; i < RUNS; at = ends[i++]) {
        const uint64_t longest = i % 100 == 0 ? 3 * BM_BITMAP_BITS : 90;
        starts[i] = at + 1 + bm_hash_pair(i, 1) % longest;
        ends[i] = starts[i] + 2 + bm_hash_pair(i, 2) % longest;
        for (uint64_t bit = starts[i]; bit < ends[i]; bit++)
            bm_bitmap_put_word(&bitmap, bit - bit % 64, UINT64_C(1) << bit % 64);
    }
    bm_error err;
    assert_int_equal(bm_bitmap_finish(&bitmap, &err), BM_OK);
    assert_int_equal(bm_store_seal(bitmap.store, &err), BM_OK);

    bm_bitmap_reader reader = {.bitmap = &bitmap};
    uint64_t from, to;
    for (size_t i = 0; i < RUNS; i++) {
        assert_true(bm_bitmap_next_run(&reader, &from, &to));
        assert_int_equal(from, starts[i]);
        assert_int_equal(to, ends[i]);
    }
    assert_false(bm_bitmap_next_run(&reader, &from, &to));
    bm_store_free(bitmap.store);
    bm_bitmap_free(&bitmap);
}

static void cycles_keep_their_times_under_a_changing_clock(void **state)
{
    (void)state;
    static uint64_t times[TIMES];
    for (size_t i = 1; i < TIMES; i++)
        times[i] = times[i - 1] + (i < 2000 ? 10 : i < 3000 ? 2 + bm_hash_word(i) % 50 : 40);
    bm_cycles cycles = {.store = bm_store_new(LITTLE_MEMORY)};
    bm_error err;
    for (size_t first = 0; first < TIMES; first += 250)
        assert_int_equal(bm_cycles_append(&cycles, times + first, 250, &err), BM_OK);
    assert_int_equal(bm_store_seal(cycles.store, &err), BM_OK);
    for (size_t i = 0; i < TIMES; i++) {
        assert_int_equal(bm_cycles_time(&cycles, i), times[i]);
        assert_int_equal(bm_cycles_from(&cycles, times[i]), i);
        assert_int_equal(bm_cycles_from(&cycles, times[i] + 1), i + 1);
    }
    bm_store_free(cycles.store);
    free(cycles.pages.items);
}

static void a_file_reads_back_after_it_has_left_memory(void **state)
{
    (void)state;
    enum { PIECES = 300, WORDS = 12345 }; /* several times what stays mapped */
    static uint64_t words[WORDS];
    bm_stored places[PIECES];
    bm_store *store = bm_store_new(LITTLE_MEMORY);
    bm_error err;
    for (uint64_t piece = 0; piece < PIECES; piece++) {
        for (size_t i = 0; i < WORDS; i++)
            words[i] = piece * WORDS + i;
        assert_int_equal(bm_store_put(store, words, sizeof words, &places[piece], &err), BM_OK);
    }
    assert_int_equal(bm_store_seal(store, &err), BM_OK);
    const uint64_t *held = bm_store_get(store, places[1]);
    for (uint64_t turn = 0; turn < 2 * PIECES; turn++) {
        const uint64_t piece = turn * 7 % PIECES, *read = bm_store_get(store, places[piece]);
        assert_int_equal(read[0], piece * WORDS);
        assert_int_equal(read[WORDS - 1], piece * WORDS + WORDS - 1);
        assert_int_equal(held[turn], WORDS + turn);
    }
    bm_store_free(store);
}

/* Some are gathered into one write, and some have more pieces than one write takes. */
static void short_and_long_rows_of_pieces_read_back(void **state)
{
    (void)state;
    enum { ROWS = 900, MOST_PIECES = 3000, PIECE_BYTES = 13 };
    static uint8_t noise[MOST_PIECES + ROWS + PIECE_BYTES];
    static bm_piece pieces[MOST_PIECES + ROWS];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)bm_hash_word(i);
    for (size_t i = 0; i < BM_COUNT(pieces); i++)
        pieces[i] = (bm_piece){noise + i, PIECE_BYTES};
    bm_stored places[ROWS];
    bm_store *store = bm_store_new(LITTLE_MEMORY);
    bm_error err;
    for (size_t row = 0; row < ROWS; row++) {
        const size_t count = row % 50 == 49 ? MOST_PIECES : 1 + row % 200;
        assert_int_equal(bm_store_put_pieces(store, pieces + row, count, &places[row], &err),
                         BM_OK);
        assert_int_equal(places[row].size, count * PIECE_BYTES);
    }
    assert_int_equal(bm_store_seal(store, &err), BM_OK);
    for (size_t row = 0; row < ROWS; row++) {
        const uint8_t *read = bm_store_get(store, places[row]);
        for (size_t i = 0; i < places[row].size / PIECE_BYTES; i++)
            assert_memory_equal(read + i * PIECE_BYTES, noise + row + i, PIECE_BYTES);
    }
    bm_store_free(store);
}

static void quantiles_are_exact_when_small_and_close_when_large(void **state)
{
    (void)state;
    for (uint64_t value = 1; value < UINT64_MAX / 4; value += value / 37 + 1) {
        bm_histogram histogram = {0};
        assert_true(bm_histogram_add(&histogram, 0, 49) && bm_histogram_add(&histogram, value, 1) &&
                    bm_histogram_add(&histogram, 2 * value, 50));
        const uint64_t median =
            bm_histograms_quantile(&histogram, &(bm_histogram){0}, 500, 0, 2 * value);
        const uint64_t tolerance = value < 256 ? 0 : value / 250;
        assert_in_range(median, value - tolerance, value + tolerance);
        free(histogram.counts.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bitmap_gives_back_its_runs),
        cmocka_unit_test(cycles_keep_their_times_under_a_changing_clock),
        cmocka_unit_test(a_file_reads_back_after_it_has_left_memory),
        cmocka_unit_test(short_and_long_rows_of_pieces_read_back),
        cmocka_unit_test(quantiles_are_exact_when_small_and_close_when_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
