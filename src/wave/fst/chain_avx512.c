/* Decodes sixteen changes of a chain at once. A change is a code of one or two bytes and then its
 * value, so where each starts depends on all before it. Every byte of a vector is taken to start
 * one; a table of where the next would start is then applied to itself, to jump 2, 4 and 8. */
#include "base/cpus.h"
#include "wave/fst/chain.h"

#if defined(__x86_64__)
#include <immintrin.h>

enum { VECTOR_BYTES = 64, LANES = 16 };

BM_AVX512 BM_INLINE __m512i each(uint64_t value)
{
    return _mm512_set1_epi32((int)(uint32_t)value);
}

/* From each byte to the start of the next change; to itself if the vector has not all of its own.
 */
BM_AVX512 BM_INLINE __m512i jumps_of(size_t size)
{
    const __m512i own = _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                                         0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                                         0x0f0e0d0c0b0a0908, 0x0706050403020100);
    return _mm512_mask_add_epi8(own, bm_low_bits(VECTOR_BYTES - size), own,
                                _mm512_set1_epi8((char)size));
}

/* Where the bytes of eight changes of the spool are, in a vector of steps and then one of values. A
 * step's top byte is 0. */
BM_AVX512 BM_INLINE __m512i sources_of(size_t stride)
{
    const __m512i lanes = _mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0);
    const __m512i first = _mm512_mullo_epi64(lanes, _mm512_set1_epi64((long long)BM_EACH_BYTE(4)));
    return _mm512_maskz_compress_epi8(
        BM_EACH_BYTE(bm_low_bits(stride)),
        _mm512_add_epi8(first, _mm512_set1_epi64(0x0303434241400100)));
}

BM_AVX512 BM_INLINE __m512i running_sums(__m512i values)
{
    const __m512i zero = _mm512_setzero_si512();
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 15));
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 14));
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 12));
    return _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 8));
}

/* Each byte of lane n gets the start of change n. Returns that of the change after them. */
BM_AVX512 BM_INLINE size_t find_starts(__m512i jumps, __m512i *starts)
{
    const __m512i by_2 = _mm512_permutexvar_epi8(jumps, jumps);
    const __m512i by_4 = _mm512_permutexvar_epi8(by_2, by_2);
    const __m512i by_8 = _mm512_permutexvar_epi8(by_4, by_4);
    __m512i at = _mm512_maskz_permutexvar_epi8(0xf0f0f0f0f0f0f0f0, _mm512_setzero_si512(), jumps);
    at = _mm512_mask_permutexvar_epi8(at, 0xff00ff00ff00ff00, at, by_2);
    at = _mm512_mask_permutexvar_epi8(at, 0xffff0000ffff0000, at, by_4);
    *starts = _mm512_mask_permutexvar_epi8(at, 0xffffffff00000000, at, by_8);
    return (uint8_t)_mm512_cvtsi512_si32(_mm512_permutexvar_epi8(by_8, by_8));
}

BM_AVX512 void bm_fst_decode_in_vectors(bm_fst_run *run)
{
    const bm_fst_shape shape = run->shape;
    const __m512i short_jumps = jumps_of(1 + shape.packed), long_jumps = jumps_of(2 + shape.packed);
    const __m512i sources = sources_of(shape.stride);
    const __m512i later_sources = _mm512_add_epi8(sources, _mm512_set1_epi8(VECTOR_BYTES / 2));
    /* A value's first four bytes, backwards, from the change's end. A scalar is in its code. */
    const __m512i to_value = _mm512_add_epi8(
        each(0x00010203), _mm512_set1_epi8((char)(shape.first_byte - shape.packed)));
    const __mmask16 is_scalar = shape.packed ? 0 : UINT16_MAX;
    const __m512i value_shift = each(is_scalar ? 1 : shape.shift - 32), mask = each(shape.mask);
    const __m512i code_shift = each(is_scalar ? 2 : 1), end_step = each(run->end_step);

    const uint8_t *next = run->next, *end = run->end;
    uint8_t *out = run->out, *out_end = run->out_end;
    __m512i step = each(run->step);
    while (end - next >= VECTOR_BYTES && out_end - out >= 2 * VECTOR_BYTES) {
        const __m512i bytes = _mm512_loadu_si512(next);
        const __m512i jumps =
            _mm512_mask_blend_epi8(_mm512_movepi8_mask(bytes), short_jumps, long_jumps);
        __m512i starts;
        const size_t size = find_starts(jumps, &starts);
        const __m512i ends = _mm512_permutexvar_epi8(starts, jumps);
        const __mmask16 whole = _mm512_cmpneq_epi32_mask(starts, ends);

        const __m512i pairs = _mm512_permutexvar_epi8(_mm512_add_epi8(starts, each(0x100)), bytes);
        const __m512i is_long = _mm512_srai_epi32(_mm512_slli_epi32(pairs, 24), 31);
        const __m512i upper = _mm512_and_si512(_mm512_srli_epi32(pairs, 1), each(0x7f80));
        const __m512i codes = _mm512_maskz_or_epi32(whole, _mm512_and_si512(pairs, each(0x7f)),
                                                    _mm512_and_si512(upper, is_long));
        const __m512i sums = running_sums(_mm512_srlv_epi32(codes, code_shift));
        const __m512i steps = _mm512_add_epi32(step, sums);
        const __m512i held = _mm512_mask_mov_epi32(
            _mm512_permutexvar_epi8(_mm512_add_epi8(ends, to_value), bytes), is_scalar, codes);
        const __m512i values = _mm512_and_si512(_mm512_srlv_epi32(held, value_shift), mask);
        _mm512_storeu_si512(out, _mm512_permutex2var_epi8(steps, sources, values));
        _mm512_storeu_si512(out + LANES / 2 * shape.stride,
                            _mm512_permutex2var_epi8(steps, later_sources, values));

        /* Other states than 0 and 1, a longer code, or a time past the stretch. */
        const __mmask16 unusual =
            _mm512_test_epi32_mask(codes, each(0x4001)) | _mm512_cmpge_epi32_mask(steps, end_step);
        if (BM_UNLIKELY(unusual)) {
            const unsigned count = BM_LOWEST_BIT(unusual);
            next += (uint8_t)_mm512_cvtsi512_si32(_mm512_permutexvar_epi32(each(count), starts));
            out += count * shape.stride;
            step = _mm512_permutex2var_epi32(steps, each(count - 1), step);
            break;
        }
        next += size;
        out += BM_BIT_COUNT(whole) * shape.stride;
        step = _mm512_add_epi32(step, _mm512_permutexvar_epi32(each(LANES - 1), sums));
    }
    run->next = next;
    run->out = out;
    run->step = (uint32_t)_mm512_cvtsi512_si32(step);
}
#else
void bm_fst_decode_in_vectors(bm_fst_run *run)
{
    (void)run;
}
#endif
