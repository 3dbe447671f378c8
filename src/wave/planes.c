#include "wave/planes.h"

static uint64_t high_bit(const bm_plane *plane)
{
    return BM_BIT(16 + plane->range.shift);
}

bm_plane bm_plane_on(const bm_track_set *tracks, bm_bits bits, uint32_t bit)
{
    for (uint32_t i = 0; i < bits.count; bit -= bits.ranges[i++].width) {
        const bm_bit_range all = bits.ranges[i];
        if (bit >= all.width)
            continue;
        bm_plane plane = {.range = {all.track, (uint8_t)(all.shift + bit), 1, false}};
        plane.last = high_bit(&plane) << tracks->all.items[all.track].width;
        return plane;
    }
    return (bm_plane){0};
}

static uint64_t *take_words(bm_plane_room *room, size_t count)
{
    uint64_t *words = room->words + room->used;
    room->used += count;
    return memset(words, 0, count * sizeof *words);
}

/* Each change of the sieve's one bit turns over the rest of its word, and a word that ends high
 * turns over the next. Returns whether the bit is ever high. */
BM_PER_CPU static bool draw(uint64_t *words, bm_sieve *sieve, const bm_edges *edges)
{
    const uint16_t *cycle_at = edges->cycle_at;
    const size_t offset = edges->first % 64;
    uint64_t picked[BM_SIEVE_CHANGES], carried = sieve->last ? UINT64_MAX : 0, word = 0;
    bool is_ever_high = carried;
    for (size_t index = 0; !bm_sieve_is_empty(sieve);) {
        const size_t count = bm_sieve_pick(sieve, picked);
        is_ever_high |= count > 0;
        BM_UNROLL
        for (size_t i = 0; i < count; i++) {
            const size_t place = offset + cycle_at[(uint16_t)picked[i]];
            word = (place / 64 == index ? word : 0) ^ UINT64_MAX << place % 64;
            words[index = place / 64] = word;
        }
    }
    const size_t count = is_ever_high ? bm_block_words(edges) : 0;
    BM_UNROLL
    for (size_t i = 0; i < count; i++) {
        const uint64_t own = words[i];
        words[i] = own ^ carried;
        carried ^= -(own >> 63);
    }
    return is_ever_high;
}

void bm_plane_load(bm_plane *plane, const bm_visit *visit, bm_plane_room *room)
{
    const size_t words = bm_block_words(visit->edges);
    plane->high = take_words(room, words);
    plane->unknown = NULL;
    plane->is_ever_high = false;
    if (plane->range.width == 0)
        return;
    const bm_changes changes = bm_block_changes(visit->block, plane->range.track);
    const uint64_t high = high_bit(plane);
    const uint64_t unsure = high << visit->block->tracks[plane->range.track].width;
    bm_sieve highs = {changes, high, plane->last & high, .has_vectors = visit->has_vectors};
    bm_sieve unknowns = {changes, unsure, plane->last & unsure, .has_vectors = visit->has_vectors};
    plane->is_ever_high = draw(plane->high, &highs, visit->edges);
    if ((highs.ever | plane->last) & unsure) {
        uint64_t *unknown = take_words(room, words);
        plane->unknown = draw(unknown, &unknowns, visit->edges) ? unknown : NULL;
    }
    plane->last = highs.last | unknowns.last;
}

/* Of several changes that one cycle sees, the last counts. Returns the last value. */
BM_PER_CPU static uint64_t *list_values(bm_series *series, uint64_t *value, bm_sieve *sieve,
                                        unsigned shift, const bm_edges *edges)
{
    const uint16_t *cycle_at = edges->cycle_at;
    const size_t offset = edges->first % 64;
    const unsigned lowest = BM_LOWEST_BIT(sieve->mask);
    uint64_t picked[BM_SIEVE_CHANGES], changes = 0;
    for (size_t last = SIZE_MAX; !bm_sieve_is_empty(sieve);) {
        const size_t count = bm_sieve_pick(sieve, picked);
        for (size_t i = 0; i < count; i++) {
            const size_t place = offset + cycle_at[(uint16_t)picked[i]];
            changes = ((place ^ last) < 64 ? changes : 0) | BM_BIT(place % 64);
            series[place / 64].changes = changes;
            value += place != last;
            *value = picked[i] >> lowest << shift;
            last = place;
        }
    }
    const uint64_t *earlier = series->values;
    for (bm_series *word = series, *end = series + bm_block_words(edges); word < end; word++) {
        word->values = earlier;
        earlier += bm_count_ones(word->changes);
    }
    return value;
}

const bm_series *bm_series_of(const bm_cursor *cursor, unsigned shift, const bm_visit *visit,
                              bm_plane_room *room)
{
    const size_t words = 2 * bm_block_words(visit->edges), before = room->used;
    if (bm_cursor_is_unknown(cursor) ||
        before + words + visit->edges->count + 2 > BM_COUNT(room->words))
        return NULL;
    bm_series *series = (void *)take_words(room, words);
    uint64_t *first = take_words(room, 1);
    *first = (uint64_t)bm_range_value(cursor->range, (uint32_t)cursor->value) << shift;
    series->values = first;
    bm_sieve sieve = bm_cursor_sieve(cursor, visit);
    room->used += (size_t)(list_values(series, first, &sieve, shift, visit->edges) - first);
    const bool is_known = !(sieve.ever & cursor->unknown_mask << 16);
    room->used = is_known ? room->used : before;
    return is_known ? series : NULL;
}
