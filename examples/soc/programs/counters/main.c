/* Virtual counters and sampling, with bare handlers. The argument chooses a scenario. */
#include "cpu/bm_counters_regs.h"
#include "loads.h"
#include "soc.h"
#include "soc_node.h"

enum { SAMPLE_CAPACITY = 2048 };

/* A swap adds its own time to a slice, so the periodic load's period is a little over two. */
enum { SHORT_SLICE = 4000, SWAP_CYCLES = 525, TWO_SLICES = 2 * (SHORT_SLICE + SWAP_CYCLES) };

typedef struct {
    const char *const *even, *const *odd; /* NULL for no measurement */
    uint32_t slice_cycles, sample_period;
    uint32_t slices; /* to run for; if 0, it runs for `rounds` on each core */
    uint32_t rounds;
    bool periodic, fixed_slices;
} scenario;

static const char *const even_events[] = {"instructions", "loads", "stores", "bus-wait", NULL};
static const char *const odd_events[] = {"bus-wait", "cycles", "bus-owned", "loads", NULL};
static const char *const cycles[] = {"cycles", NULL};
static const char *const waits[] = {"bus-wait", NULL};

enum { STEADY, PERIODIC, UNJITTERED, SAMPLE_CYCLES, SAMPLE_WAITS, UNMEASURED, DEFAULT_RATES };

static const scenario scenarios[] = {
    [STEADY] = {even_events, odd_events, SHORT_SLICE, .slices = 4000},
    [PERIODIC] = {even_events, odd_events, SHORT_SLICE, .slices = 4000, .periodic = true},
    [UNJITTERED] = {even_events, odd_events, SHORT_SLICE, .slices = 100, .periodic = true,
                    .fixed_slices = true},
    [SAMPLE_CYCLES] = {cycles, cycles, .sample_period = 5003, .slices = 80},
    [SAMPLE_WAITS] = {waits, waits, .sample_period = 1009, .slices = 170},
    [UNMEASURED] = {.rounds = 200},
    [DEFAULT_RATES] = {cycles, cycles, .sample_period = BM_DEFAULT_SAMPLE_PERIOD, .rounds = 200},
};

static volatile uint32_t slices_ended;
static volatile bool fixed_slices, core1_done;

SOC_HANDLER void irq_24(void)
{
    bm_node_sample(&soc_node, soc_core());
}

/* What the jitter is there to prevent: ends each slice in step with the periodic load. */
static void undo_jitter(void)
{
    volatile uint32_t *slice = (volatile uint32_t *)(SOC_CPU_MONITOR_BASE + BM_COUNTERS_SLICE);
    *slice = TWO_SLICES / 2 - SOC_TIMER->ticks % (TWO_SLICES / 2);
}

SOC_HANDLER void irq_25(void)
{
    bm_node_swap(&soc_node);
    slices_ended++;
    if (fixed_slices)
        undo_jitter();
}

static void run(const scenario *chosen, void (*program)(void))
{
    soc_irq_enable(SOC_IRQ_SAMPLE);
    soc_irq_enable(SOC_IRQ_SLICE);
    soc_interrupts_on();
    for (uint32_t round = 0; round < chosen->rounds || slices_ended < chosen->slices; round++) {
        if (chosen->periodic)
            load_periodic(TWO_SLICES);
        else
            program();
        if (chosen->rounds && soc_core() == 0)
            soc_node_poll();
    }
}

static void start(const scenario *chosen)
{
    static uint32_t samples[2][SAMPLE_CAPACITY];
    const bm_node_setup setup = {
        .threads = {{chosen->even, chosen->sample_period, samples[0], SAMPLE_CAPACITY},
                    {chosen->odd, chosen->sample_period, samples[1], SAMPLE_CAPACITY}},
        .slice_cycles = chosen->slice_cycles,
    };
    fixed_slices = chosen->fixed_slices;
    soc_node_start(&setup);
}

static const scenario *choose(void)
{
    if (soc_argument() >= sizeof scenarios / sizeof *scenarios)
        soc_exit(2);
    return &scenarios[soc_argument()];
}

void main_core1(void)
{
    run(choose(), load_odd_program);
    core1_done = true;
}

int main(void)
{
    const scenario *chosen = choose();
    if (chosen->even)
        start(chosen);
    run(chosen, load_even_program);
    bm_node_stop(&soc_node);
    while (!core1_done)
        soc_sleep_until(SOC_TIMER->ticks + 500);
    if (chosen->even)
        soc_node_send();
    return 0;
}
