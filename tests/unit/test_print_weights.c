/* Each way of adding changes to a fingerprint must give the sums that its definition gives. */
#include "base/cpus.h"
#include "discover/print_weights.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { MOST_CHANGES = 40, ROUNDS = 2000 };

static void check(void (*add)(bm_print *, bm_changes, const bm_edges *), uint64_t round)
{
    const uint32_t stride = 3 + round % 4, count = (uint32_t)(round / 4 % MOST_CHANGES);
    uint8_t bytes[8 * MOST_CHANGES + BM_CHANGE_SLACK] = {0};
    uint16_t cycle_at[MOST_CHANGES + 2] = {0};
    const uint32_t lead = (uint32_t)(round % 3);
    const bm_edges edges = {round << 30, MOST_CHANGES, cycle_at, .lead = lead};
    bm_print found = {.range.shift = (uint8_t)(stride > 3 ? 4 * (round % 3) : 0),
                      .range.width = (uint8_t)(1 + round / 7 % BM_PRINT_BITS),
                      .levels = round % 16};
    bm_print expected = found;
    for (uint32_t step = 0; step < count; step++) {
        const uint64_t value = bm_hash_pair(round, step);
        const uint32_t levels = value >> found.range.shift & 15;
        cycle_at[step] = (uint16_t)(lead ? (step + lead) / 2 : step / 3);
        bm_change_write(bytes + (size_t)step * stride, step, value);
        for (unsigned bit = 0; bit < BM_PRINT_BITS; bit++)
            if ((levels ^ expected.levels) >> bit & 1)
                expected.weights[bit] ^= bm_weight_of(edges.first + cycle_at[step]);
        expected.levels = levels;
    }
    add(&found, (bm_changes){bytes, bytes + (size_t)count * stride, stride}, &edges);
    assert_int_equal(found.levels, expected.levels);
    assert_memory_equal(found.weights, expected.weights, found.range.width * sizeof *found.weights);
}

static void every_way_gives_the_defined_sums(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        check(bm_print_add, round);
        if (bm_cpu_has_avx2())
            check(bm_print_add_in_vectors, round);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_way_gives_the_defined_sums)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
