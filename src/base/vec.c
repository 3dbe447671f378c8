#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

bool bm_vec_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted > SIZE_MAX / 2 / item_size)
        return false;
    const size_t doubled = BM_MAX(2 * *capacity, 4);
    const size_t grown = BM_MAX(wanted, doubled);
    void *block;
    memcpy(&block, items, sizeof block);
    block = realloc(block, grown * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

bool bm_bytes_append(bm_bytes *bytes, const void *data, size_t size)
{
    if (size == 0)
        return true;
    if (!BM_RESERVE(*bytes, bytes->count + size))
        return false;
    memcpy(bytes->items + bytes->count, data, size);
    bytes->count += size;
    return true;
}

void bm_sort(void *items, size_t count, size_t item_size,
             int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}
