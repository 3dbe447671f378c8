/* A large buffer that is filled from its start. Only what is written is resident. It is in huge
 * pages where the system has them, since a fault on a small page costs more than filling it. */
#ifndef BM_BASE_PAGES_H
#define BM_BASE_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *bytes; /* NULL when memory runs out */
    void *block;    /* for free() */
} bm_pages;

/* Unless megabytes of it are likely to be used, its first pages are small. */
bm_pages bm_pages_new(size_t size, bool is_for_megabytes);

#endif
