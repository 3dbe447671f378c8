#include "wave/sampler.h"

static bool extends(const bm_tap *tap, bm_piece piece, uint32_t word, uint32_t bit)
{
    return tap->piece.track == piece.track && tap->word == word &&
           tap->piece.shift + tap->piece.width == piece.shift && tap->bit + tap->piece.width == bit;
}

bool bm_sampler_add(bm_sampler *sampler, bm_bits bits, uint32_t word, uint32_t bit)
{
    sampler->word_count = BM_MAX(sampler->word_count, word + 1);
    for (uint32_t i = 0; i < bits.count; bit += bits.pieces[i++].width) {
        const bm_piece piece = bits.pieces[i];
        if (sampler->taps.count > 0 && extends(&BM_LAST(sampler->taps), piece, word, bit))
            BM_LAST(sampler->taps).piece.width += piece.width;
        else if (!BM_PUSH(sampler->taps, (bm_tap){piece, word, bit, 0}))
            return false;
        /* A signal is unknown until its first change. */
        const uint64_t unknown = bm_low_bits(piece.width) << (32 + bit);
        BM_LAST(sampler->taps).last |= unknown;
        sampler->words[word] |= unknown;
    }
    return true;
}

BM_INLINE void load_tap(bm_tap *tap, uint32_t word_count, bm_flips *flips, const bm_visit *visit)
{
    const bm_tap own = *tap;
    const uint16_t *cycle_at = visit->edges->cycle_at;
    const bm_changes changes = bm_block_changes(visit->block, own.piece.track);
    /* Two products move the piece's levels and its unknowns from a change to their places. */
    const unsigned from = 16u + own.piece.shift,
                   unknowns = visit->block->tracks[own.piece.track].width;
    const uint64_t mask = bm_low_bits(own.piece.width), place = BM_BIT(own.bit);
    const uint64_t unknown_mask = mask << unknowns, unknown_place = place << (32 - unknowns);
    uint64_t *words = flips->flips + own.word, last = own.last;
    for (const uint8_t *next = changes.next; next < changes.end; next += changes.stride) {
        const uint64_t change = bm_load_le64(next), value = change >> from;
        const uint64_t now = (value & mask) * place | (value & unknown_mask) * unknown_place;
        const size_t cycle = cycle_at[(uint16_t)change];
        words[cycle * word_count] ^= now ^ last;
        flips->changed[cycle] |= now != last;
        last = now;
    }
    tap->last = last;
}

void bm_sampler_load(bm_sampler *sampler, bm_flips *flips, const bm_visit *visit)
{
    for (size_t i = 0; i < sampler->taps.count; i++)
        load_tap(&sampler->taps.items[i], sampler->word_count, flips, visit);
    flips->changed[visit->edges->count] = 1; /* so that every search ends */
}

void bm_sampler_finish(bm_sampler *sampler, bm_flips *flips, uint32_t count)
{
    bm_sampler_step(sampler, sampler->word_count, flips, count);
    memset(flips->changed, 0, count + 1);
}
