/* Routing, swapping and sampling, against a model in which time passes between any two register
 * accesses. */
#include "counters_model.h"
#include "cpu/bm_node.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { CAPACITY = 4096 };

static const bm_event events[] = {
    {"cycles", {{0, 0}, {1, 0}}},         {"loads", {{0, 2}, {1, 2}}},
    {"bus-wait", {{2, 4}, {2, 5}}},       {"dma-busy", {{2, 7}, {2, 7}}},
    {"fpu", {{0, 9}, {BM_NO_ISLAND, 0}}},
};

/* A node, and what an onlooker saw of each of its threads. */
typedef struct {
    bm_debug_bus bus;
    bm_node node;
    bm_node_setup setup;
    uint32_t buffers[2][CAPACITY];
    struct {
        uint64_t cycles, loads, waits;
        uint32_t pcs[CAPACITY], overflows;
    } truth[2];
} rig;

static rig rigs[MODEL_NODES];
static uint32_t random_state;

static uint32_t next_random(void)
{
    random_state = random_state * 1664525 + 1013904223;
    return random_state >> 16;
}

static int reset(void **state)
{
    (void)state;
    memset(models, 0, sizeof models);
    memset(rigs, 0, sizeof rigs);
    model_before_access = NULL;
    random_state = 1;
    for (unsigned n = 0; n < MODEL_NODES; n++) {
        rigs[n].bus = (bm_debug_bus){(uintptr_t)n * MODEL_STRIDE, events, 5};
        rigs[n].node = (bm_node){.bus = &rigs[n].bus, .index = n};
    }
    return 0;
}

/* Both threads sample their loads; their other events differ in kind and in lane. */
static void start(unsigned n, uint32_t even_period, uint32_t odd_period)
{
    static const char *const even[] = {"loads", "bus-wait", NULL};
    static const char *const odd[] = {"loads", "cycles", "bus-wait", NULL};
    rig *r = &rigs[n];
    r->setup.threads[0] = (bm_thread_setup){even, even_period, r->buffers[0], CAPACITY};
    r->setup.threads[1] = (bm_thread_setup){odd, odd_period, r->buffers[1], CAPACITY};
    assert_int_equal(bm_node_start(&r->node, &r->setup).reason, BM_ACCEPTED);
}

/* A cycle with the loads and waits of the threads whose bits are set. No two PCs are alike. */
static void cycle(unsigned n, uint32_t loads, uint32_t waits)
{
    counters_model *model = &models[n];
    const uint32_t signals[] = {1 | (loads & 1) << 2, 1 | (loads >> 1 & 1) << 2, (waits & 3) << 4};
    const uint32_t pc[] = {model->now, 0x80000000 | model->now};
    if (model->run) {
        const unsigned owner = model->owner;
        const uint32_t period = rigs[n].setup.threads[owner].sample_period;
        const bool load = loads >> owner & 1;
        rigs[n].truth[owner].cycles++;
        rigs[n].truth[owner].waits += waits >> owner & 1;
        rigs[n].truth[owner].loads += load;
        if (load && period && rigs[n].truth[owner].loads % period == 0)
            rigs[n].truth[owner].pcs[rigs[n].truth[owner].overflows++] = pc[owner];
    }
    model_cycle(model, signals, pc);
}

static void take_interrupts(unsigned n)
{
    for (unsigned thread = 0; thread < 2; thread++)
        if (models[n].pending[thread])
            bm_node_sample(&rigs[n].node, thread);
}

static void assert_matches_truth(const rig *r)
{
    for (unsigned thread = 0; thread < 2; thread++) {
        bm_thread_counts counts;
        bm_node_counts(&r->node, thread, &counts);
        assert_int_equal(counts.running_cycles, r->truth[thread].cycles);
        assert_int_equal(counts.raw[0], r->truth[thread].loads);
        assert_int_equal(counts.raw[thread ? 2 : 1], r->truth[thread].waits);
        assert_false(counts.limit);
        assert_int_equal(r->node.threads[thread].ring.added, r->truth[thread].overflows);
        assert_memory_equal(r->buffers[thread], r->truth[thread].pcs, sizeof r->buffers[thread]);
    }
}

static void the_source_drives_and_the_others_pass(void **state)
{
    (void)state;
    assert_int_equal(bm_events_route(&rigs[0].bus, 1, NAMES("bus-wait", "loads")).reason, 0);
    assert_int_equal(models[0].route[0], 0x4040);
    assert_int_equal(models[0].route[1], 0x8240);
    assert_int_equal(models[0].route[2], 0x4085);

    bm_events_reset(&rigs[0].bus);
    assert_int_equal(models[0].route[0] | models[0].route[1] | models[0].route[2], 0);
}

static void a_refused_route_names_the_event_and_changes_nothing(void **state)
{
    (void)state;
    const struct {
        const char *const *names;
        const char *event, *why;
    } cases[] = {
        {NAMES("cycles", "load"), "load", "no event has this name"},
        {NAMES("loadss"), "loadss", "no event has this name"},
        {NAMES("fpu"), "fpu", "no island has this event for this thread"},
        {NAMES("cycles", "loads", "bus-wait", "dma-busy"), "dma-busy",
         "the debug bus has no lane left for this event"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        models[0].route[1] = 0x1234;
        const bm_verdict verdict = bm_events_route(&rigs[0].bus, 1, cases[i].names);
        assert_string_equal(bm_reason_text(verdict.reason), cases[i].why);
        assert_string_equal(verdict.event, cases[i].event);
        assert_int_equal(models[0].route[1], 0x1234);
    }
    const bm_debug_bus absent = {(uintptr_t)MODEL_NODES * MODEL_STRIDE, events, 5};
    assert_int_equal(bm_events_route(&absent, 0, NAMES("cycles")).reason, BM_REFUSED_NO_HARDWARE);
}

static void a_bad_setup_is_refused(void **state)
{
    (void)state;
    uint32_t buffer[4];
    const bm_thread_setup plain = {.events = NAMES("cycles")};
    const struct {
        bm_node_setup setup;
        bm_reason reason;
    } cases[] = {
        {{.slice_cycles = 0}, BM_REFUSED_NO_EVENTS},
        {{.threads = {plain, {NULL, 10, buffer, 4}}}, BM_REFUSED_NO_EVENTS},
        {{.threads = {plain}, .slice_cycles = 255}, BM_REFUSED_SLICE},
        {{.threads = {plain}, .slice_cycles = (1u << 30) + 1}, BM_REFUSED_SLICE},
        {{.threads = {{plain.events, 10, buffer, 3}}}, BM_REFUSED_BUFFER},
        {{.threads = {{plain.events, 10, NULL, 4}}}, BM_REFUSED_BUFFER},
        {{.threads = {plain, {.events = NAMES("fpu")}}}, BM_REFUSED_NOT_WIRED},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(bm_node_start(&rigs[0].node, &cases[i].setup).reason, cases[i].reason);
        assert_false(models[0].run);
    }
    start(0, 0, 0);
    assert_int_equal(bm_node_start(&rigs[0].node, &rigs[0].setup).reason, BM_REFUSED_RUNNING);
}

/* The swap's steps are the gaps around its register accesses. */
static unsigned step, overflow_step, handler_step;

static void swap_step(void)
{
    cycle(0, step == overflow_step ? 3 : 0, 3);
    if (step == handler_step)
        take_interrupts(0);
    step++;
}

/* With a period of 1, any load that is counted overflows. Gives the number that did. */
static uint32_t swap_with_overflow(unsigned owner, bool one_waiting)
{
    reset(NULL);
    start(0, 1, 1);
    if (owner == 1)
        bm_node_swap(&rigs[0].node);
    if (one_waiting) /* of the thread that is leaving, when the other's comes */
        cycle(0, 3, 0);

    step = 0;
    model_before_access = swap_step;
    bm_node_swap(&rigs[0].node);
    model_before_access = NULL;
    swap_step();

    take_interrupts(0);
    bm_node_stop(&rigs[0].node);
    assert_matches_truth(&rigs[0]);
    return rigs[0].truth[0].overflows + rigs[0].truth[1].overflows;
}

static void no_overflow_is_lost_at_any_step_of_the_swap(void **state)
{
    (void)state;
    for (unsigned owner = 0; owner < 2; owner++) {
        swap_with_overflow(owner, false);
        const unsigned steps = step;
        assert_true(steps >= 13);
        for (overflow_step = 0; overflow_step < steps; overflow_step++) {
            /* The counters run before the swap's first access, and from its last but one. */
            const bool counted = overflow_step == 0 || overflow_step >= steps - 2;
            for (handler_step = 0; handler_step <= steps; handler_step++) {
                assert_int_equal(swap_with_overflow(owner, false), counted);
                if (overflow_step > 0)
                    assert_int_equal(swap_with_overflow(owner, true), counted + 1);
            }
        }
    }
}

static void swap_during_handler(void)
{
    if (step++ != handler_step)
        return;
    bm_node_swap(&rigs[0].node);
    cycle(0, 3, 0);
}

static void a_swap_may_come_at_any_step_of_the_handler(void **state)
{
    for (handler_step = 0; handler_step < 3; handler_step++) {
        reset(state);
        start(0, 1, 1);
        cycle(0, 3, 0);
        step = 0;
        model_before_access = swap_during_handler;
        bm_node_sample(&rigs[0].node, 0);
        model_before_access = NULL;
        take_interrupts(0);
        bm_node_stop(&rigs[0].node);
        assert_int_equal(rigs[0].truth[1].overflows, 1);
        assert_matches_truth(&rigs[0]);
    }
}

static void random_cycle_on_every_node(void)
{
    for (unsigned n = 0; n < MODEL_NODES; n++) {
        cycle(n, next_random(), next_random());
        take_interrupts(n);
    }
}

static void every_nth_event_is_sampled_on_every_node(void **state)
{
    (void)state;
    for (unsigned n = 0; n < MODEL_NODES; n++) {
        models[n].now = UINT32_MAX - 1000;
        start(n, 3 + n, 7 + n);
    }
    model_before_access = random_cycle_on_every_node;
    for (unsigned swap = 0; swap < 600; swap++)
        bm_node_swap(&rigs[next_random() % MODEL_NODES].node);
    model_before_access = NULL;

    for (unsigned n = 0; n < MODEL_NODES; n++) {
        bm_node_stop(&rigs[n].node);
        assert_true(rigs[n].truth[1].overflows > 100);
        assert_matches_truth(&rigs[n]);
        assert_int_equal(rigs[n].node.enabled_cycles, models[n].now + 1001);
    }
}

static void slices_alternate_from_the_even_thread_and_are_jittered(void **state)
{
    (void)state;
    rigs[0].setup.slice_cycles = 1000;
    start(0, 0, 0);
    unsigned tenths[10] = {0};
    for (unsigned slice = 0; slice < 10000; slice++) {
        assert_int_equal(models[0].owner, slice % 2);
        assert_in_range(models[0].slice, 500, 1499);
        tenths[(models[0].slice - 500) / 100]++;
        bm_node_swap(&rigs[0].node);
    }
    for (unsigned i = 0; i < 10; i++)
        assert_in_range(tenths[i], 900, 1100);
}

static void a_lone_thread_keeps_the_counters(void **state)
{
    (void)state;
    const bm_node_setup setup = {.threads[1] = {NAMES("cycles"), 5, rigs[0].buffers[1], CAPACITY}};
    assert_int_equal(bm_node_start(&rigs[0].node, &setup).reason, BM_ACCEPTED);
    assert_int_equal(models[0].owner, 1);
    cycle(0, 0, 0);
    bm_node_swap(&rigs[0].node);
    assert_int_equal(models[0].left, 4);
    assert_int_equal(models[0].owner, 1);
    assert_true(models[0].run);
}

static void a_swap_after_the_stop_does_nothing(void **state)
{
    (void)state;
    start(0, 0, 0);
    bm_node_stop(&rigs[0].node);
    bm_node_swap(&rigs[0].node);
    assert_false(models[0].run);
    assert_int_equal(models[0].slice | models[0].route[0] | models[0].route[2], 0);
}

static void a_full_buffer_counts_what_it_drops(void **state)
{
    (void)state;
    uint32_t buffer[2];
    const bm_node_setup setup = {.threads[0] = {NAMES("cycles"), 1, buffer, 2}};
    assert_int_equal(bm_node_start(&rigs[0].node, &setup).reason, BM_ACCEPTED);
    for (unsigned i = 0; i < 5; i++) {
        cycle(0, 0, 0);
        bm_node_sample(&rigs[0].node, 0);
        bm_node_sample(&rigs[0].node, 0); /* spurious */
    }
    assert_int_equal(rigs[0].node.threads[0].ring.added, 2);
    assert_int_equal(rigs[0].node.threads[0].ring.dropped, 3);
    assert_int_equal(buffer[1], 1);
}

static void totals_pass_32_bits_and_a_saturated_slice_is_flagged(void **state)
{
    (void)state;
    bm_thread_counts counts;
    start(0, 0, 0);
    for (unsigned slice = 0; slice < 4; slice++) {
        models[0].now += 3000000000;
        models[0].running = models[0].count[0] = 3000000000;
        bm_node_swap(&rigs[0].node);
    }
    bm_node_counts(&rigs[0].node, 0, &counts);
    assert_int_equal(counts.raw[0], 6000000000);
    assert_int_equal(counts.enabled_cycles, 12000000000);
    assert_false(counts.limit);

    models[0].running = UINT32_MAX;
    bm_node_swap(&rigs[0].node);
    bm_node_counts(&rigs[0].node, 0, &counts);
    assert_true(counts.limit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_source_drives_and_the_others_pass, reset),
        cmocka_unit_test_setup(a_refused_route_names_the_event_and_changes_nothing, reset),
        cmocka_unit_test_setup(a_bad_setup_is_refused, reset),
        cmocka_unit_test_setup(no_overflow_is_lost_at_any_step_of_the_swap, reset),
        cmocka_unit_test_setup(a_swap_may_come_at_any_step_of_the_handler, reset),
        cmocka_unit_test_setup(every_nth_event_is_sampled_on_every_node, reset),
        cmocka_unit_test_setup(slices_alternate_from_the_even_thread_and_are_jittered, reset),
        cmocka_unit_test_setup(a_lone_thread_keeps_the_counters, reset),
        cmocka_unit_test_setup(a_swap_after_the_stop_does_nothing, reset),
        cmocka_unit_test_setup(a_full_buffer_counts_what_it_drops, reset),
        cmocka_unit_test_setup(totals_pass_32_bits_and_a_saturated_slice_is_flagged, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
