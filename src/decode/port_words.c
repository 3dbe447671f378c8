/* Takes a port through a block 64 cycles at a time, and counts them by their bits. */
#include "decode/port_cycles.h"

/* Follows each direction's outstanding transactions through the cycles in which they change. One
 * that completes is still outstanding in that cycle. `busy` gets the cycles that have any. */
BM_INLINE void count_outstanding(bm_cycle_counts *counts, const bm_cycle_word *word,
                                 const uint64_t before[BM_DIRECTIONS], uint64_t busy[BM_DIRECTIONS])
{
    const uint64_t cycles = word->cycles;
    uint64_t now[BM_DIRECTIONS], changes = bm_first_bit(cycles), both_peak = 0;
    BM_UNROLL
    for (unsigned way = 0; way < BM_DIRECTIONS; way++) {
        const uint64_t started = word->ways[way].started, withdrawn = word->ways[way].withdrawn;
        const uint64_t over = word->ways[way].completed << 1 & cycles;
        uint64_t sum = 0, peak = 0, any = 0;
        for (uint64_t left = started | withdrawn | over | bm_first_bit(cycles); left;) {
            const uint64_t from = bm_first_bit(left), so_far = left ^ (left - 1);
            left ^= from;
            const uint64_t steady = (bm_first_bit(left) - from) & cycles;
            const uint64_t count = before[way] + bm_count_ones(started & so_far) -
                                   bm_count_ones(withdrawn & so_far) - bm_count_ones(over & so_far);
            sum += count * bm_count_ones(steady);
            peak = BM_MAX(peak, count);
            any |= count ? steady : 0;
        }
        counts->uses[way].outstanding_sum += sum;
        counts->uses[way].outstanding_peak = BM_MAX(counts->uses[way].outstanding_peak, peak);
        busy[way] = any;
        both_peak += peak;
        changes |= started;
    }
    while (both_peak > counts->outstanding_peak && changes) {
        const uint64_t so_far = changes ^ (changes - 1);
        changes &= changes - 1;
        BM_UNROLL
        for (unsigned way = 0; way < BM_DIRECTIONS; way++)
            now[way] = before[way] + bm_count_ones(word->ways[way].started & so_far) -
                       bm_count_ones(word->ways[way].withdrawn & so_far) -
                       bm_count_ones(word->ways[way].completed & so_far >> 1);
        counts->outstanding_peak = BM_MAX(counts->outstanding_peak, now[BM_READ] + now[BM_WRITE]);
    }
}

BM_INLINE void count_word(bm_port_decoder *d, const bm_cycle_word *word,
                          const uint64_t outstanding[BM_DIRECTIONS])
{
    uint64_t busy[BM_DIRECTIONS];
    count_outstanding(&d->counts, word, outstanding, busy);
    BM_UNROLL
    for (unsigned way = 0; way < BM_DIRECTIONS; way++) {
        const uint64_t fits[BM_BINS] = {[BM_BIN_MOVED] = word->ways[way].beats,
                                        [BM_BIN_STALLED] = word->ways[way].stalled,
                                        [BM_BIN_PAUSED] = word->ways[way].paused,
                                        [BM_BIN_REFUSED] = word->ways[way].refused,
                                        [BM_BIN_WAITING] = busy[way],
                                        [BM_BIN_IDLE] = UINT64_MAX};
        uint64_t left = word->cycles;
        BM_UNROLL
        for (unsigned bin = 0; bin < BM_BINS; bin++) {
            d->counts.uses[way].split[bin] += bm_count_ones(left & fits[bin]);
            left &= ~fits[bin];
        }
    }
    const uint64_t either = busy[BM_READ] | busy[BM_WRITE];
    d->counts.busy_cycles += bm_count_ones(either);
    d->counts.waiting_cycles += bm_count_ones(either & ~word->moving);
    bm_bitmap *bitmaps = d->job.bitmaps;
    if (!bitmaps)
        return;
    bm_bitmap_put_word(&bitmaps[BM_OFFERING], word->first, word->offering);
    bm_bitmap_put_word(&bitmaps[BM_BUSY], word->first, either);
    bm_bitmap_put_word(&bitmaps[BM_MOVING], word->first, word->moving);
    bm_bitmap_put_word(&bitmaps[BM_READ_BEATS], word->first, word->ways[BM_READ].beats);
    bm_bitmap_put_word(&bitmaps[BM_WRITE_BEATS], word->first, word->ways[BM_WRITE].beats);
}

/* For a word that the decoder passed over. */
BM_INLINE void count_still_word(bm_port_decoder *d, bm_cycle_word *word,
                                const uint64_t outstanding[BM_DIRECTIONS])
{
    const unsigned pauses = d->bus.lasting_bins;
    if (BM_LIKELY(!(outstanding[BM_READ] | outstanding[BM_WRITE] | pauses))) {
        for (unsigned way = 0; way < BM_DIRECTIONS; way++)
            d->counts.uses[way].split[BM_BIN_IDLE] += bm_count_ones(word->cycles);
        return;
    }
    word->offering = word->moving = 0;
    memset(word->ways, 0, sizeof word->ways);
    for (unsigned way = 0; way < BM_DIRECTIONS; way++)
        word->ways[way].paused = pauses & bm_bin_bit(way, BM_BIN_PAUSED) ? word->cycles : 0;
    count_word(d, word, outstanding);
}

BM_INLINE bool has_unknowns(const bm_cycle_word *word)
{
    uint64_t any = 0;
    for (bm_roles left = word->levels->unknown_roles; left;)
        any |= word->levels->unknown[bm_take_bit(&left)][word->index];
    return any & word->cycles;
}

/* Goes through the runs in which the same levels are unknown. */
static void note_unknowns(bm_port_decoder *d, const bm_cycle_word *word)
{
    bm_bus *bus = &d->bus;
    uint64_t starts = 0;
    for (bm_roles left = word->levels->unknown_roles; left;) {
        const uint64_t unknown = bm_word_unknown(word, bm_take_bit(&left));
        starts |= unknown ^ unknown << 1;
    }
    for (starts = (starts | bm_first_bit(word->cycles)) & word->cycles; starts;) {
        const unsigned from = bm_take_bit(&starts);
        bus->cycle = word->first + from;
        bus->span = (starts ? BM_LOWEST_BIT(starts) : BM_HIGHEST_BIT(word->cycles) + 1) - from;
        bm_bus_see_levels(bus);
        if (bus->unknown_levels & d->handshakes)
            bm_port_note_unknown_handshakes(d);
        bus->ever_known |= ~bus->unknown_levels;
    }
}

BM_PER_CPU static uint64_t run(bm_meter *meter, uint64_t cycle, uint64_t span)
{
    bm_port_decoder *d = (bm_port_decoder *)meter;
    if (bm_meter_in_reset(meter))
        return bm_port_reset(d, cycle, span);
    bm_bus *bus = &d->bus;
    bm_cycle_word word = {.levels = &d->words.levels};
    bus->word = &word;
    for (const uint64_t end = cycle + span; cycle < end; cycle = word.first + 64) {
        const bm_word_part part = bm_word_part_from(d->visit->edges, cycle, end);
        word.index = part.index;
        word.first = part.first;
        word.cycles = part.bits;
        word.has_unknowns = has_unknowns(&word);
        bus->unknown_levels = 0;
        const uint64_t outstanding[BM_DIRECTIONS] = {
            bus->open.count - bus->open_writes + bm_offer_waits(&bus->offers[BM_READ]),
            bus->open_writes + bm_offer_waits(&bus->offers[BM_WRITE])};
        const bool is_active = bus->protocol->decode_word(bus, &word);
        if (is_active)
            bm_stalls_follow_word(&d->stalls, bus, &word);
        if (BM_UNLIKELY(word.has_unknowns))
            note_unknowns(d, &word);
        else
            bus->ever_known = UINT64_MAX;
        if (meter->counting && is_active)
            count_word(d, &word, outstanding);
        else if (meter->counting)
            count_still_word(d, &word, outstanding);
    }
    bus->word = NULL;
    return span;
}

static void load_level(bm_port_decoder *d, unsigned role, const bm_visit *visit,
                       bm_plane_room *room)
{
    bm_plane *plane = &d->words.planes[role];
    bm_plane_load(plane, visit, room);
    const size_t turned =
        (d->inverted | d->absent_high) >> role & 1 ? bm_block_words(visit->edges) : 0;
    for (size_t i = 0; i < turned; i++)
        plane->high[i] = ~(plane->high[i] | (plane->unknown ? plane->unknown[i] : 0));
    bm_level_words *levels = &d->words.levels;
    levels->high[role] = plane->high;
    levels->unknown[role] = plane->unknown;
    levels->unknown_roles |= plane->unknown ? BM_ROLE(role) : 0;
}

bm_status bm_port_go_in_words(bm_port_decoder *d, bm_workspace *room, bm_visit *visit,
                              bm_error *err)
{
    static const bm_meter_kind in_words = {NULL, run, bm_port_stop};
    d->words.levels.unknown_roles = 0;
    for (bm_roles left = d->words.levels.roles; left;)
        load_level(d, bm_take_bit(&left), visit, &room->planes);
    return bm_meter_block(&d->meter, &in_words, &room->flips, visit, err);
}
