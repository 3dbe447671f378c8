/* A hash table from 64-bit keys to indexes. A zeroed one is empty. */
#ifndef BM_BASE_MAP_H
#define BM_BASE_MAP_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* No index. */
#define BM_NONE UINT32_MAX

typedef struct {
    struct bm_map_slot {
        uint64_t key;
        uint32_t value;
        bool used;
    } * slots;
    size_t count, capacity;
} bm_map;

/* Scrambles a word; no two words give the same result. */
static inline uint64_t bm_hash_word(uint64_t word)
{
    word = (word ^ word >> 32) * 0xd6e8feb86659fd93;
    word = (word ^ word >> 32) * 0xd6e8feb86659fd93;
    return word ^ word >> 32;
}

static inline uint64_t bm_hash_pair(uint64_t first, uint64_t second)
{
    return bm_hash_word(bm_hash_word(first + 0x9e3779b97f4a7c15) + second);
}

uint64_t bm_hash_bytes(uint64_t seed, const void *bytes, size_t size);

static inline uint64_t bm_hash_text(uint64_t seed, const char *text)
{
    return bm_hash_bytes(seed, text, strlen(text));
}

/* The key's value, or BM_NONE. */
uint32_t bm_map_get(const bm_map *map, uint64_t key);
/* Where the key's value is kept, until the next call; a new key has BM_NONE. NULL when memory
 * runs out. */
uint32_t *bm_map_at(bm_map *map, uint64_t key);
void bm_map_free(bm_map *map);

#endif
