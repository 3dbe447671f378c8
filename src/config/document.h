/* A YAML file as a tree in which each node knows its line. Aliases and merge keys are resolved. */
#ifndef BM_CONFIG_DOCUMENT_H
#define BM_CONFIG_DOCUMENT_H

#include "base/arena.h"
#include "base/error.h"

enum {
    BM_MAX_YAML_BYTES = 16 << 20,
    BM_MAX_YAML_DEPTH = 32,
    BM_MAX_YAML_NODES = 1000 * 1000, /* with every alias written out */
};

typedef enum { BM_YAML_EMPTY, BM_YAML_TEXT, BM_YAML_LIST, BM_YAML_MAP } bm_yaml_kind;

typedef struct bm_yaml {
    bm_yaml_kind kind;
    bm_loc at;
    const char *text; /* clean, with no space at either end; "" unless the kind is TEXT */
    /* A list's items, or a map's values. No two of a map have the same key. */
    const struct bm_yaml *items;
    size_t count;
    const char *key; /* in its map, or that of the list that it is in; NULL at the top */
} bm_yaml;

/* The tree lives in the arena. `path` is "-" for standard input, and must outlive the tree. */
BM_MUST_CHECK bm_status bm_yaml_load(bm_arena *arena, const char *path, bm_yaml *root,
                                     bm_error *err);
/* The same for text in memory, which messages call `file`. */
BM_MUST_CHECK bm_status bm_yaml_parse(bm_arena *arena, const char *file, const void *bytes,
                                      size_t size, bm_yaml *root, bm_error *err);

#endif
