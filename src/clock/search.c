#include "clock/search.h"

#include <math.h>

/* Lateness is not monotonic in the clock, and the answer must hold at every clock above it. So the
 * search walks down in strides of 4% to the first failure, and bisects only that stride. */
#define STEP_RATIO 1.0025
enum {
    STRIDE = 16,
    FASTEST_STEP = -70 * STRIDE, /* 16 times the recorded clock */
    SLOWEST_STEP = 346 * STRIDE  /* a millionth of it */
};

double bm_search_period_ps(const bm_search *search, int step)
{
    return search->demand->period_ps * pow(STEP_RATIO, step);
}

bm_status bm_search_try(bm_search *search, int step, bm_trial *trial, bm_error *err)
{
    for (size_t i = 0; i < search->trials.count; i++) {
        *trial = search->trials.items[i];
        if (trial->step == step)
            return BM_OK;
    }
    bm_replay_start(search->replay, bm_search_period_ps(search, step));
    bm_replay_run(search->replay, BM_NEVER);
    *trial = (bm_trial){step, bm_replay_outcomes(search->replay, &search->demand->arena)};
    BM_NEED(trial->outcomes && BM_PUSH(search->trials, *trial), err);
    return BM_OK;
}

static double slack_left_ps(const bm_demand *demand, const bm_outcome *outcomes, size_t queue)
{
    return demand->queues[queue].slack_ps - demand->resolution_ps - outcomes[queue].late_ps;
}

size_t bm_search_tightest(const bm_demand *demand, const bm_outcome *outcomes)
{
    size_t tightest = demand->queue_count;
    double least_ps = INFINITY;
    for (size_t i = 0; i < demand->queue_count; i++) {
        if (slack_left_ps(demand, outcomes, i) < least_ps) {
            least_ps = slack_left_ps(demand, outcomes, i);
            tightest = i;
        }
    }
    return tightest;
}

static bm_status holds_at(bm_search *search, int step, bool *holds, bm_error *err)
{
    /* A recorded period is rounded to the waveform's time unit, and the mean of them is not. */
    const double rounding_ps = search->demand->period_ps / 100;
    bm_trial trial;
    BM_TRY(bm_search_try(search, step, &trial, err));
    *holds = true;
    for (size_t i = 0; i < search->demand->queue_count; i++)
        *holds &= slack_left_ps(search->demand, trial.outcomes, i) >= -rounding_ps;
    return BM_OK;
}

/* The last stride, counted from the recorded clock, at which the slacks hold; below FASTEST_STEP
 * if there is none. */
static bm_status last_good_stride(bm_search *search, int *good, bm_error *err)
{
    bool holds = false;
    for (*good = 0; *good >= FASTEST_STEP; *good -= STRIDE) {
        BM_TRY(holds_at(search, *good, &holds, err));
        if (holds)
            break;
    }
    while (holds && *good < SLOWEST_STEP) {
        BM_TRY(holds_at(search, *good + STRIDE, &holds, err));
        *good += holds ? STRIDE : 0;
    }
    return BM_OK;
}

bm_status bm_search_slowest(bm_search *search, bm_trial *slowest, bm_error *err)
{
    int good;
    *slowest = (bm_trial){0};
    BM_TRY(last_good_stride(search, &good, err));
    if (good < FASTEST_STEP)
        return BM_OK;
    for (int jump = STRIDE / 2; jump > 0; jump /= 2) {
        bool holds;
        BM_TRY(holds_at(search, good + jump, &holds, err));
        good += holds ? jump : 0;
    }
    return bm_search_try(search, good, slowest, err);
}
