/* Text from users' files: making it safe to show, and matching it. */
#ifndef BM_BASE_TEXT_H
#define BM_BASE_TEXT_H

#include "base/arena.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Copies `text` as valid UTF-8 that cannot steer a terminal: each byte of a control character, a
 * direction override or a broken sequence becomes "\xNN". Returns NULL when memory runs out. */
char *bm_text_clean(bm_arena *arena, const char *text, size_t length);
/* The same into a buffer, cut to fit, and keeping line ends. */
void bm_text_clean_lines(char *out, size_t size, const char *text);

/* The number of characters in clean text. */
size_t bm_text_width(const char *text);

/* The end of a dotted name, from the first scope that lets it fit in `most` bytes. */
const char *bm_text_tail(const char *name, size_t most);
/* The arguments of "%s%s" that give such an end, with "…" for what is cut. */
#define BM_SHORTENED(name, most)                                                                   \
    (bm_text_tail(name, most) == (name) ? "" : "…"), bm_text_tail(name, most)

/* Whole-string match in which '*' is any run and '?' any character. Brackets are literal, since
 * signal names are full of them. */
bool bm_text_glob(const char *pattern, const char *text);

/* Compares like strcmp, but with runs of digits as numbers: "m2" sorts before "m10". */
int bm_text_natural_order(const char *a, const char *b);

/* A hash that is equal for names which differ only in their numbers. */
uint64_t bm_text_family(const char *name);

/* Edits (insert, delete, replace, swap) between the last 255 bytes of a and b, whatever the case.
 */
unsigned bm_text_distance(const char *a, const char *b);
/* The closest of `choices`, which ends with NULL and is not empty. */
const char *bm_text_nearest(const char *word, const char *const *choices);

static inline bool bm_is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static inline bool bm_is_upper(int c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool bm_is_lower(int c)
{
    return c >= 'a' && c <= 'z';
}

static inline char bm_to_lower(char c)
{
    return (char)(bm_is_upper(c) ? c + ('a' - 'A') : c);
}

/* "arvalid" for "tb.dma.arvalid". */
const char *bm_last_part(const char *name);

#endif
