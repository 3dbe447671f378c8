/* Decodes up to 16 changes of a chain at once. A change is a code of one or two bytes and then its
 * value, so where each starts depends on all before it. Each half of a vector is a window of the
 * chain. Every byte of it is taken to start a change; a table of where the next would start is then
 * applied to itself, to jump 2, 4 and 8. */
#include "base/cpus.h"
#include "wave/fst/chain.h"

enum { LANE_BITS = 16, LONGEST_VALUE = 4, LONGEST_CHANGE = 4 };

bool bm_fst_fits_vectors(bm_fst_shape shape)
{
    return shape.shift >= 64 - LANE_BITS && shape.packed <= LONGEST_VALUE &&
           shape.stride <= LONGEST_CHANGE;
}

#if defined(__x86_64__)
#include <immintrin.h>

/* Places in a window count up to this. A shuffle gives 0 for any place from here on. */
enum { PAST = 0x80 };

BM_AVX2 BM_INLINE __m256i each(uint64_t value)
{
    return _mm256_set1_epi16((short)(uint16_t)value);
}

BM_AVX2 BM_INLINE __m256i each_byte(size_t value)
{
    return _mm256_set1_epi8((char)value);
}

BM_AVX2 BM_INLINE __m256i each_half(uint64_t low, uint64_t high)
{
    return _mm256_broadcastsi128_si256(_mm_set_epi64x((int64_t)high, (int64_t)low));
}

/* A window starts no more than eight changes, so that of scalars is the upper part of a half. */
BM_AVX2 BM_INLINE __m256i load_windows(const uint8_t *bytes, size_t window)
{
    return window == 16 ? _mm256_loadu_si256((const void *)bytes)
                        : _mm256_permute4x64_epi64(
                              _mm256_castsi128_si256(_mm_loadu_si128((const void *)bytes)), 0x50);
}

/* A place that is past its window stays where it is, and so does one that `resting` marks. */
BM_AVX2 BM_INLINE __m256i jump(__m256i jumps, __m256i places, __m256i resting)
{
    return _mm256_max_epu8(places, _mm256_shuffle_epi8(jumps, _mm256_or_si256(places, resting)));
}

/* Lane n of each half gets the start of its window's change n, as a shuffle that widens a byte.
 * `entry` has the first window's first start in each byte, and gets that of the window after. */
BM_AVX2 BM_INLINE __m256i find_starts(__m256i by_1, __m256i *entry, size_t window)
{
    const __m256i none = _mm256_setzero_si256();
    const __m256i by_2 = jump(by_1, by_1, none), by_4 = jump(by_2, by_2, none);
    const __m256i to_next = _mm256_sub_epi8(jump(by_4, by_4, none), each_byte(window));
    const __m256i entries = _mm256_inserti128_si256(
        *entry, _mm256_castsi256_si128(_mm256_shuffle_epi8(to_next, *entry)), 1);
    *entry = _mm256_permute4x64_epi64(_mm256_shuffle_epi8(to_next, entries), 0xff);
    __m256i starts = _mm256_or_si256(entries, each(0xff00));
    starts = jump(by_1, starts, _mm256_set1_epi32(PAST));
    starts = jump(by_2, starts, _mm256_set1_epi64x(PAST << 16 | PAST));
    return jump(by_4, starts, each_half(BM_EACH_BYTE(PAST), 0));
}

/* Of each change, the byte that is `offset` after its code. */
BM_AVX2 BM_INLINE __m256i after_code(const uint8_t *bytes, size_t offset, __m256i is_long,
                                     __m256i starts)
{
    return _mm256_shuffle_epi8(_mm256_blendv_epi8(load_windows(bytes + offset + 1, 16),
                                                  load_windows(bytes + offset + 2, 16), is_long),
                               starts);
}

BM_AVX2 BM_INLINE __m256i last_of_halves(__m256i lanes)
{
    return _mm256_shuffle_epi8(lanes, each(0x0f0e));
}

/* They stop at the largest that a lane holds, which is past any stretch. */
BM_AVX2 BM_INLINE __m256i running_sums(__m256i values)
{
    values = _mm256_adds_epu16(values, _mm256_slli_si256(values, 2));
    values = _mm256_adds_epu16(values, _mm256_slli_si256(values, 4));
    values = _mm256_adds_epu16(values, _mm256_slli_si256(values, 8));
    const __m256i totals = last_of_halves(values);
    return _mm256_adds_epu16(values, _mm256_permute2x128_si256(totals, totals, 0x08));
}

/* Writes the changes of the lanes that have a start, and returns their end. */
BM_AVX2 BM_INLINE uint8_t *write_changes(uint8_t *out, size_t stride, __m256i starts, __m256i steps,
                                         __m256i values)
{
    const __m256i layout = stride == 3 ? each_half(0x0908060504020100, 0x0e0d0c0a)
                                       : each_half(0x0706050403020100, 0x0f0e0d0c0b0a0908);
    const __m256i early = _mm256_shuffle_epi8(_mm256_unpacklo_epi16(steps, values), layout);
    const __m256i late = _mm256_shuffle_epi8(_mm256_unpackhi_epi16(steps, values), layout);
    const uint32_t live = ~(uint32_t)_mm256_movemask_epi8(starts);
    uint8_t *second = out + BM_BIT_COUNT(live & UINT16_MAX) * stride;
    _mm_storeu_si128((void *)out, _mm256_castsi256_si128(early));
    _mm_storeu_si128((void *)(out + 4 * stride), _mm256_castsi256_si128(late));
    _mm_storeu_si128((void *)second, _mm256_extracti128_si256(early, 1));
    _mm_storeu_si128((void *)(second + 4 * stride), _mm256_extracti128_si256(late, 1));
    return out + BM_BIT_COUNT(live) * stride;
}

BM_AVX2 BM_INLINE void decode(bm_fst_run *run, bool is_scalar)
{
    const bm_fst_shape shape = run->shape;
    const size_t window = is_scalar ? 8 : 16, first_place = PAST - window;
    const __m256i short_jumps = _mm256_add_epi8(each_half(0x0706050403020100, 0x0f0e0d0c0b0a0908),
                                                each_byte(PAST - 16 + 1 + shape.packed));
    const __m128i value_shift = _mm_cvtsi32_si128(is_scalar ? 1 : (int)shape.shift % LANE_BITS);
    const __m256i last_step = each(run->end_step - 1);
    const uint8_t *next = run->next, *end = run->end;
    uint8_t *out = run->out, *out_end = run->out_end;
    __m256i step = each(run->step), entry = each_byte(first_place);
    for (; end - next >= 2 * 16 + 2 + LONGEST_VALUE &&
           out_end - out >= 16 * LONGEST_CHANGE + BM_CHANGE_SLACK;
         next += 2 * window) {
        BM_PREFETCH_AHEAD(next);
        BM_PREFETCH_AHEAD(out);
        const __m256i bytes = load_windows(next, window);
        const __m256i is_long = _mm256_cmpgt_epi8(_mm256_setzero_si256(), bytes);
        __m256i next_entry = entry;
        const __m256i starts =
            find_starts(_mm256_sub_epi8(short_jumps, is_long), &next_entry, window);
        const __m256i low = _mm256_and_si256(bytes, each_byte(0x7f));
        const __m256i high = _mm256_and_si256(load_windows(next + 1, window), is_long);
        const __m256i codes =
            _mm256_or_si256(_mm256_shuffle_epi8(low, starts),
                            _mm256_slli_epi16(_mm256_shuffle_epi8(high, starts), 7));
        const __m256i steps =
            _mm256_adds_epu16(step, running_sums(_mm256_srli_epi16(codes, is_scalar ? 2 : 1)));

        /* Other states than 0 and 1, a longer code, or a time past the stretch. */
        const __m256i unusual = _mm256_or_si256(_mm256_and_si256(codes, each(0x4001)),
                                                _mm256_subs_epu16(steps, last_step));
        if (BM_UNLIKELY(!_mm256_testz_si256(unusual, unusual)))
            break;
        const __m256i held =
            is_scalar ? codes
                      : _mm256_or_si256(_mm256_slli_epi16(
                                            after_code(next, shape.first_byte, is_long, starts), 8),
                                        after_code(next, shape.first_byte + 1, is_long, starts));
        out =
            write_changes(out, shape.stride, starts, steps,
                          _mm256_and_si256(_mm256_srl_epi16(held, value_shift), each(shape.mask)));
        step = _mm256_permute4x64_epi64(last_of_halves(steps), 0xff);
        entry = next_entry;
    }
    run->next = next + ((uint8_t)_mm256_cvtsi256_si32(entry) - first_place);
    run->out = out;
    run->step = (uint16_t)_mm256_cvtsi256_si32(step);
}

BM_AVX2 void bm_fst_decode_in_vectors(bm_fst_run *run)
{
    if (run->shape.packed == 0)
        decode(run, true);
    else
        decode(run, false);
}
#else
void bm_fst_decode_in_vectors(bm_fst_run *run)
{
    (void)run;
}
#endif
