#include "soc.h"

/* Called from start.S. */
_Noreturn void soc_start(unsigned core);
_Noreturn void soc_trap(void);

__attribute__((weak)) void main_core1(void)
{
}

void soc_start(unsigned core)
{
    if (core == 0)
        soc_exit(main());
    main_core1();
    for (;;)
        soc_wait_for_interrupt();
}

void soc_trap(void)
{
    uint32_t cause, pc;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    __asm__ volatile("csrr %0, mepc" : "=r"(pc));
    soc_print(cause >> 31 ? "no handler for interrupt " : "exception ");
    soc_print_number(cause & 31);
    soc_print(" on core ");
    soc_print_number(soc_core());
    soc_print(" at address ");
    soc_print_number(pc);
    soc_print("\n");
    soc_exit(3);
}

void soc_exit(int code)
{
    soc_interrupts_off();
    SOC_CONTROL->exit = (uint32_t)code;
    for (;;)
        soc_wait_for_interrupt();
}

void soc_print(const char *text)
{
    for (; *text; text++)
        SOC_CONTROL->console = (uint8_t)*text;
}

void soc_print_number(uint32_t number)
{
    if (number >= 10)
        soc_print_number(number / 10);
    SOC_CONTROL->console = '0' + number % 10;
}

void soc_uart_send(const void *bytes, size_t size)
{
    const uint8_t *next = bytes, *end = next + size;
    while (next != end)
        for (uint32_t room = *SOC_UART; room > 0 && next != end; room--)
            *SOC_UART = *next++;
}

bm_stamp soc_now(void)
{
    volatile soc_stamp_registers *latch = &SOC_TIMER->now[soc_core()];
    const bool were_on = soc_interrupts_off();
    *(volatile uint32_t *)latch = 0;
    const bm_stamp now = {latch->cycle, latch->ticks};
    soc_interrupts_restore(were_on);
    return now;
}

bm_stamp soc_set_divider(uint32_t divider)
{
    SOC_TIMER->divider = divider;
    return (bm_stamp){SOC_TIMER->divider_start.cycle, SOC_TIMER->divider_start.ticks};
}

void soc_sleep_until(uint32_t tick)
{
    const bool were_on = soc_interrupts_off();
    SOC_TIMER->alarm[soc_core()] = tick;
    while ((int32_t)(SOC_TIMER->ticks - tick) < 0) {
        soc_irq_enable(SOC_IRQ_ALARM);
        soc_wait_for_interrupt();
        soc_irq_disable(SOC_IRQ_ALARM);
        soc_interrupts_restore(were_on);
        soc_interrupts_off();
    }
    SOC_TIMER->disarm[soc_core()] = 1;
    soc_interrupts_restore(were_on);
}

void soc_dma_copy(void *destination, const void *source, uint32_t words)
{
    __asm__ volatile("" : : : "memory");
    SOC_DMA->source = (uintptr_t)source;
    SOC_DMA->destination = (uintptr_t)destination;
    SOC_DMA->words = words;
}

void soc_display_start(const uint32_t *frame, uint32_t words, uint32_t pace, uint32_t blank)
{
    SOC_DISPLAY->base = (uintptr_t)frame;
    SOC_DISPLAY->words = words;
    SOC_DISPLAY->pace = pace;
    SOC_DISPLAY->blank = blank;
    SOC_DISPLAY->enable = 1;
}
