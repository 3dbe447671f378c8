#include "wave/silence.h"

#include <stdlib.h>

/* A first step is a late start's if it outlasts the second this many times. */
enum { LATE_START = 100 };

/* Whether each of a change's flags is set. */
static bool is_blank(const bm_track *track, const uint8_t *change)
{
    const uint64_t all = bm_range_unknown_mask(track, (bm_bit_range){.width = track->width});
    return (bm_change_with_flags(change) & all) == all;
}

/* Sets gained[step] to how many more tracks have a known bit after the step than before it. */
static void count_known(const bm_spool *spool, const bm_block *block, bool *is_known,
                        int32_t *gained)
{
    memset(gained, 0, block->steps * sizeof *gained);
    for (uint32_t track = 0; track < spool->tracks->all.count; track++) {
        for (bm_changes changes = bm_block_changes(block, track); changes.next < changes.end;
             changes.next += changes.stride) {
            const bool now = !is_blank(&block->tracks[track], changes.next);
            gained[bm_change_step(changes.next)] += now - is_known[track];
            is_known[track] = now;
        }
    }
}

static bool starts_blank(const bm_spool *spool)
{
    const bm_block block = bm_spool_block(spool, 0);
    for (uint32_t track = 0; track < spool->tracks->all.count; track++) {
        for (bm_changes changes = bm_block_changes(&block, track);
             changes.next < changes.end && bm_change_step(changes.next) == 0;
             changes.next += changes.stride)
            if (!is_blank(&block.tracks[track], changes.next))
                return false;
    }
    return spool->tracks->all.count > 0;
}

void bm_silence_skip_start(bm_spool *spool)
{
    uint64_t times[3];
    size_t count = 0;
    for (size_t index = 0; index < spool->blocks.count && count < BM_COUNT(times); index++) {
        const bm_block block = bm_spool_block(spool, index);
        for (uint32_t step = 0; step < block.steps && count < BM_COUNT(times); step++)
            times[count++] = bm_time_at(block.times, step);
    }
    if (count == BM_COUNT(times) && (times[1] - times[0]) / LATE_START >= times[2] - times[1] &&
        starts_blank(spool))
        spool->start = times[1];
}

static bm_status add_gaps(bm_spool *spool, bool *is_known, int32_t *gained, bm_error *err)
{
    int64_t known = 0;
    for (size_t index = 0; index < spool->blocks.count; index++) {
        const bm_block block = bm_spool_block(spool, index);
        count_known(spool, &block, is_known, gained);
        for (uint32_t step = 0; step < block.steps; known += gained[step++])
            if ((known == 0) != (known + gained[step] == 0))
                BM_TRY(bm_spool_switch(spool, bm_time_at(block.times, step), known == 0, err));
    }
    return BM_OK;
}

bm_status bm_silence_find_gaps(bm_spool *spool, bm_error *err)
{
    bool *is_known = calloc(spool->tracks->all.count + 1, sizeof *is_known);
    int32_t *gained = calloc(BM_BLOCK_STEPS, sizeof *gained);
    const bm_status status =
        is_known && gained ? add_gaps(spool, is_known, gained, err) : bm_no_memory(err);
    free(is_known);
    free(gained);
    return status;
}

/* A row of long stretches is a clock that has slowed down. */
bm_pauses bm_silence_find_pauses(const bm_spool *spool, uint64_t least)
{
    bm_pauses found = {0};
    uint64_t last = spool->start, before = UINT64_MAX, stretch = UINT64_MAX;
    for (size_t index = 0; index < spool->blocks.count && !spool->maker.make; index++) {
        const bm_block block = bm_spool_block(spool, index);
        for (uint32_t step = 0; step < block.steps; step++) {
            if (bm_time_at(block.times, step) <= last)
                continue;
            const uint64_t after = bm_time_at(block.times, step) - last;
            if (stretch > least && BM_MAX(before, after) <= least &&
                bm_spool_recorded(spool, last - stretch, last) == stretch) {
                found.first = found.count++ ? found.first : last - stretch;
                found.ticks += stretch;
            }
            before = stretch;
            stretch = after;
            last += after;
        }
    }
    return found;
}
