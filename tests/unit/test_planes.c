/* Planes and series, by either sieve, must give what a signal is in each cycle. */
#include "base/cpus.h"
#include "wave/planes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { MOST_CHANGES = 1500, STEPS = 900, CYCLES = STEPS / 3, ROUNDS = 600 };

/* A block of one track, with a cycle for each three steps. A step may have several changes. */
typedef struct {
    bm_track track;
    bm_track_set tracks;
    uint8_t bytes[8 + 8 * MOST_CHANGES + BM_CHANGE_SLACK];
    uint16_t cycle_at[STEPS];
    bm_block_entry entry;
    bm_block block;
    bm_edges edges;
    bm_visit visit;
    uint64_t seen[CYCLES + 1]; /* the track's value in each cycle, and after the last */
} scene;

static void set_scene(scene *s, uint64_t round, uint64_t before, bool has_unknowns)
{
    const uint8_t width = (uint8_t)(1 + round % 16), stride = (uint8_t)(2 + (2 * width + 7) / 8);
    const uint32_t count = (uint32_t)(bm_hash_word(round) % (round % 3 ? MOST_CHANGES : 20));
    s->track = (bm_track){.width = width, .keeps_unknowns = true, .change_bytes = stride};
    s->tracks = (bm_track_set){.all = {&s->track, 1, 1}};
    s->entry = (bm_block_entry){8, count * stride};
    s->block = (bm_block){&s->track, s->bytes, &s->entry, .steps = STEPS};
    s->edges = (bm_edges){round * 37, CYCLES, .cycle_at = s->cycle_at};
    s->visit = (bm_visit){
        .block = &s->block, .edges = &s->edges, .has_vectors = round / 16 % 2 && bm_cpu_has_avx2()};
    for (uint32_t step = 0; step < STEPS; step++)
        s->cycle_at[step] = (uint16_t)((step + 1) / 3);
    for (size_t cycle = 0; cycle <= CYCLES; cycle++)
        s->seen[cycle] = before;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t noise = bm_hash_pair(round, i), all = bm_low_bits(width);
        const uint64_t unknown = has_unknowns ? noise >> 16 & noise >> 32 & all : 0;
        const uint64_t value = (noise & all & ~unknown) | unknown << width;
        const uint32_t step = (i + 1) * (STEPS - 1) / count;
        bm_change_write(s->bytes + 8 + (size_t)i * stride, step, value);
        for (size_t cycle = s->cycle_at[step]; cycle <= CYCLES; cycle++)
            s->seen[cycle] = value;
    }
}

static uint64_t bit_of(const uint64_t *words, uint64_t place)
{
    return words ? words[place / 64] >> place % 64 & 1 : 0;
}

static void a_plane_has_each_cycles_level(void **state)
{
    (void)state;
    static scene s;
    static bm_plane_room room;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        const unsigned width = 1 + round % 16, bit = (unsigned)(round / 5 % width);
        set_scene(&s, round, bm_low_bits(width) << width, round % 7 == 0);
        const bm_bit_range whole = {0, 0, s.track.width, false};
        bm_plane plane = bm_plane_on(&s.tracks, (bm_bits){&whole, 1}, bit);
        room.used = 0;
        bm_plane_load(&plane, &s.visit, &room);
        for (size_t cycle = 0; cycle < CYCLES; cycle++) {
            const uint64_t place = s.edges.first % 64 + cycle;
            assert_int_equal(bit_of(plane.high, place), s.seen[cycle] >> bit & 1);
            assert_int_equal(bit_of(plane.unknown, place), s.seen[cycle] >> (width + bit) & 1);
        }
        s.entry.size = 0; /* a next block, with no change */
        bm_plane_load(&plane, &s.visit, &room);
        assert_int_equal(bit_of(plane.high, 64), s.seen[CYCLES] >> bit & 1);
        assert_int_equal(bit_of(plane.unknown, 64), s.seen[CYCLES] >> (width + bit) & 1);
    }
}

static void a_series_has_each_cycles_value_and_how_long_it_lasts(void **state)
{
    (void)state;
    static scene s;
    static bm_plane_room room;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        set_scene(&s, round, 1, false);
        const uint8_t shift = (uint8_t)(round / 5 % s.track.width);
        const bm_bit_range range = {0, shift, (uint8_t)((s.track.width - shift + 1) / 2), false};
        bm_cursor cursor = bm_cursor_on(&s.tracks, range);
        cursor.value = 1;
        bm_cursor_load(&cursor, &s.block);
        room.used = 0;
        const bm_series *series = bm_series_of(&cursor, 2, &s.visit, &room);
        assert_non_null(series);
        for (uint64_t i = 0; i < CYCLES; i++) {
            const uint64_t cycle = s.edges.first + i;
            const bm_series *word = &series[cycle / 64 - s.edges.first / 64];
            const uint64_t until = bm_series_until(word, cycle) - s.edges.first;
            assert_in_range(until, i + 1, i + 64);
            for (uint64_t same = i; same < BM_MIN(until, CYCLES); same++)
                assert_int_equal(bm_series_at(word, cycle),
                                 bm_range_value(range, (uint32_t)s.seen[same]) << 2);
        }
    }
}

static void there_is_no_series_of_a_value_that_turns_unknown(void **state)
{
    (void)state;
    static scene s;
    static bm_plane_room room;
    for (uint64_t round = 7; round < 32; round += 16) {
        set_scene(&s, round, 0, true);
        bm_cursor cursor = bm_cursor_on(&s.tracks, (bm_bit_range){0, 0, s.track.width, false});
        cursor.value = 0;
        bm_cursor_load(&cursor, &s.block);
        assert_null(bm_series_of(&cursor, 0, &s.visit, &room));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_has_each_cycles_level),
        cmocka_unit_test(a_series_has_each_cycles_value_and_how_long_it_lasts),
        cmocka_unit_test(there_is_no_series_of_a_value_that_turns_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
