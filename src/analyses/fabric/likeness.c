#include "analyses/fabric/likeness.h"

#include "base/words.h"

enum { EXACT_DELAYS = 16, NEGATIVE = BM_TRAIT_BINS / 2 };

/* Short delays have a bin each; longer ones have two bins for each doubling. */
BM_INLINE uint8_t delay_bin(uint64_t from, uint64_t to, uint64_t period)
{
    if (from == BM_UNKNOWN || to == BM_UNKNOWN)
        return BM_UNKNOWN_DELAY;
    uint64_t bin = (to < from ? from - to : to - from) / period;
    if (bin >= EXACT_DELAYS) {
        const unsigned top = BM_HIGHEST_BIT(bin);
        bin = BM_MIN(EXACT_DELAYS + 2 * (top - 4) + (bin >> (top - 1) & 1), NEGATIVE - 2);
    }
    return (uint8_t)(to < from ? NEGATIVE + bin : bin);
}

float bm_bin_width(unsigned trait, unsigned bin)
{
    if (trait >= BM_DELAY_TRAITS || bin % NEGATIVE < EXACT_DELAYS)
        return 1;
    return bin == BM_UNKNOWN_DELAY ? EXACT_DELAYS
                                   : (float)(UINT32_C(8) << (bin % NEGATIVE - EXACT_DELAYS) / 2);
}

static uint8_t hashed_bin(uint64_t value)
{
    return (uint8_t)(value * 0x9e3779b97f4a7c15 >> 57);
}

static uint8_t shape_of(const bm_passage *parent, const bm_passage *child, uint64_t mask)
{
    if (child->address == BM_UNKNOWN || parent->address == BM_UNKNOWN)
        return BM_NO_ADDRESS;
    const uint64_t offset = (child->address - parent->address) & mask;
    if (offset + child->span > parent->span)
        return BM_MORE_BYTES;
    if (offset + child->span == parent->span)
        return offset ? BM_LAST_PIECE : BM_SAME_BYTES;
    return offset ? BM_MIDDLE_PIECE : BM_FIRST_PIECE;
}

bm_likeness bm_likeness_of(const bm_window *window, const bm_passage *parent, const bm_window *home,
                           const bm_passage *child)
{
    const unsigned child_bits = home->habits.id_bits;
    const unsigned added = child_bits - BM_MIN(child_bits, window->habits.id_bits);
    const uint8_t shape = shape_of(parent, child, window->kept_bits & home->kept_bits);
    const uint64_t high = shape == BM_NO_ADDRESS ? 0 : child->address ^ parent->address;
    return (bm_likeness){{
        [BM_BACK_DELAY] = delay_bin(child->end, parent->end, home->period),
        [BM_DATA_DELAY] = delay_bin(child->data, parent->data, home->period),
        [BM_OUT_DELAY] = delay_bin(parent->accepted, child->start, home->period),
        [BM_SHAPE] = shape,
        [BM_HIGH_ADDRESS] = hashed_bin(high >> BM_PAGE_BITS),
        [BM_FIXED_ID] = hashed_bin(child->id),
        [BM_PREFIXED_ID] = hashed_bin(child->id ^ parent->id),
        [BM_SUFFIXED_ID] = hashed_bin(child->id - (parent->id << BM_MIN(added, 63))),
    }};
}
