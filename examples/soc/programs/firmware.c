/* What `make soc` runs. Core 1 draws frames and has the DMA engine copy them to the display's
 * buffer, while core 0 checks them and streams the capture. */
#include "soc.h"
#include "soc_capture.h"
#include "soc_windows.h"

enum { WINDOW_CYCLES = 20000, WINDOWS = 20 };
enum { WIDTH = 64, HEIGHT = 32, FRAME_WORDS = WIDTH * HEIGHT };
enum { PIXEL_PACE = 3, BLANK_PIXELS = 2000, DMA_BURST_WORDS = 32 };

static uint32_t canvas[FRAME_WORDS], screen[FRAME_WORDS];
static volatile uint32_t checksum;

static __attribute__((noinline)) void draw(uint32_t frame)
{
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++)
            canvas[y * WIDTH + x] = ((x + frame) ^ y) * 0x040201;
}

static __attribute__((noinline)) void present(void)
{
    soc_dma_copy(screen, canvas, FRAME_WORDS);
    while (!SOC_DMA->done)
        soc_sleep_until(SOC_TIMER->ticks + 1000);
    SOC_DMA->done = 0;
}

void main_core1(void)
{
    SOC_DMA->burst = DMA_BURST_WORDS;
    for (uint32_t frame = 0;; frame++) {
        draw(frame);
        present();
    }
}

static __attribute__((noinline)) void check_line(uint32_t y)
{
    const volatile uint32_t *line = &screen[y * WIDTH];
    uint32_t sum = checksum;
    for (uint32_t x = 0; x < WIDTH; x++)
        sum = sum * 31 + line[x];
    checksum = sum;
}

int main(void)
{
    static const char banner[] = "busmeter example system\r\n";
    static soc_window window;

    soc_uart_send(banner, sizeof banner - 1);
    soc_display_start(screen, FRAME_WORDS, PIXEL_PACE, BLANK_PIXELS);
    soc_windows_start(WINDOW_CYCLES);
    for (uint32_t y = 0; window.snapshot.index + 1 < WINDOWS; y++) {
        check_line(y % HEIGHT);
        if (soc_windows_take(&window))
            soc_windows_send(&window);
    }
    return 0;
}
