/* A name as words: "o_wbM0_stb" is o, wb, m, 0, stb. Case and punctuation only part words. */
#ifndef BM_DISCOVER_WORDS_H
#define BM_DISCOVER_WORDS_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

enum { BM_WORDS_BYTES = 1024, BM_MAX_WORDS = 256 };

typedef enum { BM_NO_MARK, BM_INPUT, BM_OUTPUT } bm_mark;

typedef struct {
    uint16_t start, end; /* in `text` and in `lower` */
    bool starts_part, ends_part;
} bm_word;

/* One or more parts, with dots between them: scopes, and then a variable. */
typedef struct {
    char text[BM_WORDS_BYTES], lower[BM_WORDS_BYTES];
    size_t size;
    bm_word words[BM_MAX_WORDS];
    size_t count;
} bm_words;

/* Starts afresh with one name, or with as much of its end as fits. */
void bm_words_set(bm_words *words, const char *name);
/* False, with nothing added, if the part does not fit. */
bool bm_words_add(bm_words *words, const char *part);

static inline const char *bm_word_text(const bm_words *words, size_t index)
{
    return words->lower + words->words[index].start;
}

static inline size_t bm_word_length(const bm_words *words, size_t index)
{
    return (size_t)(words->words[index].end - words->words[index].start);
}

/* Whether the text is in a list of words between single spaces. */
bool bm_is_listed(const char *text, size_t length, const char *list);

static inline bool bm_word_is(const bm_words *words, size_t index, const char *list)
{
    return bm_is_listed(bm_word_text(words, index), bm_word_length(words, index), list);
}

/* In any letter case; for short names, strcasestr takes longer to set up than this to search. */
BM_INLINE bool bm_name_contains(const char *name, const char *lower)
{
    for (; *name; name++)
        if ((*name | 0x20) == (*lower | 0x20) && strncasecmp(name, lower, strlen(lower)) == 0)
            return true;
    return false;
}

/* Whether any word of the name is in the list. */
bool bm_name_has_word(const char *name, const char *list);

bool bm_word_is_number(const bm_words *words, size_t index);
/* "i" and "o" anywhere, and "in" and "out" at the end of a part that has more. */
bm_mark bm_word_mark(const bm_words *words, size_t index);

/* The name again with only the first kept[i] letters of each word. NULL when memory runs out. */
char *bm_words_join(const bm_words *words, const uint16_t *kept, bm_arena *arena);

#endif
