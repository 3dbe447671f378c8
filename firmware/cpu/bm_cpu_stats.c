#include "cpu/bm_cpu_stats.h"

static void add_interval(bm_cpu_stats *stats, bm_interval_stats *to, uint32_t ticks, bool counts)
{
    bm_sequence_begin_change(&stats->sequence);
    to->total_ticks += ticks;
    to->count += counts;
    if (ticks > to->max_ticks)
        to->max_ticks = ticks;
    bm_sequence_end_change(&stats->sequence);
}

static bool can_dispatch(const bm_cpu_stats *stats)
{
    return stats->dispatch_level == 0 && stats->interrupt_level == 0;
}

static void before_level_rises(bm_cpu_stats *stats, uint32_t now, bool by_thread)
{
    if (can_dispatch(stats)) {
        stats->disabled_since = now;
        stats->disabled_by_thread = by_thread;
    }
}

static void after_level_falls(bm_cpu_stats *stats, uint32_t now)
{
    if (can_dispatch(stats))
        add_interval(stats, &stats->times.dispatch_disabled, now - stats->disabled_since,
                     stats->disabled_by_thread);
}

void bm_cpu_dispatch_disable(bm_cpu_stats *stats, uint32_t now)
{
    before_level_rises(stats, now, true);
    stats->dispatch_level++;
}

void bm_cpu_dispatch_enable(bm_cpu_stats *stats, uint32_t now)
{
    if (stats->dispatch_level == 0)
        return;
    stats->dispatch_level--;
    after_level_falls(stats, now);
}

void bm_cpu_interrupt_enter(bm_cpu_stats *stats, uint32_t now)
{
    before_level_rises(stats, now, false);
    if (stats->interrupt_level++ == 0)
        stats->interrupted_since = now;
}

void bm_cpu_interrupt_exit(bm_cpu_stats *stats, uint32_t now)
{
    if (stats->interrupt_level == 0 || --stats->interrupt_level > 0)
        return;
    add_interval(stats, &stats->times.interrupt, now - stats->interrupted_since, true);
    after_level_falls(stats, now);
}

void bm_cpu_interrupt_delay(bm_cpu_stats *stats, uint32_t raised, uint32_t now)
{
    const uint32_t ticks = now - raised;
    if (stats->times.delay_measured && ticks <= stats->times.max_delay_ticks)
        return;
    bm_sequence_begin_change(&stats->sequence);
    stats->times.max_delay_ticks = ticks;
    stats->times.delay_measured = true;
    bm_sequence_end_change(&stats->sequence);
}

/* Field by field, since a compiler may turn a struct's assignment into a call to memcpy. */
static void copy_intervals(bm_interval_stats *to, const bm_interval_stats *from)
{
    to->total_ticks = from->total_ticks;
    to->count = from->count;
    to->max_ticks = from->max_ticks;
}

void bm_cpu_stats_times(const bm_cpu_stats *stats, bm_cpu_times *times)
{
    uint32_t begun;
    do {
        begun = bm_sequence_begin_copy(&stats->sequence);
        copy_intervals(&times->dispatch_disabled, &stats->times.dispatch_disabled);
        copy_intervals(&times->interrupt, &stats->times.interrupt);
        times->max_delay_ticks = stats->times.max_delay_ticks;
        times->delay_measured = stats->times.delay_measured;
    } while (bm_sequence_torn(&stats->sequence, begun));
}
