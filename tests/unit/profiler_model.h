/* A profiler block behind bm_mmio_read and bm_mmio_write, for tests of its driver.
 *
 * Every shadow holds a value that names its window, its figure and its master or probe, so a test
 * can tell where each number of a snapshot came from. */
#ifndef PROFILER_MODEL_H
#define PROFILER_MODEL_H

#include <stdbool.h>
#include <stdint.h>

enum { MODEL_BASE = 0x40001000 };

typedef enum { CYCLES, TOTAL, OWNED, WAIT, LONGEST, FIRST_PROBE_FIGURE } model_figure;

typedef struct {
    /* A test may set these. */
    uint32_t id, parameters;
    unsigned event_in;    /* an event comes just before this access from now; 0 for none */
    unsigned event_every; /* and again after this many; 0 for never */
    bool limit, saturated;

    uint32_t control, period, flags, events, accesses;
    uint8_t next[32], current[32], counted[32];
} profiler_model;

extern profiler_model model;

/* A block just out of reset. */
void model_reset(uint32_t masters, uint32_t counters, uint32_t width, uint32_t probes, bool waits);
/* Ends a window, if the block is enabled. */
void model_event(void);
/* What a shadow holds after the block's `event`th event. */
uint32_t model_value(uint32_t event, unsigned figure, unsigned owner);

#endif
