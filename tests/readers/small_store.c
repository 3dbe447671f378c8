/* Linked with --wrap=bm_store_new, this leaves a store little memory. Modest files then reach the
 * temporary file, and AddressSanitizer is spared marking many megabytes for each tiny one. */
#include "base/store.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
bm_store *__real_bm_store_new(size_t memory_bytes);
bm_store *__wrap_bm_store_new(size_t memory_bytes);

bm_store *__wrap_bm_store_new(size_t memory_bytes)
{
    return __real_bm_store_new(BM_MIN(memory_bytes, 64 * 1024));
}
/* NOLINTEND(bugprone-reserved-identifier) */
