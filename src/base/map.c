#include "base/map.h"

#include "base/words.h"

#include <stdlib.h>

uint64_t bm_hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const uint8_t *text = bytes;
    uint64_t hash = bm_hash_pair(seed, size);
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        if (size - at >= 8)
            word = bm_load_le64(text + at);
        else
            for (size_t i = size; i-- > at;)
                word = word << 8 | text[i];
        hash = bm_hash_word(hash ^ word) + at;
    }
    return hash;
}

static bool grow(bm_map *map)
{
    bm_map grown = {.count = map->count, .capacity = BM_MAX(16, 2 * map->capacity)};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].used)
            *bm_map_find(&grown, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = grown;
    return true;
}

uint32_t *bm_map_add(bm_map *map, uint64_t key)
{
    if (4 * map->count >= 3 * map->capacity && !grow(map))
        return NULL;
    struct bm_map_slot *slot = bm_map_find(map, key);
    if (!slot->used) {
        *slot = (struct bm_map_slot){key, BM_NONE, true};
        map->count++;
    }
    return &slot->value;
}

void bm_map_free(bm_map *map)
{
    free(map->slots);
    *map = (bm_map){0};
}
