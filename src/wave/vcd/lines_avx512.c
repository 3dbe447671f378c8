/* The line scanner for x86-64 processors with AVX-512 and its VBMI2 instructions. A vector has one
 * 32-bit lane for each of sixteen lines, and the changes of narrow signals never leave it. */
#include "wave/vcd/lines.h"

#if BM_LINES_X86
#include "base/cpus.h"
#include "wave/vcd/lines_generic.h"

#include <immintrin.h>

enum { LANES = 16 };

BM_AVX512 BM_INLINE __m512i each(uint32_t value)
{
    return _mm512_set1_epi32((int)value);
}

BM_AVX512 BM_INLINE __m512i lane_numbers(void)
{
    return _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

BM_AVX512 BM_INLINE __mmask16 equals(__m512i lanes, uint32_t value)
{
    return _mm512_cmpeq_epi32_mask(lanes, each(value));
}

BM_AVX512 BM_INLINE __m512i gather(__mmask16 live, const uint8_t *bytes, __m512i offsets)
{
    return _mm512_mask_i32gather_epi32(_mm512_setzero_si512(), live, offsets, bytes, 1);
}

/* It writes a whole vector. Some processors are slow to compress straight into memory. */
BM_AVX512 BM_INLINE void append(uint32_t *out, __mmask16 chosen, __m512i lanes)
{
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(chosen, lanes));
}

BM_AVX512 BM_INLINE uint32_t *list_line_ends(uint32_t *out, uint64_t ends, __m512i base)
{
    const __m512i places = _mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i listed = _mm512_maskz_compress_epi8(ends, places);
    uint32_t *end = out + BM_BIT_COUNT(ends);
    for (;; listed = _mm512_alignr_epi32(listed, listed, 4)) {
        const __m512i first = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(listed));
        _mm512_storeu_si512(out, _mm512_add_epi32(first, base));
        if (BM_LIKELY((out += LANES) >= end))
            return end;
    }
}

BM_AVX512 BM_NO_INLINE static void find_lines(bm_line_scan *scan, uint32_t from, uint32_t to)
{
    const uint8_t *text = scan->text;
    const uint32_t size = scan->size;
    uint32_t *out = scan->starts + 1;
    uint64_t blanks = 0;
    __m512i base = each(from + 1);
    for (uint32_t at = from; at < to; at += 64, base = _mm512_add_epi32(base, each(64))) {
        __m512i bytes = _mm512_loadu_si512(text + at);
        BM_PREFETCH(text + BM_MIN(at + BM_STRETCH_BYTES, size));
        if (BM_UNLIKELY(to - at < 64))
            bytes = _mm512_mask_mov_epi8(_mm512_set1_epi8('0'), bm_low_bits(to - at), bytes);
        /* The comparison is signed, so bytes from 0x80 up count too. */
        blanks += BM_BIT_COUNT(_mm512_cmple_epi8_mask(bytes, _mm512_set1_epi8(' ')));
        out = list_line_ends(out, _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n')), base);
    }
    scan->count = (size_t)(out - (scan->starts + 1));
    scan->stray_blanks += blanks - scan->count;
}

/* As bm_code_number, of the last `code_bytes` of the tail. It is 0 for none, or more than four. */
BM_AVX512 BM_INLINE __m512i code_numbers(__m512i tail, __m512i code_bytes)
{
    const __m512i spare_bits = _mm512_slli_epi32(_mm512_sub_epi32(each(4), code_bytes), 3);
    const __m512i digits =
        _mm512_subs_epu8(_mm512_srlv_epi32(tail, spare_bits), _mm512_set1_epi8(' '));
    const __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(96 << 8 | 1));
    return _mm512_madd_epi16(pairs, each(96 * 96 << 16 | 1));
}

/* Fills in `places`, `value_ends` and `digit_counts`, and returns a bit for each time. A line that
 * starts with none of 0, 1, x, z and b, or whose code is not in the table, gets a place that says
 * "undeclared". */
BM_AVX512 BM_INLINE __mmask16 number_group(bm_line_scan *scan, size_t first, __mmask16 live,
                                           __mmask16 *vectors)
{
    const __m512i start = _mm512_loadu_si512(scan->starts + first);
    const __m512i end = _mm512_sub_epi32(_mm512_loadu_si512(scan->starts + first + 1), each(1));
    const __m512i head = _mm512_and_si512(gather(live, scan->text, start), each(0xff));
    const __m512i tail = gather(live, scan->text - 4, end);
    const __m512i spaces = _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(tail, _mm512_set1_epi8(' ')));
    const __m512i word_bytes = _mm512_srli_epi32(_mm512_lzcnt_epi32(spaces), 3);
    const __m512i after_head = _mm512_sub_epi32(_mm512_sub_epi32(end, start), each(1));
    __mmask16 is_vector = _mm512_mask_cmpgt_epi32_mask(equals(head, 'b'), after_head, word_bytes);
    const __mmask16 is_long = is_vector & equals(word_bytes, 4);
    if (BM_UNLIKELY(is_long)) {
        const __m512i before = _mm512_srli_epi32(gather(is_long, scan->text - 8, end), 24);
        is_vector ^= is_long ^ equals(before, ' ');
    }
    const __mmask16 is_scalar =
        equals(_mm512_or_si512(head, each(1)), '1') | equals(_mm512_or_si512(head, each(2)), 'z');
    const __m512i code_bytes =
        _mm512_mask_mov_epi32(_mm512_maskz_mov_epi32(is_scalar, after_head), is_vector, word_bytes);
    const __m512i code_start = _mm512_sub_epi32(end, code_bytes);
    const __m512i value_end = _mm512_mask_sub_epi32(code_start, is_vector, code_start, each(1));
    _mm512_storeu_si512(scan->places + first,
                        _mm512_min_epu32(code_numbers(tail, code_bytes),
                                         each((uint32_t)scan->vcd->codes.flat.count)));
    _mm512_storeu_si512(scan->value_ends + first, value_end);
    _mm512_storeu_si512(
        scan->digit_counts + first,
        _mm512_mask_sub_epi32(each(1), is_vector, _mm512_sub_epi32(value_end, start), each(1)));
    *vectors = is_vector;
    return equals(head, '#');
}

BM_AVX512 BM_INLINE __m512i find_meanings(const bm_line_scan *scan, size_t first, __mmask16 live)
{
    return _mm512_mask_i32gather_epi32(each(BM_CODE_UNWANTED), live,
                                       _mm512_loadu_si512(scan->places + first),
                                       scan->vcd->codes.flat.items, 4);
}

BM_AVX512 BM_INLINE __mmask16 live_lanes(size_t first, size_t count)
{
    return (__mmask16)_bzhi_u32(0xffff, (uint32_t)BM_MIN(count - first, LANES));
}

/* Puts each line's meaning in `places`. Short loops keep more lines in flight than one long one
 * does. Groups with a rare kind of line are left to the plain code. */
BM_AVX512 BM_NO_INLINE static bool look_up_lines(bm_line_scan *scan)
{
    const size_t count = scan->count;
    __mmask16 times[BM_STRETCH_BYTES / LANES], vectors[BM_STRETCH_BYTES / LANES];
    for (size_t first = 0; first < count; first += LANES)
        times[first / LANES] =
            number_group(scan, first, live_lanes(first, count), &vectors[first / LANES]);
    uint64_t spaces = 0;
    for (size_t first = 0; first < count; first += LANES) {
        const __mmask16 live = live_lanes(first, count);
        __m512i meanings = find_meanings(scan, first, live);
        if (BM_LIKELY(equals(meanings, BM_TIME_LINE) == times[first / LANES]))
            spaces += BM_BIT_COUNT(vectors[first / LANES]);
        else if (bm_look_up_lines(scan, first, BM_MIN(first + LANES, count)))
            meanings = find_meanings(scan, first, live);
        else
            return false;
        _mm512_storeu_si512(scan->places + first, meanings);
    }
    scan->stray_blanks -= spaces;
    return true;
}

BM_AVX512 BM_INLINE bm_digit_masks find_digits(const uint8_t *end)
{
    const __m256i backwards = _mm256_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f,
                                                0x1011121314151617, 0x18191a1b1c1d1e1f);
    const __m256i digits = _mm256_permutexvar_epi8(backwards, _mm256_loadu_epi8(end - 32));
    const __m256i one = _mm256_set1_epi8('1');
    return (bm_digit_masks){
        _mm256_cmpeq_epi8_mask(digits, one),
        _mm256_cmpeq_epi8_mask(_mm256_or_si256(digits, _mm256_set1_epi8(1)), one)};
}

BM_AVX512 BM_INLINE bool parse_narrows(const bm_line_scan *scan, size_t first, __mmask16 narrow,
                                       __m512i masks, __m512i *values)
{
    const __m512i text =
        gather(narrow, scan->text - 4, _mm512_loadu_si512(scan->value_ends + first));
    const __m512i spare =
        _mm512_sub_epi32(each(BM_NARROW_BITS), _mm512_loadu_si512(scan->digit_counts + first));
    const __m512i present = _mm512_sllv_epi32(each(UINT32_MAX), _mm512_slli_epi32(spare, 3));
    const __m512i digits = _mm512_and_si512(_mm512_xor_si512(text, _mm512_set1_epi8('0')), present);
    const __m512i pairs = _mm512_maddubs_epi16(digits, each(0x01020408));
    *values = _mm512_and_si512(_mm512_madd_epi16(pairs, _mm512_set1_epi16(1)), masks);
    const __mmask16 rare = _mm512_mask_test_epi32_mask(narrow, digits, each(0xfefefefe)) |
                           _mm512_mask_testn_epi32_mask(narrow, present, present);
    if (BM_LIKELY(!rare))
        return true;
    uint32_t lanes[LANES];
    _mm512_storeu_si512(lanes, *values);
    const bool parsed = bm_parse_rare_narrows(scan, first, rare, lanes);
    *values = _mm512_loadu_si512(lanes);
    return parsed;
}

/* Keeps the changes of narrow signals, as if no time repeated, and lists the other wanted lines. */
BM_AVX512 BM_NO_INLINE static bool sort_lines(const bm_line_scan *scan, bm_wanted_lines *left)
{
    bm_scanned *scanned = scan->scanned;
    const size_t count = scan->count, before = scanned->narrow_changes.count;
    if (!bm_scanned_reserve_narrows(scanned, count + LANES))
        return false;
    uint32_t *changes = scanned->narrow_changes.items + before;
    uint32_t *tracks = scanned->narrow_tracks.items + before;
    const __m512i lower_lanes =
        _mm512_sub_epi32(_mm512_sllv_epi32(each(1), lane_numbers()), each(1));
    const __m512i first_step = each(bm_scanned_last_step(scanned));
    uint32_t times = 0, wides = 0, narrows = 0;
    for (size_t first = 0; first < count; first += LANES) {
        const __m512i meanings = _mm512_loadu_si512(scan->places + first);
        const __mmask16 wanted = _mm512_cmpneq_epi32_mask(meanings, each(BM_CODE_UNWANTED));
        if (!wanted)
            continue;
        const __m512i masks = _mm512_srli_epi32(meanings, BM_CODE_MASK_SHIFT);
        const __mmask16 is_time = equals(meanings, BM_TIME_LINE);
        const __mmask16 narrow = _mm512_test_epi32_mask(masks, masks);
        const __mmask16 wide = wanted ^ is_time ^ narrow;
        const __m512i lines = _mm512_add_epi32(each((uint32_t)first), lane_numbers());
        const __m512i steps = _mm512_add_epi32(
            each(times), _mm512_popcnt_epi32(_mm512_and_si512(each(is_time), lower_lanes)));
        __m512i values;
        if (!parse_narrows(scan, first, narrow, masks, &values))
            return false;
        append(changes + narrows, narrow,
               _mm512_or_si512(_mm512_slli_epi32(_mm512_add_epi32(steps, first_step), 8), values));
        append(tracks + narrows, narrow,
               _mm512_sub_epi32(_mm512_and_si512(meanings, each(BM_CODE_TRACK_BITS)),
                                each(BM_CODE_FIRST_TRACK)));
        append(left->wide_lines + wides, wide,
               _mm512_or_si512(_mm512_slli_epi32(steps, 16), lines));
        append(left->time_lines + times, is_time, lines);
        narrows += BM_BIT_COUNT(narrow);
        wides += BM_BIT_COUNT(wide);
        times += BM_BIT_COUNT(is_time);
    }
    left->times = times;
    left->wides = wides;
    left->narrows = narrows;
    scanned->narrow_tracks.count = scanned->narrow_changes.count = before + narrows;
    return true;
}

BM_AVX512 bool bm_scan_stretch_avx512(bm_line_scan *scan, uint32_t from, uint32_t to)
{
    bm_wanted_lines left;
    find_lines(scan, from, to);
    return look_up_lines(scan) && sort_lines(scan, &left) &&
           bm_keep_times_after_narrows(scan, &left) && bm_keep_wides(scan, &left, find_digits);
}
#endif
