#include "wave/synthetic_clock.h"

#include "wave/pulses.h"

enum { PHASE_SAMPLES = 4096, MAX_PULSES = 1 << 30 };

static int by_phase(const void *a, const void *b)
{
    return BM_ORDER(*(const bm_zs *)a, *(const bm_zs *)b);
}

static size_t sample_phases(const bm_spool *spool, bm_zs period, bm_zs *phases)
{
    size_t count = 0;
    for (size_t index = 0; index < spool->blocks.count && count < PHASE_SAMPLES; index++) {
        const bm_block block = bm_spool_block(spool, index);
        for (uint32_t track = 0; track < spool->tracks->all.count; track++) {
            for (bm_changes changes = bm_block_changes(&block, track);
                 changes.next < changes.end && count < PHASE_SAMPLES;
                 changes.next += changes.stride) {
                const uint64_t time = bm_time_at(block.times, bm_change_step(changes.next));
                if (time > spool->start)
                    phases[count++] = time * spool->tick % period;
            }
        }
    }
    return count;
}

/* The point in the period at which the longest stillness ends. */
static bm_zs find_phase(const bm_spool *spool, bm_zs period)
{
    bm_zs phases[PHASE_SAMPLES];
    const size_t count = sample_phases(spool, period, phases);
    bm_sort(phases, count, sizeof *phases, by_phase);
    bm_zs phase = spool->start * spool->tick % period, longest = 0;
    for (size_t i = 0; i < count; i++) {
        const bm_zs still = i ? phases[i] - phases[i - 1] : phases[0] + period - phases[count - 1];
        if (still > longest) {
            longest = still;
            phase = phases[i];
        }
    }
    return phase;
}

/* Whether the first block's signals mostly change again within half a period, as none can that is
 * driven by a clock of that period. */
static bool outruns(const bm_spool *spool, bm_zs period)
{
    const bm_block block = bm_spool_block(spool, 0);
    uint64_t fast = 0, all = 0;
    for (uint32_t track = 0; track < spool->tracks->all.count; track++) {
        const bm_changes changes = bm_block_changes(&block, track);
        for (const uint8_t *at = changes.next; at + changes.stride < changes.end;
             at += changes.stride) {
            const uint64_t lasts = bm_time_at(block.times, bm_change_step(at + changes.stride)) -
                                   bm_time_at(block.times, bm_change_step(at));
            all += lasts > 0;
            fast += lasts > 0 && 2 * spool->tick * lasts < period;
        }
    }
    return 2 * fast > all;
}

/* A logic analyser's VCD has one sample a tick, whatever its timescale says; so has the dump of a
 * harness that adds a constant to the time in each cycle. A unit of a second is a design's with no
 * `timescale. */
static bool counts_samples(const bm_spool *spool, bm_zs period)
{
    return spool->end > spool->start &&
           ((spool->tick >= BM_ZS_PER_SECOND && period < spool->tick) || outruns(spool, period));
}

/* The greatest common divisor of the distances between steps. */
static uint64_t ticks_per_sample(const bm_spool *spool)
{
    uint64_t divisor = spool->end - spool->start;
    for (size_t index = 0; index < spool->blocks.count && divisor != 1; index++) {
        const bm_block block = bm_spool_block(spool, index);
        for (uint32_t step = 0; step < block.steps; step++) {
            const uint64_t time = BM_MAX(bm_time_at(block.times, step), spool->start);
            for (uint64_t other = time - spool->start; other > 0;) {
                const uint64_t rest = divisor % other;
                divisor = other;
                other = rest;
            }
        }
    }
    return divisor;
}

bm_status bm_synthetic_clock_check(const bm_wave *wave, bm_zs period, bm_error *err)
{
    const bm_spool *spool = &wave->spool;
    const bm_loc at = BM_IN_FILE(bm_input_name(wave->input));
    if (period < spool->tick)
        return bm_fail(err, BM_ERR_USAGE, at,
                       "--clock-period is shorter than the dump's unit of time");
    if ((spool->end - spool->start) * spool->tick / period > MAX_PULSES)
        return bm_fail(err, BM_ERR_LIMIT, at,
                       "--clock-period would give more cycles than the limit of %d", MAX_PULSES);
    return BM_OK;
}

bm_status bm_synthetic_clock_add(bm_wave *wave, uint32_t track, bm_zs period, bool has_clock,
                                 bm_error *err)
{
    bm_spool *spool = &wave->spool;
    if (wave->timescale == BM_TICK_HALF_SAMPLE) {
        BM_TRY(bm_wave_rescale(wave, period, 2, err));
    } else if (!has_clock && counts_samples(spool, period)) {
        const uint64_t ticks = ticks_per_sample(spool);
        BM_TRY(bm_wave_rescale(wave, period, ticks, err));
        period = ticks * spool->tick;
    }
    const bm_status possible = bm_synthetic_clock_check(wave, period, err);
    if (possible != BM_OK)
        return has_clock ? BM_OK : possible;
    const bm_zs earliest = (spool->start + (bm_zs)1) * spool->tick;
    const bm_zs first = earliest - earliest % period + find_phase(spool, period);
    return bm_pulses_add(spool, track, first < earliest ? first + period : first, period, err);
}
