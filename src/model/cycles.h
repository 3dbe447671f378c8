/* When each cycle of a clock happened. Cycles are numbered from 0, in and out of reset. */
#ifndef BM_MODEL_CYCLES_H
#define BM_MODEL_CYCLES_H

#include "base/store.h"
#include "base/vec.h"

/* A steady clock needs no list of times, so its pages are three numbers each. */
typedef struct {
    uint64_t first_cycle, first_time;
    uint64_t period; /* 0 if the page's times are in the store */
    bm_stored times;
} bm_cycles_page;

/* Times are in ticks. Start zeroed, with a store; read only once that is sealed. */
typedef struct {
    bm_store *store;
    uint64_t count;
    BM_VEC(bm_cycles_page) pages;
} bm_cycles;

BM_MUST_CHECK bm_status bm_cycles_append(bm_cycles *cycles, const uint64_t *times, size_t count,
                                         bm_error *err);
/* The same for at least one time, each a period after the one before. */
BM_MUST_CHECK bm_status bm_cycles_append_steady(bm_cycles *cycles, uint64_t first_time,
                                                uint64_t period, uint64_t count, bm_error *err);
/* The time of the edge of a cycle below `count`. */
uint64_t bm_cycles_time(const bm_cycles *cycles, uint64_t cycle);
/* The first cycle at or after a time; `count` if there is none. */
uint64_t bm_cycles_from(const bm_cycles *cycles, uint64_t time);

#endif
