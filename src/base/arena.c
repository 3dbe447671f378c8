#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Most arenas hold a few short texts. */
enum { FIRST_BYTES = 2 * 1024, BLOCK_BYTES = 64 * 1024 };

struct bm_arena_block {
    struct bm_arena_block *next;
    alignas(max_align_t) char bytes[];
};

static char *add_block(bm_arena *arena, size_t size)
{
    struct bm_arena_block *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

static void *take(bm_arena *arena, size_t size, size_t alignment)
{
    if (size > BLOCK_BYTES / 4)
        return add_block(arena, size);
    size_t padding = -(uintptr_t)arena->next & (alignment - 1);
    if (!arena->next || padding + size > arena->left) {
        const size_t room = arena->next || size > FIRST_BYTES ? BLOCK_BYTES : FIRST_BYTES;
        char *bytes = add_block(arena, room);
        if (!bytes)
            return NULL;
        arena->next = bytes;
        arena->left = room;
        padding = 0;
    }
    char *taken = arena->next + padding;
    arena->next = taken + size;
    arena->left -= padding + size;
    return taken;
}

void *bm_arena_array(bm_arena *arena, size_t count, size_t item_size)
{
    if (count > SIZE_MAX / 2 / item_size)
        return NULL;
    return take(arena, count * item_size, alignof(max_align_t));
}

void *bm_arena_regrow(bm_arena *arena, const void *items, size_t kept, size_t count,
                      size_t item_size)
{
    void *room = bm_arena_array(arena, count, item_size);
    if (room && kept > 0)
        memcpy(room, items, kept * item_size);
    return room;
}

char *bm_arena_text(bm_arena *arena, const char *text, size_t length)
{
    char *copy = take(arena, length + 1, 1);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

char *bm_arena_copy(bm_arena *arena, const char *text)
{
    return bm_arena_text(arena, text, strlen(text));
}

char *bm_arena_vprintf(bm_arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : take(arena, (size_t)length + 1, 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *bm_arena_printf(bm_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = bm_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void bm_arena_adopt(bm_arena *arena, bm_arena *other)
{
    struct bm_arena_block **last = &other->blocks;
    while (*last)
        last = &(*last)->next;
    *last = arena->blocks;
    arena->blocks = other->blocks;
    *other = (bm_arena){0};
}

void bm_arena_free(bm_arena *arena)
{
    while (arena->blocks) {
        struct bm_arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    *arena = (bm_arena){0};
}
