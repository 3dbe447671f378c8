/* The system's trace, which drains into soc_capture. */
#ifndef SOC_TRACE_H
#define SOC_TRACE_H

#include "bm_trace.h"
#include "bm_trace_events.h"

/* The places of soc_trace.units. */
enum { SOC_UNIT_CPU0, SOC_UNIT_CPU1, SOC_UNIT_BUS, SOC_UNIT_DMA, SOC_UNIT_DISPLAY, SOC_UNITS };

/* A program may set its span names, and its units' `wrap` and `skip`, before it arms it. */
extern bm_trace soc_trace;

/* These end the program if the driver reports a fault. */
void soc_trace_arm(bm_trace_trigger start, bm_trace_trigger stop);
void soc_trace_drain(void);
/* Stops the run, unless its trigger has, and drains the rest of it. */
void soc_trace_finish(void);

#endif
