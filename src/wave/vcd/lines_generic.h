/* The line scanner's algorithm, written once. Each instruction set supplies its kernels and
 * compiles bm_scan_lines with them inlined.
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

enum { BM_STRETCH_BYTES = 8192, BM_TIME_LINE = BM_CODE_UNDECLARED };

typedef struct {
    const bm_vcd *vcd;
    const bm_track *tracks;
    const uint8_t *text;
    bm_log *log;
    /* Blanks less those that the layout accounts for. No line has fewer than it is credited with,
     * so a total of 0 proves that none has more, without looking inside any line. */
    uint64_t stray_blanks;

    /* For each line that ends in the stretch. */
    uint32_t starts[BM_STRETCH_BYTES + 16];   /* and for the line after the last */
    uint32_t meanings[BM_STRETCH_BYTES];      /* of its code, or BM_TIME_LINE */
    uint32_t value_ends[BM_STRETCH_BYTES];    /* where the text before its code ends */
    uint8_t wanted[BM_STRETCH_BYTES / 8 + 8]; /* a bit each, lowest first */
} bm_line_scan;

/* Fills in the scan's last three arrays for `count` lines. False if one is not in the usual
 * layout. */
typedef bool bm_code_kernel(bm_line_scan *scan, size_t count);

BM_INLINE uint32_t *bm_list_bits(uint32_t *out, uint64_t mask, uint32_t base)
{
    uint32_t *end = out + BM_BIT_COUNT(mask);
    /* Writing eight at a time, needed or not, costs less than asking. */
    do {
        BM_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            out[i] = base + (mask ? BM_LOWEST_BIT(mask) : 64);
            mask &= mask - 1;
        }
        out += 8;
    } while (mask);
    return end;
}

/* Returns how many lines end between `from` and `to`. */
BM_INLINE size_t bm_find_lines(bm_line_scan *scan, uint32_t from, uint32_t to,
                               bm_text_kernel *kernel)
{
    const uint8_t *text = scan->text;
    uint32_t *out = scan->starts + 1;
    uint64_t blanks = 0;
    for (uint32_t at = from; at < to; at += 64) {
        bm_text_masks masks = kernel(text + at);
        if (BM_UNLIKELY(to - at < 64)) {
            masks.line_ends &= bm_low_bits(to - at);
            masks.blanks &= bm_low_bits(to - at);
        }
        blanks += BM_BIT_COUNT(masks.blanks);
        out = bm_list_bits(out, masks.line_ends, at + 1);
    }
    const size_t count = (size_t)(out - (scan->starts + 1));
    scan->stray_blanks += blanks - count;
    return count;
}

/* Whether a line that starts with this byte has one word or two; 0 if neither. */
static const uint8_t bm_words_of_line[256] = {
    ['0'] = 1, ['1'] = 1, ['x'] = 1, ['X'] = 1, ['z'] = 1, ['Z'] = 1, ['u'] = 1,
    ['U'] = 1, ['w'] = 1, ['W'] = 1, ['h'] = 1, ['H'] = 1, ['l'] = 1, ['L'] = 1,
    ['-'] = 1, ['b'] = 2, ['B'] = 2, ['r'] = 2, ['R'] = 2, ['s'] = 2, ['S'] = 2,
};

/* Sets the line's meaning and value end, and adds its space, if it has one, to *spaces. */
BM_INLINE bool bm_look_up_line(bm_line_scan *scan, size_t line, uint64_t *spaces)
{
    const bm_codes *codes = &scan->vcd->codes;
    const uint32_t start = scan->starts[line], end = scan->starts[line + 1] - 1;
    const uint8_t first = scan->text[start];
    if (first <= '#') {
        scan->meanings[line] = end > start ? BM_TIME_LINE : BM_CODE_UNWANTED;
        return true;
    }
    /* Adding 0x5f sets the top bit of every byte above the space, so in the line's last eight
     * bytes, such as "0101 ab!", the highest clear top bit is just before the last word. */
    const uint64_t tail = bm_load_le64(scan->text + end - 8);
    const uint64_t blanks = ~(tail + BM_EACH_BYTE(0x5f)) & BM_EACH_BYTE(0x80);
    if (BM_UNLIKELY(blanks == 0))
        return false;
    const uint32_t word_bytes = 7 - BM_HIGHEST_BIT(blanks) / 8;
    const uint32_t has_space = scan->text[(int64_t)end - word_bytes - 1] == ' ';
    const uint32_t code_bytes = word_bytes + has_space - 1;
    const bool is_one_word = word_bytes == end - start;
    if (BM_UNLIKELY(bm_words_of_line[first] != has_space + 1 || has_space == is_one_word))
        return false;
    const uint64_t key = tail >> 8 >> (56 - 8 * code_bytes);
    const uint32_t number = bm_code_number((uint32_t)key);
    scan->meanings[line] = BM_LIKELY(key <= UINT32_MAX && number < codes->flat_count)
                               ? codes->flat[number]
                               : bm_codes_find(codes, key);
    scan->value_ends[line] = end - code_bytes - has_space;
    *spaces += has_space;
    return scan->meanings[line] != BM_CODE_UNDECLARED;
}

/* The work of a code kernel, one line at a time, from a multiple of 8. */
BM_INLINE bool bm_look_up_lines(bm_line_scan *scan, size_t first, size_t end)
{
    uint64_t spaces = 0;
    for (size_t group = first; group < end; group += 8) {
        unsigned wanted = 0;
        for (size_t line = group; line < BM_MIN(group + 8, end); line++) {
            if (!bm_look_up_line(scan, line, &spaces))
                return false;
            wanted |= (unsigned)(scan->meanings[line] != BM_CODE_UNWANTED) << line % 8;
        }
        scan->wanted[group / 8] = (uint8_t)wanted;
    }
    scan->stray_blanks -= spaces;
    return true;
}

BM_INLINE bool bm_look_up_all_lines(bm_line_scan *scan, size_t count)
{
    return bm_look_up_lines(scan, 0, count);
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

BM_INLINE bool bm_log_time_line(bm_line_scan *scan, size_t line, size_t changes_so_far)
{
    const uint32_t start = scan->starts[line], end = scan->starts[line + 1] - 1;
    const uint32_t digits = end - start - 1;
    if (scan->text[start] != '#' || digits == 0 || digits > 19 || scan->vcd->decimals > 0)
        return false;
    uint64_t time = 0;
    for (uint32_t at = start + 1, count = (digits - 1) % 8 + 1; at < end; count = 8) {
        uint64_t part;
        at += count;
        if (!bm_parse_decimal(scan->text + at, count, &part))
            return false;
        time = time * 100000000 + part;
    }
    return time >= BM_LAST(scan->log->steps).time &&
           bm_log_advance(scan->log, time, changes_so_far);
}

/* For a value with an unknown bit, or too short to reach the track. Negative for a fault. */
static int64_t bm_parse_rare_value(const bm_track *track, const uint8_t *digits, uint32_t count)
{
    uint32_t value;
    const bool has_prefix = count >= 2 && digits[1] == 'b';
    return !has_prefix && bm_track_parse(track, digits, count, &value) ? (int64_t)value : -1;
}

BM_INLINE int64_t bm_parse_value(const bm_track *track, const uint8_t *digits, uint32_t count,
                                 bm_digit_kernel *kernel)
{
    if (BM_LIKELY(count > track->lsb)) {
        const uint32_t own = count - track->lsb;
        const uint32_t present = (uint32_t)(BM_BIT(BM_MIN(own, 32)) - 1);
        const bm_digit_masks masks = kernel(digits + own);
        if (BM_LIKELY((present & ~masks.binary) == 0))
            return masks.ones & present & track->mask;
    }
    return bm_parse_rare_value(track, digits, count);
}

/* *logged stands in for the log's count of changes, so that it can stay in a register. */
BM_INLINE bool bm_log_change_line(bm_line_scan *scan, size_t line, size_t *logged,
                                  bm_digit_kernel *kernel)
{
    const uint8_t *first = scan->text + scan->starts[line];
    const uint8_t *digits = first + ((*first | 0x20) == 'b');
    const uint32_t count = (uint32_t)(scan->text + scan->value_ends[line] - digits);
    const bool is_real_or_string = (*first | 0x21) == 's';
    uint32_t index = scan->meanings[line] - BM_CODE_FIRST_TRACK;
    do {
        const bm_track *track = &scan->tracks[index];
        const int64_t value = bm_parse_value(track, digits, count, kernel);
        if (BM_UNLIKELY(is_real_or_string || value < 0 ||
                        !BM_RESERVE(scan->log->changes, *logged + 1)))
            return false;
        scan->log->changes.items[(*logged)++] = (bm_logged){index, (uint32_t)value};
        index = track->next;
    } while (index != BM_NONE);
    return true;
}

BM_INLINE bool bm_log_wanted_lines(bm_line_scan *scan, size_t count, bm_digit_kernel *kernel)
{
    size_t logged = scan->log->changes.count;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t wanted = bm_load_le64(scan->wanted + first / 8) & bm_low_bits(count - first);
        while (wanted) {
            const size_t line = first + bm_take_bit(&wanted);
            if (!(scan->meanings[line] == BM_TIME_LINE
                      ? bm_log_time_line(scan, line, logged)
                      : bm_log_change_line(scan, line, &logged, kernel)))
                return false;
        }
    }
    scan->log->changes.count = logged;
    return true;
}

BM_INLINE bool bm_scan_lines(const bm_vcd *vcd, bm_span text, bm_log *log, uint64_t *lines,
                             bm_text_kernel *text_kernel, bm_code_kernel *code_kernel,
                             bm_digit_kernel *digit_kernel)
{
    bm_line_scan scan; /* too large to clear */
    scan.vcd = vcd;
    scan.tracks = vcd->tracks;
    scan.text = text.bytes;
    scan.log = log;
    scan.stray_blanks = *lines = scan.starts[0] = 0;
    const uint32_t size = (uint32_t)text.size;
    for (uint32_t from = 0; from < size; from += BM_STRETCH_BYTES) {
        const uint32_t to = BM_MIN(from + BM_STRETCH_BYTES, size);
        const size_t count = bm_find_lines(&scan, from, to, text_kernel);
        if (!code_kernel(&scan, count) || !bm_log_wanted_lines(&scan, count, digit_kernel))
            return false;
        scan.starts[0] = scan.starts[count];
        *lines += count;
    }
    return scan.starts[0] == size && scan.stray_blanks == 0;
}

#endif
