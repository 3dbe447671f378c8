#include "bm_governor.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { UNDIVIDED = BM_GOVERNOR_UNDIVIDED };

static bm_governor governor;

/* A window of 1,000 cycles. */
static unsigned step(uint32_t owned_cycles, uint32_t wait_cycles)
{
    return bm_governor_step(&governor, &(bm_governor_load){1000, owned_cycles, wait_cycles});
}

/* Linux's answers at 100 MHz, with 200 MHz as the maximum. */
static void simple_ondemand_follows_linux(void **state)
{
    (void)state;
    const struct {
        uint32_t percent, hz;
    } answers[] = {
        {100, 200000000}, {91, 200000000}, {90, 100000000}, {86, 100000000},
        {85, 96590909},   {44, 50000000},  {0, 25000000},
    };
    const uint32_t lengths[] = {100, 65500, 1000000, 4000000000};
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        for (size_t j = 0; j < sizeof lengths / sizeof *lengths; j++) {
            bm_governor_init(&governor, bm_governor_simple_ondemand);
            governor.divider = 2 * UNDIVIDED;
            const bm_governor_load load = {lengths[j], lengths[j] / 100 * answers[i].percent, 0};
            const uint64_t divider = UINT64_C(200000000) * UNDIVIDED / answers[i].hz;
            /* A long window is scaled, which may cost the last 256th. */
            const uint64_t slack = lengths[j] > UINT16_MAX;
            assert_in_range(bm_governor_step(&governor, &load), divider - slack, divider);
        }
    }
}

static void start_waits(uint16_t divider, uint8_t lag_windows)
{
    bm_governor_init(&governor, bm_governor_waits);
    governor.target_percent = 50;
    governor.wait_percent = 80;
    governor.hysteresis_percent = 10;
    governor.lag_windows = lag_windows;
    governor.divider = divider;
}

static void speeds_up_at_once_and_fully_for_a_queue(void **state)
{
    (void)state;
    start_waits(1000, 3);
    assert_int_equal(step(625, 800), 800);
    assert_int_equal(step(100, 801), UNDIVIDED);
}

static void ignores_a_saving_within_the_hysteresis(void **state)
{
    (void)state;
    start_waits(1000, 1);
    assert_int_equal(step(455, 0), 1000);
    assert_int_equal(step(450, 0), 1111);
}

static void slows_down_after_the_lag_to_the_fastest_that_was_asked(void **state)
{
    (void)state;
    start_waits(500, 3);
    assert_int_equal(step(125, 0), 500);
    assert_int_equal(step(250, 0), 500);
    assert_int_equal(step(0, 0), 1000);
}

static void a_busy_window_restarts_the_lag(void **state)
{
    (void)state;
    start_waits(500, 2);
    assert_int_equal(step(250, 0), 500);
    assert_int_equal(step(500, 0), 500);
    assert_int_equal(step(125, 0), 500);
    assert_int_equal(step(125, 0), 2000);
}

static void being_late_gives_full_speed_and_restarts_the_lag(void **state)
{
    (void)state;
    start_waits(500, 2);
    assert_int_equal(step(125, 0), 500);
    assert_int_equal(bm_governor_late(&governor), UNDIVIDED);
    assert_int_equal(step(250, 0), UNDIVIDED);
    assert_int_equal(step(250, 0), 2 * UNDIVIDED);
}

/* With whole dividers only, rounding the other way would swing between two of them. */
static void settles_under_any_steady_load(void **state)
{
    (void)state;
    bm_governor_rule *const rules[] = {bm_governor_waits, bm_governor_simple_ondemand};
    for (size_t rule = 0; rule < 2; rule++) {
        for (uint32_t work = 0; work <= 1000; work += 7) {
            bm_governor_init(&governor, rules[rule]);
            governor.step = UNDIVIDED;
            const unsigned settled = step(work, 0);
            assert_int_equal(settled % UNDIVIDED, 0);
            assert_true(work * settled / UNDIVIDED <= 1000);
            assert_int_equal(step(work * settled / UNDIVIDED, 0), settled);
        }
    }
}

static uint32_t from_context(bm_governor *self, const bm_governor_load *load)
{
    assert_in_range(load->cycles, 1, UINT16_MAX);
    assert_true(load->owned_cycles <= load->cycles);
    return *(const uint32_t *)self->context;
}

static void any_rule_gets_a_sane_load_and_a_divider_that_exists(void **state)
{
    (void)state;
    const uint32_t cases[][2] = {{0, 512}, {767, 512}, {768, 768}, {UINT32_MAX, 1024}};
    uint32_t wanted = 0;
    bm_governor_init(&governor, from_context);
    governor.context = &wanted;
    governor.fastest = 512;
    governor.slowest = 1200;
    governor.step = 256;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        wanted = cases[i][0];
        assert_int_equal(step(5000, 0), cases[i][1]);
        const bm_governor_load longest = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
        assert_int_equal(bm_governor_step(&governor, &longest), cases[i][1]);
    }
    assert_int_equal(bm_governor_step(&governor, &(bm_governor_load){0, 0, 0}), 512);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simple_ondemand_follows_linux),
        cmocka_unit_test(speeds_up_at_once_and_fully_for_a_queue),
        cmocka_unit_test(ignores_a_saving_within_the_hysteresis),
        cmocka_unit_test(slows_down_after_the_lag_to_the_fastest_that_was_asked),
        cmocka_unit_test(a_busy_window_restarts_the_lag),
        cmocka_unit_test(being_late_gives_full_speed_and_restarts_the_lag),
        cmocka_unit_test(settles_under_any_steady_load),
        cmocka_unit_test(any_rule_gets_a_sane_load_and_a_divider_that_exists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
