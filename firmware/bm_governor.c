#include "bm_governor.h"

#include <stdbool.h>
#include <stddef.h>

/* A window is scaled to this many bits, so that its cycles times a divider fit in 32. */
enum { WINDOW_BITS = 16 };

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static bool above(uint32_t part, uint32_t whole, uint32_t percent)
{
    return lesser(part, UINT32_MAX / 100) * 100 > whole * percent;
}

/* The divider at which the same work would own `percent` of the cycles. Each rounding errs towards
 * the faster clock. */
static uint32_t divider_for(const bm_governor *governor, const bm_governor_load *load,
                            uint32_t percent)
{
    if (load->owned_cycles == 0)
        return governor->slowest;
    const uint32_t target_cycles = load->cycles * lesser(percent, 100) / 100;
    return governor->divider * target_cycles / load->owned_cycles;
}

uint32_t bm_governor_simple_ondemand(bm_governor *governor, const bm_governor_load *load)
{
    enum { UP_PERCENT = 90, HOLD_PERCENT = 85, TARGET_PERCENT = 88 };

    if (above(load->owned_cycles, load->cycles, UP_PERCENT))
        return governor->fastest;
    if (above(load->owned_cycles, load->cycles, HOLD_PERCENT))
        return governor->divider;
    return divider_for(governor, load, TARGET_PERCENT);
}

/* Gives the fastest of the dividers that the last lag_windows windows asked for, once there are
 * that many. */
static uint32_t slow_down_late(bm_governor *governor, uint32_t wanted)
{
    if (governor->calm_windows == 0 || wanted < governor->calm_divider)
        governor->calm_divider = wanted;
    if (++governor->calm_windows < governor->lag_windows)
        return governor->divider;
    governor->calm_windows = 0;
    return governor->calm_divider;
}

uint32_t bm_governor_waits(bm_governor *governor, const bm_governor_load *load)
{
    /* A queue hides how much more is wanted of the bus. */
    if (above(load->wait_cycles, load->cycles, governor->wait_percent)) {
        governor->calm_windows = 0;
        return governor->fastest;
    }

    const uint32_t wanted = divider_for(governor, load, governor->target_percent);
    if (above(wanted, governor->divider, 100u + governor->hysteresis_percent))
        return slow_down_late(governor, wanted);
    governor->calm_windows = 0;
    return lesser(wanted, governor->divider);
}

void bm_governor_init(bm_governor *governor, bm_governor_rule *rule)
{
    governor->rule = rule;
    governor->context = NULL;
    governor->fastest = BM_GOVERNOR_UNDIVIDED;
    governor->slowest = 8 * BM_GOVERNOR_UNDIVIDED;
    governor->step = 1;
    governor->target_percent = 78;
    governor->wait_percent = 90;
    governor->hysteresis_percent = 5;
    governor->lag_windows = 1;
    governor->divider = governor->fastest;
    governor->calm_windows = 0;
    governor->calm_divider = 0;
}

static bm_governor_load scaled(const bm_governor_load *load)
{
    unsigned shift = 0;
    while (load->cycles >> shift >> WINDOW_BITS)
        shift++;
    return (bm_governor_load){
        .cycles = load->cycles >> shift,
        .owned_cycles = lesser(load->owned_cycles, load->cycles) >> shift,
        .wait_cycles = load->wait_cycles >> shift,
    };
}

static uint16_t existing_divider(const bm_governor *governor, uint32_t wanted)
{
    wanted = lesser(wanted, governor->slowest);
    if (wanted <= governor->fastest)
        return governor->fastest;
    if (governor->step > 1)
        wanted -= (wanted - governor->fastest) % governor->step;
    return (uint16_t)wanted;
}

uint16_t bm_governor_step(bm_governor *governor, const bm_governor_load *load)
{
    /* The copy is made only if needed, since on a saturated bus each access delays the answer. */
    bm_governor_load copy;
    if (load->cycles >> WINDOW_BITS || load->owned_cycles > load->cycles) {
        copy = scaled(load);
        load = &copy;
    }
    const uint32_t wanted = load->cycles ? governor->rule(governor, load) : governor->fastest;
    governor->divider = existing_divider(governor, wanted);
    return governor->divider;
}

uint16_t bm_governor_late(bm_governor *governor)
{
    governor->calm_windows = 0;
    governor->divider = governor->fastest;
    return governor->divider;
}
