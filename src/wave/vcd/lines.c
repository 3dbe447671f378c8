#include "base/cpus.h"
#include "wave/vcd/lines_generic.h"

/* Whether a line that starts with this byte has one word or two; 0 if neither. */
static const uint8_t words_of_line[256] = {
    ['0'] = 1, ['1'] = 1, ['x'] = 1, ['X'] = 1, ['z'] = 1, ['Z'] = 1, ['u'] = 1,
    ['U'] = 1, ['w'] = 1, ['W'] = 1, ['h'] = 1, ['H'] = 1, ['l'] = 1, ['L'] = 1,
    ['-'] = 1, ['b'] = 2, ['B'] = 2, ['r'] = 2, ['R'] = 2, ['s'] = 2, ['S'] = 2,
};

/* Finds the line's meaning, sets its value end, and adds its space, if it has one, to *spaces. */
BM_INLINE bool look_up_line(bm_line_scan *scan, size_t line, uint32_t *found, uint64_t *spaces)
{
    const bm_codes *codes = &scan->vcd->codes;
    const uint32_t start = scan->starts[line], end = scan->starts[line + 1] - 1;
    const uint8_t first = scan->text[start];
    if (first <= '#') {
        *found = end > start ? BM_TIME_LINE : BM_CODE_UNWANTED;
        scan->value_ends[line] = start;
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
    if (BM_UNLIKELY(words_of_line[first] != has_space + 1 || has_space == is_one_word))
        return false;
    const uint64_t key = tail >> 8 >> (56 - 8 * code_bytes);
    const uint32_t number = bm_code_number((uint32_t)key);
    const bool is_short = key <= UINT32_MAX && number < codes->flat.count;
    const uint32_t meaning = BM_LIKELY(is_short) ? codes->flat.items[number] : BM_CODE_UNDECLARED;
    *found = BM_LIKELY(meaning) ? meaning : bm_codes_find(codes, key);
    scan->value_ends[line] = end - code_bytes - has_space;
    const bool is_real_or_string = (first | 0x21) == 's';
    scan->digit_counts[line] = is_real_or_string ? 0 : scan->value_ends[line] - start - has_space;
    *spaces += has_space;
    return *found != BM_CODE_UNDECLARED;
}

bool bm_look_up_lines(bm_line_scan *scan, size_t first, size_t end)
{
    uint64_t spaces = 0;
    for (size_t group = first; group < end; group += 8) {
        unsigned wanted = 0;
        for (size_t line = group; line < BM_MIN(group + 8, end); line++) {
            uint32_t meaning;
            if (!look_up_line(scan, line, &meaning, &spaces))
                return false;
            scan->places[line] = bm_codes_place(&scan->vcd->codes, meaning);
            wanted |= (unsigned)(meaning != BM_CODE_UNWANTED) << line % 8;
        }
        scan->wanted[group / 8] = (uint8_t)wanted;
    }
    scan->stray_blanks -= spaces;
    return true;
}

void bm_list_wanted_lines(bm_line_scan *scan, bm_wanted_lines *wanted)
{
    const uint32_t *flat = scan->vcd->codes.flat.items;
    size_t times = 0, narrows = 0, others = 0;
    for (size_t first = 0, count = scan->count; first < count; first += 64) {
        for (uint64_t left = bm_load_le64(scan->wanted + first / 8) & bm_low_bits(count - first);
             left;) {
            const size_t line = first + bm_take_bit(&left);
            const uint32_t meaning = scan->places[line] = flat[scan->places[line]];
            wanted->time_lines[times] = (uint32_t)line;
            wanted->narrow_lines[narrows] = wanted->wide_lines[others] =
                (uint32_t)(times << 16 | line);
            times += meaning == BM_TIME_LINE;
            narrows += meaning > BM_CODE_TRACK_BITS;
            others += meaning - 1 < BM_CODE_TRACK_BITS;
        }
    }
    wanted->times = (uint32_t)times;
    wanted->narrows = (uint32_t)narrows;
    wanted->wides = (uint32_t)others;
}

/* The `count` decimal digits before `end`, for a count of 1 to 8, all at once. */
BM_INLINE bool parse_decimal(const uint8_t *end, uint32_t count, uint64_t *value)
{
    uint64_t digits = (bm_load_le64(end - 8) ^ BM_EACH_BYTE('0')) & UINT64_MAX << (64 - 8 * count);
    const bool valid = (((digits + BM_EACH_BYTE(0x76)) | digits) & BM_EACH_BYTE(0x80)) == 0;
    digits = (digits * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
    digits = (digits * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
    *value = digits * (UINT64_C(10000) << 32 | 1) >> 32;
    return valid;
}

BM_INLINE bool parse_time_line(const bm_line_scan *scan, size_t line, uint64_t *time)
{
    const uint32_t start = scan->starts[line], end = scan->starts[line + 1] - 1;
    const uint32_t digits = end - start - 1;
    if (scan->text[start] != '#' || digits == 0 || digits > 19)
        return false;
    if (digits <= 8)
        return parse_decimal(scan->text + end, digits, time);
    const uint64_t eight_digits = 100000000;
    uint64_t low = 0, middle = 0, high = 0;
    const bool valid = parse_decimal(scan->text + end, 8, &low) &&
                       parse_decimal(scan->text + end - 8, BM_MIN(digits - 8, 8), &middle) &&
                       (digits <= 16 || parse_decimal(scan->text + end - 16, digits - 16, &high));
    *time = (high * eight_digits + middle) * eight_digits + low;
    return valid;
}

bool bm_keep_times(const bm_line_scan *scan, bm_wanted_lines *wanted)
{
    bm_u64s *all = &scan->scanned->times;
    if ((wanted->times > 0 && scan->vcd->decimals > 0) ||
        !BM_RESERVE(*all, all->count + wanted->times))
        return false;
    uint64_t *times = all->items;
    uint32_t step = wanted->steps[0] = bm_scanned_last_step(scan->scanned);
    for (uint32_t i = 0, count = wanted->times; i < count; i++) {
        uint64_t time;
        if (!parse_time_line(scan, wanted->time_lines[i], &time) || time < times[step])
            return false;
        if (BM_LIKELY(time > times[step] || step == 0))
            times[++step] = time;
        wanted->steps[i + 1] = step;
    }
    all->count = step + 1;
    return true;
}

bool bm_keep_times_after_narrows(const bm_line_scan *scan, bm_wanted_lines *wanted)
{
    if (!bm_keep_times(scan, wanted))
        return false;
    const uint32_t first_step = wanted->steps[0];
    if (wanted->steps[wanted->times] == first_step + wanted->times)
        return true;
    uint32_t *changes = BM_END(scan->scanned->narrow_changes) - wanted->narrows;
    for (uint32_t i = 0; i < wanted->narrows; i++)
        changes[i] = wanted->steps[(changes[i] >> 8) - first_step] << 8 | (changes[i] & 0xff);
    return true;
}

bool bm_keep_narrows(const bm_line_scan *scan, const bm_wanted_lines *wanted)
{
    /* By their count, the bytes of the digits among the four before a value's end. */
    static const uint32_t present[] = {0, 0xff000000, 0xffff0000, 0xffffff00, 0xffffffff};
    bm_scanned *scanned = scan->scanned;
    const size_t before = scanned->narrow_changes.count, count = wanted->narrows;
    if (!bm_scanned_reserve_narrows(scanned, count + 1))
        return false;
    uint32_t *changes = scanned->narrow_changes.items + before,
             *tracks = scanned->narrow_tracks.items + before;
    const uint8_t *text = scan->text;
    for (size_t i = 0; i < count; i++) {
        const uint32_t entry = wanted->narrow_lines[i], line = entry & 0xffff;
        const uint32_t meaning = scan->places[line], digits = scan->digit_counts[line];
        const uint8_t *end = text + scan->value_ends[line];
        const uint32_t bits = digits - 1 < BM_NARROW_BITS
                                  ? ((uint32_t)bm_load_le64(end - 4) ^ 0x30303030) & present[digits]
                                  : UINT32_MAX;
        int64_t value = bits * 0x80402010 >> 28 & meaning >> BM_CODE_MASK_SHIFT;
        tracks[i] = bm_code_track(meaning);
        if (BM_UNLIKELY(bits & 0xfefefefe) &&
            (value = bm_parse_rare_value(&scan->vcd->tracks[tracks[i]], end - digits, digits)) < 0)
            return false;
        changes[i] = wanted->steps[entry >> 16] << 8 | (uint32_t)value;
    }
    scanned->narrow_tracks.count = scanned->narrow_changes.count = before + count;
    return true;
}

int64_t bm_parse_rare_value(const bm_track *track, const uint8_t *digits, uint32_t count)
{
    uint64_t value;
    const bool has_prefix = count >= 2 && digits[1] == 'b';
    return count > 0 && !has_prefix && bm_track_parse(track, digits, count, &value) ? (int64_t)value
                                                                                    : -1;
}

bool bm_parse_rare_narrows(const bm_line_scan *scan, size_t first, uint64_t lanes, uint32_t *values)
{
    while (lanes) {
        const size_t lane = bm_take_bit(&lanes), line = first + lane;
        const uint32_t digits = scan->digit_counts[line];
        const int64_t value =
            bm_parse_rare_value(&scan->vcd->tracks[bm_code_track(scan->places[line])],
                                scan->text + scan->value_ends[line] - digits, digits);
        if (value < 0)
            return false;
        values[lane] = (uint32_t)value;
    }
    return true;
}

bm_line_scanner_list bm_line_scanners(void)
{
    bm_line_scanner_list list = {0};
#if BM_LINES_X86
    if (bm_cpu_has_avx512())
        list.all[list.count++] = bm_scan_stretch_avx512;
    if (bm_cpu_has_avx2())
        list.all[list.count++] = bm_scan_stretch_avx2;
#elif BM_LINES_NEON
    list.all[list.count++] = bm_scan_stretch_neon;
#endif
    list.all[list.count++] = bm_scan_stretch_portably;
    return list;
}

bool bm_vcd_scan_lines(bm_stretch_scanner *scanner, const bm_vcd *vcd, bm_span text,
                       bm_scanned *scanned, uint64_t *lines)
{
    bm_line_scan scan; /* too large to clear */
    scan.vcd = vcd;
    scan.text = text.bytes;
    scan.scanned = scanned;
    scan.stray_blanks = *lines = scan.starts[0] = 0;
    const uint32_t size = scan.size = (uint32_t)text.size;
    for (uint32_t from = 0; from < size; from += BM_STRETCH_BYTES) {
        if (!scanner(&scan, from, BM_MIN(from + BM_STRETCH_BYTES, size)))
            return false;
        scan.starts[0] = scan.starts[scan.count];
        *lines += scan.count;
    }
    return scan.starts[0] == size && scan.stray_blanks == 0;
}
