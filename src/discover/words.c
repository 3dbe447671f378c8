#include "discover/words.h"

#include "base/text.h"

#include <string.h>

static bool is_letter(char c)
{
    return bm_is_lower(c) || bm_is_upper(c) || c & 0x80;
}

static bool continues_word(const char *at)
{
    if (bm_is_digit(at[-1]))
        return bm_is_digit(at[0]);
    return is_letter(at[0]) && !(bm_is_lower(at[-1]) && bm_is_upper(at[0]));
}

/* Words such as "m2s" tell the two halves of a port apart, and must not fall into three. */
static size_t length_of_route(const char *lower)
{
    const bool is_route = lower[0] && lower[1] == '2' && lower[2] && !bm_is_lower(lower[3]) &&
                          bm_is_listed(lower, 3, "m2s s2m h2d d2h");
    return is_route ? 3 : 0;
}

bool bm_words_add(bm_words *words, const char *part)
{
    const size_t length = strlen(part), first = words->count;
    const size_t start = words->size + (words->size > 0);
    if (start + length >= BM_WORDS_BYTES || first + (length + 1) / 2 > BM_MAX_WORDS)
        return false;
    words->text[words->size] = words->lower[words->size] = '.';
    memcpy(words->text + start, part, length + 1);
    memcpy(words->lower + start, part, length + 1);
    for (size_t i = start; i < start + length; i++)
        words->lower[i] = bm_to_lower(words->lower[i]);
    words->size = start + length;

    for (size_t at = start; at < words->size && words->count < BM_MAX_WORDS;) {
        size_t end = at + 1;
        if (is_letter(words->text[at]) || bm_is_digit(words->text[at])) {
            const size_t route = length_of_route(words->lower + at);
            for (end = route ? at + route : end; !route && continues_word(words->text + end);)
                end++;
            words->words[words->count] =
                (bm_word){(uint16_t)at, (uint16_t)end, words->count == first, false};
            words->count++;
        }
        at = end;
    }
    if (words->count > first)
        words->words[words->count - 1].ends_part = true;
    return true;
}

void bm_words_set(bm_words *words, const char *name)
{
    const size_t length = strlen(name);
    words->size = words->count = 0;
    bm_words_add(words, name + length - BM_MIN(length, BM_MAX_WORDS));
}

bool bm_is_listed(const char *text, size_t length, const char *list)
{
    for (const char *at = list; length > 0 && (at = strchr(at, *text)); at++) {
        size_t same = at == list || at[-1] == ' ';
        while (same > 0 && same < length && at[same] == text[same])
            same++;
        if (same == length && (at[same] == ' ' || at[same] == '\0'))
            return true;
    }
    return false;
}

bool bm_name_has_word(const char *name, const char *list)
{
    bm_words words;
    bm_words_set(&words, name);
    for (size_t i = 0; i < words.count; i++)
        if (bm_word_is(&words, i, list))
            return true;
    return false;
}

bool bm_word_is_number(const bm_words *words, size_t index)
{
    return bm_is_digit(*bm_word_text(words, index));
}

bm_mark bm_word_mark(const bm_words *words, size_t index)
{
    const bm_word *word = &words->words[index];
    const char first = *bm_word_text(words, index);
    if ((first != 'i' && first != 'o') || (word->starts_part && word->ends_part))
        return BM_NO_MARK;
    if (bm_word_is(words, index, word->ends_part ? "i o in out" : "i o"))
        return first == 'i' ? BM_INPUT : BM_OUTPUT;
    return BM_NO_MARK;
}

/* If a scope starts at this word and keeps all its letters, its last word; otherwise SIZE_MAX. An
 * array's index is left to join the name before it. */
static size_t end_of_whole_scope(const bm_words *words, const uint16_t *kept, size_t first)
{
    const bm_word *word = &words->words[first];
    if (!word->starts_part || (word->start > 0 && words->text[word->start - 1] == '['))
        return SIZE_MAX;
    for (size_t i = first; i + 1 < words->count && kept[i] == bm_word_length(words, i); i++)
        if (words->words[i].ends_part)
            return i;
    return SIZE_MAX;
}

/* Appends a scope as it is written, punctuation and all. */
static size_t append_scope(char *out, size_t size, const bm_words *words, size_t first, size_t last)
{
    size_t start = words->words[first].start;
    while (start > 0 && words->text[start - 1] != '.')
        start--;
    const size_t end = words->words[last].end + strcspn(words->text + words->words[last].end, ".");
    if (size > 0)
        out[size++] = '.';
    memcpy(out + size, words->text + start, end - start);
    return size + end - start;
}

char *bm_words_join(const bm_words *words, const uint16_t *kept, bm_arena *arena)
{
    char out[2 * BM_WORDS_BYTES];
    size_t size = 0, after_last = 0;
    bool new_part = false;
    for (size_t i = 0; i < words->count; after_last = words->words[i++].end) {
        const bm_word *word = &words->words[i];
        new_part |= word->starts_part;
        if (kept[i] == 0)
            continue;
        const size_t last = end_of_whole_scope(words, kept, i);
        if (last != SIZE_MAX) {
            size = append_scope(out, size, words, i, last);
            i = last;
            continue;
        }
        const bool is_index =
            word->start > 0 && words->text[word->start - 1] == '[' && words->text[word->end] == ']';
        if (is_index) {
            out[size++] = '[';
        } else if (size > 0 && new_part) {
            out[size++] = '.';
        } else if (size > 0 && (word->start > after_last || !kept[i - 1])) {
            out[size++] = words->text[word->start - 1] == '/' ? '/' : '_';
        }
        memcpy(out + size, words->text + word->start, kept[i]);
        size += kept[i];
        if (is_index)
            out[size++] = ']';
        new_part = false;
    }
    return bm_arena_text(arena, out, size);
}
