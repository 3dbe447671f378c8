/* From one signal's chain of changes in an FST block to changes of one of its tracks. */
#ifndef BM_WAVE_FST_CHAIN_H
#define BM_WAVE_FST_CHAIN_H

#include "wave/fst/times.h"

typedef struct {
    const bm_track *track;
    uint32_t width, value_bytes; /* of the signal; see bm_fst */
    bool has_vectors;            /* as bm_cpu_has_avx2 says */
    bm_fst_cursor unread;        /* in unpacked bytes, with BM_FST_SLACK after them */
    uint64_t time_index;         /* of the last change that was read */
} bm_fst_chain;

/* Appends the changes before the stretch's end. Returns BM_ERR_SYNTAX or BM_ERR_MEMORY, with no
 * message, on failure. */
BM_MUST_CHECK bm_status bm_fst_chain_decode(bm_fst_chain *chain, const bm_fst_stretch *stretch,
                                            bm_bytes *changes);

/* The track's value from a value written as characters. False if they are not digits. */
bool bm_fst_chain_parse(const bm_fst_chain *chain, const uint8_t *characters, uint64_t *value);

/* Where a track's bits are in a value that is packed leftmost first. */
typedef struct {
    size_t packed;     /* the value's bytes; 0 for a scalar, which is in its code */
    size_t first_byte; /* of a big-endian word that has the bits, */
    uint64_t shift, mask;
    size_t stride; /* of the track's changes in the spool */
} bm_fst_shape;

/* The usual changes of a chain: of 0 and 1 only, with a code of one or two bytes. Their steps are
 * written as if no time repeated. */
typedef struct {
    bm_fst_shape shape;
    const uint8_t *next, *end;
    uint8_t *out, *out_end;
    uint32_t step, end_step; /* of the last change; and the first past the stretch */
} bm_fst_run;

bool bm_fst_fits_vectors(bm_fst_shape shape);
/* For a shape that does. It moves on as far as it easily can. */
void bm_fst_decode_in_vectors(bm_fst_run *run);

#endif
