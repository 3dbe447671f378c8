/* Filling in a bm_error. */
#ifndef BM_BASE_ERROR_H
#define BM_BASE_ERROR_H

#include "base/compiler.h"
#include "busmeter/error.h"

#include <stdint.h>

/* A place in an input: "soc.vcd", "soc.vcd:4812" or "soc.fst: byte 330". */
typedef struct {
    const char *file; /* NULL for no place at all */
    enum { BM_AT_FILE, BM_AT_LINE, BM_AT_BYTE } kind;
    uint64_t position;
} bm_loc;

#define BM_NOWHERE ((bm_loc){NULL, BM_AT_FILE, 0})
#define BM_IN_FILE(file) ((bm_loc){file, BM_AT_FILE, 0})
#define BM_ON_LINE(file, line) ((bm_loc){file, BM_AT_LINE, line})
#define BM_ON_BYTE(file, offset) ((bm_loc){file, BM_AT_BYTE, offset})

/* Writes "place: cause" into err, made safe for a terminal. */
void bm_error_set(bm_error *err, bm_status status, bm_loc at, const char *format, ...)
    BM_PRINTF(4, 5);

/* Fills err and yields `status`. A macro, so that static analysis sees the result is not BM_OK. */
#define bm_fail(err, status, ...) (bm_error_set(err, status, __VA_ARGS__), (bm_status)(status))
#define bm_no_memory(err) bm_fail(err, BM_ERR_MEMORY, BM_NOWHERE, "out of memory")

/* Returns from the calling function if `call` fails. */
#define BM_TRY(call)                                                                               \
    do {                                                                                           \
        const bm_status tried = (call);                                                            \
        if (tried != BM_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

/* Returns "out of memory" from the calling function unless `allocated` is true. */
#define BM_NEED(allocated, err)                                                                    \
    do {                                                                                           \
        if (!(allocated))                                                                          \
            return bm_no_memory(err);                                                              \
    } while (0)

#endif
