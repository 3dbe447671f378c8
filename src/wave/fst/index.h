/* The tables of an FST block of value changes, which say where each signal's chain is. */
#ifndef BM_WAVE_FST_INDEX_H
#define BM_WAVE_FST_INDEX_H

#include "wave/fst/fst.h"

typedef struct {
    uint64_t offset, size; /* in the file; the size is 0 for a signal that does not change */
    uint32_t owner;        /* the lowest signal that has this chain */
} bm_fst_chain_place;

/* Zeroed at first; it may be used again for the next block. */
typedef struct {
    uint64_t begin_time;
    uint64_t frame_offset, frame_packed_size, frame_size;
    bm_fst_packer packer;
    bm_bytes times; /* varints, each the difference from the one before */
    uint64_t times_offset, times_packed_size, times_size, time_count;
    BM_VEC(bm_fst_chain_place) chains; /* for the signals up to the last that changes */
    bm_bytes scratch;
} bm_fst_index;

BM_MUST_CHECK bm_status bm_fst_index_read(bm_fst_index *index, const bm_fst *fst,
                                          const bm_fst_block *block, bm_error *err);
/* Fills in its `times`. */
BM_MUST_CHECK bm_status bm_fst_index_unpack_times(bm_fst_index *index, const bm_fst *fst,
                                                  const bm_fst_block *block, bm_error *err);
void bm_fst_index_free(bm_fst_index *index);

#endif
