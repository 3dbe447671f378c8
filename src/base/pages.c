#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_BYTES = 2 << 20, SMALL_START = 256 << 10 };

void *bm_pages_new(size_t size)
{
    char *bytes = malloc(size);
    const size_t skipped = SMALL_START + (-((uintptr_t)bytes + SMALL_START) & (HUGE_BYTES - 1));
    if (bytes && size >= skipped + HUGE_BYTES)
        madvise(bytes + skipped, (size - skipped) / HUGE_BYTES * HUGE_BYTES, MADV_HUGEPAGE);
    return bytes;
}
