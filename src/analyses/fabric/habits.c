#include "analyses/fabric/window.h"

enum { HABIT_FORMING = 512 };

static unsigned bit_length(uint64_t word)
{
    return word ? BM_HIGHEST_BIT(word) + 1 : 0;
}

/* Where the data is not dumped, the largest beat shows the width. */
static uint32_t word_of(const bm_vertex *node)
{
    uint32_t width = node->activity->width_bytes;
    bm_log_reader reader = bm_log_read_from(node->log, 0);
    for (bm_transaction t; node->activity->width_bytes == 0 && reader.index < HABIT_FORMING &&
                           bm_log_next(&reader, &t);)
        width = BM_MAX(width, t.size);
    return width ? UINT32_C(1) << BM_HIGHEST_BIT(width) : 1;
}

/* A port that counts words, as Wishbone and Avalon may, seems to have many unaligned accesses. */
bm_habits bm_habits_of(const bm_vertex *node)
{
    bm_habits habits = {.word = word_of(node), .quickest = {UINT32_MAX, UINT32_MAX}};
    uint64_t addresses = 0, ids = 0, whole = 0, unaligned = 0;
    bool has_bursts = false;
    bm_log_reader reader = bm_log_read_from(node->log, 0);
    for (bm_transaction t; reader.index < HABIT_FORMING && bm_log_next(&reader, &t);) {
        addresses |= t.address == BM_UNKNOWN ? 0 : bm_transaction_bytes(&t).last;
        habits.has_addresses |= t.address != BM_UNKNOWN && t.address != 0;
        has_bursts |= t.length > 1;
        ids |= t.id == BM_UNKNOWN ? 0 : t.id;
        whole += t.size == habits.word;
        unaligned += t.size == habits.word && t.address != BM_UNKNOWN && t.address % habits.word;
        if (t.outcome == BM_OUTCOME_COMPLETED) {
            const uint64_t cycles = bm_transaction_latency(&t) + 1;
            habits.quickest[t.write] =
                BM_MIN(habits.quickest[t.write], cycles - BM_MIN(BM_MAX(t.beats, 1), cycles));
        }
    }
    for (size_t i = 0; i < BM_DIRECTIONS; i++)
        habits.quickest[i] =
            habits.quickest[i] == UINT32_MAX ? 0 : habits.quickest[i] * node->period;
    habits.address_bits = bit_length(addresses);
    habits.id_bits = bit_length(ids);
    /* A burst with an address channel of its own, as on AXI, may start at any byte. */
    habits.may_count_words =
        4 * unaligned > whole && !(has_bursts && node->activity->has_split_channels);
    return habits;
}
