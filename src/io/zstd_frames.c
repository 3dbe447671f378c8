#include "io/zstd_frames.h"

#include "base/threads.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* A frame need not say how long it is. pzstd's are 8 MB at its usual level. */
enum { MOST_BYTES = 16 << 20, LEAST_PACKED_BYTES = 64 << 10 };

/* Extends a run by a frame, if a whole one lies ahead. */
static bm_status add_frame(bm_zstd_frames *all, bm_input *packed, bm_frame_run *run, bm_error *err)
{
    for (size_t wanted = LEAST_PACKED_BYTES; wanted <= MOST_BYTES; wanted += wanted / 4) {
        BM_TRY(bm_input_peek(packed, run->end + wanted, &all->packed, err));
        const size_t there = all->packed.size - run->end;
        const size_t size = ZSTD_findFrameCompressedSize(all->packed.bytes + run->end, there);
        if (!ZSTD_isError(size)) {
            run->end += size;
            return BM_OK;
        }
        if (there < wanted)
            break;
    }
    all->has_given_up = true;
    return BM_OK;
}

static bm_status unpack_run(void *context, size_t index, unsigned worker, bm_error *err)
{
    (void)worker;
    const bm_zstd_frames *all = context;
    bm_frame_run *run = &all->runs.items[index];
    BM_NEED(BM_RESERVE(run->unpacked, MOST_BYTES), err);
    run->unpacked.count = ZSTD_decompress(run->unpacked.items, MOST_BYTES,
                                          all->packed.bytes + run->start, run->end - run->start);
    return BM_OK;
}

static bm_status unpack_runs(bm_zstd_frames *all, bm_input *packed, size_t *used, bm_error *err)
{
    size_t count = 0;
    for (size_t end = 0; count < all->threads && !all->has_given_up; count++) {
        BM_NEED(count < all->runs.count || BM_PUSH(all->runs, (bm_frame_run){0}), err);
        bm_frame_run *run = &all->runs.items[count];
        for (run->start = run->end = end;
             end - run->start < LEAST_PACKED_BYTES && !all->has_given_up; end = run->end)
            BM_TRY(add_frame(all, packed, run, err));
    }
    BM_TRY(bm_threads_run_apart(all->threads, count, unpack_run, all, err));
    all->ready = all->next = all->taken = 0;
    while (all->ready < count && !ZSTD_isError(all->runs.items[all->ready].unpacked.count))
        *used = all->runs.items[all->ready++].end;
    all->has_given_up |= all->ready < count;
    bm_input_skip(packed, *used);
    return BM_OK;
}

bm_status bm_zstd_frames_read(bm_zstd_frames *all, bm_input *packed, size_t *used, uint8_t *out,
                              size_t room, size_t *got, bm_error *err)
{
    *used = *got = 0;
    if (all->next == all->ready && all->threads > 1 && !all->has_given_up)
        BM_TRY(unpack_runs(all, packed, used, err));
    while (all->next < all->ready && *got == 0) {
        const bm_bytes *bytes = &all->runs.items[all->next].unpacked;
        *got = BM_MIN(room, bytes->count - all->taken);
        memcpy(out, bytes->items + all->taken, *got);
        all->taken += *got;
        if (all->taken == bytes->count) {
            all->next++;
            all->taken = 0;
        }
    }
    if (all->has_given_up && all->next == all->ready)
        bm_zstd_frames_free(all);
    return BM_OK;
}

void bm_zstd_frames_free(bm_zstd_frames *all)
{
    for (size_t i = 0; i < all->runs.count; i++)
        free(all->runs.items[i].unpacked.items);
    free(all->runs.items);
    *all = (bm_zstd_frames){all->threads, .has_given_up = true};
}
