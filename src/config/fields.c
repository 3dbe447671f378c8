#include "config/fields.h"

#include "base/text.h"
#include "base/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The index of the list's NULL if the word is not in it. */
static size_t index_of(const char *word, const char *const *words)
{
    size_t index = 0;
    while (words[index] && strcasecmp(word, words[index]) != 0)
        index++;
    return index;
}

static bm_status unknown_key(const bm_yaml *entry, const char *what, const char *const *keys,
                             bm_error *err)
{
    if (strstr(entry->key, "\u00a0"))
        return bm_fail(err, BM_ERR_USAGE, entry->at,
                       "the line has a no-break space; type a plain one");
    char all[512] = "";
    for (size_t i = 0, used = 0; keys[i] && used < sizeof all; i++)
        used += (size_t)snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", keys[i]);
    return bm_fail(err, BM_ERR_USAGE, entry->at,
                   "unknown key '%.80s'; did you mean '%s'?\n  The keys of %s are %s.", entry->key,
                   bm_text_nearest(entry->key, keys), what, all);
}

bm_status bm_yaml_expect_map(const bm_yaml *node, const char *what, bm_error *err)
{
    if (node && node->kind == BM_YAML_LIST)
        return bm_fail(err, BM_ERR_USAGE, node->at,
                       "%s should be lines of 'key: value', not a list", what);
    if (node && node->kind == BM_YAML_TEXT)
        return bm_fail(err, BM_ERR_USAGE, node->at,
                       "%s should be lines of 'key: value', not '%.80s'%s", what, node->text,
                       strchr(node->text, ':') ? "; put a space after the colon" : "");
    return BM_OK;
}

bm_status bm_yaml_fields(const bm_yaml *map, const char *what, const char *const *keys,
                         const bm_yaml **values, bm_error *err)
{
    for (size_t i = 0; keys[i]; i++)
        values[i] = NULL;
    BM_TRY(bm_yaml_expect_map(map, what, err));
    for (size_t i = 0; map && i < map->count; i++) {
        const bm_yaml *entry = &map->items[i];
        const size_t key = index_of(entry->key, keys);
        if (!keys[key])
            return unknown_key(entry, what, keys, err);
        if (values[key])
            return bm_fail(err, BM_ERR_USAGE, entry->at, "'%s' is already set on line %" PRIu64,
                           keys[key], values[key]->at.position);
        values[key] = entry;
    }
    return BM_OK;
}

bm_status bm_yaml_require(const bm_yaml *map, const char *what, const char *key,
                          const bm_yaml *value, bm_error *err)
{
    return value ? BM_OK : bm_fail(err, BM_ERR_USAGE, map->at, "%s needs '%s'", what, key);
}

const bm_yaml *bm_yaml_items(const bm_yaml *node, size_t *count)
{
    const bool is_list = node && node->kind == BM_YAML_LIST;
    *count = is_list ? node->count : node && node->kind != BM_YAML_EMPTY;
    return is_list ? node->items : node;
}

bm_status bm_yaml_text(const bm_yaml *node, const char **text, bm_error *err)
{
    if (!node)
        return BM_OK;
    if (node->kind == BM_YAML_EMPTY)
        return bm_fail(err, BM_ERR_USAGE, node->at, "'%s' has no value", node->key);
    if (node->kind != BM_YAML_TEXT)
        return bm_fail(err, BM_ERR_USAGE, node->at, "'%s' takes one value, not %s", node->key,
                       node->kind == BM_YAML_LIST ? "a list" : "keys of its own");
    *text = node->text;
    return BM_OK;
}

bm_status bm_yaml_integer(const bm_yaml *node, uint64_t *value, bm_error *err)
{
    const char *text = NULL;
    BM_TRY(bm_yaml_text(node, &text, err));
    return text ? bm_units_integer(text, node->key, node->at, value, err) : BM_OK;
}

bm_status bm_yaml_choice(const bm_yaml *node, const char *const *choices, size_t *index,
                         bm_error *err)
{
    const char *text = NULL;
    BM_TRY(bm_yaml_text(node, &text, err));
    if (!text)
        return BM_OK;
    if (!choices[index_of(text, choices)])
        return bm_fail(err, BM_ERR_USAGE, node->at, "%s: unknown value '%.80s'; did you mean '%s'?",
                       node->key, text, bm_text_nearest(text, choices));
    *index = index_of(text, choices);
    return BM_OK;
}

bm_status bm_yaml_flag(const bm_yaml *node, bool *value, bm_error *err)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    size_t index = *value;
    BM_TRY(bm_yaml_choice(node, words, &index, err));
    *value = index % 2;
    return BM_OK;
}

bm_status bm_yaml_version(const bm_yaml *root, unsigned newest, bm_error *err)
{
    const bm_yaml *node = NULL;
    for (size_t i = 0; root->kind == BM_YAML_MAP && i < root->count; i++)
        if (strcasecmp(root->items[i].key, "version") == 0)
            node = &root->items[i];
    if (!node)
        return BM_OK;
    uint64_t version = newest;
    BM_TRY(bm_yaml_integer(node, &version, err));
    if (version == 0 || version > newest)
        return bm_fail(err, BM_ERR_FORMAT, node->at,
                       "the file has version %" PRIu64 ", and this busmeter reads version %u",
                       version, newest);
    return BM_OK;
}
