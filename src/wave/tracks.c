#include "wave/tracks.h"

#include "base/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    TRACK_BITS = 32,
    TRACK_BITS_WITH_UNKNOWNS = 16,
    ALWAYS_WITH_UNKNOWNS = 4,
    STEP_BYTES = 2,
    BITS_PER_FLAG = 4
};

bm_status bm_track_set_init(bm_track_set *tracks, const bm_header *header, bm_error *err)
{
    const size_t size = (header->widths.count + 1) * sizeof *tracks->first_of_signal;
    *tracks = (bm_track_set){.first_of_signal = malloc(size)};
    BM_NEED(tracks->first_of_signal, err);
    memset(tracks->first_of_signal, 0xff, size);
    return BM_OK;
}

void bm_track_set_free(bm_track_set *tracks)
{
    free(tracks->all.items);
    free(tracks->first_of_signal);
    bm_map_free(&tracks->by_place);
    bm_arena_free(&tracks->arena);
}

static bm_track make_track(uint32_t lsb, uint32_t width, bool unknowns, uint32_t next)
{
    const uint32_t flags = unknowns ? width : (width + BITS_PER_FLAG - 1) / BITS_PER_FLAG;
    return (bm_track){.lsb = lsb,
                      .next = next,
                      .mask = UINT32_MAX >> (32 - width),
                      .width = (uint8_t)width,
                      .keeps_unknowns = unknowns,
                      .change_bytes = (uint8_t)(STEP_BYTES + (width + flags + 7) / 8)};
}

/* The range that runs from `bit` of a signal to the end of its track, or for `most` bits. */
static bool want_range(bm_track_set *tracks, uint32_t signal, uint32_t signal_width, uint32_t bit,
                       uint32_t most, bool unknowns, bm_bit_range *range)
{
    unknowns |= signal_width <= ALWAYS_WITH_UNKNOWNS; /* they fit in the same byte */
    /* A flag must not speak for another slice's bits too. */
    unknowns |= bit % BITS_PER_FLAG || (bit + most < signal_width && most % BITS_PER_FLAG);
    const uint32_t widest = unknowns ? TRACK_BITS_WITH_UNKNOWNS : TRACK_BITS;
    const uint32_t lsb = bit - bit % widest;
    const uint32_t width = BM_MIN(widest, signal_width - lsb);
    uint32_t *track = bm_map_at(&tracks->by_place, (uint64_t)signal << 32 | lsb | unknowns);
    if (!track)
        return false;
    if (*track == BM_NONE) {
        uint32_t *first = &tracks->first_of_signal[signal];
        if (!BM_PUSH(tracks->all, make_track(lsb, width, unknowns, *first)))
            return false;
        *first = *track = (uint32_t)tracks->all.count - 1;
    }
    *range = (bm_bit_range){*track, (uint8_t)(bit - lsb), (uint8_t)BM_MIN(most, lsb + width - bit),
                            false};
    return true;
}

bm_status bm_track_set_want(bm_track_set *tracks, const bm_header *header, bm_slice slice,
                            bool unknowns, bm_bits *bits, bm_error *err)
{
    const uint32_t *signal = &header->parts.items[header->vars.items[slice.var].first_part];
    const uint32_t *widths = header->widths.items;
    BM_VEC(bm_bit_range) found = {0};
    bool enough_memory = true;
    for (uint32_t bit = slice.lsb, left = slice.width; left > 0 && enough_memory;) {
        while (bit >= widths[*signal])
            bit -= widths[*signal++];
        bm_bit_range range = {0};
        enough_memory = want_range(tracks, *signal, widths[*signal], bit, left, unknowns, &range) &&
                        BM_PUSH(found, range);
        bit += range.width;
        left -= range.width;
    }
    bm_bit_range *ranges = NULL;
    if (enough_memory)
        ranges =
            bm_arena_regrow(&tracks->arena, found.items, found.count, found.count, sizeof *ranges);
    free(found.items);
    BM_NEED(ranges, err);
    *bits = (bm_bits){ranges, (uint32_t)found.count};
    return BM_OK;
}

uint64_t bm_range_unknown_mask(const bm_track *track, bm_bit_range range)
{
    const unsigned per_flag = track->keeps_unknowns ? 1 : BITS_PER_FLAG;
    const unsigned end = (range.shift + range.width + per_flag - 1) / per_flag;
    return (bm_low_bits(end) & ~bm_low_bits(range.shift / per_flag)) << track->width;
}

bm_status bm_track_set_invent(bm_track_set *tracks, bm_bit_range *range, bm_error *err)
{
    *range = (bm_bit_range){(uint32_t)tracks->all.count, 0, 1, false};
    BM_NEED(BM_PUSH(tracks->all, make_track(0, 1, true, BM_NONE)), err);
    BM_LAST(tracks->all).pulses = true;
    return BM_OK;
}

uint64_t bm_bits_identity(bm_bits bits)
{
    uint64_t hash = 0;
    for (const bm_bit_range *range = bits.ranges; range != NULL && range < bits.ranges + bits.count;
         range++)
        hash = bm_hash_pair(hash, (uint64_t)range->track << 16 | (uint64_t)range->shift << 8 |
                                      range->width);
    return hash;
}

enum { NO_DIGIT, ZERO, ONE, UNKNOWN };

static const uint8_t levels[256] = {
    ['0'] = ZERO,    ['l'] = ZERO,    ['L'] = ZERO,    ['1'] = ONE,
    ['h'] = ONE,     ['H'] = ONE,     ['x'] = UNKNOWN, ['X'] = UNKNOWN,
    ['z'] = UNKNOWN, ['Z'] = UNKNOWN, ['u'] = UNKNOWN, ['U'] = UNKNOWN,
    ['w'] = UNKNOWN, ['W'] = UNKNOWN, ['-'] = UNKNOWN, ['?'] = UNKNOWN,
};

bool bm_is_logic_digit(uint8_t byte)
{
    return levels[byte] != NO_DIGIT;
}

const uint8_t *bm_boolean_digit(const uint8_t *text, size_t size)
{
    if (size == strlen("true") && strncasecmp((const char *)text, "true", size) == 0)
        return (const uint8_t *)"1";
    const bool is_false =
        size == strlen("false") && strncasecmp((const char *)text, "false", size) == 0;
    return is_false ? (const uint8_t *)"0" : NULL;
}

uint8_t bm_port_state_digit(uint8_t state)
{
    if (state && strchr("DdLl0", state))
        return '0';
    return state && strchr("UuHh1", state) ? '1' : 'x';
}

/* Eight digits at once, if each is 0, 1, x or z. The last is bit 0. */
static bool parse_eight(const uint8_t *digits, uint64_t *ones, uint64_t *unknowns)
{
    const uint64_t word = bm_load_le64(digits), letters = word >> 6 & BM_EACH_BYTE(1);
    const uint64_t gather = 0x8040201008040201, free_bits = BM_EACH_BYTE(1) + letters;
    *ones = (word & BM_EACH_BYTE(1)) * gather >> 56;
    *unknowns = letters * gather >> 56;
    return (word & ~free_bits) == BM_EACH_BYTE('0') + letters * ('x' - '0');
}

bool bm_track_parse(const bm_track *track, const uint8_t *digits, size_t count, uint64_t *value)
{
    const uint8_t leftmost = count > 0 ? levels[digits[0]] : UNKNOWN;
    const uint8_t extension = leftmost == ONE ? ZERO : leftmost;
    uint64_t ones = 0, unknowns = 0;
    uint32_t bit = 0;
    for (uint64_t high, unsure; bit < track->width && (size_t)track->lsb + bit + 8 <= count &&
                                parse_eight(digits + count - track->lsb - bit - 8, &high, &unsure);
         bit += 8) {
        ones |= high << bit;
        unknowns |= unsure << bit;
    }
    for (; bit < track->width; bit++) {
        const size_t from_right = track->lsb + bit;
        const uint8_t level =
            from_right < count ? levels[digits[count - 1 - from_right]] : extension;
        if (level == NO_DIGIT)
            return false;
        ones |= (uint64_t)(level == ONE) << bit;
        unknowns |= (uint64_t)(level == UNKNOWN) << bit;
    }
    unknowns &= track->mask;
    uint64_t flags = track->keeps_unknowns ? unknowns : 0;
    for (unsigned flag = 0; !track->keeps_unknowns && unknowns; flag++, unknowns >>= BITS_PER_FLAG)
        flags |= (uint64_t)((unknowns & bm_low_bits(BITS_PER_FLAG)) != 0) << flag;
    *value = (ones & track->mask) | flags << track->width;
    return true;
}
