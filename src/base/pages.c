#include "base/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_BYTES = 2 << 20, SMALL_START = 256 << 10 };

bm_pages bm_pages_new(size_t size, bool is_for_megabytes)
{
    const size_t small = is_for_megabytes ? 0 : SMALL_START;
    const bool is_large = size >= small + HUGE_BYTES;
    uint8_t *block = malloc(is_large ? size + HUGE_BYTES : size);
    if (!block || !is_large)
        return (bm_pages){block, block};
    uint8_t *bytes = block + (-((uintptr_t)block + small) & (HUGE_BYTES - 1));
    madvise(bytes + small, (size - small) / HUGE_BYTES * HUGE_BYTES, MADV_HUGEPAGE);
    return (bm_pages){bytes, block};
}
