/* Turns each window's load into a divider for the bus clock.
 *
 * It touches no register and uses 32-bit integers only, so the same code runs on a chip and on the
 * host. A divider is in 256ths, as bm_clock_divider takes it: the clock is the undivided one times
 * BM_GOVERNOR_UNDIVIDED / divider. */
#ifndef BM_GOVERNOR_H
#define BM_GOVERNOR_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BM_GOVERNOR_UNDIVIDED 256u

/* One window, in bus cycles. */
typedef struct {
    uint32_t cycles;
    uint32_t owned_cycles; /* with any grant */
    uint32_t wait_cycles;  /* summed over the masters, so it may pass `cycles`; 0 if not measured */
} bm_governor_load;

typedef struct bm_governor bm_governor;

/* The replaceable part: the divider that the next window should have. It need not exist. The load
 * was measured at governor->divider, and is scaled so that `cycles` is from 1 to 65,535. */
typedef uint32_t bm_governor_rule(bm_governor *governor, const bm_governor_load *load);

/* bm_governor_init fills it in; after that, change any setting. */
struct bm_governor {
    bm_governor_rule *rule;
    void *context; /* for a rule of your own */

    /* The dividers that exist: fastest, fastest + step, and so on up to slowest. */
    uint16_t fastest, slowest, step;

    /* Settings of bm_governor_waits. */
    uint8_t target_percent;     /* the share of cycles that should be owned */
    uint8_t wait_percent;       /* waits above this share of the cycles mean a queue */
    uint8_t hysteresis_percent; /* slow down only to save more than this */
    uint8_t lag_windows;        /* and only when this many windows in a row agree */

    uint16_t divider; /* in force: the last answer, at first `fastest` */

    /* The memory of bm_governor_waits. */
    uint8_t calm_windows;
    uint32_t calm_divider;
};

/* Starts undivided, with every divider down to an eighth of the clock and the default settings. */
void bm_governor_init(bm_governor *governor, bm_governor_rule *rule);

/* Call it at each profile event, and put the result in force. The rule's answer is rounded to a
 * divider that exists, towards the faster clock. An empty window gives the fastest. */
uint16_t bm_governor_step(bm_governor *governor, const bm_governor_load *load);

/* Call it, and put its result in force instead, if the next window ends before an answer is in
 * force. A CPU that shares the bus is that late only when the bus is saturated, and finishing the
 * step would take longer still. It gives the fastest divider. */
uint16_t bm_governor_late(bm_governor *governor);

/* The default rule. It speeds up at once, and further when masters queue; it slows down late. */
uint32_t bm_governor_waits(bm_governor *governor, const bm_governor_load *load);

/* The rule of Linux devfreq's simple_ondemand with its default thresholds, as a baseline. */
uint32_t bm_governor_simple_ondemand(bm_governor *governor, const bm_governor_load *load);

#ifdef __cplusplus
}
#endif

#endif
