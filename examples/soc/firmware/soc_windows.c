#include "soc_windows.h"

#include "bm_stream.h"
#include "soc.h"
#include "soc_capture.h"

bm_profiler soc_profiler;

static bm_stream stream = {.writer = &soc_capture, .profiler = &soc_profiler};
static bool polled;

static void require(bm_profiler_status status)
{
    if (status == BM_PROFILER_OK)
        return;
    soc_print("the profiler's driver gave status ");
    soc_print_number(status);
    soc_print("\n");
    soc_exit(1);
}

void soc_windows_start(uint32_t period_cycles)
{
    require(bm_profiler_init(&soc_profiler, SOC_PROFILER_BASE));
    SOC_TIMER->restart_windows = 1;
    polled = period_cycles == 0;
    if (polled)
        bm_profiler_start_polled(&soc_profiler);
    else
        require(bm_profiler_start_interrupt(&soc_profiler, period_cycles));
}

static bm_stamp start_of(uint32_t index)
{
    const volatile soc_stamp_registers *stamp = &SOC_TIMER->window_start[index % 4];
    return (bm_stamp){stamp->cycle, stamp->ticks};
}

bool soc_windows_take(soc_window *window)
{
    bm_snapshot *snapshot = &window->snapshot;
    const bm_profiler_status status = polled ? bm_profiler_poll(&soc_profiler, snapshot)
                                             : bm_profiler_take(&soc_profiler, snapshot);
    if (status != BM_PROFILER_OK)
        return false;
    window->start = start_of(snapshot->index);
    window->end = start_of(snapshot->index + 1);
    return true;
}

void soc_windows_send(const soc_window *window)
{
    bm_stream_stamped(&stream, &window->snapshot, window->start, window->end);
}
