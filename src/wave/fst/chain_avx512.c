/* Decodes 32 changes of a chain at once. A change is a code of one or two bytes and then its value,
 * so where each starts depends on all before it. Every byte of a vector is taken to start one; a
 * table of where the next would start is then applied to itself, to jump 2, 4, 8 and 16. */
#include "base/cpus.h"
#include "wave/fst/chain.h"

enum { VECTOR_BYTES = 64, LANES = 32, LANE_BITS = 16 };

/* Two vectors must hold what one of the chain's gives. */
bool bm_fst_fits_vectors(bm_fst_shape shape)
{
    const size_t most = BM_MIN((VECTOR_BYTES - 1) / (1 + shape.packed), LANES);
    return shape.shift >= 64 - LANE_BITS && most >= LANES / 4 &&
           most <= 2 * (VECTOR_BYTES / shape.stride);
}

#if defined(__x86_64__)
#include <immintrin.h>

BM_AVX512 BM_INLINE __m512i each(uint64_t value)
{
    return _mm512_set1_epi16((short)(uint16_t)value);
}

BM_AVX512 BM_INLINE __m512i byte_indexes(void)
{
    return _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                            0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                            0x0f0e0d0c0b0a0908, 0x0706050403020100);
}

/* From each byte to the start of the next change; to itself if the vector lacks some of its own. */
BM_AVX512 BM_INLINE __m512i jumps_of(size_t size)
{
    return _mm512_mask_add_epi8(byte_indexes(), bm_low_bits(VECTOR_BYTES - size), byte_indexes(),
                                _mm512_set1_epi8((char)size));
}

/* Both bytes of lane n get the start of change n. Returns that of the change after them all. */
BM_AVX512 BM_INLINE size_t find_starts(__m512i jumps, __m512i *starts)
{
    static const uint64_t lanes[] = {0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                     0xffff0000ffff0000, 0xffffffff00000000};
    *starts = _mm512_setzero_si512();
    BM_UNROLL
    for (size_t i = 0; i < BM_COUNT(lanes); i++) {
        *starts = _mm512_mask_permutexvar_epi8(*starts, lanes[i], *starts, jumps);
        jumps = _mm512_permutexvar_epi8(jumps, jumps);
    }
    return (uint8_t)_mm512_cvtsi512_si32(jumps);
}

/* Adds to each lane of `lanes` the last lane of the half before it, in groups of `size` bytes. */
BM_AVX512 BM_INLINE __m512i add_half(__m512i sums, int size, __mmask32 lanes)
{
    const __m512i group = _mm512_and_si512(byte_indexes(), _mm512_set1_epi8((char)-size));
    const __m512i last = _mm512_add_epi8(group, each((uint64_t)(size / 2 - 2) * 0x101 + 0x100));
    return _mm512_mask_adds_epu16(sums, lanes, sums, _mm512_permutexvar_epi8(last, sums));
}

/* They stop at the largest that a lane holds, which is past any stretch. */
BM_AVX512 BM_INLINE __m512i running_sums(__m512i values)
{
    values = _mm512_adds_epu16(values, _mm512_slli_epi64(values, 16));
    values = _mm512_adds_epu16(values, _mm512_slli_epi64(values, 32));
    return add_half(add_half(add_half(values, 16, 0xf0f0f0f0), 32, 0xff00ff00), 64, 0xffff0000);
}

/* The spool's changes, from a vector of steps and one of values. */
typedef struct {
    __m512i sources[2];
    __mmask64 kept; /* any further byte of a change is 0 */
    size_t size;    /* of as many as one vector holds */
} layout;

BM_AVX512 BM_INLINE layout layout_of(size_t stride)
{
    const __m512i index = byte_indexes(), by = each((1 << LANE_BITS) / stride + 1);
    const __m512i even = _mm512_mulhi_epu16(_mm512_and_si512(index, each(0xff)), by);
    const __m512i odd = _mm512_mulhi_epu16(_mm512_srli_epi16(index, 8), by);
    const __m512i change = _mm512_or_si512(even, _mm512_slli_epi16(odd, 8));
    const __m512i byte = _mm512_sub_epi8(index, _mm512_mullo_epi16(change, each(stride)));
    __m512i sources = _mm512_add_epi8(_mm512_add_epi8(change, change), byte);
    sources = _mm512_mask_add_epi8(sources, _mm512_cmpgt_epi8_mask(byte, _mm512_set1_epi8(1)),
                                   sources, _mm512_set1_epi8(VECTOR_BYTES - 2));
    const size_t count = VECTOR_BYTES / stride;
    return (layout){{sources, _mm512_add_epi8(sources, _mm512_set1_epi8((char)(2 * count)))},
                    _mm512_cmplt_epi8_mask(byte, _mm512_set1_epi8(4)),
                    count * stride};
}

BM_AVX512 BM_INLINE __m512i codes_at(__m512i bytes, __m512i starts, __mmask32 whole)
{
    const __m512i pairs = _mm512_permutexvar_epi8(_mm512_add_epi8(starts, each(0x100)), bytes);
    const __m512i is_long = _mm512_srai_epi16(_mm512_slli_epi16(pairs, 8), 15);
    const __m512i upper = _mm512_and_si512(_mm512_srli_epi16(pairs, 1), is_long);
    const int choose = 0xe4; /* the first where the third is 1, else the second */
    return _mm512_maskz_mov_epi16(whole,
                                  _mm512_ternarylogic_epi32(pairs, upper, each(0x7f), choose));
}

BM_AVX512 void bm_fst_decode_in_vectors(bm_fst_run *run)
{
    const bm_fst_shape shape = run->shape;
    const __m512i short_jumps = jumps_of(1 + shape.packed), long_jumps = jumps_of(2 + shape.packed);
    const layout changes = layout_of(shape.stride);
    /* A value's first two bytes, backwards, from the change's end. A scalar is in its code. */
    const __m512i to_value =
        _mm512_add_epi8(each(1), _mm512_set1_epi8((char)(shape.first_byte - shape.packed)));
    const bool is_scalar = shape.packed == 0;
    const __m512i value_shift = each(is_scalar ? 1 : shape.shift - (64 - LANE_BITS));
    const __m512i code_shift = each(is_scalar ? 2 : 1), end_step = each(run->end_step);

    const uint8_t *next = run->next, *end = run->end;
    uint8_t *out = run->out, *out_end = run->out_end;
    __m512i step = each(run->step);
    while (end - next >= VECTOR_BYTES && out_end - out >= 2 * VECTOR_BYTES) {
        BM_PREFETCH_AHEAD(next);
        BM_PREFETCH_AHEAD(out);
        const __m512i bytes = _mm512_loadu_si512(next);
        const __m512i jumps =
            _mm512_mask_blend_epi8(_mm512_movepi8_mask(bytes), short_jumps, long_jumps);
        __m512i starts;
        const size_t size = find_starts(jumps, &starts);
        const __m512i ends = _mm512_permutexvar_epi8(starts, jumps);
        const __mmask32 whole = _mm512_cmpneq_epi16_mask(starts, ends);
        const __m512i codes = codes_at(bytes, starts, whole);
        const __m512i steps =
            _mm512_adds_epu16(step, running_sums(_mm512_srlv_epi16(codes, code_shift)));
        const __m512i held =
            is_scalar ? codes : _mm512_permutexvar_epi8(_mm512_add_epi8(ends, to_value), bytes);
        const __m512i values =
            _mm512_and_si512(_mm512_srlv_epi16(held, value_shift), each(shape.mask));
        BM_UNROLL
        for (size_t i = 0; i < BM_COUNT(changes.sources); i++)
            _mm512_storeu_si512(
                out + i * changes.size,
                _mm512_maskz_permutex2var_epi8(changes.kept, steps, changes.sources[i], values));

        /* Other states than 0 and 1, a longer code, or a time past the stretch. */
        const __mmask32 unusual =
            _mm512_test_epi16_mask(codes, each(0x4001)) | _mm512_cmpge_epu16_mask(steps, end_step);
        if (BM_UNLIKELY(unusual)) {
            const unsigned count = BM_LOWEST_BIT(unusual);
            next += (uint8_t)_mm512_cvtsi512_si32(_mm512_permutexvar_epi16(each(count), starts));
            out += count * shape.stride;
            step = _mm512_permutex2var_epi16(steps, each(count - 1), step);
            break;
        }
        next += size;
        out += BM_BIT_COUNT(whole) * shape.stride;
        step = _mm512_permutexvar_epi16(each(LANES - 1), steps);
    }
    run->next = next;
    run->out = out;
    run->step = (uint16_t)_mm512_cvtsi512_si32(step);
}
#else
void bm_fst_decode_in_vectors(bm_fst_run *run)
{
    (void)run;
}
#endif
