/* One word for all the sampled values of a level, equal for two signals when those are.
 *
 * It is the exclusive or of a random weight for each cycle in which the signal first has a new
 * level. A run of cycles costs nothing, and a glitch between two edges cancels itself. */
#ifndef BM_DISCOVER_FINGERPRINTS_H
#define BM_DISCOVER_FINGERPRINTS_H

#include "discover/discovery.h"
#include "discover/print_weights.h"
#include "wave/pass.h"

/* Copies may be on a clock and on a gated version of it, so signals are sampled whenever any
 * port's clock rises. A copy with a delay may then differ, so they are sampled on their own
 * clock too. */
typedef enum { BM_ANY_CLOCK, BM_OWN_CLOCK, BM_SAMPLINGS } bm_sampling_clock;

typedef struct {
    bm_map by_key;
    BM_VEC(bm_print) prints;
    BM_VEC(bm_pass_item) items;
    BM_VEC(bm_bit_range) used_clocks;
    uint32_t any_clock;
} bm_fingerprints;

/* Of every handshake and direction signal. Start zeroed; free whether or not this succeeds. */
BM_MUST_CHECK bm_status bm_fingerprints_take(bm_fingerprints *prints, const bm_discovery *discovery,
                                             bm_error *err);
void bm_fingerprints_free(bm_fingerprints *prints);

/* 0 for a signal that is never asserted; UINT64_MAX for one that always is, or is absent. */
uint64_t bm_fingerprint_of(const bm_fingerprints *prints, const bm_candidate *candidate,
                           uint32_t signal, bm_sampling_clock sampling);

static inline bool bm_is_fingerprinted(unsigned role_flags)
{
    return role_flags & (BM_HANDSHAKE | BM_DIRECTION);
}

#endif
