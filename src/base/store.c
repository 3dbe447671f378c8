#include "base/store.h"

#include "base/compiler.h"
#include "base/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

/* Reading one page of a file maps its neighbours too, in aligned groups of this size. */
enum { GROUP_BYTES = 64 * 1024, MAPPED_GROUPS_A_FILE = 64 };
/* A write costs much the same whatever its size, so small ones are gathered. */
enum { GATHERED_BYTES = 256 * 1024, SMALL_BYTES = 16 * 1024 };
enum { MOST_FILES = 16, FILE_SHIFT = 48 };

/* What some stores share. */
typedef struct {
    bm_pages pages;
    size_t size;
    atomic_size_t used, stores;
} memory;

/* A file system lets one thread at a time write to a file, so each that writes at once has one. */
typedef struct {
    int fd;
    atomic_uint writers;
    uint64_t bytes;
    char *mapped;
    atomic_bool *is_read; /* each group, since the file last left memory */
} spill;

/* Above FILE_SHIFT, an offset has 0 if it is in `memory`, or else one more than its file. */
struct bm_store {
    pthread_mutex_t lock;
    memory *memory;
    spill files[MOST_FILES];
    size_t file_count, read_groups;
    uint8_t *gathered;
    bm_stored gathered_place; /* has room for GATHERED_BYTES */
};

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static bm_status temporary_failed(bm_error *err)
{
    return bm_fail(err, BM_ERR_IO, BM_IN_FILE(temporary_folder()),
                   "cannot use a temporary file: %s; set TMPDIR to a folder with room",
                   strerror(errno));
}

bm_status bm_temporary_open(int *fd, bm_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/busmeter-XXXXXX", temporary_folder());
    *fd = mkostemp(path, O_CLOEXEC);
    if (*fd < 0)
        return temporary_failed(err);
    unlink(path);
    return BM_OK;
}

bm_status bm_temporary_write(int fd, const void *bytes, size_t size, uint64_t offset, bm_error *err)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written =
            pwrite(fd, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            return temporary_failed(err);
        done += written < 0 ? 0 : (size_t)written;
    }
    return BM_OK;
}

static bm_store *new_store(memory *shared)
{
    bm_store *store = malloc(sizeof *store);
    if (!store)
        return NULL;
    shared->stores++;
    *store = (bm_store){PTHREAD_MUTEX_INITIALIZER, .memory = shared};
    return store;
}

static void free_memory(memory *shared)
{
    free(shared->pages.block);
    free(shared);
}

bm_store *bm_store_new(size_t memory_bytes)
{
    memory *own = malloc(sizeof *own);
    if (!own)
        return NULL;
    *own = (memory){bm_pages_new(memory_bytes + 1, false), .size = memory_bytes};
    bm_store *store = own->pages.bytes ? new_store(own) : NULL;
    if (!store)
        free_memory(own);
    return store;
}

bm_store *bm_store_new_sharing(bm_store *other)
{
    return new_store(other->memory);
}

void bm_store_free(bm_store *store)
{
    if (!store)
        return;
    for (spill *file = store->files; file < store->files + store->file_count; file++) {
        if (file->mapped)
            munmap(file->mapped, file->bytes);
        close(file->fd);
        free(file->is_read);
    }
    if (--store->memory->stores == 0)
        free_memory(store->memory);
    pthread_mutex_destroy(&store->lock);
    free(store->gathered);
    free(store);
}

static size_t padded(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

/* NULL if too little is left. */
static uint8_t *take_memory(memory *shared, size_t size)
{
    for (size_t used = shared->used; used + padded(size) < shared->size;)
        if (atomic_compare_exchange_weak(&shared->used, &used, used + padded(size)))
            return shared->pages.bytes + used;
    return NULL;
}

static bm_status reserve_file(bm_store *store, size_t size, uint64_t *offset, bm_error *err)
{
    size_t index = 0;
    while (index < store->file_count && store->files[index].writers > 0 && index + 1 < MOST_FILES)
        index++;
    spill *file = &store->files[index];
    if (index == store->file_count) {
        BM_TRY(bm_temporary_open(&file->fd, err));
        store->file_count++;
    }
    *offset = (uint64_t)(index + 1) << FILE_SHIFT | file->bytes;
    file->bytes += size;
    return BM_OK;
}

/* NULL for a place in memory. */
static spill *file_of(bm_store *store, bm_stored place, uint64_t *start)
{
    *start = place.offset % ((uint64_t)1 << FILE_SHIFT);
    return place.offset >> FILE_SHIFT ? &store->files[(place.offset >> FILE_SHIFT) - 1] : NULL;
}

/* If one call does not write them all, each is written by itself, which tells why. */
static bm_status write_pieces(int fd, const bm_piece *pieces, size_t count, uint64_t offset,
                              bm_error *err)
{
    struct iovec list[IOV_MAX];
    for (size_t some; count > 0; pieces += some, count -= some) {
        size_t size = 0;
        for (some = 0; some < BM_MIN(count, IOV_MAX); size += pieces[some++].size)
            list[some] = (struct iovec){(void *)pieces[some].bytes, pieces[some].size};
        const bool is_whole = pwritev(fd, list, (int)some, (off_t)offset) == (ssize_t)size;
        for (size_t i = 0; i < some; offset += pieces[i++].size)
            if (!is_whole)
                BM_TRY(bm_temporary_write(fd, pieces[i].bytes, pieces[i].size, offset, err));
    }
    return BM_OK;
}

static void copy_pieces(uint8_t *to, const bm_piece *pieces, size_t count)
{
    for (size_t i = 0; i < count; to += pieces[i++].size)
        memcpy(to, pieces[i].bytes, pieces[i].size);
}

static bm_status write_gathered(bm_store *store, bm_error *err)
{
    uint64_t start;
    const spill *file = file_of(store, store->gathered_place, &start);
    return file ? bm_temporary_write(file->fd, store->gathered, store->gathered_place.size, start,
                                     err)
                : BM_OK;
}

static bm_status gather(bm_store *store, const bm_piece *pieces, size_t count, size_t size,
                        uint64_t *offset, bm_error *err)
{
    bm_stored *all = &store->gathered_place;
    BM_NEED(store->gathered || (store->gathered = calloc(1, GATHERED_BYTES)), err);
    if (all->size == 0 || all->size + size > GATHERED_BYTES) {
        BM_TRY(write_gathered(store, err));
        all->size = 0;
        BM_TRY(reserve_file(store, GATHERED_BYTES, &all->offset, err));
    }
    copy_pieces(store->gathered + all->size, pieces, count);
    *offset = all->offset + all->size;
    all->size += size;
    return BM_OK;
}

bm_status bm_store_put_pieces(bm_store *store, const bm_piece *pieces, size_t count,
                              bm_stored *place, bm_error *err)
{
    *place = (bm_stored){0};
    for (size_t i = 0; i < count; i++)
        place->size += pieces[i].size;
    uint8_t *in_memory = take_memory(store->memory, place->size);
    if (in_memory) {
        place->offset = (uint64_t)(in_memory - store->memory->pages.bytes);
        copy_pieces(in_memory, pieces, count);
        return BM_OK;
    }
    const size_t size = padded(place->size);
    pthread_mutex_lock(&store->lock);
    bm_status status = size <= SMALL_BYTES ? gather(store, pieces, count, size, &place->offset, err)
                                           : reserve_file(store, size, &place->offset, err);
    uint64_t start;
    spill *file = file_of(store, *place, &start);
    const bool is_to_write = file && size > SMALL_BYTES;
    if (is_to_write)
        file->writers++;
    pthread_mutex_unlock(&store->lock);
    if (is_to_write) {
        status = write_pieces(file->fd, pieces, count, start, err);
        file->writers--;
    }
    return status;
}

bm_status bm_store_put(bm_store *store, const void *bytes, size_t size, bm_stored *place,
                       bm_error *err)
{
    return bm_store_put_pieces(store, &(bm_piece){bytes, size}, 1, place, err);
}

static size_t count_groups(const spill *file)
{
    return (size_t)(file->bytes / GROUP_BYTES + 1);
}

bm_status bm_store_seal(bm_store *store, bm_error *err)
{
    BM_TRY(write_gathered(store, err));
    free(store->gathered);
    store->gathered = NULL;
    for (spill *file = store->files; file < store->files + store->file_count; file++) {
        BM_NEED(file->is_read = calloc(count_groups(file), sizeof *file->is_read), err);
        void *mapped =
            file->bytes ? mmap(NULL, file->bytes, PROT_READ, MAP_SHARED, file->fd, 0) : NULL;
        if (mapped == MAP_FAILED)
            return temporary_failed(err);
        file->mapped = mapped;
    }
    return BM_OK;
}

static bool is_read(const spill *file, size_t group)
{
    return atomic_load_explicit(&file->is_read[group], memory_order_relaxed);
}

static void forget_reading(bm_store *store)
{
    for (spill *file = store->files; file < store->files + store->file_count; file++)
        for (size_t group = 0; group < count_groups(file); group++)
            atomic_store_explicit(&file->is_read[group], false, memory_order_relaxed);
    store->read_groups = 0;
}

/* Unmapping interrupts every other thread of the process, so it is done seldom: the more threads
 * wrote, the more may be mapped. A thread that is still reading merely faults its pages back in. */
static void note_reading(bm_store *store, spill *file, size_t first, size_t last)
{
    pthread_mutex_lock(&store->lock);
    const bool is_full = store->read_groups > MAPPED_GROUPS_A_FILE * (store->file_count + 1);
    if (is_full)
        forget_reading(store);
    for (size_t group = first; group <= last; group++)
        store->read_groups += !atomic_exchange(&file->is_read[group], true);
    pthread_mutex_unlock(&store->lock);
    for (size_t i = 0; is_full && i < store->file_count; i++)
        madvise(store->files[i].mapped, store->files[i].bytes, MADV_DONTNEED);
}

const void *bm_store_get(bm_store *store, bm_stored place)
{
    uint64_t start;
    spill *file = file_of(store, place, &start);
    if (!file) /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only `file` is NULL */
        return store->memory->pages.bytes + start;
    const size_t first = start / GROUP_BYTES, last = (start + place.size) / GROUP_BYTES;
    if (!is_read(file, first) || !is_read(file, last))
        note_reading(store, file, first, last);
    return file->mapped + start;
}
