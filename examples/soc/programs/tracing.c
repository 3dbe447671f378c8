/* Gives every trace unit something to record, while the bus clock changes. The argument is a sum
 * of the options below. The tests compare the trace with the waveform. */
#include "soc.h"
#include "soc_trace.h"

enum {
    BY_TIME = 1,  /* trigger at preset times, and not at tagged instructions */
    OVERFLOW = 2, /* go on until every buffer is too small */
    WRAP = 4,
    DRAIN = 8,   /* while tracing */
    SILENCE = 16 /* pause for three laps of the timestamps */
};
enum { START_TAG = 100, STOP_TAG = 2047, OTHER_TAG = 101 };
enum { START_TICK = 9000, STOP_TICK = 15001, SILENT_TICKS = 100000 };
enum { FRAME_WORDS = 64, PIXEL_PACE = 4, QUEUE_WORDS = 16, COPY_WORDS = 48 };

enum { ROUND, SUM, COPY, SPANS };
static const char *const span_names[SPANS] = {[ROUND] = "round", [SUM] = "sum", [COPY] = "copy"};

static uint32_t screen[FRAME_WORDS];
static volatile uint32_t data[COPY_WORDS];
static volatile bool copying, copied;

SOC_HANDLER void irq_17(void)
{
    SOC_DMA->done = 0;
    copied = true;
}

SOC_HANDLER void irq_3(void)
{
    SOC_CONTROL->software_irq[1] = 0;
}

static void sleep_until(const volatile bool *flag)
{
    while (!*flag) {
        soc_wait_for_interrupt();
        soc_interrupts_on();
        soc_interrupts_off();
    }
}

static void copy(uint32_t words)
{
    bm_trace_begin(COPY);
    copied = false;
    SOC_DMA->burst = words;
    soc_dma_copy(screen, (const uint32_t *)data, words);
    sleep_until(&copied);
    bm_trace_end(COPY);
}

void main_core1(void)
{
    soc_irq_enable(SOC_IRQ_SOFTWARE);
    soc_irq_enable(SOC_IRQ_DMA);
    for (uint32_t count = 0;; count++) {
        sleep_until(&copying);
        copy(count % 4 == 0 ? COPY_WORDS : 4);
    }
}

/* The tests measure this function's size, and the cycles between its events. */
static __attribute__((noinline)) void cost_of_events(void)
{
    bm_trace_mark(0xc0570001);
    bm_trace_begin(0x12345678);
    bm_trace_end(0x12345678);
    bm_trace_mark(0x7e57c057);
}

static void play_round(uint32_t round)
{
    static const uint32_t dividers[] = {256, 512, 333, 1024, 280};
    bm_trace_begin(ROUND);
    soc_set_divider(dividers[round % 5]);
    bm_trace_begin(SUM);
    uint32_t sum = round;
    for (unsigned i = 0; i < 4; i++)
        sum += data[i];
    bm_trace_end(SUM);
    bm_trace_mark(sum * 0x9e3779b9);
    bm_trace_start(OTHER_TAG);
    bm_trace_stop(OTHER_TAG);
    bm_trace_end(ROUND);
}

static void set_busy(bool busy)
{
    SOC_DISPLAY->enable = busy;
    copying = busy;
    SOC_CONTROL->software_irq[1] = busy;
}

static void arm(uint32_t options)
{
    const bool by_time = options & BY_TIME;
    soc_trace.span_names = span_names;
    soc_trace.span_name_count = SPANS;
    for (unsigned i = 0; i < SOC_UNITS; i++)
        soc_trace.units[i].wrap = options & WRAP;
    soc_trace_arm((bm_trace_trigger){!by_time, by_time, START_TAG, START_TICK},
                  (bm_trace_trigger){!by_time, by_time, STOP_TAG, STOP_TICK});
}

int main(void)
{
    const uint32_t options = soc_argument();
    const uint32_t rounds = options & OVERFLOW ? 200 : 8;
    arm(options);
    SOC_DISPLAY->depth = QUEUE_WORDS;
    soc_display_start(screen, FRAME_WORDS, PIXEL_PACE, 0);
    set_busy(true);
    play_round(0);
    play_round(0);

    bm_trace_start(START_TAG);
    cost_of_events();
    for (uint32_t round = 0; round < rounds || (options & BY_TIME && !bm_trace_over(&soc_trace));
         round++) {
        play_round(round);
        if (options & DRAIN && round == rounds / 2) {
            soc_set_divider(256);
            set_busy(false);
            soc_trace_drain();
            set_busy(true);
        }
        if (options & SILENCE && round == rounds / 2) {
            set_busy(false);
            soc_sleep_until(SOC_TIMER->ticks + SILENT_TICKS);
            set_busy(true);
        }
    }
    bm_trace_stop(STOP_TAG);

    play_round(0);
    set_busy(false);
    soc_trace_finish();
    return 0;
}
