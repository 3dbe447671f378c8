#include "wave/fst/chain.h"

bool bm_fst_chain_parse(const bm_fst_chain *chain, const uint8_t *characters, uint64_t *value)
{
    if (chain->value_bytes == chain->width)
        return bm_track_parse(chain->track, characters, chain->width, value);
    bm_track track = *chain->track;
    uint8_t digits[32];
    for (uint32_t i = 0; i < track.width; i++)
        digits[i] = bm_port_state_digit(characters[chain->width - track.lsb - track.width + i]);
    track.lsb = 0;
    return bm_track_parse(&track, digits, track.width, value);
}

/* Bit 0 of a one-bit signal's code tells 0 and 1 from the other states, "xzhuwl-?". */
BM_INLINE uint32_t scalar_value(uint64_t code)
{
    enum { X = 2 };
    static const uint8_t others[8] = {X, X, 1, X, X, 0, X, X};
    return BM_UNLIKELY(code & 1) ? others[code >> 1 & 7] : code >> 1 & 1;
}

static bm_fst_shape shape_of(const bm_fst_chain *chain)
{
    const bm_track *track = chain->track;
    const uint32_t from_left = chain->width - track->lsb - track->width;
    return (bm_fst_shape){chain->value_bytes > 1 ? (chain->value_bytes + 7) / 8 : 0, from_left / 8,
                          64u - from_left % 8 - track->width, track->mask, track->change_bytes};
}

BM_INLINE uint64_t packed_value(bm_fst_shape shape, const uint8_t *bytes)
{
    return bm_load_be64(bytes + shape.first_byte) >> shape.shift & shape.mask;
}

/* Bit 0 of a vector's code tells characters from packed bits. */
static bool read_vector(const bm_fst_chain *chain, bm_fst_shape shape, uint64_t code,
                        bm_fst_cursor *in, uint64_t *value)
{
    const uint8_t *bytes = in->next;
    const size_t size = code & 1 ? chain->value_bytes : shape.packed;
    if (size > (size_t)(in->end - bytes))
        return false;
    in->next += size;
    if (code & 1)
        return bm_fst_chain_parse(chain, bytes, value);
    *value = packed_value(shape, bytes);
    return true;
}

/* A boolean is a string: its length, and then its text. */
static bool read_boolean(bm_fst_cursor *in, uint64_t *value)
{
    const uint64_t size = bm_fst_varint(in);
    const bm_span text = bm_fst_rest(in);
    const uint8_t *digit = size <= text.size ? bm_boolean_digit(text.bytes, size) : NULL;
    if (digit) {
        in->next += size;
        *value = *digit == '1';
    }
    return digit;
}

typedef enum { SCALAR, VECTOR, BOOLEAN } value_kind;

/* Takes changes for as long as they are clear of the ends of the chain and of the room for them. */
BM_INLINE void decode_run(bm_fst_run *run, value_kind kind)
{
    const bm_fst_shape shape = run->shape;
    const size_t packed = kind == SCALAR ? 0 : shape.packed,
                 stride = kind == SCALAR ? 3 : shape.stride;
    const uint8_t *next = run->next;
    uint8_t *out = run->out;
    const size_t left = (size_t)(run->end - next), room = (size_t)(run->out_end - out);
    if (left < 2 + packed || room < BM_CHANGE_SLACK)
        return;
    const uint8_t *end =
        next + BM_MIN(left - 1 - packed, (room - BM_CHANGE_SLACK) / stride * (1 + packed));
    const uint32_t end_step = run->end_step;
    uint32_t step = run->step;
    while (next < end) {
        uint32_t code = next[0];
        const uint8_t *value = next + 1;
        if (BM_UNLIKELY(code & 0x81)) {
            if (code & 1 || next[1] & 0x80)
                break;
            code += ((uint32_t)*value++ << 7) - 0x80;
        }
        const uint32_t later = step + (code >> (kind == SCALAR ? 2 : 1));
        if (BM_UNLIKELY(later >= end_step))
            break;
        step = later;
        bm_change_write(out, step, kind == SCALAR ? code >> 1 & 1 : packed_value(shape, value));
        out += stride;
        next = value + packed;
    }
    run->next = next;
    run->out = out;
    run->step = step;
}

BM_PER_CPU static void decode_one_by_one(bm_fst_run *run)
{
    if (run->shape.packed == 0)
        decode_run(run, SCALAR);
    else
        decode_run(run, VECTOR);
}

static uint32_t counted_step(const bm_fst_stretch *stretch, uint64_t time_index)
{
    return (uint32_t)(time_index - stretch->first) + stretch->first_step;
}

/* After a change in the stretch. */
static void decode_usual(bm_fst_chain *chain, bm_fst_shape shape, bool in_vectors,
                         const bm_fst_stretch *stretch, bm_bytes *changes)
{
    const uint32_t step = counted_step(stretch, chain->time_index);
    bm_fst_run run = {shape,
                      chain->unread.next,
                      chain->unread.end,
                      changes->items + changes->count,
                      changes->items + changes->capacity,
                      step,
                      counted_step(stretch, stretch->end)};
    if (in_vectors)
        bm_fst_decode_in_vectors(&run);
    decode_one_by_one(&run);
    chain->unread.next = run.next;
    chain->time_index += run.step - step;
    changes->count = (size_t)(run.out - changes->items);
}

/* Where a time repeats, steps do not count up. */
static void renumber(const bm_fst_stretch *stretch, bm_bytes *changes, size_t from, size_t stride)
{
    for (size_t at = from; at < changes->count; at += stride) {
        uint8_t *change = changes->items + at;
        const uint16_t step =
            stretch->steps[(change[0] | change[1] << 8) - (int)stretch->first_step];
        change[0] = (uint8_t)step;
        change[1] = (uint8_t)(step >> 8);
    }
}

bm_status bm_fst_chain_decode(bm_fst_chain *chain, const bm_fst_stretch *stretch, bm_bytes *changes)
{
    const value_kind kind = chain->value_bytes == 0   ? BOOLEAN
                            : chain->value_bytes == 1 ? SCALAR
                                                      : VECTOR;
    const bm_fst_shape shape = shape_of(chain);
    const bool in_vectors = chain->has_vectors && bm_fst_fits_vectors(shape);
    const size_t before = changes->count;
    bm_fst_cursor *in = &chain->unread;
    while (in->next < in->end) {
        const uint8_t *start = in->next;
        const uint64_t code = bm_fst_varint(in);
        const uint64_t advance = code >> (kind != SCALAR ? 1 : code & 1 ? 4 : 2);
        if (advance >= stretch->end - chain->time_index) {
            in->next = start;
            break;
        }
        chain->time_index += advance;
        uint64_t value = scalar_value(code);
        if (kind == VECTOR ? !read_vector(chain, shape, code, in, &value)
                           : kind == BOOLEAN && !read_boolean(in, &value))
            return BM_ERR_SYNTAX;
        if (!BM_RESERVE(*changes, changes->count + BM_CHANGE_SLACK))
            return BM_ERR_MEMORY;
        bm_change_write(changes->items + changes->count, counted_step(stretch, chain->time_index),
                        value);
        changes->count += chain->track->change_bytes;
        if (kind != BOOLEAN && !(code & 1))
            decode_usual(chain, shape, in_vectors, stretch, changes);
    }
    if (stretch->steps)
        renumber(stretch, changes, before, shape.stride);
    return in->overrun ? BM_ERR_SYNTAX : BM_OK;
}
