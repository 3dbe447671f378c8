/* Taking checked values out of a YAML tree. Keys and fixed words may be in any letter case, and
 * every message names the line and, for a word that is not known, the nearest that is.
 *
 * A NULL node is a key that is absent: it is no error, and leaves the result as it was. */
#ifndef BM_CONFIG_FIELDS_H
#define BM_CONFIG_FIELDS_H

#include "config/document.h"

#include <stdbool.h>

/* Sets values[i] to the value of keys[i], or to NULL. `keys` ends with NULL, and the map may have
 * no others. `what` names the map in a message, as in "a port". */
BM_MUST_CHECK bm_status bm_yaml_fields(const bm_yaml *map, const char *what,
                                       const char *const *keys, const bm_yaml **values,
                                       bm_error *err);
/* Fails unless the node is a map, whose keys may be anything, or is empty. */
BM_MUST_CHECK bm_status bm_yaml_expect_map(const bm_yaml *node, const char *what, bm_error *err);
/* Fails, naming the map, if `value` is NULL. */
BM_MUST_CHECK bm_status bm_yaml_require(const bm_yaml *map, const char *what, const char *key,
                                        const bm_yaml *value, bm_error *err);

/* The items of a list. Anything else that is not empty counts as a list of one. */
const bm_yaml *bm_yaml_items(const bm_yaml *node, size_t *count);

BM_MUST_CHECK bm_status bm_yaml_text(const bm_yaml *node, const char **text, bm_error *err);
BM_MUST_CHECK bm_status bm_yaml_integer(const bm_yaml *node, uint64_t *value, bm_error *err);
BM_MUST_CHECK bm_status bm_yaml_flag(const bm_yaml *node, bool *value, bm_error *err);
/* The index in `choices`, which ends with NULL. */
BM_MUST_CHECK bm_status bm_yaml_choice(const bm_yaml *node, const char *const *choices,
                                       size_t *index, bm_error *err);
/* Fails if the file has a `version` that is not from 1 to `newest`. Call it first, since a later
 * version may have other keys. */
BM_MUST_CHECK bm_status bm_yaml_version(const bm_yaml *root, unsigned newest, bm_error *err);

#endif
