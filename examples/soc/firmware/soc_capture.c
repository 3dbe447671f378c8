#include "soc_capture.h"

#include "soc.h"

static const char *const master_names[SOC_MASTERS] = {"cpu0", "cpu1", "dma", "display"};

static const bm_description description = {
    .tick_hz = SOC_TICK_HZ,
    .bus = "soc.bus.grant",
    .master_count = SOC_MASTERS,
    .masters = master_names,
};

static uint8_t frame_buffer[BM_WIRE_OVERHEAD + 1024];

static void send_frame(void *context, const uint8_t *frame, size_t size)
{
    (void)context;
    soc_uart_send(frame, size);
}

bm_writer soc_capture = {
    .write = send_frame,
    .description = &description,
    .buffer = frame_buffer,
    .buffer_size = sizeof frame_buffer,
};
