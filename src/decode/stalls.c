#include "decode/stalls.h"

#include "protocol/rules.h"

#include <stdlib.h>

bool bm_stalls_watch_payloads(bm_stalls *stalls, const bm_wiring *wiring,
                              const bm_track_set *tracks, bool with_data)
{
    const bm_protocol *protocol = wiring->protocol;
    const bm_roles skipped = with_data ? 0 : bm_protocol_roles(protocol, BM_DATA);
    for (uint8_t channel = 0; channel < protocol->channel_count; channel++) {
        for (bm_roles left = protocol->channels[channel].payload & ~skipped; left;) {
            const uint8_t role = (uint8_t)bm_take_bit(&left);
            const bm_bits bits = wiring->signals[role].bits;
            for (uint32_t i = 0, at = 0; i < bits.count; at += bits.ranges[i++].width)
                if (!BM_PUSH(stalls->parts, (bm_payload_part){bm_cursor_on(tracks, bits.ranges[i]),
                                                              0, 0, at, role, channel}))
                    return false;
        }
    }
    return true;
}

void bm_stalls_free(bm_stalls *stalls)
{
    free(stalls->parts.items);
}

void bm_stalls_load(bm_stalls *stalls, const bm_visit *visit, bm_stall_marks *marks)
{
    stalls->visit = visit;
    stalls->marks = stalls->parts.count ? marks : NULL;
    stalls->marked = 0;
    for (size_t i = 0; i < stalls->parts.count; i++)
        bm_cursor_load(&stalls->parts.items[i].cursor, visit->block);
}

/* Marks the cycles of the block that follow the stall's first, up to but not including `end`. */
static void mark(bm_stalls *stalls, unsigned channel, uint64_t end)
{
    if (!stalls->marks)
        return;
    const bm_edges *edges = stalls->visit->edges;
    for (uint64_t cycle = BM_MAX(stalls->start[channel] + 1, edges->first); cycle < end;) {
        const bm_word_part part = bm_word_part_from(edges, cycle, end);
        stalls->marks->words[channel][part.index] |= part.bits;
        cycle = part.first + 64;
    }
    stalls->marked |= 1u << channel;
}

/* A channel's stall has ended with no handshake, and these roles have fallen. */
static void judge_drop(bm_bus *bus, const bm_channel *channel, bm_roles fallen)
{
    if (channel->ready | channel->wait && !(fallen & bus->unknown_levels))
        bm_bus_breach(bus, &bm_valid_dropped, BM_LOWEST_BIT(fallen),
                      channel->ready | channel->wait);
}

static void end_stall(bm_stalls *stalls, bm_bus *bus, unsigned index)
{
    const bm_channel *channel = &bus->protocol->channels[index];
    const bm_roles fallen = channel->valid & ~bus->levels;
    const bool is_released = bus->released >> index & 1;
    stalls->longest = BM_MAX(stalls->longest, bus->cycle - stalls->start[index]);
    mark(stalls, index, bus->cycle + (!fallen && !is_released));
    if (fallen && !is_released)
        judge_drop(bus, channel, fallen);
}

void bm_stalls_follow(bm_stalls *stalls, bm_bus *bus)
{
    for (uint64_t changed = bus->stalled ^ bus->was_stalled; changed;) {
        const unsigned channel = bm_take_bit(&changed);
        if (bus->stalled >> channel & 1)
            stalls->start[channel] = bus->cycle;
        else
            end_stall(stalls, bus, channel);
    }
    bus->was_stalled = bus->stalled;
    bus->released = 0;
}

static void judge_drops(bm_bus *bus, const bm_cycle_word *word, unsigned index)
{
    const bm_channel *channel = &bus->protocol->channels[index];
    for (uint64_t left = word->dropped[index]; left;) {
        bus->cycle = word->first + bm_take_bit(&left);
        bm_bus_see_levels(bus);
        judge_drop(bus, channel, channel->valid & ~bus->levels);
    }
}

BM_PER_CPU void bm_stalls_follow_word(bm_stalls *stalls, bm_bus *bus, const bm_cycle_word *word)
{
    const unsigned last = BM_HIGHEST_BIT(word->cycles), count = bus->protocol->channel_count;
    unsigned stalled_at_last = 0;
    for (unsigned channel = 0; channel < count; channel++) {
        const uint64_t stalled = word->stalls[channel];
        const uint64_t after = bm_word_after(word, stalled, bus->was_stalled >> channel & 1);
        const uint64_t starts = stalled & ~after;
        stalls->start[channel] =
            starts ? word->first + BM_HIGHEST_BIT(starts | 1) : stalls->start[channel];
        stalled_at_last |= (unsigned)(stalled >> last) << channel;
        if (stalls->marks) {
            stalls->marks->words[channel][word->index] |= after & ~word->dropped[channel];
            stalls->marked |= (unsigned)(after != 0) << channel;
        }
        if (BM_UNLIKELY(word->dropped[channel]) && bus->judges)
            judge_drops(bus, word, channel);
    }
    bus->was_stalled = stalled_at_last;
}

/* The parts of one channel. */
typedef struct {
    bm_payload_part *first, *end;
} payload;

/* The cycle is counted from the block's first. */
BM_INLINE bool is_marked(const uint64_t *marks, const bm_edges *edges, uint32_t cycle)
{
    const size_t place = edges->first % 64 + cycle;
    return marks[place / 64] >> place % 64 & 1;
}

/* A change after the last edge of the block before is seen in the first cycle of this one. */
BM_PER_CPU static bool changes_on_a_mark(const bm_stalls *stalls, payload all)
{
    const bm_edges edges = *stalls->visit->edges;
    const uint64_t *marks = stalls->marks->words[all.first->channel];
    uint64_t picked[BM_SIEVE_CHANGES];
    bool hit = false;
    for (const bm_payload_part *part = all.first; part < all.end && !hit; part++) {
        const bm_cursor *own = &part->cursor;
        hit = bm_range_value(own->range, (uint32_t)own->value) != part->now &&
              is_marked(marks, &edges, 0);
        for (bm_sieve sieve = bm_cursor_sieve(own, stalls->visit); !bm_sieve_is_empty(&sieve);) {
            const size_t count = bm_sieve_pick(&sieve, picked);
            BM_UNROLL
            for (size_t i = 0; i < count; i++)
                hit |= is_marked(marks, &edges, edges.cycle_at[(uint16_t)picked[i]]);
        }
    }
    return hit;
}

static void read_cycle(const bm_stalls *stalls, payload all, uint32_t cycle)
{
    for (bm_payload_part *part = all.first; part < all.end; part++) {
        part->before = part->now;
        part->now = bm_cursor_read(&part->cursor, stalls->visit->edges->step_of[cycle]);
    }
}

static bool is_strobed(const bm_bus *bus, payload all, uint32_t byte)
{
    for (const bm_payload_part *part = all.first; part < all.end; part++) {
        if (!(bus->protocol->roles[part->role].flags & BM_STROBES))
            continue;
        const uint32_t bit = byte / BM_MAX(bus->width_bytes / bus->fields[part->role].width, 1);
        if (bit >= part->at && bit - part->at < part->cursor.range.width)
            return part->now >> (bit - part->at) & 1;
    }
    return true;
}

/* Data whose strobe is low carries nothing. */
static bool has_changed(const bm_bus *bus, payload all, const bm_payload_part *part)
{
    uint64_t changed = part->before ^ part->now;
    if (!(bus->protocol->roles[part->role].flags & BM_DATA))
        return changed != 0;
    while (changed)
        if (is_strobed(bus, all, (part->at + bm_take_bit(&changed)) / 8))
            return true;
    return false;
}

/* The values are of the 64 bits of the signal in which it changed. */
static void report_change(bm_bus *bus, payload all, const bm_payload_part *changed, uint64_t cycle)
{
    bm_breach *first = bm_bus_count_breach(bus, &bm_payload_changed, changed->role, cycle, 1);
    if (!first)
        return;
    bm_breach_signal *signal = &first->signals[first->signal_count++];
    *signal = (bm_breach_signal){.role = changed->role};
    for (const bm_payload_part *part = all.first; part < all.end; part++) {
        if (part->role != changed->role || part->at / 64 != changed->at / 64)
            continue;
        const uint32_t at = (part->at + bus->fields[part->role].shift) % 64;
        signal->before |= (uint64_t)part->before << at;
        signal->value |= (uint64_t)part->now << at;
    }
}

static void compare_marked_cycles(const bm_stalls *stalls, bm_bus *bus, payload all)
{
    const bm_edges *edges = stalls->visit->edges;
    const uint64_t *marks = stalls->marks->words[all.first->channel];
    for (uint32_t cycle = 0; cycle < edges->count; cycle++) {
        const bool is_held = is_marked(marks, edges, cycle);
        if (!is_held && !is_marked(marks, edges, cycle + 1))
            continue;
        read_cycle(stalls, all, cycle);
        const bm_payload_part *part = all.first;
        while (is_held && part < all.end && !has_changed(bus, all, part))
            part++;
        if (is_held && part < all.end)
            report_change(bus, all, part, edges->first + cycle);
    }
}

void bm_stalls_finish(bm_stalls *stalls, bm_bus *bus)
{
    if (!stalls->marks)
        return;
    const bm_edges *edges = stalls->visit->edges;
    const uint32_t count = edges->count;
    for (uint64_t left = bus->was_stalled; left;)
        mark(stalls, bm_take_bit(&left), edges->first + count);
    bm_payload_part *end = BM_END(stalls->parts);
    for (payload all = {stalls->parts.items, stalls->parts.items}; all.first < end;
         all.first = all.end) {
        const unsigned channel = all.first->channel;
        while (all.end < end && all.end->channel == channel)
            all.end++;
        if (stalls->marked >> channel & 1 && changes_on_a_mark(stalls, all))
            compare_marked_cycles(stalls, bus, all);
        if (bus->was_stalled >> channel & 1 && count > 0)
            read_cycle(stalls, all, count - 1);
    }
    for (size_t i = 0; i < stalls->parts.count; i++)
        bm_cursor_finish(&stalls->parts.items[i].cursor);
    for (uint64_t left = stalls->marked; left;)
        memset(stalls->marks->words[bm_take_bit(&left)], 0,
               bm_block_words(edges) * sizeof(uint64_t));
    stalls->marks = NULL;
}
