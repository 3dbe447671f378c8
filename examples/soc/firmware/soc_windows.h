/* The system's profiler, with its windows stamped by the timer and sent in soc_capture. */
#ifndef SOC_WINDOWS_H
#define SOC_WINDOWS_H

#include "bm_profiler.h"
#include "bm_wire.h"

extern bm_profiler soc_profiler;

typedef struct {
    bm_snapshot snapshot;
    bm_stamp start, end;
} soc_window;

/* Starts afresh: in interrupt mode with this period, or in polled mode if it is 0. */
void soc_windows_start(uint32_t period_cycles);
/* In interrupt mode, takes the last window that ended, if it has not been taken. In polled mode,
 * ends the window and takes it. */
bool soc_windows_take(soc_window *window);
void soc_windows_send(const soc_window *window);

#endif
