#include "cpu/bm_cpu_stats.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

/* Plays a script such as "d10 e25": disable, enable, interrupt, or return from one, at a tick. */
static bm_cpu_times play(const char *script)
{
    bm_cpu_stats stats = {0};
    while (*script) {
        char *end;
        const uint32_t now = (uint32_t)strtoll(script + 1, &end, 10);
        if (*script == 'd')
            bm_cpu_dispatch_disable(&stats, now);
        else if (*script == 'e')
            bm_cpu_dispatch_enable(&stats, now);
        else if (*script == 'i')
            bm_cpu_interrupt_enter(&stats, now);
        else
            bm_cpu_interrupt_exit(&stats, now);
        script = *end ? end + 1 : end;
    }
    bm_cpu_times times;
    bm_cpu_stats_times(&stats, &times);
    return times;
}

static void assert_intervals(bm_interval_stats found, bm_interval_stats expected)
{
    assert_int_equal(found.total_ticks, expected.total_ticks);
    assert_int_equal(found.count, expected.count);
    assert_int_equal(found.max_ticks, expected.max_ticks);
}

static void levels_give_the_intervals(void **state)
{
    (void)state;
    static const struct {
        const char *script;
        bm_interval_stats disabled, interrupt; /* total, count, maximum */
    } cases[] = {
        {"d10 e25 d30 e34", {19, 2, 15}, {0, 0, 0}},
        {"d10 d12 e20 e25", {15, 1, 15}, {0, 0, 0}},
        {"i10 i12 r15 i16 r18 r30", {20, 0, 20}, {20, 1, 20}},
        {"d10 i12 r15 e20", {10, 1, 10}, {3, 1, 3}},
        {"i10 d12 e15 r20", {10, 0, 10}, {10, 1, 10}},
        {"e5 r6 d10 e11 d20", {1, 1, 1}, {0, 0, 0}},
        {"d-5 i-2 r1 e7", {12, 1, 12}, {3, 1, 3}},
        {"i0 r4000000000 i4000000001 r8000000001",
         {8000000000, 0, 4000000000},
         {8000000000, 2, 4000000000}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const bm_cpu_times times = play(cases[i].script);
        assert_intervals(times.dispatch_disabled, cases[i].disabled);
        assert_intervals(times.interrupt, cases[i].interrupt);
        assert_false(times.delay_measured);
        assert_int_equal(times.max_delay_ticks, 0);
    }
}

static void the_longest_delay_is_kept(void **state)
{
    (void)state;
    bm_cpu_stats stats = {0};
    bm_cpu_interrupt_delay(&stats, 7, 7);
    assert_true(stats.times.delay_measured);
    bm_cpu_interrupt_delay(&stats, UINT32_MAX - 9, 30);
    bm_cpu_interrupt_delay(&stats, 100, 120);
    assert_int_equal(stats.times.max_delay_ticks, 40);
}

static void a_copy_that_meets_a_change_is_torn(void **state)
{
    (void)state;
    bm_sequence sequence = {0};
    const uint32_t before = bm_sequence_begin_copy(&sequence);
    assert_false(bm_sequence_torn(&sequence, before));
    bm_sequence_begin_change(&sequence);
    assert_true(bm_sequence_torn(&sequence, bm_sequence_begin_copy(&sequence)));
    bm_sequence_end_change(&sequence);
    assert_true(bm_sequence_torn(&sequence, before));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_give_the_intervals),
        cmocka_unit_test(the_longest_delay_is_kept),
        cmocka_unit_test(a_copy_that_meets_a_change_is_torn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
