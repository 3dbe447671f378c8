/* What a decoder that takes up to 64 cycles at once sees, and says. Each word has a bit for each
 * cycle, the earliest lowest. It need stop only where a transaction starts or ends. */
#ifndef BM_PROTOCOL_CYCLE_WORD_H
#define BM_PROTOCOL_CYCLE_WORD_H

#include "base/words.h"
#include "model/result.h"
#include "protocol/roles.h"

/* A port's levels through a block of the recording, by role. */
typedef struct {
    const uint64_t *high[BM_MAX_LEVELS], *unknown[BM_MAX_LEVELS];
    bm_roles roles, unknown_roles; /* those that have each */
} bm_level_words;

/* What happens to reads, or to writes. */
typedef struct {
    uint64_t started, completed, withdrawn;   /* a transaction */
    uint64_t beats, stalled, paused, refused; /* the bins that fit */
} bm_word_way;

typedef struct {
    /* For the decoder. */
    const bm_level_words *levels;
    size_t index;      /* in those */
    uint64_t first;    /* the cycle of bit 0 */
    uint64_t cycles;   /* those to decode, which follow each other */
    bool has_unknowns; /* in any level */

    /* From it, with no bit outside those. */
    uint64_t offering, moving;
    uint64_t stalls[BM_MAX_CHANNELS];
    uint64_t dropped[BM_MAX_CHANNELS]; /* a stall ends with no handshake */
    bm_word_way ways[BM_DIRECTIONS];
} bm_cycle_word;

BM_INLINE uint64_t bm_word_high(const bm_cycle_word *word, unsigned role)
{
    return word->levels->high[role][word->index] & word->cycles;
}

BM_INLINE uint64_t bm_word_unknown(const bm_cycle_word *word, unsigned role)
{
    const bool is_ever = BM_UNLIKELY(word->has_unknowns) && word->levels->unknown_roles >> role & 1;
    return is_ever ? word->levels->unknown[role][word->index] & word->cycles : 0;
}

/* The cycles that follow any of `bits`. `before` is the bit of the cycle before the first. */
BM_INLINE uint64_t bm_word_after(const bm_cycle_word *word, uint64_t bits, bool before)
{
    return (bits << 1 | (before ? bm_first_bit(word->cycles) : 0)) & word->cycles;
}

/* Those of the word's cycles that come before this one, which is not before its first. */
BM_INLINE uint64_t bm_word_before(const bm_cycle_word *word, uint64_t cycle)
{
    return bm_low_bits(cycle - word->first) & word->cycles;
}

#endif
