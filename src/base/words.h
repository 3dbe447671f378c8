/* 64-bit words at any address, in a stated byte order, and masks of their bits. */
#ifndef BM_BASE_WORDS_H
#define BM_BASE_WORDS_H

#include "base/compiler.h"

#include <stdint.h>
#include <string.h>

BM_INLINE uint64_t bm_load_le64(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return BM_BIG_ENDIAN ? BM_SWAP_BYTES(word) : word;
}

BM_INLINE uint64_t bm_load_be64(const void *bytes)
{
    return BM_SWAP_BYTES(bm_load_le64(bytes));
}

BM_INLINE void bm_store_le64(void *bytes, uint64_t word)
{
    word = BM_BIG_ENDIAN ? BM_SWAP_BYTES(word) : word;
    memcpy(bytes, &word, sizeof word);
}

BM_INLINE void bm_store_le32(void *bytes, uint32_t word)
{
    word = BM_BIG_ENDIAN ? (uint32_t)(BM_SWAP_BYTES(word) >> 32) : word;
    memcpy(bytes, &word, sizeof word);
}

#define BM_BIT(index) ((uint64_t)1 << (index))
#define BM_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* `count` ones at the bottom, for a count of 0 to 64. */
BM_INLINE uint64_t bm_low_bits(uint64_t count)
{
    return count >= 64 ? UINT64_MAX : BM_BIT(count) - 1;
}

/* BM_BIT_COUNT is a call into a library where the build may not assume an instruction for it. Where
 * it may, as under BM_PER_CPU, the compiler knows this for what it is. */
BM_INLINE unsigned bm_count_ones(uint64_t word)
{
    word -= word >> 1 & BM_EACH_BYTE(0x55);
    word = (word & BM_EACH_BYTE(0x33)) + (word >> 2 & BM_EACH_BYTE(0x33));
    return (unsigned)(((word + (word >> 4)) & BM_EACH_BYTE(0x0f)) * BM_EACH_BYTE(1) >> 56);
}

/* The lowest 1 of a word, alone; 0 if it has none. */
BM_INLINE uint64_t bm_first_bit(uint64_t word)
{
    return word & -word;
}

/* The 1s of a word that follow each other from `bit` up. */
BM_INLINE uint64_t bm_run_from(uint64_t word, uint64_t bit)
{
    return word & ~(word + bit);
}

/* The bits above `bit`, up to but not including the next of `ends`. */
BM_INLINE uint64_t bm_bits_between(uint64_t bit, uint64_t ends)
{
    return bm_run_from(~ends, bit << 1);
}

/* Sizes are nearly always powers of two, and dividing is slow. */
BM_INLINE uint64_t bm_remainder(uint64_t number, uint64_t size)
{
    return BM_LIKELY((size & (size - 1)) == 0) ? number & (size - 1) : number % size;
}

/* Clears the lowest 1 of a word that is not 0, and returns its index. */
BM_INLINE unsigned bm_take_bit(uint64_t *word)
{
    const unsigned index = BM_LOWEST_BIT(*word);
    *word &= *word - 1;
    return index;
}

#endif
