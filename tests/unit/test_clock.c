/* The replay, on recordings whose answers can be worked out on paper. */
#include "recording.h"

#include <math.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

#define NO_OPTIONS ((bm_clock_options){0})

static const bm_clock_bus *with_slack(recording *run, uint64_t ns)
{
    const bm_slack slack = {NULL, {BM_TIME, .time = ns * BM_ZS_PER_NS}};
    return recording_advise(run, (bm_clock_options){.slacks = &slack, .slack_count = 1});
}

/* The search stops at the last step of 0.25% that is not below the true answer. */
static void assert_just_above(double hz, double exact_hz)
{
    assert_in_range((uint64_t)hz, (uint64_t)(exact_hz * 0.9999), (uint64_t)(exact_hz * 1.0026));
}

static bool says(const bm_texts *texts, const char *words)
{
    for (size_t i = 0; i < texts->count; i++)
        if (strstr(texts->items[i], words))
            return true;
    return false;
}

static void idle(recording *run, unsigned cycles)
{
    for (unsigned i = 0; i < cycles; i++)
        recording_cycle(run, 0, 0);
}

/* Ten cycles from request to finish take 100 ns; with 100 ns more they may take 20 ns each. */
static void a_lone_tenure_stretches_into_its_slack(void **state)
{
    (void)state;
    recording *run = recording_new(1);
    DRAW(run, 1, ".....w#########");
    idle(run, 1000);
    recording_finish(run);
    const bm_clock_bus *bus = with_slack(run, 100);
    assert_just_above(bus->slowest_hz, 50e6);
    assert_int_equal(bus->limit.request_ps, 5 * PERIOD_PS);
    assert_in_range(bus->limit.late_ps, 99500, 100100);
    assert_int_equal(bus->warnings.count, 0);
    assert_just_above(with_slack(run, 0)->slowest_hz, 100e6);
    recording_free(run);
}

/* Together they take 2 + 2 + 3 + 2 cycles from the first request, which is 90 ns. */
static void queued_tenures_pay_the_dead_cycles(void **state)
{
    (void)state;
    recording *run = recording_new(2);
    DRAW(run, 1, ".ww##......", "..wwwwww##.");
    idle(run, 1000);
    recording_finish(run);
    const bm_clock_bus *bus = with_slack(run, 90);
    assert_int_equal(bus->grant_delay_cycles, 2);
    assert_int_equal(bus->dead_cycles, 3);
    assert_just_above(bus->slowest_hz, 50e6);
    assert_string_equal(bus->limit.master, "1");
    recording_free(run);
}

typedef enum { UPWARDS, DOWNWARDS, ODD_PRIORITY, OLDEST, AT_RANDOM } arbiter_kind;

static unsigned next_random(uint32_t *seed, unsigned below)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 16) % below;
}

static unsigned choose(arbiter_kind kind, const unsigned *waited, unsigned last, uint32_t *seed)
{
    static const unsigned priority[MOST_MASTERS] = {2, 0, 3, 1};
    const unsigned first = kind == AT_RANDOM ? next_random(seed, MOST_MASTERS) : last + 1;
    unsigned best = MOST_MASTERS;
    for (unsigned i = 0; i < MOST_MASTERS; i++) {
        unsigned master = (first + i) % MOST_MASTERS;
        if (kind == DOWNWARDS)
            master = (last + MOST_MASTERS - 1 - i) % MOST_MASTERS;
        if (kind == ODD_PRIORITY)
            master = priority[i];
        const bool older = best < MOST_MASTERS && kind == OLDEST && waited[master] > waited[best];
        if (waited[master] && (best == MOST_MASTERS || older))
            best = master;
    }
    return best;
}

/* Four masters that ask at random, and a registered arbiter with one dead cycle. */
static recording *contended(arbiter_kind kind, unsigned cycles)
{
    recording *run = recording_new(MOST_MASTERS);
    unsigned waited[MOST_MASTERS] = {0}, owner = 0, left = 0;
    uint32_t seed = 1;
    idle(run, 2);
    for (unsigned cycle = 0; cycle < cycles; cycle++) {
        unsigned requests = 0;
        for (unsigned i = 0; i < MOST_MASTERS; i++) {
            waited[i] += waited[i] || next_random(&seed, 12) == 0;
            requests |= (unsigned)(waited[i] > 0) << i;
        }
        recording_cycle(run, requests, left ? 1u << owner : 0);
        if (left > 0 && --left == 0) {
            waited[owner] = 0;
        } else if (left == 0 && requests) {
            owner = choose(kind, waited, owner, &seed);
            left = 1 + next_random(&seed, 3);
        }
    }
    recording_finish(run);
    return run;
}

static void assert_policy(arbiter_kind kind, const char *policy, const char *order)
{
    recording *run = contended(kind, 4000);
    const bm_clock_bus *bus = with_slack(run, 0);
    assert_string_equal(bus->policy, policy);
    for (size_t i = 0; order[i]; i++)
        assert_int_equal(bus->order[i][0], order[i]);
    assert_true(bus->contested_grants > 100);
    assert_int_equal(bus->contradictions, 0);
    assert_int_equal(bus->dead_cycles, 1);
    if (*order) /* first-come's ties are open */
        assert_just_above(bus->slowest_hz, 100e6);
    recording_free(run);
}

static void each_policy_is_recognised_and_gives_the_recording_back(void **state)
{
    (void)state;
    assert_policy(UPWARDS, "round-robin", "0123");
    assert_policy(DOWNWARDS, "round-robin", "3210");
    assert_policy(ODD_PRIORITY, "fixed-priority", "2031");
    assert_policy(OLDEST, "first-come", "");
}

static void an_arbiter_with_no_rule_is_warned_of(void **state)
{
    (void)state;
    recording *run = contended(AT_RANDOM, 4000);
    const bm_clock_bus *bus = with_slack(run, 1000);
    assert_true(bus->contradictions > 50);
    assert_true(says(&bus->warnings, "No policy fits"));
    assert_true(says(&bus->warnings, "Even at the recorded clock"));
    recording_free(run);
}

static void a_given_order_goes_before_the_inferred_one(void **state)
{
    (void)state;
    recording *run = contended(ODD_PRIORITY, 4000);
    const bm_clock_bus *bus =
        recording_advise(run, (bm_clock_options){.policy = "fixed-priority:1,0,1"});
    for (size_t i = 0; i < MOST_MASTERS; i++)
        assert_int_equal(bus->order[i][0], "1023"[i]);
    assert_true(bus->contradictions > 0);
    assert_null(recording_advise(run, (bm_clock_options){.policy = "fixed-priority:1,7"}));
    recording_free(run);
}

/* Enough tenures to fill the demand's memory, so that most are read back from its file. */
static void a_long_recording_is_replayed_to_its_end(void **state)
{
    (void)state;
    recording *run = recording_new(1);
    DRAW(run, 450000, ".w#.........");
    DRAW(run, 1, ".w###################.");
    recording_finish(run);
    const bm_clock_bus *bus = with_slack(run, 50);
    assert_int_equal(bus->grants, 450001);
    assert_int_equal(bus->limit.request_ps, UINT64_C(5400001) * PERIOD_PS);
    /* Twenty cycles in 250 ns, less up to one for where the request falls between two edges. */
    assert_in_range((uint64_t)bus->slowest_hz, 76000000, 80300000);
    recording_free(run);
}

static void assert_work(const char *first, const char *second, double cycles, const char *warning)
{
    recording *run = recording_new(2);
    DRAW(run, 10, first, second);
    recording_finish(run);
    const bm_clock_bus *bus = recording_advise(run, NO_OPTIONS);
    assert_true(fabs(bus->load * (double)strlen(first) - cycles) < 1e-9);
    assert_int_equal(says(&bus->warnings, "No port tells"), warning != NULL);
    assert_true(!warning || says(&bus->warnings, warning));
    recording_free(run);
}

static void a_grant_with_no_request_is_work_unless_it_is_parked(void **state)
{
    (void)state;
    assert_work(".w#ggg..........", "........w#gg....", 7, NULL);
    assert_work(".w####gggg........", "gg.......w###ggggg", 7, "count as parked");
    assert_work(".w#ggggggg........", "gg.......w#ggggggg", 18, "count as work");
    assert_work(".w#bbgggggggg.....", "............w##...", 5, NULL);
    /* A pause in a grant is work if it keeps another waiting, or if grants are not left up. */
    assert_work(".w#bggg#b.........", "...wwwwwww##......", 9, NULL);
    assert_work(".w#bgg#b.............", "..........w##........", 8, NULL);
    assert_work("gg#bgggg#bgggggg", "................", 4, NULL);
}

static void a_master_that_is_never_served_is_warned_of(void **state)
{
    (void)state;
    recording *run = recording_new(2);
    DRAW(run, 10, ".w###", "wwwww");
    recording_finish(run);
    assert_true(says(&with_slack(run, 10)->warnings, "Master 1 waited 50 cycles"));
    recording_free(run);
}

/* It owns 4 of every 10 cycles, so it needs 40 MHz at the least. */
static void a_slack_that_only_the_end_of_the_recording_meets_is_warned_of(void **state)
{
    (void)state;
    recording *run = recording_new(1);
    DRAW(run, 100, ".....w####");
    recording_finish(run);
    assert_true(says(&with_slack(run, 50000)->warnings, "Below 40 MHz"));
    assert_int_equal(with_slack(run, 100)->warnings.count, 0);
    recording_free(run);
}

static void the_curve_agrees_with_each_slack_on_its_own(void **state)
{
    (void)state;
    recording *run = contended(UPWARDS, 2000);
    const bm_clock_bus *bus = recording_advise(run, NO_OPTIONS);
    bm_clock_point curve[5];
    assert_true(bus->point_count >= BM_COUNT(curve));
    memcpy(curve, bus->curve, sizeof curve);
    const uint64_t slacks_ns[] = {50, 100, 200, 500, 1000};
    for (size_t i = 0; i < BM_COUNT(curve); i++) {
        assert_int_equal(curve[i].slack_ps, slacks_ns[i] * 1000);
        assert_true(with_slack(run, slacks_ns[i])->slowest_hz == curve[i].slowest_hz);
    }
    recording_free(run);
}

/* Each turn is 100 ns of thought and 10 cycles. A slack of 10 us on 100 turns lets each take
 * 300 ns: 20 ns a cycle, and half as long again. */
static void a_dependent_master_falls_behind_instead_of_queueing(void **state)
{
    (void)state;
    recording *run = recording_new(1);
    DRAW(run, 100, "..........w#########");
    recording_finish(run);
    const bm_slack slack = {NULL, {BM_CYCLES, .cycles = 1000}};
    const char *const dependent = "0";
    const bm_clock_bus *bus = recording_advise(
        run, (bm_clock_options){&slack, 1, .dependents = &dependent, .dependent_count = 1});
    assert_in_range((uint64_t)bus->slowest_hz, 46000000, 50200000);
    assert_float_equal(bus->masters[0].slowdown, 0.5, 0.01);
    recording_free(run);
}

/* With 44% owned, simple_ondemand halves the clock after the first window, and then sees 88%. */
static void a_governor_settles_where_its_rule_says(void **state)
{
    (void)state;
    recording *run = recording_new(1);
    DRAW(run, 500,
         "...w"
         "############################################"
         "....................................................");
    recording_finish(run);
    const bm_clock_governed *governed =
        &recording_advise(run, (bm_clock_options){.governor = "simple_ondemand"})->governed;
    assert_int_equal(governed->window_cycles, 1000);
    assert_in_range(governed->windows, 25, 26);
    assert_true(governed->switches >= 1);
    assert_in_range((uint64_t)governed->mean_hz, 50500000, 52000000);
    recording_free(run);
}

/* An idle window takes the clock to an eighth. A tenure of 100 cycles then takes 8 us, not 1. */
static void a_governor_that_has_slowed_down_delays_a_burst(void **state)
{
    (void)state;
    recording *run = recording_new(1);
    idle(run, 2000);
    recording_cycle(run, 1, 0);
    DRAW(run, 99, "#");
    idle(run, 6000);
    recording_finish(run);
    const bm_clock_governed *governed =
        &recording_advise(run, (bm_clock_options){.governor = "simple_ondemand"})->governed;
    assert_int_equal(governed->switches, 1);
    assert_int_equal(governed->worst.late_ps, 7000000);
    assert_int_equal(governed->worst.request_ps, 2000 * PERIOD_PS);
    assert_true(fabs(governed->mean_hz - (1000 + 7100 / 8.0) / 81e-6) < 1);
    recording_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_tenure_stretches_into_its_slack),
        cmocka_unit_test(queued_tenures_pay_the_dead_cycles),
        cmocka_unit_test(each_policy_is_recognised_and_gives_the_recording_back),
        cmocka_unit_test(an_arbiter_with_no_rule_is_warned_of),
        cmocka_unit_test(a_given_order_goes_before_the_inferred_one),
        cmocka_unit_test(a_long_recording_is_replayed_to_its_end),
        cmocka_unit_test(a_grant_with_no_request_is_work_unless_it_is_parked),
        cmocka_unit_test(a_master_that_is_never_served_is_warned_of),
        cmocka_unit_test(a_slack_that_only_the_end_of_the_recording_meets_is_warned_of),
        cmocka_unit_test(the_curve_agrees_with_each_slack_on_its_own),
        cmocka_unit_test(a_dependent_master_falls_behind_instead_of_queueing),
        cmocka_unit_test(a_governor_settles_where_its_rule_says),
        cmocka_unit_test(a_governor_that_has_slowed_down_delays_a_burst),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
