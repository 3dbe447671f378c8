/* The line scanner's later stages for x86-64 processors with AVX2. */
#include "wave/vcd/lines.h"

#if BM_LINES_X86
#include "base/lane_lists.h"
#include "wave/vcd/lines_generic.h"

BM_AVX2 BM_INLINE __m256i load(const void *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

BM_AVX2 BM_INLINE void store(uint32_t *to, __m256i lanes)
{
    _mm256_storeu_si256((void *)to, lanes);
}

BM_AVX2 BM_INLINE bm_digit_masks find_digits(const uint8_t *end)
{
    const __m256i backwards = _mm256_broadcastsi128_si256(
        _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    const __m256i digits =
        _mm256_permute4x64_epi64(_mm256_shuffle_epi8(load(end - 32), backwards), 0x4e);
    const __m256i one = _mm256_set1_epi8('1');
    const __m256i odd = _mm256_or_si256(digits, _mm256_set1_epi8(1));
    return (bm_digit_masks){(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(digits, one)),
                            (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(odd, one))};
}

/* From here on, a vector has one 32-bit lane for each of eight lines. */

BM_AVX2 BM_INLINE __m256i each(int value)
{
    return _mm256_set1_epi32(value);
}

BM_AVX2 BM_INLINE __m256i equals(__m256i lanes, int value)
{
    return _mm256_cmpeq_epi32(lanes, each(value));
}

BM_AVX2 BM_INLINE unsigned lane_bits(__m256i lanes)
{
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(lanes));
}

/* The eight bytes at each of four offsets. Plain loads beat the gather instruction here. */
BM_AVX2 BM_INLINE __m256 load_words(const uint8_t *bytes, const uint32_t *offsets)
{
    return _mm256_castsi256_ps(_mm256_setr_epi64x(
        (int64_t)bm_load_le64(bytes + offsets[0]), (int64_t)bm_load_le64(bytes + offsets[1]),
        (int64_t)bm_load_le64(bytes + offsets[4]), (int64_t)bm_load_le64(bytes + offsets[5])));
}

typedef struct {
    __m256i first;       /* byte of the line */
    __m256i tail;        /* its last four bytes, which may reach into the line before */
    __m256i before_tail; /* the byte before those */
    __m256i end, length; /* without the line end */
} line_group;

/* One word for each line has all that is needed: five bytes, the line end, and the first byte of
 * the next line. Its halves are put aside; the one before the first line's stands at `highs[0]`. */
typedef struct {
    uint32_t lows[BM_STRETCH_BYTES], highs[1 + BM_STRETCH_BYTES];
} line_words;

BM_AVX2 BM_INLINE void gather_words(const uint8_t *text, const uint32_t *starts, size_t count,
                                    line_words *words)
{
    words->highs[0] = (uint32_t)text[starts[0]] << 16;
    for (size_t first = 0; first < count; first += 8) {
        const __m256 even = load_words(text - 6, starts + first + 1);
        const __m256 odd = load_words(text - 6, starts + first + 3);
        _mm256_storeu_ps((float *)words->lows + first, _mm256_shuffle_ps(even, odd, 0x88));
        _mm256_storeu_ps((float *)words->highs + first + 1, _mm256_shuffle_ps(even, odd, 0xdd));
    }
}

BM_AVX2 BM_INLINE line_group load_lines(const line_words *words, const uint32_t *starts,
                                        size_t first)
{
    const __m256i low = load(words->lows + first), high = load(words->highs + first + 1);
    const __m256i end = _mm256_sub_epi32(load(starts + first + 1), each(1));
    return (line_group){
        .first = _mm256_and_si256(_mm256_srli_epi32(load(words->highs + first), 16), each(0xff)),
        .tail = _mm256_or_si256(_mm256_srli_epi32(low, 8), _mm256_slli_epi32(high, 24)),
        .before_tail = _mm256_and_si256(low, each(0xff)),
        .end = end,
        .length = _mm256_sub_epi32(end, load(starts + first)),
    };
}

/* How many bytes of the tail come after its last space. */
BM_AVX2 BM_INLINE __m256i bytes_after_space(__m256i tail)
{
    __m256i up_to_space = _mm256_cmpeq_epi8(tail, _mm256_set1_epi8(' '));
    up_to_space = _mm256_or_si256(up_to_space, _mm256_srli_epi32(up_to_space, 8));
    up_to_space = _mm256_or_si256(up_to_space, _mm256_srli_epi32(up_to_space, 16));
    const __m256i pairs = _mm256_maddubs_epi16(_mm256_set1_epi8(1), up_to_space);
    return _mm256_add_epi32(each(4), _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

/* As bm_code_number, of the last `code_bytes` of the tail. It is 0 for more than four. */
BM_AVX2 BM_INLINE __m256i code_numbers(__m256i tail, __m256i code_bytes)
{
    const __m256i spare_bits = _mm256_slli_epi32(_mm256_sub_epi32(each(4), code_bytes), 3);
    const __m256i key = _mm256_srlv_epi32(tail, spare_bits);
    const __m256i digits = _mm256_subs_epu8(key, _mm256_set1_epi8(' '));
    const __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(96 << 8 | 1));
    return _mm256_madd_epi16(pairs, each(96 * 96 << 16 | 1));
}

/* The lanes whose line is a value, then a space in the line's last five bytes, then a code. */
BM_AVX2 BM_INLINE __m256i has_short_second_word(line_group lines, __m256i word_bytes)
{
    const __m256i has_space =
        _mm256_or_si256(_mm256_cmpgt_epi32(each(4), word_bytes), equals(lines.before_tail, ' '));
    return _mm256_and_si256(
        has_space, _mm256_cmpgt_epi32(lines.length, _mm256_add_epi32(word_bytes, each(1))));
}

/* A bit for each of eight lines. */
typedef struct {
    uint8_t times, vectors;
} line_kinds;

/* Finds each line's place in the flat table. A line that starts with none
 * of 0, 1, x, z and b, or whose code is not in the table, gets an entry that says "undeclared". */
BM_AVX2 BM_INLINE line_kinds number_group(bm_line_scan *scan, const line_words *words, size_t first,
                                          __m256i flat_count)
{
    const line_group lines = load_lines(words, scan->starts, first);
    const __m256i word_bytes = bytes_after_space(lines.tail);
    const __m256i is_vector =
        _mm256_and_si256(equals(lines.first, 'b'), has_short_second_word(lines, word_bytes));
    const __m256i is_scalar = _mm256_or_si256(equals(_mm256_or_si256(lines.first, each(1)), '1'),
                                              equals(_mm256_or_si256(lines.first, each(2)), 'z'));
    const __m256i code_bytes =
        _mm256_blendv_epi8(_mm256_sub_epi32(lines.length, each(1)), word_bytes, is_vector);
    const __m256i numbers = _mm256_and_si256(code_numbers(lines.tail, code_bytes),
                                             _mm256_or_si256(is_vector, is_scalar));
    const __m256i value_ends = _mm256_add_epi32(_mm256_sub_epi32(lines.end, code_bytes), is_vector);
    store(scan->places + first, _mm256_min_epu32(numbers, flat_count));
    store(scan->value_ends + first, value_ends);
    store(scan->digit_counts + first,
          _mm256_add_epi32(_mm256_sub_epi32(value_ends, load(scan->starts + first)), is_vector));
    return (line_kinds){(uint8_t)lane_bits(equals(lines.first, '#')),
                        (uint8_t)lane_bits(is_vector)};
}

/* Notes which of eight lines are wanted, unless one that is no time was not found. */
BM_AVX2 BM_INLINE bool accept_group(bm_line_scan *scan, const uint8_t *table, size_t first,
                                    line_kinds kinds)
{
    uint64_t found = 0;
    BM_UNROLL
    for (unsigned i = 0; i < 8; i++)
        found |= (uint64_t)table[scan->places[first + i]] << 8 * i;
    const __m128i bytes = _mm_cvtsi64_si128((int64_t)found);
    scan->wanted[first / 8] =
        (uint8_t)~_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(BM_CODE_UNWANTED)));
    return (uint8_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(BM_TIME_LINE))) ==
           kinds.times;
}

/* Short loops keep more lines in flight than one long one does. The table of bytes stays in the
 * cache where the flat one would not. Groups with a rare kind of line are left to the plain code.
 */
BM_AVX2 BM_NO_INLINE static bool look_up_lines(bm_line_scan *scan, size_t count)
{
    const uint8_t *table = scan->vcd->codes.kinds;
    const __m256i flat_count = each((int)scan->vcd->codes.flat.count);
    const size_t groups = count / 8;
    line_words words;
    line_kinds kinds[BM_STRETCH_BYTES / 8];
    gather_words(scan->text, scan->starts, 8 * groups, &words);
    for (size_t group = 0; group < groups; group++)
        kinds[group] = number_group(scan, &words, 8 * group, flat_count);
    uint64_t spaces = 0;
    for (size_t group = 0; group < groups; group++) {
        if (BM_LIKELY(accept_group(scan, table, 8 * group, kinds[group])))
            spaces += BM_BIT_COUNT(kinds[group].vectors);
        else if (!bm_look_up_lines(scan, 8 * group, 8 * group + 8))
            return false;
    }
    scan->stray_blanks -= spaces;
    return bm_look_up_lines(scan, 8 * groups, count);
}

/* What the scan lacks of each wanted line. */
typedef struct {
    uint32_t numbers[BM_STRETCH_BYTES + 8];
    uint32_t texts[BM_STRETCH_BYTES + 8]; /* the four bytes before its value's end */
} kept_lines;

/* Closes up the scan's arrays, but for `starts`, and puts meanings in `places`. Returns how many
 * lines are left; unwanted ones fill the last vector. */
BM_AVX2 BM_INLINE size_t drop_unwanted(bm_line_scan *scan, kept_lines *kept)
{
    size_t count = 0;
    for (size_t first = 0, end = scan->count; first < end; first += 8) {
        const unsigned wanted = scan->wanted[first / 8];
        store(kept->numbers + count, _mm256_add_epi32(bm_lane_numbers(wanted), each((int)first)));
        bm_store_lanes(scan->places + count, wanted, load(scan->places + first));
        bm_store_lanes(scan->value_ends + count, wanted, load(scan->value_ends + first));
        bm_store_lanes(scan->digit_counts + count, wanted, load(scan->digit_counts + first));
        count += BM_BIT_COUNT(wanted);
    }
    const uint32_t *flat = scan->vcd->codes.flat.items;
    const uint8_t *text = scan->text;
    BM_UNROLL
    for (size_t i = 0; i < count; i++) {
        scan->places[i] = flat[scan->places[i]];
        kept->texts[i] = (uint32_t)bm_load_le64(text + scan->value_ends[i] - 4);
    }
    store(scan->places + count, each(BM_CODE_UNWANTED));
    return count;
}

BM_AVX2 BM_INLINE bool parse_narrows(const bm_line_scan *scan, const kept_lines *kept, size_t first,
                                     unsigned narrow, __m256i masks, __m256i *values)
{
    const __m256i spare = _mm256_sub_epi32(each(BM_NARROW_BITS), load(scan->digit_counts + first));
    const __m256i present = _mm256_sllv_epi32(each(-1), _mm256_slli_epi32(spare, 3));
    const __m256i digits = _mm256_and_si256(
        _mm256_xor_si256(load(kept->texts + first), _mm256_set1_epi8('0')), present);
    const __m256i pairs = _mm256_maddubs_epi16(digits, each(0x01020408));
    *values = _mm256_and_si256(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)), masks);
    const __m256i is_binary = equals(_mm256_andnot_si256(_mm256_set1_epi8(1), digits), 0);
    const unsigned rare = narrow & ~lane_bits(_mm256_and_si256(is_binary, present));
    if (BM_LIKELY(!rare))
        return true;
    uint32_t lanes[8];
    store(lanes, *values);
    const bool parsed = bm_parse_rare_narrows(scan, first, rare, lanes);
    *values = load(lanes);
    return parsed;
}

BM_AVX2 BM_INLINE __m256i running_sums(__m256i lanes)
{
    lanes = _mm256_add_epi32(lanes, _mm256_slli_si256(lanes, 4));
    lanes = _mm256_add_epi32(lanes, _mm256_slli_si256(lanes, 8));
    const __m256i totals = _mm256_shuffle_epi32(lanes, 0xff);
    return _mm256_add_epi32(lanes, _mm256_permute2x128_si256(totals, totals, 0x08));
}

/* Keeps the changes of narrow signals, as if no time repeated, and lists the other wanted lines. */
BM_AVX2 BM_NO_INLINE static bool sort_lines(bm_line_scan *scan, bm_wanted_lines *left)
{
    kept_lines kept;
    bm_scanned *scanned = scan->scanned;
    const size_t count = drop_unwanted(scan, &kept), before = scanned->narrow_changes.count;
    if (!bm_scanned_reserve_narrows(scanned, count + 8))
        return false;
    uint32_t *changes = scanned->narrow_changes.items + before;
    uint32_t *tracks = scanned->narrow_tracks.items + before;
    const __m256i first_step = each((int)bm_scanned_last_step(scanned));
    uint32_t times = 0, wides = 0, narrows = 0;
    for (size_t first = 0; first < count; first += 8) {
        const __m256i meanings = load(scan->places + first);
        const __m256i masks = _mm256_srli_epi32(meanings, BM_CODE_MASK_SHIFT);
        const __m256i is_time = equals(meanings, BM_TIME_LINE);
        const unsigned narrow = lane_bits(_mm256_cmpgt_epi32(masks, each(0)));
        const unsigned wide =
            lane_bits(_mm256_cmpgt_epi32(meanings, each(BM_CODE_UNWANTED))) & ~narrow;
        const __m256i steps = _mm256_sub_epi32(each((int)times), running_sums(is_time));
        __m256i values;
        if (!parse_narrows(scan, &kept, first, narrow, masks, &values))
            return false;
        bm_store_lanes(
            changes + narrows, narrow,
            _mm256_or_si256(_mm256_slli_epi32(_mm256_add_epi32(steps, first_step), 8), values));
        bm_store_lanes(tracks + narrows, narrow,
                       _mm256_sub_epi32(_mm256_and_si256(meanings, each(BM_CODE_TRACK_BITS)),
                                        each(BM_CODE_FIRST_TRACK)));
        bm_store_lanes(
            left->wide_lines + wides, wide,
            _mm256_or_si256(_mm256_slli_epi32(steps, 16),
                            _mm256_add_epi32(bm_lane_numbers(UINT8_MAX), each((int)first))));
        bm_store_lanes(left->time_lines + times, lane_bits(is_time), load(kept.numbers + first));
        narrows += BM_BIT_COUNT(narrow);
        wides += BM_BIT_COUNT(wide);
        times += BM_BIT_COUNT(lane_bits(is_time));
    }
    left->times = times;
    left->wides = wides;
    left->narrows = narrows;
    scanned->narrow_tracks.count = scanned->narrow_changes.count = before + narrows;
    return true;
}

BM_AVX2 bool bm_scan_stretch_avx2(bm_line_scan *scan, uint32_t from, uint32_t to)
{
    bm_wanted_lines left;
    bm_find_lines_avx2(scan, from, to);
    return look_up_lines(scan, scan->count) && sort_lines(scan, &left) &&
           bm_keep_times_after_narrows(scan, &left) && bm_keep_wides(scan, &left, find_digits);
}
#endif
