/* The line scanner's kernels for x86-64 processors with AVX2. */
#include "wave/vcd/lines.h"

#if BM_LINES_AVX2
#include "wave/vcd/lines_generic.h"

#include <immintrin.h>

#define AVX2 BM_TARGET("avx2,bmi,bmi2,lzcnt,popcnt")

AVX2 BM_INLINE __m256i load(const uint8_t *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

AVX2 BM_INLINE uint64_t mask_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

AVX2 BM_INLINE bm_text_masks find_blanks(const uint8_t *bytes)
{
    const __m256i low = load(bytes), high = load(bytes + 32);
    const __m256i line_end = _mm256_set1_epi8('\n');
    /* The comparison is signed, so bytes from 0x80 up are below this too. */
    const __m256i printable = _mm256_set1_epi8('!');
    return (bm_text_masks){
        mask_of(_mm256_cmpeq_epi8(low, line_end), _mm256_cmpeq_epi8(high, line_end)),
        mask_of(_mm256_cmpgt_epi8(printable, low), _mm256_cmpgt_epi8(printable, high))};
}

AVX2 BM_INLINE bm_digit_masks find_digits(const uint8_t *end)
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

AVX2 static bool scan_lines(const bm_vcd *vcd, bm_span text, bm_log *log, uint64_t *lines)
{
    return bm_scan_lines(vcd, text, log, lines, find_blanks, find_digits);
}

bm_line_scanner *bm_vcd_line_scanner(void)
{
    return BM_CPU_HAS("avx2") && BM_CPU_HAS("bmi2") ? scan_lines : bm_vcd_scan_lines_portable;
}
#endif
