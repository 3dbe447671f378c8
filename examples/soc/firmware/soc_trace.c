#include "soc_trace.h"

#include "soc.h"
#include "soc_capture.h"

/* The time base comes first, as in soc_trace.v. */
#define UNIT_BASE(unit) (SOC_TRACE_BASE + 64 * ((unit) + 1))
#define MASTER_UNIT(unit, label, line)                                                             \
    [unit] = {.name = (label),                                                                     \
              .base = UNIT_BASE(unit),                                                             \
              .arbiter = &units[SOC_UNIT_BUS],                                                     \
              .master = (line)}

static const char *const masters[SOC_MASTERS] = {"cpu0", "cpu1", "dma", "display"};

static bm_trace_unit units[SOC_UNITS] = {
    MASTER_UNIT(SOC_UNIT_CPU0, "cpu0", SOC_MASTER_CPU0),
    MASTER_UNIT(SOC_UNIT_CPU1, "cpu1", SOC_MASTER_CPU1),
    [SOC_UNIT_BUS] = {.name = "bus", .base = UNIT_BASE(SOC_UNIT_BUS), .masters = masters},
    MASTER_UNIT(SOC_UNIT_DMA, "dma", SOC_MASTER_DMA),
    MASTER_UNIT(SOC_UNIT_DISPLAY, "display", SOC_MASTER_DISPLAY),
};

bm_trace soc_trace = {
    .time_base = SOC_TRACE_BASE,
    .units = units,
    .unit_count = SOC_UNITS,
    .writer = &soc_capture,
};

static void insist(bm_trace_status status)
{
    if (status == BM_TRACE_OK)
        return;
    soc_print("the trace failed with status ");
    soc_print_number(status);
    soc_print("\n");
    soc_exit(1);
}

void soc_trace_arm(bm_trace_trigger start, bm_trace_trigger stop)
{
    insist(bm_trace_arm(&soc_trace, &start, &stop));
}

void soc_trace_drain(void)
{
    insist(bm_trace_drain(&soc_trace, soc_now()));
}

void soc_trace_finish(void)
{
    bm_trace_halt(&soc_trace);
    soc_trace_drain();
}
