/* Runs a protocol's decoder over one port of a recording, and hands on what happened in batches. */
#ifndef BM_DECODE_PORT_DECODER_H
#define BM_DECODE_PORT_DECODER_H

#include "decode/extras.h"
#include "decode/fields.h"
#include "decode/meter.h"
#include "decode/stalls.h"
#include "model/activity.h"
#include "model/batch.h"

/* Gets each batch in order of time, on any one thread. */
typedef bm_status bm_batch_consumer(void *context, const bm_batch *batch, bm_error *err);

typedef struct {
    bm_wiring wiring;
    const bm_track_set *tracks;
    uint32_t clock; /* an index into those of the pass */
    const bm_schedule *schedule;
    const char *file;
    bool follows_all;   /* it goes on after --to, and reads requests that are never accepted */
    bm_bitmap *bitmaps; /* BM_PORT_BITMAPS of them to write, or NULL */
    bm_rule_set rules;
    bm_survey *survey;     /* to fill in, or NULL */
    const bm_bits *extras; /* further signals to read with each transaction */
    size_t extra_count;
    bm_batch_consumer *consume;
    void *context;
} bm_port_job;

/* Counted cycles in a row with the same transactions outstanding, which are added up at its end. */
typedef struct {
    uint64_t outstanding;          /* reads, and above them writes */
    uint64_t cycles, still_cycles; /* in all; and with no movement */
    unsigned bins;                 /* those that the cycles fall in if no other fits */
} bm_plateau;

typedef struct {
    bm_plateau plateau;
    uint8_t *next_mark;
} bm_port_runs;

typedef struct {
    bm_plane planes[BM_MAX_LEVELS];
    bm_level_words levels;
} bm_port_words;

typedef struct {
    bm_meter meter;
    bm_port_job job;
    bm_bus bus;
    bm_port_fields fields;
    bm_stalls stalls;
    bm_extras extras;
    const bm_visit *visit; /* NULL between blocks */
    bm_inheritances inheritances;
    size_t stretch;
    bm_roles inverted, absent_high, handshakes;
    bool knows_bytes[BM_DIRECTIONS];
    bm_cycle_counts counts;
    bm_port_runs runs; /* one of these two, as its protocol decodes */
    bm_port_words words;
} bm_port_decoder;

/* Start it, give it each block of a pass, and finish it. Free it whatever happens. */
BM_MUST_CHECK bm_status bm_port_decoder_start(bm_port_decoder *decoder, const bm_port_job *job,
                                              bm_error *err);
/* Before the first block. It takes them over. */
void bm_port_decoder_inherit(bm_port_decoder *decoder, bm_inheritances inheritances);
BM_MUST_CHECK bm_status bm_port_decoder_block(bm_port_decoder *decoder, bm_workspace *room,
                                              bm_visit *visit, bm_error *err);
BM_MUST_CHECK bm_status bm_port_decoder_finish(bm_port_decoder *decoder, bm_error *err);
void bm_port_decoder_free(bm_port_decoder *decoder);

#endif
