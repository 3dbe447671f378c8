/* Adding a block's changes to a fingerprint. */
#ifndef BM_DISCOVER_PRINT_WEIGHTS_H
#define BM_DISCOVER_PRINT_WEIGHTS_H

#include "wave/edges.h"

enum { BM_PRINT_BITS = 4 };

/* Neighbouring bits of a track are followed together. */
typedef struct {
    bm_bit_range range; /* what is said of bits beyond its width means nothing */
    uint32_t levels;
    uint64_t cycles;
    uint64_t weights[BM_PRINT_BITS]; /* of each bit's changes */
} bm_print;

uint64_t bm_weight_of(uint64_t cycle);

/* They give the same. The second needs bm_cpu_has_avx2. */
void bm_print_add(bm_print *print, bm_changes changes, const bm_edges *edges);
void bm_print_add_in_vectors(bm_print *print, bm_changes changes, const bm_edges *edges);

#endif
