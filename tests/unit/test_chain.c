/* An FST chain must give back the changes that it was made of, by either decoder. */
#include "base/cpus.h"
#include "wave/fst/chain.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

enum { CHANGES = 400, ROUNDS = 4000, WIDEST = 40, LONGEST_ENTRY = 4 + WIDEST };

typedef struct {
    bm_track track;
    uint32_t width;
    uint8_t bytes[CHANGES * LONGEST_ENTRY + BM_FST_SLACK];
    size_t size;
    uint64_t times[CHANGES], values[CHANGES];
} sample;

static void put_varint(sample *s, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        s->bytes[s->size++] = (uint8_t)(number | 0x80);
    s->bytes[s->size++] = (uint8_t)number;
}

static void put_change(sample *s, uint64_t advance, uint64_t value, bool is_unknown)
{
    if (s->width == 1) {
        put_varint(s, is_unknown ? advance << 4 | 1 : advance << 2 | value << 1);
        return;
    }
    put_varint(s, advance << 1 | is_unknown);
    for (uint32_t i = 0; i < s->width; i += is_unknown ? 1 : 8)
        s->bytes[s->size++] = is_unknown ? 'x' : (uint8_t)(value << (64 - s->width + i) >> 56);
}

/* Codes have one byte, or two, or seldom three. */
static void make_sample(sample *s, uint64_t round)
{
    const uint32_t width = round % 3 ? 1 + (uint32_t)(round / 3 % WIDEST) : 1;
    const uint32_t lsb = (uint32_t)(bm_hash_word(round) % width);
    const uint8_t own = (uint8_t)BM_MIN(width - lsb, 1 + round / 7 % 16);
    *s = (sample){{.lsb = lsb,
                   .mask = (uint32_t)bm_low_bits(own),
                   .width = own,
                   .keeps_unknowns = true,
                   .change_bytes = (uint8_t)(2 + (2 * own + 7) / 8)},
                  .width = width};
    for (uint64_t i = 0, time = 0; i < CHANGES; i++) {
        const uint64_t noise = bm_hash_pair(round, i), value = noise >> 24 & bm_low_bits(width);
        const uint64_t longest = noise % 199 == 0 ? 20000 : noise % 8 < round % 9 ? 300 : 20;
        const uint64_t advance = bm_hash_word(noise) % longest;
        const bool is_unknown = noise % 101 == 0;
        put_change(s, advance, value, is_unknown);
        s->times[i] = time += advance;
        s->values[i] = is_unknown ? (uint64_t)s->track.mask << own : value >> lsb & s->track.mask;
    }
}

static void check(const sample *s, bool has_vectors, uint64_t steps)
{
    const size_t stride = s->track.change_bytes;
    bm_fst_chain chain = {&s->track, s->width, s->width, has_vectors,
                          .unread = {s->bytes, s->bytes + s->size, false}};
    size_t next = 0;
    for (uint64_t first = 0; first <= s->times[CHANGES - 1]; first += steps) {
        const bm_fst_stretch stretch = {.first = first, .end = first + steps, .first_step = 1};
        bm_bytes changes = {0};
        assert_int_equal(bm_fst_chain_decode(&chain, &stretch, &changes), BM_OK);
        for (size_t at = 0; at < changes.count; at += stride, next++) {
            assert_in_range(next, 0, CHANGES - 1);
            assert_int_equal(first + bm_change_step(changes.items + at) - 1, s->times[next]);
            assert_int_equal(bm_change_with_flags(changes.items + at) &
                                 bm_low_bits(8 * stride - 16),
                             s->values[next]);
        }
        assert_true(next == CHANGES || s->times[next] >= stretch.end);
        free(changes.items);
    }
    assert_int_equal(next, CHANGES);
}

static void every_change_comes_back_in_its_stretch(void **state)
{
    (void)state;
    static sample s;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        make_sample(&s, round);
        check(&s, false, 1000);
        check(&s, bm_cpu_has_avx2(), round % 2 ? 1000 : BM_BLOCK_STEPS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_change_comes_back_in_its_stretch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
