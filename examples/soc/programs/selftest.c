/* Checks the system's own parts, and exits with 0 if they all work. */
#include "soc.h"

enum { WORDS = 100, TURNS = 200 };

static uint32_t source[WORDS];
static volatile uint32_t copy[WORDS + 1];
static volatile uint32_t shared_count, software_irqs;
static volatile bool core1_done;

static void expect(bool holds, const char *what)
{
    if (holds)
        return;
    soc_print("failed: ");
    soc_print(what);
    soc_print("\n");
    soc_exit(1);
}

SOC_HANDLER void irq_3(void)
{
    SOC_CONTROL->software_irq[soc_core()] = 0;
    software_irqs += 1 + soc_core();
}

static void count_under_lock(void)
{
    for (unsigned turn = 0; turn < TURNS; turn++) {
        soc_lock(1);
        shared_count++;
        soc_unlock(1);
    }
}

void main_core1(void)
{
    count_under_lock();
    soc_irq_enable(SOC_IRQ_SOFTWARE);
    soc_interrupts_on();
    core1_done = true;
}

static void check_cores(void)
{
    count_under_lock();
    while (!core1_done) {
    }
    expect(shared_count == 2 * TURNS, "the lock keeps the cores apart");
    SOC_CONTROL->software_irq[1] = 1;
    soc_sleep_until(SOC_TIMER->ticks + 200);
    expect(software_irqs == 2, "core 1 takes its software interrupt once");
}

static void check_dma(void)
{
    for (uint32_t i = 0; i < WORDS; i++)
        source[i] = 0x01010101 * (i + 1);
    soc_dma_copy((void *)copy, source, WORDS);
    while (!SOC_DMA->done) {
    }
    for (unsigned i = 0; i < WORDS; i++)
        expect(copy[i] == source[i], "the DMA engine copies each word");
    expect(copy[WORDS] == 0, "the DMA engine stops at the end");
}

static void check_divider(void)
{
    const bm_stamp since = soc_set_divider(3 * 256);
    const bm_stamp now = soc_now();
    expect(since.ticks == since.cycle, "the bus starts undivided");
    expect(now.ticks - since.ticks == 3 * (now.cycle - since.cycle), "a cycle lasts three ticks");
    soc_set_divider(256);
}

static void check_display(void)
{
    SOC_DISPLAY->depth = 32;
    soc_display_start(source, WORDS, 2, 50);
    soc_sleep_until(SOC_TIMER->ticks + 2600);
    expect(SOC_DISPLAY->frames == 3, "a frame takes 250 pixel clocks");
    expect(SOC_DISPLAY->underruns == 0, "the display keeps up at the full clock");
    soc_set_divider(8 * 256);
    soc_sleep_until(SOC_TIMER->ticks + 3000);
    expect(SOC_DISPLAY->underruns > 0, "the display starves at an eighth of it");
}

int main(void)
{
    check_cores();
    check_dma();
    check_divider();
    check_display();
    soc_uart_send("ok\n", 3);
    return 0;
}
