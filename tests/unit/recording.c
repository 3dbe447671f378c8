#include "recording.h"

#include "base/map.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

recording *recording_new(size_t masters)
{
    recording *run = test_calloc(1, sizeof *run);
    run->store = bm_store_new(1 << 20);
    run->result = bm_result_new("drawn.vcd", "vcd");
    assert_non_null(bm_result_add_arbiter(run->result, "grant", masters));
    run->clock.store = run->store;
    for (size_t i = 0; i < masters; i++) {
        run->masters[i] =
            (bm_master_activity){{.store = run->store}, {.store = run->store}, BM_NONE};
        run->result->arbiters.items->total.masters[i] = (bm_master_cycles){0};
    }
    run->port = (bm_port_activity){&run->clock, true, .bitmaps[BM_BUSY].store = run->store};
    run->arbiter = (bm_arbiter_activity){&run->clock, true, .masters = run->masters};
    run->activity = (bm_activity){BM_ZS_PER_PS, &run->port, &run->arbiter, 1};
    return run;
}

void recording_free(recording *run)
{
    bm_clock_advice_free(&run->advice);
    for (size_t i = 0; i < MOST_MASTERS; i++) {
        bm_bitmap_free(&run->masters[i].request);
        bm_bitmap_free(&run->masters[i].grant);
    }
    bm_bitmap_free(&run->port.bitmaps[BM_BUSY]);
    free(run->clock.pages.items);
    bm_result_free(run->result);
    bm_store_free(run->store);
    test_free(run);
}

static void set_bit(bm_bitmap *bitmap, uint64_t cycle)
{
    bm_bitmap_put_word(bitmap, cycle - cycle % 64, UINT64_C(1) << cycle % 64);
}

void recording_cycle(recording *run, unsigned requests, unsigned grants)
{
    bm_arbiter *arbiter = run->result->arbiters.items;
    const uint64_t cycle = arbiter->total.period.cycles++;
    for (size_t i = 0; i < arbiter->master_count; i++) {
        const bool requested = requests >> i & 1, granted = grants >> i & 1;
        if (requested)
            set_bit(&run->masters[i].request, cycle);
        if (granted)
            set_bit(&run->masters[i].grant, cycle);
        arbiter->total.masters[i].owned_cycles += granted;
        arbiter->total.masters[i].unrequested_cycles += granted && !requested;
        arbiter->total.masters[i].wait_cycles += requested && !granted;
    }
}

static void draw_column(recording *run, const char *const *rows, size_t column)
{
    const bm_arbiter *arbiter = run->result->arbiters.items;
    unsigned requests = 0, grants = 0;
    for (size_t i = 0; i < arbiter->master_count; i++) {
        const char mark = rows[i][column];
        requests |= (unsigned)(mark == 'w' || mark == '#') << i;
        grants |= (unsigned)(mark != 'w' && mark != '.') << i;
    }
    if (rows[0][column] == 'b') {
        const uint64_t cycle = arbiter->total.period.cycles;
        set_bit(&run->port.bitmaps[BM_BUSY], cycle);
        run->masters[0].port = 0;
    }
    recording_cycle(run, requests, grants);
}

void recording_draw(recording *run, unsigned times, const char *const *rows)
{
    for (unsigned time = 0; time < times; time++)
        for (size_t column = 0; rows[0][column]; column++)
            draw_column(run, rows, column);
}

/* Cycle n is sampled at n + 1 periods, so a line that it is first to see changed at n. */
void recording_finish(recording *run)
{
    bm_arbiter *arbiter = run->result->arbiters.items;
    const uint64_t cycles = arbiter->total.period.cycles;
    for (uint64_t cycle = 0; cycle < cycles; cycle += 2) {
        const uint64_t times[] = {(cycle + 1) * PERIOD_PS, (cycle + 2) * PERIOD_PS};
        assert_int_equal(bm_cycles_append(&run->clock, times, 2, &run->err), BM_OK);
    }
    for (size_t i = 0; i < arbiter->master_count; i++) {
        assert_int_equal(bm_bitmap_finish(&run->masters[i].request, &run->err), BM_OK);
        assert_int_equal(bm_bitmap_finish(&run->masters[i].grant, &run->err), BM_OK);
    }
    assert_int_equal(bm_bitmap_finish(&run->port.bitmaps[BM_BUSY], &run->err), BM_OK);
    assert_int_equal(bm_store_seal(run->store, &run->err), BM_OK);
    arbiter->identity.clock_hz = 1e12 / PERIOD_PS;
    arbiter->total.period.end_ps = arbiter->total.period.measured_ps = cycles * PERIOD_PS;
}

const bm_clock_bus *recording_advise(recording *run, bm_clock_options options)
{
    bm_clock_advice_free(&run->advice);
    if (bm_clock_advise(run->result, &run->activity, &options, &run->advice, &run->err) != BM_OK)
        return NULL;
    assert_int_equal(run->advice.buses.count, 1);
    return run->advice.buses.items;
}
