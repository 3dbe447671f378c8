#include "wave/edges.h"

/* Puts a 1 in `rises` for each step at which the range rises, and lists those steps in `step_of`.
 * Returns how many they are. */
static uint32_t mark_rises(const bm_block *block, bm_bit_range range, bm_level *level,
                           uint16_t *restrict rises, uint16_t *restrict step_of)
{
    const bm_track track = block->tracks[range.track];
    const bm_changes changes = bm_block_changes(block, range.track);
    /* A change's bits for the range: its value, and that it is unknown. */
    const uint64_t high = BM_BIT(16 + range.shift), unsure = high << track.width;
    const uint64_t levels[] = {[BM_LOW] = 0, [BM_HIGH] = high, [BM_UNSURE] = unsure};
    uint64_t before = levels[*level];
    uint32_t count = 0;
    for (const uint8_t *next = changes.next; next < changes.end; next += changes.stride) {
        const uint64_t change = bm_load_le64(next), now = change & (high | unsure);
        const uint16_t step = (uint16_t)change;
        if (BM_UNLIKELY(bm_change_step(next + changes.stride) == step) &&
            next + changes.stride < changes.end)
            continue;
        const uint16_t is_rise = ((before == 0) & (now == high)) | track.pulses;
        rises[step] |= is_rise;
        step_of[count] = step;
        count += is_rise;
        before = now;
    }
    *level = before == 0 ? BM_LOW : before == high ? BM_HIGH : BM_UNSURE;
    return count;
}

/* Takes back the rises before which the enable is not high. */
static void keep_enabled(const bm_block *block, bm_bit_range enable, bm_level *level,
                         uint16_t *rises)
{
    bm_changes changes = bm_block_changes(block, enable.track);
    for (uint32_t step = 0; step < block->steps; step++) {
        rises[step] &= *level == BM_HIGH;
        for (; changes.next < changes.end && bm_change_step(changes.next) == step;
             changes.next += changes.stride)
            *level = bm_level_of(&block->tracks[enable.track], enable, changes.next);
    }
}

/* Lists the marked steps afresh. What a simulator writes as dumping resumes is the clock's level,
 * not an edge. */
static uint32_t list_rises(const bm_spool *spool, const bm_block *block, uint16_t *rises,
                           uint16_t *step_of)
{
    size_t gap = bm_spool_next_gap(spool, bm_time_at(block->times, 0));
    uint32_t count = 0;
    for (uint32_t step = 0; step < block->steps; step++) {
        while (gap < spool->gaps.count &&
               spool->gaps.items[gap].on < bm_time_at(block->times, step))
            gap++;
        if (gap < spool->gaps.count && bm_time_at(block->times, step) > spool->gaps.items[gap].off)
            rises[step] = 0;
        step_of[count] = (uint16_t)step;
        count += rises[step];
    }
    return count;
}

/* Running sums, four at a time: the product has each quarter of the word plus all those below it.
 */
static void accumulate(uint16_t *values, uint32_t count)
{
    const uint64_t each_quarter = 0x0001000100010001;
    for (uint64_t at = 0, so_far = 0; at < count && !BM_BIG_ENDIAN; at += 4) {
        const uint64_t sums = bm_load_le64(values + at) * each_quarter;
        bm_store_le64(values + at, sums + so_far * each_quarter);
        so_far += sums >> 48;
    }
    for (uint32_t at = 1; at < count && BM_BIG_ENDIAN; at++)
        values[at] = (uint16_t)(values[at] + values[at - 1]);
}

/* Most dumps have one clock, and no step but its edges. The spool has found that out, unless the
 * first step has several changes, as a recording's first often has. */
static bool is_flipping(const bm_flipping *f, const bm_block *block, bm_bit_range range,
                        bm_level *level, bm_edges *edges)
{
    const bm_track *track = &block->tracks[range.track];
    const bm_changes changes = bm_block_changes(block, range.track);
    const size_t size = 3 * (size_t)block->steps;
    if (track->width != 1 || track->pulses || (size_t)(changes.end - changes.next) < size)
        return false;
    const uint8_t *first = changes.end - size;
    const uint32_t starts_high = bm_change_value(first) & 1;
    if ((starts_high && *level != BM_LOW) ||
        (first != f->changes[starts_high] && memcmp(first, f->changes[starts_high], size) != 0))
        return false;
    *edges = (bm_edges){0,
                        (block->steps + starts_high) / 2,
                        f->cycle_at + starts_high,
                        f->step_of[starts_high],
                        1 + starts_high,
                        2 * block->times.distance};
    *level = (block->steps + starts_high) % 2 ? BM_LOW : BM_HIGH;
    return true;
}

bm_edges bm_edges_find(bm_edge_finder *f, const bm_spool *spool, const bm_block *block,
                       bm_bits clock, bm_level *levels)
{
    const bool is_plain = clock.count == 1 && spool->gaps.count == 0;
    bm_edges edges = {.cycle_at = f->cycle_at, .step_of = f->step_of};
    if (is_plain && is_flipping(spool->flipping, block, clock.ranges[0], levels, &edges))
        return edges;
    memset(f->cycle_at, 0, (block->steps + 4) * sizeof *f->cycle_at);
    for (uint32_t i = 0; i < clock.count; i++) {
        if (clock.ranges[i].enables)
            keep_enabled(block, clock.ranges[i], &levels[i], f->cycle_at);
        else
            edges.count = mark_rises(block, clock.ranges[i], &levels[i], f->cycle_at, f->step_of);
    }
    if (!is_plain)
        edges.count = list_rises(spool, block, f->cycle_at, f->step_of);
    accumulate(f->cycle_at, block->steps);
    return edges;
}
