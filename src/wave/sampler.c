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

static void load_tap(bm_tap *tap, uint32_t word_count, bm_flips *flips, const bm_visit *visit)
{
    const bm_tap own = *tap;
    const uint16_t *cycle_at = visit->edges->cycle_at;
    const uint32_t unknowns_at = visit->block->tracks[own.piece.track].width;
    const uint64_t mask = bm_low_bits(own.piece.width) * (BM_BIT(32) + 1);
    uint64_t last = own.last;
    for (bm_changes changes = bm_block_changes(visit->block, own.piece.track);
         changes.next < changes.end; changes.next += changes.stride) {
        const uint64_t value = bm_change_value(changes.next) >> own.piece.shift;
        const uint64_t now = ((value | value >> unknowns_at << 32) & mask) << own.bit;
        const size_t cycle = cycle_at[bm_change_step(changes.next)];
        flips->flips[cycle * word_count + own.word] ^= now ^ last;
        flips->changed[cycle / 64] |= (uint64_t)(now != last) << cycle % 64;
        last = now;
    }
    tap->last = last;
}

void bm_sampler_load(bm_sampler *sampler, bm_flips *flips, const bm_visit *visit)
{
    for (size_t i = 0; i < sampler->taps.count; i++)
        load_tap(&sampler->taps.items[i], sampler->word_count, flips, visit);
}
