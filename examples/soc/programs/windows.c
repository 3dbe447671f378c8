/* Streams windows under irregular traffic from all four masters, and changes the bus clock as it
 * goes. The argument is the period in cycles, or 0 for polled mode with windows of any length. */
#include "soc.h"
#include "soc_capture.h"
#include "soc_windows.h"

enum { WINDOWS = 12, WINDOWS_PER_DIVIDER = 3, WORDS = 256 };

static const uint32_t dividers[WINDOWS / WINDOWS_PER_DIVIDER] = {256, 512, 333, 256};
static uint32_t source[WORDS], screen[WORDS];
static volatile uint32_t scratch[WORDS];

static soc_window windows[WINDOWS];
static volatile unsigned taken;

static uint32_t random_below(uint32_t *state, uint32_t limit)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 16) % limit;
}

void main_core1(void)
{
    for (uint32_t state = 1;;) {
        if (SOC_DMA->words == 0) {
            SOC_DMA->burst = 1 + random_below(&state, 40);
            SOC_DMA->pause = random_below(&state, 100);
            soc_dma_copy(screen, source, 1 + random_below(&state, WORDS));
        }
        for (uint32_t i = random_below(&state, 30); i > 0; i--)
            scratch[i] += i;
        soc_sleep_until(SOC_TIMER->ticks + random_below(&state, 1500));
    }
}

static void take(void)
{
    if (soc_windows_take(&windows[taken]))
        taken++;
    if (taken == WINDOWS)
        bm_profiler_stop(&soc_profiler);
}

SOC_HANDLER void irq_16(void)
{
    take();
}

static void wait_for_window(unsigned index)
{
    soc_interrupts_off();
    while (taken <= index) {
        soc_wait_for_interrupt();
        soc_interrupts_on();
        soc_interrupts_off();
    }
    soc_interrupts_on();
}

int main(void)
{
    const uint32_t period_cycles = soc_argument();
    uint32_t state = 2;
    soc_display_start(screen, WORDS, 4, 300);
    soc_windows_start(period_cycles);
    if (period_cycles)
        soc_irq_enable(SOC_IRQ_PROFILER);

    for (unsigned index = 0; index < WINDOWS; index++) {
        if (index % WINDOWS_PER_DIVIDER == 0) {
            const uint32_t divider = dividers[index / WINDOWS_PER_DIVIDER];
            bm_writer_clock(&soc_capture, soc_set_divider(divider), divider);
        }
        if (period_cycles) {
            wait_for_window(index);
        } else {
            soc_sleep_until(SOC_TIMER->ticks + random_below(&state, 4000));
            take();
        }
        soc_windows_send(&windows[index]);
    }
    return 0;
}
