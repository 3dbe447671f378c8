/* A stream of bytes from a file, a pipe or standard input, with gzip and zstd undone, and with
 * UTF-16, as PowerShell saves text, turned into UTF-8. */
#ifndef BM_IO_INPUT_H
#define BM_IO_INPUT_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct bm_input bm_input;

typedef struct {
    const uint8_t *bytes;
    size_t size;
} bm_span;

/* Told how many bytes of the file are done; `total` is 0 for a pipe. One call at a time, also while
 * a pipe is silent. If it fails, so does the reading. */
typedef struct {
    bm_status (*report)(void *context, uint64_t done, uint64_t total, bm_error *err);
    void *context;
} bm_progress;

/* `path` is "-" for standard input, and must outlive the input. */
BM_MUST_CHECK bm_status bm_input_open(const char *path, bm_progress progress, bm_input **input,
                                      bm_error *err);
void bm_input_close(bm_input *input);

/* For messages. */
const char *bm_input_name(const bm_input *input);
/* The name must outlive the input. */
void bm_input_rename(bm_input *input, const char *name);

/* The bytes ahead, valid until the next call: at least `wanted` of them, unless the stream ends. */
BM_MUST_CHECK bm_status bm_input_peek(bm_input *input, size_t wanted, bm_span *ahead,
                                      bm_error *err);
/* Passes over bytes that a peek has shown. */
void bm_input_skip(bm_input *input, size_t size);
/* Reads fewer than `size` bytes only at the end. */
BM_MUST_CHECK bm_status bm_input_read(bm_input *input, void *bytes, size_t size, size_t *got,
                                      bm_error *err);

/* Replaces *input with one that unpacks it, for as long as what lies ahead is gzip or zstd. */
BM_MUST_CHECK bm_status bm_input_unpack(bm_input **input, bm_error *err);
/* For unpacking; one at first. */
void bm_input_use_threads(bm_input *input, unsigned threads);
/* Whether packed data ended before its trailer. */
bool bm_input_cut_short(const bm_input *input);

/* How much text, such as a program's last words, followed packed data and was passed over. */
uint64_t bm_input_skipped_text(const bm_input *input);

/* The rest of an input, for reading at any place and from any thread. */
typedef struct {
    const char *name;
    int fd;
    uint64_t start, size;
} bm_extent;

/* False unless the input is an ordinary file that is not packed. */
bool bm_input_extent(const bm_input *input, bm_extent *extent);
/* The same for any input, by copying it to a temporary file if need be. */
BM_MUST_CHECK bm_status bm_input_store(bm_input *input, bm_extent *extent, bm_error *err);
BM_MUST_CHECK bm_status bm_extent_read(const bm_extent *extent, uint64_t offset, void *bytes,
                                       size_t size, bm_error *err);
/* For a reader that goes through an extent, of which the input sees nothing. */
BM_MUST_CHECK bm_status bm_input_report(const bm_input *input, uint64_t done, uint64_t total,
                                        bm_error *err);

#endif
