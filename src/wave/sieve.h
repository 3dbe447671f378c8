/* Picks, from a track's changes, those in which some of its bits change. A track often has the
 * bits of several ports. */
#ifndef BM_WAVE_SIEVE_H
#define BM_WAVE_SIEVE_H

#include "wave/spool.h"

enum { BM_SIEVE_CHANGES = 512 };

/* The words are laid out as a change is, with the value above 16 bits of step. */
typedef struct {
    bm_changes changes;
    uint64_t mask;    /* of the bits in question */
    uint64_t last;    /* their value before `changes` */
    bool has_vectors; /* as bm_cpu_has_avx2 says */
    uint64_t ever;    /* the bits, of any kind, that any change so far had set */
} bm_sieve;

static inline bool bm_sieve_is_empty(const bm_sieve *sieve)
{
    return sieve->changes.next == sieve->changes.end;
}

/* Goes through up to BM_SIEVE_CHANGES, and returns how many it picked. Each keeps only its step and
 * the bits of the mask. */
size_t bm_sieve_pick(bm_sieve *sieve, uint64_t picked[BM_SIEVE_CHANGES]);

#endif
