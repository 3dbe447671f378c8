/* The line scanner's algorithm, written once. Each instruction set supplies two kernels and
 * compiles bm_scan_lines with them inlined.
 *
 * The text is taken a stretch at a time, in three loops with almost no branch to mispredict: find
 * every line end; look up each line's code, keeping the lines that are wanted; parse those. */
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

enum { BM_STRETCH_BYTES = 4096, BM_TIME_LINE = BM_CODE_UNDECLARED };

typedef struct {
    uint32_t meaning;    /* of its code, or BM_TIME_LINE */
    uint32_t start, end; /* of the line, without its code */
} bm_kept_line;

typedef struct {
    const bm_vcd *vcd;
    const uint8_t *text;
    bm_log *log;
    uint32_t line_start;
    uint64_t lines;
    /* Blanks less those that the layout accounts for. No line has fewer than it is credited with,
     * so a total of 0 proves that none has more, without looking inside any line. */
    uint64_t stray_blanks;
    uint32_t ends[BM_STRETCH_BYTES + 16];
    bm_kept_line kept[BM_STRETCH_BYTES + 1];
} bm_line_scan;

BM_INLINE uint32_t *bm_list_bits(uint32_t *out, uint64_t mask, uint32_t base)
{
    uint32_t *end = out + BM_BIT_COUNT(mask);
    /* Writing eight at a time, needed or not, costs less than asking. */
    do {
        BM_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            out[i] = base + BM_LOWEST_BIT(mask | BM_BIT(63));
            mask &= mask - 1;
        }
        out += 8;
    } while (mask);
    return end;
}

BM_INLINE size_t bm_find_line_ends(bm_line_scan *scan, uint32_t from, uint32_t to,
                                   bm_text_kernel *kernel)
{
    uint32_t *out = scan->ends;
    uint64_t blanks = 0;
    for (uint32_t at = from; at < to; at += 64) {
        bm_text_masks masks = kernel(scan->text + at);
        if (BM_UNLIKELY(to - at < 64)) {
            masks.line_ends &= bm_low_bits(to - at);
            masks.blanks &= bm_low_bits(to - at);
        }
        blanks += BM_BIT_COUNT(masks.blanks);
        out = bm_list_bits(out, masks.line_ends, at);
    }
    const size_t count = (size_t)(out - scan->ends);
    scan->stray_blanks += blanks - count;
    scan->lines += count;
    return count;
}

/* Whether a line that starts with this byte has one word or two; 0 if neither. */
static const uint8_t bm_words_of_line[256] = {
    ['0'] = 1, ['1'] = 1, ['x'] = 1, ['X'] = 1, ['z'] = 1, ['Z'] = 1, ['u'] = 1,
    ['U'] = 1, ['w'] = 1, ['W'] = 1, ['h'] = 1, ['H'] = 1, ['l'] = 1, ['L'] = 1,
    ['-'] = 1, ['b'] = 2, ['B'] = 2, ['r'] = 2, ['R'] = 2, ['s'] = 2, ['S'] = 2,
};

/* Returns how many lines are kept, or SIZE_MAX if one is not in the usual layout. */
BM_INLINE size_t bm_keep_lines(bm_line_scan *scan, size_t count)
{
    const uint8_t *text = scan->text;
    const uint32_t *flat = scan->vcd->codes.flat;
    const uint32_t flat_count = scan->vcd->codes.flat_count;
    bm_kept_line *kept = scan->kept;
    uint32_t start = scan->line_start;
    uint64_t spaces = 0;
    for (size_t i = 0; i < count; start = scan->ends[i++] + 1) {
        const uint32_t end = scan->ends[i];
        const uint8_t first = text[start];
        if (first <= '#') {
            *kept = (bm_kept_line){BM_TIME_LINE, start, end};
            kept += end > start;
            continue;
        }
        /* Adding 0x5f sets the top bit of every byte above the space, so in the line's last eight
         * bytes, such as "0101 ab!", the highest clear top bit is just before the last word. */
        const uint64_t tail = bm_load_le64(text + end - 8);
        const uint64_t blanks = ~(tail + BM_EACH_BYTE(0x5f)) & BM_EACH_BYTE(0x80);
        if (BM_UNLIKELY(blanks == 0))
            return SIZE_MAX;
        const uint32_t word_bytes = 7 - BM_HIGHEST_BIT(blanks) / 8;
        const uint32_t has_space = word_bytes != end - start;
        const uint32_t code_bytes = word_bytes + has_space - 1;
        const uint64_t key = tail >> 8 >> (56 - 8 * code_bytes);
        const uint32_t number = bm_code_number((uint32_t)key);
        const uint32_t meaning = BM_LIKELY(key <= UINT32_MAX && number < flat_count)
                                     ? flat[number]
                                     : bm_codes_find(&scan->vcd->codes, key);
        if (BM_UNLIKELY(meaning == BM_CODE_UNDECLARED || bm_words_of_line[first] != has_space + 1))
            return SIZE_MAX;
        spaces += has_space;
        *kept = (bm_kept_line){meaning, start, end - code_bytes - has_space};
        kept += meaning != BM_CODE_UNWANTED;
    }
    scan->line_start = start;
    scan->stray_blanks -= spaces;
    return (size_t)(kept - scan->kept);
}

/* The `count` decimal digits before `end`, for a count of 1 to 8, all at once. */
BM_INLINE bool bm_parse_decimal(const uint8_t *end, uint32_t count, uint64_t *value)
{
    uint64_t digits = (bm_load_le64(end - 8) ^ BM_EACH_BYTE('0')) & UINT64_MAX << (64 - 8 * count);
    const bool valid = (((digits + BM_EACH_BYTE(0x76)) | digits) & BM_EACH_BYTE(0x80)) == 0;
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    *value = (digits * 10000 + (digits >> 32)) & 0xffffffff;
    return valid;
}

BM_INLINE bool bm_log_time_line(bm_line_scan *scan, bm_kept_line line, size_t changes_so_far)
{
    const uint32_t digits = line.end - line.start - 1;
    if (scan->text[line.start] != '#' || digits == 0 || digits > 19 || scan->vcd->decimals > 0)
        return false;
    uint64_t time = 0;
    for (uint32_t at = line.start + 1, count = (digits - 1) % 8 + 1; at < line.end; count = 8) {
        uint64_t part;
        at += count;
        if (!bm_parse_decimal(scan->text + at, count, &part))
            return false;
        time = time * 100000000 + part;
    }
    return time >= BM_LAST(scan->log->steps).time &&
           bm_log_advance(scan->log, time, changes_so_far);
}

BM_INLINE bool bm_parse_track(const bm_track *track, const uint8_t *digits, uint32_t count,
                              bm_digit_kernel *kernel, uint32_t *value)
{
    if (BM_LIKELY(count > track->lsb)) {
        const uint32_t own = count - track->lsb;
        const uint32_t present = (uint32_t)(BM_BIT(BM_MIN(own, 32)) - 1);
        const bm_digit_masks masks = kernel(digits + own);
        *value = masks.ones & present & track->mask;
        if (BM_LIKELY((masks.binary & present) == present))
            return true;
    }
    return (count < 2 || digits[1] != 'b') && bm_track_parse(track, digits, count, value);
}

BM_INLINE bool bm_log_kept_lines(bm_line_scan *scan, size_t count, bm_digit_kernel *kernel)
{
    const bm_track *tracks = scan->vcd->tracks;
    bm_log *log = scan->log;
    size_t logged = log->changes.count;
    for (const bm_kept_line *line = scan->kept; line < scan->kept + count; line++) {
        if (line->meaning == BM_TIME_LINE) {
            if (!bm_log_time_line(scan, *line, logged))
                return false;
            continue;
        }
        const uint8_t *first = scan->text + line->start;
        const uint8_t letter = *first | 0x20;
        if (BM_UNLIKELY(letter == 'r' || letter == 's'))
            return false;
        const uint8_t *digits = first + (letter == 'b');
        const uint32_t digit_count = (uint32_t)(scan->text + line->end - digits);
        uint32_t track = line->meaning - BM_CODE_FIRST_TRACK;
        do {
            uint32_t value;
            if (BM_UNLIKELY(!bm_parse_track(&tracks[track], digits, digit_count, kernel, &value) ||
                            !BM_RESERVE(log->changes, logged + 1)))
                return false;
            log->changes.items[logged++] = (bm_logged){track, value};
            track = tracks[track].next;
        } while (track != BM_NONE);
    }
    log->changes.count = logged;
    return true;
}

BM_INLINE bool bm_scan_lines(const bm_vcd *vcd, bm_span text, bm_log *log, uint64_t *lines,
                             bm_text_kernel *text_kernel, bm_digit_kernel *digit_kernel)
{
    bm_line_scan scan;
    scan.vcd = vcd;
    scan.text = text.bytes;
    scan.log = log;
    scan.line_start = 0;
    scan.lines = scan.stray_blanks = 0;
    const uint32_t size = (uint32_t)text.size;
    for (uint32_t from = 0; from < size; from += BM_STRETCH_BYTES) {
        const uint32_t to = BM_MIN(from + BM_STRETCH_BYTES, size);
        const size_t kept = bm_keep_lines(&scan, bm_find_line_ends(&scan, from, to, text_kernel));
        if (kept == SIZE_MAX || !bm_log_kept_lines(&scan, kept, digit_kernel))
            return false;
    }
    *lines = scan.lines;
    return scan.line_start == size && scan.stray_blanks == 0;
}

#endif
