#include "wave/vcd/codes.h"

#include <stdlib.h>

uint64_t bm_code_key(bm_span code)
{
    if (code.size > BM_SHORT_CODE_BYTES)
        return bm_hash_bytes(0, code.bytes, code.size) | BM_BIT(63);
    uint64_t key = 0;
    for (size_t i = 0; i < code.size; i++)
        key |= (uint64_t)code.bytes[i] << 8 * i;
    return key;
}

static bool is_flat(uint64_t key)
{
    if (key >> 8 * BM_FLAT_CODE_BYTES)
        return false;
    for (; key; key >>= 8)
        if ((key & 0xff) <= ' ' || (key & 0xff) > 0x7f)
            return false;
    return true;
}

static size_t count_tracks(const bm_tracks *tracks, uint32_t first)
{
    size_t count = 0;
    for (uint32_t track = first; track != BM_NONE; track = tracks->all.items[track].next)
        count++;
    return count;
}

bm_status bm_codes_resolve(bm_codes *codes, const bm_tracks *tracks, bm_error *err)
{
    /* Every code of three bytes; beyond that, only as far as the table stays in proportion. */
    const size_t most = 96 * 96 * 96 + 8 * codes->by_key.count;
    struct bm_map_slot *slots = codes->by_key.slots;
    for (size_t i = 0; i < codes->by_key.capacity; i++) {
        if (!slots[i].used)
            continue;
        const uint32_t track = tracks->first_of_signal[slots[i].value];
        codes->most_tracks = BM_MAX(codes->most_tracks, count_tracks(tracks, track));
        slots[i].value = track == BM_NONE ? BM_CODE_UNWANTED : BM_CODE_FIRST_TRACK + track;
        const uint32_t number = bm_code_number((uint32_t)slots[i].key);
        if (is_flat(slots[i].key) && number < most)
            codes->flat_count = BM_MAX(codes->flat_count, number + 1);
    }

    codes->flat = calloc(codes->flat_count + 1, sizeof *codes->flat);
    BM_NEED(codes->flat, err);
    for (size_t i = 0; i < codes->by_key.capacity; i++) {
        const uint32_t number = bm_code_number((uint32_t)slots[i].key);
        if (slots[i].used && is_flat(slots[i].key) && number < codes->flat_count)
            codes->flat[number] = slots[i].value;
    }
    return BM_OK;
}

uint32_t bm_codes_find(const bm_codes *codes, uint64_t key)
{
    const uint32_t found = bm_map_get(&codes->by_key, key);
    return found == BM_NONE ? BM_CODE_UNDECLARED : found;
}

void bm_codes_free(bm_codes *codes)
{
    bm_map_free(&codes->by_key);
    free(codes->flat);
}
