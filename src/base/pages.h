/* Large buffers that are filled from the start. */
#ifndef BM_BASE_PAGES_H
#define BM_BASE_PAGES_H

#include <stddef.h>

/* Like malloc, and freed with free. Only what is written is resident. All but its start is in huge
 * pages where the system has them, since faults on small ones cost as much as filling them. */
void *bm_pages_new(size_t size);

#endif
