/* Append-only storage in bounded memory: what does not fit goes to unlinked temporary files.
 * First everything is put, from any thread; then the store is sealed and read, from any thread. */
#ifndef BM_BASE_STORE_H
#define BM_BASE_STORE_H

#include "base/error.h"

#include <stddef.h>

typedef struct bm_store bm_store;

typedef struct {
    uint64_t offset;
    size_t size;
} bm_stored;

typedef struct {
    const void *bytes;
    size_t size;
} bm_piece;

/* A store with a budget of memory, and a further one that draws on the same memory: first come,
 * first served. They may be freed in any order, and it goes with the last. NULL when memory runs
 * out. */
bm_store *bm_store_new(size_t memory_bytes);
bm_store *bm_store_new_sharing(bm_store *other);
void bm_store_free(bm_store *store);

BM_MUST_CHECK bm_status bm_store_put(bm_store *store, const void *bytes, size_t size,
                                     bm_stored *place, bm_error *err);
/* The same for bytes that are in several places. */
BM_MUST_CHECK bm_status bm_store_put_pieces(bm_store *store, const bm_piece *pieces, size_t count,
                                            bm_stored *place, bm_error *err);
BM_MUST_CHECK bm_status bm_store_seal(bm_store *store, bm_error *err);

/* The bytes, aligned to 8, valid until the store is freed. Of the files, only the last few
 * megabytes that were asked for stay in memory. */
const void *bm_store_get(bm_store *store, bm_stored place);

/* An unlinked file in $TMPDIR or /tmp, which the caller closes. */
BM_MUST_CHECK bm_status bm_temporary_open(int *fd, bm_error *err);
BM_MUST_CHECK bm_status bm_temporary_write(int fd, const void *bytes, size_t size, uint64_t offset,
                                           bm_error *err);

#endif
