#include "wave/fst/times.h"

#include <stdlib.h>

/* Times that are each the same distance after the one before, as a steady clock's are. */
typedef struct {
    uint64_t first, distance;
    size_t count; /* 0 if the table is damaged */
} run;

/* How many more times, up to `most`, the `size` bytes before the cursor come again. */
static size_t count_repeats(const bm_fst_cursor *in, size_t size, size_t most)
{
    const size_t limit = BM_MIN((size_t)(in->end - in->next), most * size);
    for (size_t same = 0; same < limit; same += 8) {
        const uint64_t differs =
            bm_load_le64(in->next + same) ^ bm_load_le64(in->next + same - size);
        if (differs)
            return same == 0 ? 0 : BM_MIN(same + BM_LOWEST_BIT(differs) / 8, limit) / size;
    }
    return limit / size;
}

BM_INLINE run take_run(bm_fst_time_table *table, uint64_t end)
{
    const uint8_t *start = table->unread.next;
    const uint64_t distance = bm_fst_varint(&table->unread), first = table->time + distance;
    if (table->unread.overrun || first < table->latest || first == UINT64_MAX)
        return (run){0};
    const size_t size = (size_t)(table->unread.next - start);
    const bool is_safe = distance > 0 && distance <= UINT32_MAX && first <= INT64_MAX;
    const size_t repeats =
        is_safe ? count_repeats(&table->unread, size, (size_t)(end - table->index - 1)) : 0;
    table->unread.next += repeats * size;
    table->index += 1 + repeats;
    table->latest = table->time = first + repeats * distance;
    return (run){first, distance, 1 + repeats};
}

/* A block's first time is counted from 0, so it is a run of its own. */
static bool take_even(bm_fst_time_table *table, bm_fst_stretch *stretch)
{
    bm_fst_time_table ahead = *table;
    const run head = take_run(&ahead, stretch->end);
    const run rest =
        head.count == 1 && ahead.index < stretch->end ? take_run(&ahead, stretch->end) : head;
    const uint64_t lead = head.first - table->latest;
    if (ahead.index < stretch->end || head.count == 0 || rest.distance == 0 ||
        (lead != 0 && lead != rest.distance))
        return false;
    stretch->first_step = lead != 0;
    stretch->last_step = (uint32_t)(stretch->end - stretch->first) - (lead == 0);
    stretch->steps = NULL;
    stretch->times = (bm_times){NULL, table->latest, rest.distance};
    *table = ahead;
    return true;
}

static bm_status take_any(bm_fst_time_table *table, bm_fst_stretch *stretch)
{
    const size_t count = (size_t)(stretch->end - stretch->first);
    if (!BM_RESERVE(stretch->listed_times, count + 1) || !BM_RESERVE(stretch->listed_steps, count))
        return BM_ERR_MEMORY;
    uint64_t *times = stretch->listed_times.items;
    uint16_t *steps = stretch->listed_steps.items, step = 0;
    bm_fst_time_table ahead = *table;
    times[0] = ahead.latest;
    for (size_t i = 0; i < count;) {
        const run next = take_run(&ahead, stretch->end);
        if (next.count == 0)
            return BM_ERR_SYNTAX;
        step = (uint16_t)(step - (next.first == times[step]));
        for (size_t j = 0; j < next.count; j++) {
            steps[i++] = ++step;
            times[step] = next.first + j * next.distance;
        }
    }
    stretch->first_step = steps[0];
    stretch->last_step = step;
    stretch->steps = step - steps[0] + 1u == count ? NULL : steps;
    stretch->times = (bm_times){.each = times};
    *table = ahead;
    return BM_OK;
}

bm_status bm_fst_next_stretch(bm_fst_time_table *table, bm_fst_stretch *stretch)
{
    stretch->first = table->index;
    stretch->end = table->index + BM_MIN(table->count - table->index, BM_BLOCK_STEPS);
    return take_even(table, stretch) ? BM_OK : take_any(table, stretch);
}

void bm_fst_stretch_free(bm_fst_stretch *stretch)
{
    free(stretch->listed_times.items);
    free(stretch->listed_steps.items);
}
