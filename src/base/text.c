#include "base/text.h"

#include "base/map.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static bool steers_terminal(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* The length of the harmless UTF-8 character at `text`, or 0 if there is none. */
static size_t harmless_length(const unsigned char *text, size_t left)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return !steers_terminal(text[0]);
    const size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    if (text[0] < 0xc0 || text[0] > 0xf4 || length > left)
        return 0;
    uint32_t code = text[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    const bool valid = code >= lowest[length] && code <= 0x10ffff && (code & ~0x7ffu) != 0xd800;
    return valid && !steers_terminal(code) ? length : 0;
}

/* Writes at most `room` bytes, or with no `out` only counts them. */
static size_t clean(char *out, size_t room, const char *text, size_t length, bool keep_lines)
{
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        const unsigned char *next = (const unsigned char *)text + at;
        const size_t kept = keep_lines && *next == '\n' ? 1 : harmless_length(next, length - at);
        const size_t size = kept ? kept : 4;
        if (used + size > room)
            break;
        if (out && kept)
            memcpy(out + used, next, kept);
        else if (out)
            snprintf(out + used, 5, "\\x%02x", *next);
        used += size;
        at += kept ? kept : 1;
    }
    return used;
}

char *bm_text_clean(bm_arena *arena, const char *text, size_t length)
{
    size_t plain = 0;
    while (plain < length && text[plain] >= ' ' && text[plain] < 0x7f)
        plain++;
    const size_t size = plain + clean(NULL, SIZE_MAX, text + plain, length - plain, false);
    if (size == length)
        return bm_arena_text(arena, text, length);
    char *out = BM_NEW(arena, char, size + 1);
    if (out)
        clean(out, size, text, length, false);
    return out;
}

void bm_text_clean_lines(char *out, size_t size, const char *text)
{
    out[clean(out, size - 1, text, strlen(text), true)] = '\0';
}

size_t bm_text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

const char *bm_text_tail(const char *name, size_t most)
{
    for (const char *dot; strlen(name) > most && (dot = strchr(name, '.'));)
        name = dot + 1;
    return name;
}

bool bm_text_glob(const char *pattern, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

int bm_text_natural_order(const char *a, const char *b)
{
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    const size_t digits_a = strspn(a + same, "0123456789");
    const size_t digits_b = strspn(b + same, "0123456789");
    const bool in_number = (digits_a && digits_b) || (same && bm_is_digit(a[same - 1]));
    if (in_number && digits_a != digits_b)
        return digits_a < digits_b ? -1 : 1;
    return (unsigned char)a[same] - (unsigned char)b[same];
}

uint64_t bm_text_family(const char *name)
{
    uint64_t hash = 0;
    while (*name) {
        const size_t length = strcspn(name, "0123456789");
        const size_t digits = strspn(name + length, "0123456789");
        hash = bm_hash_bytes(hash + (digits > 0), name, length);
        name += length + digits;
    }
    return hash;
}

enum { DISTANCE_BYTES = 255 };

static size_t lower_tail(char *out, const char *text)
{
    const size_t whole = strlen(text);
    const size_t length = BM_MIN(whole, DISTANCE_BYTES);
    for (size_t i = 0; i < length; i++)
        out[i] = bm_to_lower(text[whole - length + i]);
    return length;
}

unsigned bm_text_distance(const char *a, const char *b)
{
    char x[DISTANCE_BYTES], y[DISTANCE_BYTES];
    const size_t x_length = lower_tail(x, a), y_length = lower_tail(y, b);
    unsigned rows[3][DISTANCE_BYTES + 1] = {{0}};
    for (size_t j = 0; j <= y_length; j++)
        rows[0][j] = (unsigned)j;
    for (size_t i = 1; i <= x_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = (unsigned)i;
        for (size_t j = 1; j <= y_length; j++) {
            const unsigned gap = BM_MIN(above[j], row[j - 1]) + 1;
            const unsigned replace = above[j - 1] + (x[i - 1] != y[j - 1]);
            row[j] = BM_MIN(gap, replace);
            if (i > 1 && j > 1 && x[i - 1] == y[j - 2] && x[i - 2] == y[j - 1])
                row[j] = BM_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[x_length % 3][y_length];
}

const char *bm_text_nearest(const char *word, const char *const *choices)
{
    const char *nearest = choices[0];
    unsigned least = UINT_MAX;
    for (; *choices; choices++) {
        const unsigned distance = bm_text_distance(word, *choices);
        if (distance < least) {
            least = distance;
            nearest = *choices;
        }
    }
    return nearest;
}

const char *bm_last_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}
