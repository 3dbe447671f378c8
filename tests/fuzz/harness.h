/* What the fuzz targets share. A broken expectation aborts, which libFuzzer reports. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "base/text.h"
#include "base/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_expect(bool holds)
{
    if (!holds)
        abort();
}

/* The path of a file in memory that has these bytes until the next call. */
static inline const char *fuzz_file(const uint8_t *data, size_t size)
{
    static int fd = -1;
    static bm_label path;
    if (fd < 0) {
        fd = memfd_create("input", 0);
        path = bm_label_of("/dev/fd/%d", fd);
    }
    fuzz_expect(ftruncate(fd, 0) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size);
    return path.text;
}

static inline void fuzz_expect_clean(const char *text)
{
    for (; *text; text++)
        fuzz_expect(*text == '\n' || ((uint8_t)*text >= ' ' && *text != 0x7f));
}

/* No small input may use up the memory, and every other refusal names the file. */
static inline void fuzz_expect_refusal(const bm_error *err, const char *path)
{
    if (strncmp(err->message, path, strlen(path)) != 0)
        fprintf(stderr, "%s\n", err->message);
    fuzz_expect(strncmp(err->message, path, strlen(path)) == 0);
    fuzz_expect_clean(err->message);
}

#endif
