/* What `make soc` runs. Core 1 draws frames and has the DMA engine copy them to the display's
 * buffer, while core 0 checks them and streams the capture: the profiler's windows, samples and
 * statistics of both cores, and a trace of the first copy. The copy's bursts are long enough to
 * starve the display, which gives the trace something to find. */
#include "soc.h"
#include "soc_cpu.h"
#include "soc_trace.h"
#include "soc_windows.h"

enum { WINDOW_CYCLES = 40000, WINDOWS = 20 };
enum { WIDTH = 64, HEIGHT = 32, FRAME_WORDS = WIDTH * HEIGHT };
enum { PIXEL_PACE = 3, BLANK_PIXELS = 2000, DMA_BURST_WORDS = 32 };
enum { TRACE_TAG = 1 };
enum { SPAN_PRESENT, SPAN_CHECK, SPANS };

static const char *const span_names[SPANS] = {"present", "check_line"};
static uint32_t canvas[FRAME_WORDS], screen[FRAME_WORDS];
static volatile uint32_t checksum;
static soc_window windows[WINDOWS];
static volatile unsigned windows_taken;

/* The workers are not inlined, so that the profile shows them by name. */
static __attribute__((noinline)) void draw(uint32_t frame)
{
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++)
            canvas[y * WIDTH + x] = ((x + frame) ^ y) * 0x040201;
}

static __attribute__((noinline)) void present(void)
{
    bm_trace_begin(SPAN_PRESENT);
    soc_dispatch_disable();
    soc_dma_copy(screen, canvas, FRAME_WORDS);
    soc_dispatch_enable();
    while (!SOC_DMA->done)
        soc_sleep_until(SOC_TIMER->ticks + 1000);
    SOC_DMA->done = 0;
    bm_trace_end(SPAN_PRESENT);
}

static __attribute__((noinline)) void check_line(uint32_t y)
{
    const volatile uint32_t *line = &screen[y * WIDTH];
    bm_trace_begin(SPAN_CHECK);
    soc_dispatch_disable();
    for (uint32_t x = 0; x < WIDTH; x++)
        checksum = checksum * 31 + line[x];
    soc_dispatch_enable();
    bm_trace_end(SPAN_CHECK);
}

void main_core1(void)
{
    soc_cpu_start();
    SOC_DMA->burst = DMA_BURST_WORDS;
    for (uint32_t frame = 0; windows_taken < WINDOWS; frame++) {
        draw(frame);
        bm_trace_start(TRACE_TAG);
        present();
        bm_trace_stop(TRACE_TAG);
    }
}

/* Sending takes too long for a handler, so that is left to the main loop. */
SOC_HANDLER void irq_16(void)
{
    if (soc_windows_take(&windows[windows_taken]))
        windows_taken++;
    if (windows_taken == WINDOWS)
        bm_profiler_stop(&soc_profiler);
}

static void arm_trace(void)
{
    const bm_trace_trigger tagged = {.by_tag = true, .tag = TRACE_TAG};
    soc_trace.span_names = span_names;
    soc_trace.span_name_count = SPANS;
    soc_trace_arm(tagged, tagged);
}

int main(void)
{
    static const char banner[] = "busmeter example system\r\n";

    soc_cpu_start();
    soc_uart_send(banner, sizeof banner - 1);
    arm_trace();
    soc_display_start(screen, FRAME_WORDS, PIXEL_PACE, BLANK_PIXELS);
    soc_windows_start(WINDOW_CYCLES);
    soc_irq_enable(SOC_IRQ_PROFILER);
    for (unsigned y = 0, sent = 0; sent < WINDOWS; y++) {
        check_line(y % HEIGHT);
        while (sent < windows_taken)
            soc_windows_send(&windows[sent++]);
        soc_cpu_poll();
    }
    SOC_DISPLAY->enable = 0;
    soc_cpu_finish();
    soc_trace_finish();
    return 0;
}
