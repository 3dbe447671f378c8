/* Cuts an FST block's table of times into stretches, each for one block of the spool. */
#ifndef BM_WAVE_FST_TIMES_H
#define BM_WAVE_FST_TIMES_H

#include "wave/fst/unpack.h"
#include "wave/spool.h"

/* Part of the table. Its step 0 is the last of the stretch before. Start it zeroed. */
typedef struct {
    uint64_t first, end;   /* indexes in the table */
    uint32_t first_step;   /* of the first */
    const uint16_t *steps; /* of each; NULL if no later time repeats, so that they count up */
    bm_times times;        /* of each step */
    uint32_t last_step;

    bm_u64s listed_times;
    BM_VEC(uint16_t) listed_steps;
} bm_fst_stretch;

typedef struct {
    bm_fst_cursor unread; /* with BM_FST_SLACK after it */
    uint64_t index, count;
    uint64_t time;   /* the sum of the distances so far */
    uint64_t latest; /* of the recording so far */
} bm_fst_time_table;

/* Takes as many times as a block of the spool can hold. Returns BM_ERR_SYNTAX or BM_ERR_MEMORY,
 * with no message, on failure. */
BM_MUST_CHECK bm_status bm_fst_next_stretch(bm_fst_time_table *table, bm_fst_stretch *stretch);
void bm_fst_stretch_free(bm_fst_stretch *stretch);

#endif
