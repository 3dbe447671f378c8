/* The stages of the line scanner, written once. Each instruction set supplies small kernels and
 * compiles the stages with them inlined.
 *
 * The text is taken a stretch at a time, in three loops with almost no branch to mispredict: find
 * where every line starts; look up each line's code; parse the lines that are wanted. */
#ifndef BM_WAVE_VCD_LINES_GENERIC_H
#define BM_WAVE_VCD_LINES_GENERIC_H

#include "wave/vcd/lines.h"

/* For 64 bytes, a bit for each line end, and one for each byte that is not printable ASCII. */
typedef struct {
    uint64_t line_ends, blanks;
} bm_text_masks;
typedef bm_text_masks bm_text_kernel(const uint8_t *bytes);

/* For the 32 bytes before `end`, the last in bit 0: which are '1', and which are '0' or '1'. */
typedef struct {
    uint32_t ones, binary;
} bm_digit_masks;
typedef bm_digit_masks bm_digit_kernel(const uint8_t *end);

/* The index of the lowest 1; anything, for a word of 0. */
typedef unsigned bm_bit_kernel(uint64_t word);

enum { BM_STRETCH_BYTES = 8192, BM_TIME_LINE = BM_CODE_UNDECLARED };

/* A scanner takes the lines that end between `from` and `to`, and sets `count`. It returns false
 * for a line that is not in the usual layout, and for any fault. */
struct bm_line_scan {
    const bm_vcd *vcd;
    const uint8_t *text;
    uint32_t size;
    bm_scanned *scanned;
    /* Blanks less those that the layout accounts for. No line has fewer than it is credited with,
     * so a total of 0 proves that none has more, without looking inside any line. */
    uint64_t stray_blanks;

    /* For each line that ends in the stretch. The third stage may close up `places`, `value_ends`
     * and `digit_counts`; a change then goes by its index there. */
    size_t count;
    uint32_t starts[BM_STRETCH_BYTES + 32];   /* and for the line after the last */
    uint32_t places[BM_STRETCH_BYTES + 8];    /* in the flat table: its meaning, or BM_TIME_LINE */
    uint32_t value_ends[BM_STRETCH_BYTES];    /* where the text before its code ends */
    uint32_t digit_counts[BM_STRETCH_BYTES];  /* of that text; 0 for a real or a string */
    uint8_t wanted[BM_STRETCH_BYTES / 8 + 8]; /* a bit each, lowest first */
};

/* The wanted lines of a stretch, by kind. A change's entry is its line, plus 65,536 for each time
 * before it in the stretch. Once they are listed, `places` has their meanings. */
typedef struct {
    uint32_t time_lines[BM_STRETCH_BYTES + 16];
    uint32_t narrow_lines[BM_STRETCH_BYTES + 16], wide_lines[BM_STRETCH_BYTES + 16];
    uint32_t times, narrows, wides;
    uint32_t steps[BM_STRETCH_BYTES + 1]; /* after each number of times, which may repeat */
} bm_wanted_lines;

/* The parts in plain C that every instruction set uses, from lines.c. */

/* The second stage for some lines, of which the first is a multiple of 8. */
bool bm_look_up_lines(bm_line_scan *scan, size_t first, size_t end);
void bm_list_wanted_lines(bm_line_scan *scan, bm_wanted_lines *wanted);
/* These add to `scanned`, the times first. False for any fault. */
bool bm_keep_times(const bm_line_scan *scan, bm_wanted_lines *wanted);
bool bm_keep_narrows(const bm_line_scan *scan, const bm_wanted_lines *wanted);
/* For a scanner that has kept the narrow changes already, with a step for every time. */
bool bm_keep_times_after_narrows(const bm_line_scan *scan, bm_wanted_lines *wanted);
/* For its lanes whose digits are not simply one to four of 0 and 1. */
bool bm_parse_rare_narrows(const bm_line_scan *scan, size_t first, uint64_t lanes,
                           uint32_t *values);
/* For a value with an unknown bit, or too short to reach the track. Negative for a fault. */
int64_t bm_parse_rare_value(const bm_track *track, const uint8_t *digits, uint32_t count);

BM_INLINE unsigned bm_lowest_bit_or_last(uint64_t word)
{
    return BM_LOWEST_BIT(word | BM_BIT(63));
}

BM_INLINE uint32_t *bm_list_bits(uint32_t *out, uint64_t mask, uint32_t base,
                                 bm_bit_kernel *lowest_bit)
{
    uint32_t *end = out + BM_BIT_COUNT(mask);
    /* Writing eight at a time, needed or not, costs less than asking. */
    do {
        BM_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            out[i] = base + lowest_bit(mask);
            mask &= mask - 1;
        }
        out += 8;
    } while (mask);
    return end;
}

/* The first stage, which fills in `starts` and `count`. */
BM_INLINE void bm_find_lines(bm_line_scan *scan, uint32_t from, uint32_t to, bm_text_kernel *kernel,
                             bm_bit_kernel *lowest_bit)
{
    const uint8_t *text = scan->text;
    const uint32_t size = scan->size;
    uint32_t *out = scan->starts + 1;
    uint64_t blanks = 0;
    for (uint32_t at = from; at < to; at += 64) {
        bm_text_masks masks = kernel(text + at);
        BM_PREFETCH(text + BM_MIN(at + BM_STRETCH_BYTES, size));
        if (BM_UNLIKELY(to - at < 64)) {
            masks.line_ends &= bm_low_bits(to - at);
            masks.blanks &= bm_low_bits(to - at);
        }
        blanks += BM_BIT_COUNT(masks.blanks);
        out = bm_list_bits(out, masks.line_ends, at + 1, lowest_bit);
    }
    scan->count = (size_t)(out - (scan->starts + 1));
    scan->stray_blanks += blanks - scan->count;
}

void bm_find_lines_avx2(bm_line_scan *scan, uint32_t from, uint32_t to);

BM_INLINE bool bm_parse_value(const bm_track *track, const uint8_t *end, uint32_t count,
                              bm_digit_kernel *kernel, uint64_t *value)
{
    if (BM_LIKELY(count > track->lsb)) {
        const uint32_t present = (uint32_t)(BM_BIT(BM_MIN(count - track->lsb, 32)) - 1);
        const bm_digit_masks masks = kernel(end - track->lsb);
        *value = masks.ones & present & track->mask;
        if (BM_LIKELY((present & ~masks.binary) == 0))
            return true;
    }
    const int64_t rare = bm_parse_rare_value(track, end - count, count);
    *value = (uint64_t)rare;
    return rare >= 0;
}

/* Writes a change for each track of a line's signal. Returns the end of them, or NULL. */
BM_INLINE bm_scanned_change *bm_keep_value(const uint8_t *end, uint32_t count, uint32_t track,
                                           uint32_t step, const bm_track *tracks,
                                           bm_scanned_change *out, bm_digit_kernel *kernel)
{
    do {
        const uint32_t next = tracks[track].next;
        uint64_t value;
        if (BM_UNLIKELY(!bm_parse_value(&tracks[track], end, count, kernel, &value)))
            return NULL;
        *out++ = (bm_scanned_change){track, step, value};
        track = next;
    } while (BM_UNLIKELY(track != BM_NONE));
    return out;
}

BM_INLINE bool bm_keep_wides(const bm_line_scan *scan, const bm_wanted_lines *wanted,
                             bm_digit_kernel *kernel)
{
    enum { AT_ONCE = 256 };
    bm_scanned *scanned = scan->scanned;
    const bm_track *tracks = scan->vcd->tracks;
    const uint8_t *text = scan->text;
    for (uint32_t i = 0; i < wanted->wides;) {
        if (!BM_RESERVE(scanned->changes,
                        scanned->changes.count + AT_ONCE * scan->vcd->codes.most_tracks))
            return false;
        bm_scanned_change *out = scanned->changes.items + scanned->changes.count;
        for (const uint32_t end = BM_MIN(i + AT_ONCE, wanted->wides); i < end; i++) {
            const uint32_t line = wanted->wide_lines[i] & 0xffff;
            out = bm_keep_value(text + scan->value_ends[line], scan->digit_counts[line],
                                bm_code_track(scan->places[line]),
                                wanted->steps[wanted->wide_lines[i] >> 16], tracks, out, kernel);
            if (!out)
                return false;
        }
        scanned->changes.count = (size_t)(out - scanned->changes.items);
    }
    return true;
}

/* The third stage, which adds the wanted lines to `scanned`. */
BM_INLINE bool bm_keep_wanted_lines(bm_line_scan *scan, bm_digit_kernel *kernel)
{
    bm_wanted_lines wanted;
    bm_list_wanted_lines(scan, &wanted);
    return bm_keep_times(scan, &wanted) && bm_keep_narrows(scan, &wanted) &&
           bm_keep_wides(scan, &wanted, kernel);
}

#endif
