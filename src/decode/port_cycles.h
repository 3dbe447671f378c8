/* The two ways through a block's cycles, and what the port decoder does for both. */
#ifndef BM_DECODE_PORT_CYCLES_H
#define BM_DECODE_PORT_CYCLES_H

#include "decode/port_decoder.h"

/* Each leaves the decoder's counts and bitmaps up to date, at every stop and at the block's end. */
BM_MUST_CHECK bm_status bm_port_go_in_runs(bm_port_decoder *decoder, bm_workspace *room,
                                           bm_visit *visit, bm_error *err);
BM_MUST_CHECK bm_status bm_port_go_in_words(bm_port_decoder *decoder, bm_workspace *room,
                                            bm_visit *visit, bm_error *err);

BM_MUST_CHECK bm_status bm_port_stop(bm_meter *meter, const bm_stop *at, bm_error *err);
/* For cycles in reset. Returns `span`. */
uint64_t bm_port_reset(bm_port_decoder *decoder, uint64_t cycle, uint64_t span);
/* For the bus's run of cycles, in which some are unknown. */
void bm_port_note_unknown_handshakes(bm_port_decoder *decoder);

#endif
