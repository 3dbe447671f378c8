#include "bm_governor.h"

#include <stdbool.h>
#include <stddef.h>

/* A share of a window's cycles is in 65,536ths, so a share times a divider fits in 32 bits. */
enum { SHARE_BITS = 16 };

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Rounded up, which errs towards the faster clock. Needs part <= whole < 65,536. */
static uint32_t share(uint32_t part, uint32_t whole)
{
    return ((part << SHARE_BITS) + whole - 1) / whole;
}

static bool above(uint32_t part, uint32_t whole, uint32_t percent)
{
    return part > whole * percent / 100;
}

/* The divider at which the same work would own `percent` of the cycles. */
static uint32_t divider_for(const bm_governor *governor, const bm_governor_load *load,
                            uint32_t percent)
{
    if (load->owned_cycles == 0)
        return governor->slowest;
    return governor->divider * share(lesser(percent, 100), 100) /
           share(load->owned_cycles, load->cycles);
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
    uint32_t wanted = divider_for(governor, load, governor->target_percent);
    /* A saturated bus hides how much more is wanted of it. */
    if (above(load->wait_cycles, load->cycles, governor->wait_percent))
        wanted = governor->fastest;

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
    governor->target_percent = 75;
    governor->wait_percent = 50;
    governor->hysteresis_percent = 10;
    governor->lag_windows = 2;
    governor->divider = governor->fastest;
    governor->calm_windows = 0;
    governor->calm_divider = 0;
}

static bm_governor_load scaled(const bm_governor_load *load)
{
    unsigned shift = 0;
    while (load->cycles >> shift >> SHARE_BITS)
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
    const bm_governor_load window = scaled(load);
    const uint32_t wanted = window.cycles ? governor->rule(governor, &window) : governor->fastest;
    governor->divider = existing_divider(governor, wanted);
    return governor->divider;
}
