/* The line scanner's first stage for x86-64 processors with AVX2. */
#include "wave/vcd/lines.h"

#if BM_LINES_X86
#include "base/lane_lists.h"
#include "wave/vcd/lines_generic.h"

BM_AVX2 BM_INLINE __m256i line_ends_at(const uint8_t *bytes)
{
    return _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)bytes), _mm256_set1_epi8('\n'));
}

/* The comparison is signed, so bytes from 0x80 up are not above the space either. */
BM_AVX2 BM_INLINE __m256i printable_at(const uint8_t *bytes)
{
    return _mm256_cmpgt_epi8(_mm256_loadu_si256((const void *)bytes), _mm256_set1_epi8(' '));
}

BM_AVX2 BM_INLINE uint64_t mask_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

BM_AVX2 BM_INLINE bm_text_masks find_blanks(const uint8_t *bytes)
{
    return (bm_text_masks){mask_of(line_ends_at(bytes), line_ends_at(bytes + 32)),
                           ~mask_of(printable_at(bytes), printable_at(bytes + 32))};
}

BM_AVX2 BM_INLINE unsigned lowest_bit(uint64_t word)
{
    return (unsigned)_tzcnt_u64(word);
}

/* Appends the lanes that the low byte of `sets` has. */
BM_AVX2 BM_INLINE uint16_t *append(uint16_t *to, uint32_t sets, __m128i lanes)
{
    bm_store_pairs(to, sets & UINT8_MAX, lanes);
    return to + BM_BIT_COUNT(sets & UINT8_MAX);
}

BM_AVX2 BM_INLINE uint64_t sum_of_bytes(__m256i bytes)
{
    const __m256i sums = _mm256_sad_epu8(bytes, _mm256_setzero_si256());
    return (uint64_t)(sums[0] + sums[1] + sums[2] + sums[3]);
}

/* For a whole stretch. A lane has a pair of bytes, so it declines if both end a line. */
BM_AVX2 BM_INLINE bool find_by_pairs(bm_line_scan *scan, uint32_t from)
{
    const uint8_t *text = scan->text + from;
    const uint8_t *ahead =
        scan->text + BM_MIN(from + BM_STRETCH_BYTES, scan->size - BM_STRETCH_BYTES);
    uint16_t starts[BM_STRETCH_BYTES / 2 + 8], *end = starts;
    __m256i pairs = _mm256_setr_epi16(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    __m256i printable[2] = {0}, least = _mm256_setzero_si256();
    for (size_t at = 0; at < BM_STRETCH_BYTES; at += 64) {
        __m256i ends[2], next[2]; /* -1 for the first byte and -2 for the second; the line after */
        BM_PREFETCH(ahead + at);
        BM_UNROLL
        for (size_t i = 0; i < 2; i++) {
            printable[i] = _mm256_sub_epi8(printable[i], printable_at(text + at + 32 * i));
            ends[i] =
                _mm256_maddubs_epi16(_mm256_set1_epi16(0x0201), line_ends_at(text + at + 32 * i));
            next[i] = _mm256_sub_epi16(pairs, ends[i]);
            pairs = _mm256_add_epi16(pairs, _mm256_set1_epi16(32));
        }
        const __m256i all = _mm256_packs_epi16(ends[0], ends[1]);
        const uint32_t sets = (uint32_t)_mm256_movemask_epi8(all);
        least = _mm256_min_epi8(least, all);
        end = append(end, sets, _mm256_castsi256_si128(next[0]));
        end = append(end, sets >> 16, _mm256_extracti128_si256(next[0], 1));
        end = append(end, sets >> 8, _mm256_castsi256_si128(next[1]));
        end = append(end, sets >> 24, _mm256_extracti128_si256(next[1], 1));
    }
    if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(least, _mm256_set1_epi8(-3))))
        return false;
    const size_t count = scan->count = (size_t)(end - starts);
    for (size_t i = 0; i < count; i += 8) {
        const __m256i some = _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)(starts + i)));
        _mm256_storeu_si256((void *)(scan->starts + 1 + i),
                            _mm256_add_epi32(some, _mm256_set1_epi32((int)from)));
    }
    scan->stray_blanks +=
        BM_STRETCH_BYTES - sum_of_bytes(printable[0]) - sum_of_bytes(printable[1]) - count;
    return true;
}

BM_AVX2 void bm_find_lines_avx2(bm_line_scan *scan, uint32_t from, uint32_t to)
{
    if (to - from < BM_STRETCH_BYTES || !find_by_pairs(scan, from))
        bm_find_lines(scan, from, to, find_blanks, lowest_bit);
}
#endif
