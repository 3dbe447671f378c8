/* The values that signals have at a clock's edges, during a pass.
 *
 * Control signals are bits of a few words, and a run of cycles in which none of them changes costs
 * one step. Any other signal is a field, which is looked up only in the cycles that need it. */
#ifndef BM_WAVE_SAMPLER_H
#define BM_WAVE_SAMPLER_H

#include "wave/pass.h"
#include "wave/sieve.h"

enum { BM_SAMPLER_WORDS = 3 };

typedef struct {
    bm_bit_range range;
    uint32_t word, bit;
    uint64_t last;
} bm_sampled_range;

/* Each word has 32 levels, and above them which of those are unknown. Start it zeroed. */
typedef struct {
    BM_VEC(bm_sampled_range) inputs;
    uint32_t word_count;
    uint64_t words[BM_SAMPLER_WORDS];
} bm_sampler;

/* One thread's room for the changes of one sampler in one block. Zeroed between uses. */
typedef struct {
    uint8_t changed[BM_BLOCK_STEPS + 16];
    uint64_t flips[(BM_BLOCK_STEPS + 1) * BM_SAMPLER_WORDS];
} bm_flips;

/* Puts bits that keep unknowns at `bit` of a word; they must fit. False when memory runs out. */
BM_MUST_CHECK bool bm_sampler_add(bm_sampler *sampler, bm_bits bits, uint32_t word, uint32_t bit);

void bm_sampler_free(bm_sampler *sampler);

/* For each block: load it, then step to cycle 0 and to each next one, and finish. */
void bm_sampler_load(bm_sampler *sampler, bm_flips *flips, const bm_visit *visit);

/* Sets the words for a cycle of the block. */
BM_INLINE void bm_sampler_step(bm_sampler *sampler, uint32_t word_count, bm_flips *flips,
                               uint32_t cycle)
{
    uint64_t *flip = &flips->flips[(size_t)cycle * word_count];
    for (uint32_t word = 0; word < word_count; word++) {
        sampler->words[word] ^= flip[word];
        flip[word] = 0;
    }
}

/* The next cycle in which they change, or the block's count. */
BM_INLINE uint32_t bm_sampler_next(const bm_flips *flips, uint32_t cycle)
{
    uint64_t eight;
    for (cycle++; !(eight = bm_load_le64(flips->changed + cycle));)
        cycle += 8;
    return cycle + BM_LOWEST_BIT(eight) / 8;
}

/* Steps to the block's cycle count, and leaves the room zeroed. */
void bm_sampler_finish(bm_sampler *sampler, bm_flips *flips, uint32_t count);

/* One range of a field. */
typedef struct {
    bm_bit_range range;
    uint64_t value, unknown_mask; /* in its track */
    bm_changes changes;
} bm_cursor;

/* A signal is unknown until its first change. */
static inline bm_cursor bm_cursor_on(const bm_track_set *tracks, bm_bit_range range)
{
    const uint64_t unknown = bm_range_unknown_mask(&tracks->all.items[range.track], range);
    return (bm_cursor){.range = range, .value = unknown, .unknown_mask = unknown};
}

/* Moves on to a block. */
static inline void bm_cursor_load(bm_cursor *cursor, const bm_block *block)
{
    cursor->changes = bm_block_changes(block, cursor->range.track);
}

/* Passes over what is left of the block. */
static inline void bm_cursor_finish(bm_cursor *cursor)
{
    if (cursor->changes.next < cursor->changes.end)
        cursor->value = bm_change_with_flags(cursor->changes.end - cursor->changes.stride);
}

/* The range's value just before a step, which is not before the one last asked for. */
BM_INLINE uint32_t bm_cursor_read(bm_cursor *cursor, uint32_t step)
{
    bm_changes *changes = &cursor->changes;
    const uint8_t *next = changes->next, *end = changes->end;
    if (next < end && bm_change_step(next) < step) {
        do
            next += changes->stride;
        while ((next < end) & (bm_change_step(next) < step));
        cursor->value = bm_change_with_flags(next - changes->stride);
        changes->next = next;
    }
    return bm_range_value(cursor->range, (uint32_t)cursor->value);
}

/* For the changes of its range that it has still to come to. */
static inline bm_sieve bm_cursor_sieve(const bm_cursor *cursor, const bm_visit *visit)
{
    const uint64_t mask = bm_low_bits(cursor->range.width) << (16 + cursor->range.shift);
    return (bm_sieve){cursor->changes, mask, cursor->value << 16 & mask,
                      .has_vectors = visit->has_vectors};
}

/* For the block's changes of a one-bit range that keeps unknowns, and has this level before it. */
static inline bm_sieve bm_level_sieve(const bm_visit *visit, bm_bit_range range, bm_level level)
{
    const uint64_t high = BM_BIT(16 + range.shift);
    const uint64_t unsure = high << visit->block->tracks[range.track].width;
    const uint64_t levels[] = {[BM_LOW] = 0, [BM_HIGH] = high, [BM_UNSURE] = unsure};
    return (bm_sieve){bm_block_changes(visit->block, range.track), high | unsure, levels[level],
                      .has_vectors = visit->has_vectors};
}

/* The level of a change that such a sieve has picked. */
static inline bm_level bm_sieve_level(const bm_sieve *sieve, uint64_t change)
{
    const uint64_t bits = change & sieve->mask;
    return bits == 0 ? BM_LOW : bits == bm_first_bit(sieve->mask) ? BM_HIGH : BM_UNSURE;
}

/* Whether what was last read had an unknown bit. */
BM_INLINE bool bm_cursor_is_unknown(const bm_cursor *cursor)
{
    return cursor->value & cursor->unknown_mask;
}

#endif
