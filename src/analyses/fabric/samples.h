/* A few transactions of each port, each with all that could be its parent on any other port. */
#ifndef BM_ANALYSES_FABRIC_SAMPLES_H
#define BM_ANALYSES_FABRIC_SAMPLES_H

#include "analyses/fabric/likeness.h"

#include <stdatomic.h>

typedef struct {
    uint32_t from;
    bm_likeness likeness;
    bool is_posted; /* it ended before the child did */
    bool is_plain;  /* and it is recent, and no other near it has the address */
    bool is_level;  /* it starts and ends with the child */
    uint64_t start, end;

    /* For learning. */
    uint32_t source;
    float weight;
} bm_suspect;

typedef struct {
    uint32_t first, count; /* of its suspects */
    bool is_leftover;      /* taken because it had no parent, so not typical of its port */
} bm_sample;

/* One direction of a port. */
typedef struct {
    BM_VEC(bm_sample) samples;
    BM_VEC(bm_suspect) suspects;
    uint64_t seen, leftovers;
} bm_sample_set;

/* Counts of the samples of one port that have a suspect on another. */
typedef struct {
    uint32_t from, to;
    uint32_t covered; /* by any */
    uint32_t tied;    /* by one with the same bytes and the same end */
    uint32_t led;     /* by none that is level, but by one that starts or ends with it */
    bm_ruling ruling;
    atomic_int lead;                /* what bm_samples_lead said, as 1 or -1; 0 until it is asked */
    bool is_refuted[BM_DIRECTIONS]; /* by matching */
} bm_port_pair;

/* Free it whatever happens. */
typedef struct {
    bm_sweep *sweep;
    bm_u32s mapped;      /* the nodes that have transactions */
    bm_sample_set *sets; /* BM_DIRECTIONS for each node */
    size_t compared;     /* with each port: in a large design, only those nearest by name */
    uint64_t quota;      /* for each */
    uint64_t covered;    /* samples that have a suspect which lasts as long */
    BM_VEC(bm_port_pair) pairs;
    bm_map pair_index;
    bm_suspect *gathered; /* room for all of one sample's */
} bm_samples;

/* Uses up a pass of the sweep. */
BM_MUST_CHECK bm_status bm_samples_take(bm_samples *samples, bm_sweep *sweep, bm_error *err);
/* Adds the one that the sweep has come to. False when memory runs out. */
BM_MUST_CHECK bool bm_samples_add(bm_samples *samples, uint32_t node, const bm_passage *child,
                                  bool is_leftover);
void bm_samples_free(bm_samples *samples);

static inline bm_sample_set *bm_samples_of(const bm_samples *samples, uint32_t node, bool write)
{
    return &samples->sets[(size_t)node * BM_DIRECTIONS + write];
}

/* NULL if no sample of `to` has a suspect on `from`. */
bm_port_pair *bm_samples_pair(const bm_samples *samples, uint32_t from, uint32_t to);
/* Which comes first, of two ports whose transactions may be level. */
bool bm_samples_lead(const bm_samples *samples, uint32_t from, uint32_t to);

#endif
