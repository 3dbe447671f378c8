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

/* In a map that is not empty: the key's slot, or the free one that it would get. */
static inline struct bm_map_slot *bm_map_find(const bm_map *map, uint64_t key)
{
    size_t at = key * 0x9e3779b97f4a7c15 >> (64 - BM_LOWEST_BIT(map->capacity));
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

/* The key's value, or BM_NONE. */
static inline uint32_t bm_map_get(const bm_map *map, uint64_t key)
{
    const struct bm_map_slot *slot = map->count ? bm_map_find(map, key) : NULL;
    return slot && slot->used ? slot->value : BM_NONE;
}

uint32_t *bm_map_add(bm_map *map, uint64_t key);

/* Where the key's value is kept, until the next call; a new key has BM_NONE. NULL when memory
 * runs out. */
static inline uint32_t *bm_map_at(bm_map *map, uint64_t key)
{
    struct bm_map_slot *slot = map->count ? bm_map_find(map, key) : NULL;
    return slot && slot->used ? &slot->value : bm_map_add(map, key);
}

void bm_map_free(bm_map *map);

#endif
