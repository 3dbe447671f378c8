/* A model of bm_counters and three islands, behind the firmware's register seam. */
#ifndef COUNTERS_MODEL_H
#define COUNTERS_MODEL_H

#include <stdbool.h>
#include <stdint.h>

enum { MODEL_NODES = 3, MODEL_LANES = 3, MODEL_ISLANDS = 3, MODEL_STRIDE = 0x100 };

typedef struct {
    bool run, pending[2];
    unsigned owner;
    uint32_t slice, now, running, period, left, pc[2];
    uint32_t count[MODEL_LANES], route[MODEL_ISLANDS];
} counters_model;

/* Node n is at address n * MODEL_STRIDE. Nothing answers above the last one. */
extern counters_model models[MODEL_NODES];
/* If set, runs before each register access, except those that it makes itself. */
extern void (*model_before_access)(void);

/* One cycle, with a word of signals for each island and a PC for each thread. */
void model_cycle(counters_model *model, const uint32_t *signals, const uint32_t *pc);

#endif
