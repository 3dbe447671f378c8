/* Core 0 governs the bus clock while core 1 plays a workload. docs/governor.md has the results.
 *
 * The argument's decimal digits are RCCCW. W is the workload. CCC is 0 for the default governor, 1
 * for simple_ondemand, 2 for simple_ondemand with the default's guard against being late, or from 5
 * to 100 for a fixed clock in per cent. If R is 1, the capture gets every change of the clock. */
#include "bm_governor.h"
#include "bm_profiler.h"
#include "soc.h"
#include "soc_capture.h"
#include "workloads.h"

enum { DEFAULT_GOVERNOR, SIMPLE_ONDEMAND, GUARDED_ONDEMAND, LEAST_PERCENT = 5 };
enum { WINDOW_CYCLES = 750, MAX_CHANGES = 1024, WATCH_TICKS = 10000 };

/* From any slower clock, the display's queue would be empty before the governor saw it wake. */
enum { SLOWEST_DIVIDER = 5 * BM_GOVERNOR_UNDIVIDED };

typedef struct {
    bm_stamp since;
    uint32_t divider;
} change;

/* Sending a frame takes longer than a window, so the changes wait here until the end. */
static change changes[MAX_CHANGES];
static volatile bool finished;

static _Noreturn void fail(const char *message)
{
    soc_print(message);
    soc_exit(1);
}

void main_core1(void)
{
    if (!workload_play(soc_argument() % 10))
        fail("no such workload\n");
    finished = true;
}

/* It stops at the first underrun, since a clock that is far too slow makes a very long run. */
static void run_fixed(uint32_t percent)
{
    soc_set_divider(100 * BM_GOVERNOR_UNDIVIDED / percent);
    while (!finished && SOC_DISPLAY->underruns == 0)
        soc_sleep_until(SOC_TIMER->ticks + WATCH_TICKS);
}

static void record(unsigned index, uint32_t divider)
{
    if (index == MAX_CHANGES)
        fail("too many changes of the clock to record\n");
    changes[index] = (change){soc_set_divider(divider), divider};
}

/* Whether the next window has already ended. Asking the core takes no turn on the bus. */
static bool overtaken(void)
{
    uint32_t pending;
    __asm__ volatile("csrr %0, mip" : "=r"(pending) : : "memory");
    return pending >> SOC_IRQ_PROFILER & 1;
}

static uint32_t decide(const bm_profiler *profiler, bm_governor *governor, bool guarded)
{
    bm_governor_load load;
    bm_profiler_read_load(profiler, &load);
    if (guarded && overtaken())
        return bm_governor_late(governor);
    const uint32_t divider = bm_governor_step(governor, &load);
    return guarded && overtaken() ? bm_governor_late(governor) : divider;
}

/* Returns the number of changes recorded. The core sleeps between windows and wakes with no
 * handler, whose saving of registers would be bus traffic. */
static unsigned run_governed(bm_governor_rule *rule, bool guarded, bool recording)
{
    bm_governor governor;
    bm_governor_init(&governor, rule);
    governor.slowest = SLOWEST_DIVIDER;

    bm_profiler profiler;
    if (bm_profiler_init(&profiler, SOC_PROFILER_BASE) != BM_PROFILER_OK ||
        bm_profiler_start_interrupt(&profiler, WINDOW_CYCLES) != BM_PROFILER_OK)
        fail("the profiler did not start\n");
    soc_irq_enable(SOC_IRQ_PROFILER);

    unsigned recorded = 0;
    for (uint32_t in_force = 0; !finished;) {
        soc_wait_for_interrupt();
        const uint32_t divider = decide(&profiler, &governor, guarded);
        if (divider == in_force)
            continue;
        in_force = divider;
        if (recording)
            record(recorded++, divider);
        else
            SOC_TIMER->divider = divider;
    }
    return recorded;
}

int main(void)
{
    const uint32_t choice = soc_argument() / 10 % 1000;
    const bool recording = soc_argument() / 10000 != 0;

    if (choice >= LEAST_PERCENT && choice <= 100) {
        run_fixed(choice);
        return 0;
    }
    if (choice > GUARDED_ONDEMAND)
        fail("no such governor or clock\n");

    bm_governor_rule *rule =
        choice == DEFAULT_GOVERNOR ? bm_governor_waits : bm_governor_simple_ondemand;
    const unsigned recorded = run_governed(rule, choice != SIMPLE_ONDEMAND, recording);
    for (unsigned i = 0; i < recorded; i++)
        bm_writer_clock(&soc_capture, changes[i].since, changes[i].divider);
    return 0;
}
