/* Unpacks a file of many zstd frames, as pzstd writes, on several threads. From the first frame
 * that is too long, cut short or damaged, the rest is left to the unpacker of streams. */
#ifndef BM_IO_ZSTD_FRAMES_H
#define BM_IO_ZSTD_FRAMES_H

#include "base/vec.h"
#include "io/input.h"

/* Whole frames for one thread. */
typedef struct {
    size_t start, end; /* among the packed bytes ahead */
    bm_bytes unpacked;
} bm_frame_run;

/* Set `threads`, and zero the rest. */
typedef struct {
    unsigned threads;
    bool has_given_up;
    BM_VEC(bm_frame_run) runs;
    size_t ready, next, taken; /* how many runs are unpacked; the one being read, and how far */
    bm_span packed;
} bm_zstd_frames;

/* `packed` is at the start of a frame, and moves on by *used. It may get nothing. */
BM_MUST_CHECK bm_status bm_zstd_frames_read(bm_zstd_frames *all, bm_input *packed, size_t *used,
                                            uint8_t *out, size_t room, size_t *got, bm_error *err);
void bm_zstd_frames_free(bm_zstd_frames *all);

#endif
