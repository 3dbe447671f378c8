#include "discover/phases.h"

#include "wave/sampler.h"

#include <stdlib.h>

enum { ENOUGH_CHANGES = 256, BUSY_CHANGES = 16, MANY_DELAYS = 4 };

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b && a != 1 ? common_divisor(b, a % b) : a;
}

static void count_change(bm_phase_test *t, uint64_t cycle, uint64_t delay)
{
    bm_phase *phase = &t->phase;
    if (phase->changes == 0) {
        phase->first_cycle = cycle;
    } else {
        phase->stride = common_divisor(phase->stride, cycle - t->last_cycle);
        phase->gaps |= BM_BIT((cycle - t->last_cycle) % 64);
    }
    phase->in_time += delay == t->last_delay || phase->changes == 0;
    phase->at_edge += delay == 0;
    phase->changes++;
    t->delays |= BM_BIT(bm_hash_word(delay) % 64);
    t->last_delay = delay;
    t->last_cycle = cycle;
}

/* For the last change at its step. */
static void note_change(bm_phase_test *t, bm_visit *visit, const bm_sieve *sieve, uint64_t change)
{
    const bm_times times = visit->block->times;
    const bm_edges *edges = visit->edges;
    const bm_level level = bm_sieve_level(sieve, change);
    if (level == t->level || visit->done)
        return;
    const uint32_t step = (uint16_t)change, cycle = edges->cycle_at[step];
    const uint64_t edge = cycle ? bm_time_at(times, edges->step_of[cycle - 1]) : t->last_edge;
    if (level != BM_UNSURE && t->level != BM_UNSURE)
        count_change(t, edges->first + cycle, bm_time_at(times, step) - edge);
    visit->done = t->phase.changes == ENOUGH_CHANGES;
    t->level = level;
}

static bm_status test_block(void *context, bm_visit *visit, bm_error *err)
{
    (void)err;
    bm_phase_test *t = &((bm_phases *)context)->tests.items[visit->item];
    const bm_block *block = visit->block;
    const bm_edges *edges = visit->edges;
    bm_sieve sieve = bm_level_sieve(visit, t->range, t->level);
    uint64_t picked[BM_SIEVE_CHANGES], latest = sieve.last;
    while (!bm_sieve_is_empty(&sieve) && !visit->done)
        for (size_t i = 0, count = bm_sieve_pick(&sieve, picked); i < count; latest = picked[i++])
            if ((uint16_t)picked[i] != (uint16_t)latest)
                note_change(t, visit, &sieve, latest);
    note_change(t, visit, &sieve, latest);
    if (edges->count > 0)
        t->last_edge = bm_time_at(block->times, edges->step_of[edges->count - 1]);
    return BM_OK;
}

static uint64_t key_of(const bm_signal *signal, uint32_t clock)
{
    return bm_hash_pair(bm_bits_identity(signal->bits), clock);
}

bm_status bm_phases_want(bm_phases *phases, const bm_candidate *port, uint32_t clock, bm_error *err)
{
    for (uint32_t i = 0; i < port->signal_count; i++) {
        const bm_signal *signal = &port->signals[i];
        if (!bm_candidate_has(port, i, BM_HANDSHAKE) ||
            bm_pass_cost(&phases->discovery->wave->spool, signal->bits) < 3)
            continue;
        uint32_t *index = bm_map_at(&phases->by_key, key_of(signal, clock));
        BM_NEED(index, err);
        if (*index != BM_NONE)
            continue;
        *index = (uint32_t)phases->tests.count;
        const bm_phase_test test = {.range = signal->bits.ranges[0], .level = BM_UNSURE};
        BM_NEED(BM_PUSH(phases->tests, test) && BM_PUSH(phases->items, (bm_pass_item){clock, 1}),
                err);
    }
    return BM_OK;
}

bm_status bm_phases_measure(bm_phases *phases, bm_error *err)
{
    return bm_discovery_pass(phases->discovery, phases->items.items, phases->items.count,
                             test_block, phases, err);
}

static void add_test(bm_phase *sum, const bm_phase_test *t)
{
    const bm_phase *own = &t->phase;
    sum->first_cycle = sum->changes ? sum->first_cycle : own->first_cycle;
    const uint64_t apart =
        BM_MAX(sum->first_cycle, own->first_cycle) - BM_MIN(sum->first_cycle, own->first_cycle);
    sum->stride = common_divisor(common_divisor(sum->stride, own->stride), apart);
    sum->gaps |= own->gaps;
    sum->changes += own->changes;
    sum->in_time += own->in_time;
    sum->at_edge += own->at_edge;
    sum->busy += own->changes >= BUSY_CHANGES;
    sum->scattered += own->changes >= BUSY_CHANGES && BM_BIT_COUNT(t->delays) >= MANY_DELAYS;
}

bm_phase bm_phase_of(const bm_phases *phases, const bm_candidate *port, uint32_t clock)
{
    bm_phase sum = {0};
    for (uint32_t i = 0; i < port->signal_count; i++) {
        const uint32_t index = bm_candidate_has(port, i, BM_HANDSHAKE)
                                   ? bm_map_get(&phases->by_key, key_of(&port->signals[i], clock))
                                   : BM_NONE;
        if (index != BM_NONE && phases->tests.items[index].phase.changes > 0)
            add_test(&sum, &phases->tests.items[index]);
    }
    return sum;
}

void bm_phases_free(bm_phases *phases)
{
    bm_map_free(&phases->by_key);
    free(phases->tests.items);
    free(phases->items.items);
}
