#include "io/input.h"

#include "base/store.h"
#include "base/vec.h"
#include "io/place.h"
#include "io/unpacker.h"
#include "io/zstd_frames.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_BYTES = 64 * 1024,
    PIPE_BYTES = 1024 * 1024,
    MAX_LAYERS = 4,
    MOST_UNPACKERS = 8, /* each holds a frame */
    WAIT_MS = 100,
    ESCAPE = 27
};

/* Either a file descriptor, or an unpacker over another input. */
struct bm_input {
    const char *name;
    bm_progress progress;
    bm_bytes buffer;
    size_t skipped; /* of the buffer */
    bool ended;

    int fd;
    bool seekable;
    uint64_t offset, file_size;

    bm_input *packed;
    bm_packing packing;
    bm_unpacker *unpacker;
    unsigned layers;
    uint64_t skipped_text;
    bm_zstd_frames frames;

    int copy_fd;
};

static bm_status read_failed(const char *name, bm_error *err)
{
    return bm_fail(err, BM_ERR_IO, BM_IN_FILE(name), "cannot read it: %s", strerror(errno));
}

static bm_status open_file(bm_input *input, const char *path, bm_error *err)
{
    input->fd = bm_is_standard_stream(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (input->fd < 0 || fstat(input->fd, &about) != 0)
        return read_failed(input->name, err);
    if (S_ISDIR(about.st_mode))
        return bm_fail(err, BM_ERR_IO, BM_IN_FILE(input->name), "this is a folder, not a file");
    const off_t offset = lseek(input->fd, 0, SEEK_CUR);
    input->seekable = S_ISREG(about.st_mode) && offset >= 0 && about.st_size > offset;
    if (input->seekable) {
        input->offset = (uint64_t)offset;
        input->file_size = (uint64_t)about.st_size;
    }
#ifdef F_SETPIPE_SZ
    /* A larger pipe lets a simulator run on while a chunk is scanned. */
    if (S_ISFIFO(about.st_mode))
        fcntl(input->fd, F_SETPIPE_SZ, PIPE_BYTES);
#endif
    return BM_OK;
}

bm_status bm_input_open(const char *path, bm_progress progress, bm_input **input, bm_error *err)
{
    *input = malloc(sizeof **input);
    BM_NEED(*input, err);
    **input = (bm_input){.name = bm_is_standard_stream(path) ? "standard input" : path,
                         .progress = progress,
                         .fd = -1,
                         .copy_fd = -1};
    bm_status status = open_file(*input, path, err);
    if (status == BM_OK)
        status = bm_input_unpack(input, err);
    if (status != BM_OK) {
        bm_input_close(*input);
        *input = NULL;
    }
    return status;
}

void bm_input_close(bm_input *input)
{
    while (input) {
        bm_input *packed = input->packed;
        if (input->fd >= 0)
            close(input->fd);
        if (input->copy_fd >= 0)
            close(input->copy_fd);
        bm_unpacker_free(input->unpacker);
        free(input->buffer.items);
        bm_zstd_frames_free(&input->frames);
        free(input);
        input = packed;
    }
}

void bm_input_rename(bm_input *input, const char *name)
{
    for (; input; input = input->packed)
        input->name = name;
}

const char *bm_input_name(const bm_input *input)
{
    return input->name;
}

bm_status bm_input_report(const bm_input *input, uint64_t done, uint64_t total, bm_error *err)
{
    const bm_progress *progress = &input->progress;
    return progress->report ? progress->report(progress->context, done, total, err) : BM_OK;
}

/* In short waits, so that a silent pipe can be given up. It also serves one that does not block. */
static bm_status wait_for_bytes(const bm_input *input, bm_error *err)
{
    struct pollfd pipe = {.fd = input->fd, .events = POLLIN};
    while (poll(&pipe, 1, WAIT_MS) <= 0)
        BM_TRY(bm_input_report(input, input->offset, 0, err));
    return BM_OK;
}

static bm_status read_file(bm_input *input, uint8_t *bytes, size_t size, size_t *got, bm_error *err)
{
    ssize_t count;
    do {
        if (!input->seekable)
            BM_TRY(wait_for_bytes(input, err));
        count = read(input->fd, bytes, size);
    } while (count < 0 && (errno == EINTR || errno == EAGAIN));
    if (count < 0)
        return read_failed(input->name, err);
    *got = (size_t)count;
    input->offset += *got;
    return bm_input_report(input, input->offset, input->file_size, err);
}

static bool is_text(uint8_t byte)
{
    return byte >= ' ' || isspace(byte) || byte == ESCAPE;
}

/* Passes over text, and the zeros that tapes and tar pad with, between or after packed streams.
 * Anything else is left to the unpacker, since it may be a stream whose start is damaged. */
static bm_status skip_filler(bm_input *input, bm_error *err)
{
    for (;; input->offset++) {
        bm_span ahead;
        BM_TRY(bm_input_peek(input->packed, BM_PACKING_MAGIC_BYTES, &ahead, err));
        if (ahead.size == 0 || bm_packing_of(ahead) != BM_NOT_PACKED ||
            (ahead.bytes[0] != 0 && !is_text(ahead.bytes[0])))
            return BM_OK;
        input->skipped_text += ahead.bytes[0] != 0;
        bm_input_skip(input->packed, 1);
    }
}

static bm_status read_packed(bm_input *input, uint8_t *bytes, size_t size, size_t *got,
                             bm_error *err)
{
    bm_span packed;
    do {
        size_t used;
        if (bm_unpacker_finished(input->unpacker)) {
            BM_TRY(
                bm_zstd_frames_read(&input->frames, input->packed, &used, bytes, size, got, err));
            input->offset += used;
            if (*got > 0)
                return BM_OK;
            BM_TRY(skip_filler(input, err));
        }
        BM_TRY(bm_input_peek(input->packed, BM_LONGEST_CHARACTER, &packed, err));
        /* So that the place of a fault does not depend on how far threads have looked ahead. */
        if (input->frames.threads > 1)
            packed.size = BM_MIN(packed.size, READ_BYTES - input->offset % READ_BYTES);
        const char *fault = bm_unpacker_run(input->unpacker, packed, &used, bytes, size, got);
        input->offset += used;
        if (fault && input->packing == BM_UTF16)
            return bm_fail(err, BM_ERR_SYNTAX, BM_ON_BYTE(input->name, input->offset), "%s", fault);
        if (fault)
            return bm_fail(err, BM_ERR_SYNTAX, BM_ON_BYTE(input->name, input->offset),
                           "the compressed data is damaged (%s)", fault);
        bm_input_skip(input->packed, used);
    } while (*got == 0 && packed.size > 0);
    return BM_OK;
}

/* Gets at least one byte from beyond the buffer, or notes the end. */
static bm_status read_some(bm_input *input, uint8_t *bytes, size_t size, size_t *got, bm_error *err)
{
    BM_TRY((input->packed ? read_packed : read_file)(input, bytes, size, got, err));
    input->ended = *got == 0;
    return BM_OK;
}

bm_status bm_input_peek(bm_input *input, size_t wanted, bm_span *ahead, bm_error *err)
{
    bm_bytes *buffer = &input->buffer;
    while (buffer->count - input->skipped < wanted && !input->ended) {
        if (input->skipped > 0) {
            buffer->count -= input->skipped;
            memmove(buffer->items, buffer->items + input->skipped, buffer->count);
            input->skipped = 0;
        }
        size_t got;
        BM_NEED(BM_RESERVE(*buffer, buffer->count + READ_BYTES), err);
        BM_TRY(read_some(input, buffer->items + buffer->count, READ_BYTES, &got, err));
        buffer->count += got;
    }
    *ahead = (bm_span){buffer->items + input->skipped, buffer->count - input->skipped};
    return BM_OK;
}

void bm_input_skip(bm_input *input, size_t size)
{
    input->skipped += size;
}

static size_t take_buffered(bm_input *input, uint8_t *bytes, size_t size)
{
    size = BM_MIN(size, input->buffer.count - input->skipped);
    if (size > 0)
        memcpy(bytes, input->buffer.items + input->skipped, size);
    input->skipped += size;
    return size;
}

bm_status bm_input_read(bm_input *input, void *bytes, size_t size, size_t *got, bm_error *err)
{
    *got = take_buffered(input, bytes, size);
    while (size - *got >= BM_LONGEST_CHARACTER && !input->ended) {
        size_t more;
        BM_TRY(read_some(input, (uint8_t *)bytes + *got, size - *got, &more, err));
        *got += more;
    }
    /* The last few bytes may end inside a character, whose rest then waits in the buffer. */
    bm_span ahead;
    BM_TRY(bm_input_peek(input, size - *got, &ahead, err));
    *got += take_buffered(input, (uint8_t *)bytes + *got, size - *got);
    return BM_OK;
}

bm_status bm_input_unpack(bm_input **input, bm_error *err)
{
    for (;;) {
        bm_input *packed = *input;
        bm_span head;
        BM_TRY(bm_input_peek(packed, BM_PACKING_MAGIC_BYTES, &head, err));
        const bm_packing packing = bm_packing_of(head);
        if (packing == BM_NOT_PACKED)
            return BM_OK;
        if (packed->layers == MAX_LAYERS)
            return bm_fail(err, BM_ERR_LIMIT, BM_IN_FILE(packed->name),
                           "it is compressed more than %d times over", MAX_LAYERS);
        bm_input *outer = malloc(sizeof *outer);
        BM_NEED(outer, err);
        *outer = (bm_input){.name = packed->name,
                            .fd = -1,
                            .packed = packed,
                            .packing = packing,
                            .unpacker = bm_unpacker_new(packing),
                            .layers = packed->layers + 1,
                            .copy_fd = -1};
        *input = outer;
        BM_NEED(outer->unpacker, err);
    }
}

/* Looking ahead in a pipe would keep back what has come. */
void bm_input_use_threads(bm_input *input, unsigned threads)
{
    if (input->packing == BM_ZSTD && input->packed->seekable)
        input->frames.threads = BM_MIN(threads, MOST_UNPACKERS);
}

bool bm_input_cut_short(const bm_input *input)
{
    for (; input->packed; input = input->packed)
        if (input->ended && !bm_unpacker_finished(input->unpacker))
            return true;
    return false;
}

uint64_t bm_input_skipped_text(const bm_input *input)
{
    uint64_t bytes = 0;
    for (; input; input = input->packed)
        bytes += input->skipped_text;
    return bytes;
}

bool bm_input_extent(const bm_input *input, bm_extent *extent)
{
    const uint64_t start = input->offset - (input->buffer.count - input->skipped);
    /* A file that is still being written may have grown past the size that it had. */
    const uint64_t end = BM_MAX(input->file_size, input->offset);
    *extent = (bm_extent){input->name, input->fd, start, end - start};
    return input->seekable;
}

bm_status bm_input_store(bm_input *input, bm_extent *extent, bm_error *err)
{
    if (bm_input_extent(input, extent))
        return BM_OK;
    BM_TRY(bm_temporary_open(&input->copy_fd, err));
    *extent = (bm_extent){input->name, input->copy_fd, 0, 0};
    bm_span ahead;
    do {
        BM_TRY(bm_input_peek(input, 1, &ahead, err));
        BM_TRY(bm_temporary_write(extent->fd, ahead.bytes, ahead.size, extent->size, err));
        bm_input_skip(input, ahead.size);
        extent->size += ahead.size;
    } while (ahead.size > 0);
    return BM_OK;
}

bm_status bm_extent_read(const bm_extent *extent, uint64_t offset, void *bytes, size_t size,
                         bm_error *err)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(extent->fd, (uint8_t *)bytes + done, size - done,
                                    (off_t)(extent->start + offset + done));
        if (count == 0)
            return bm_fail(err, BM_ERR_IO, BM_ON_BYTE(extent->name, offset + done),
                           "the file shrank while it was being read");
        if (count < 0 && errno != EINTR)
            return read_failed(extent->name, err);
        done += count < 0 ? 0 : (size_t)count;
    }
    return BM_OK;
}
