#include "wave/fst/chain.h"

bool bm_fst_chain_parse(const bm_fst_chain *chain, const uint8_t *characters, uint32_t *value)
{
    if (chain->value_bytes == chain->width)
        return bm_track_parse(chain->track, characters, chain->width, value);
    bm_track lane = *chain->track;
    uint8_t digits[32];
    for (uint32_t i = 0; i < lane.width; i++)
        digits[i] = bm_port_state_digit(characters[chain->width - lane.lsb - lane.width + i]);
    lane.lsb = 0;
    return bm_track_parse(&lane, digits, lane.width, value);
}

/* Bit 0 of a one-bit signal's code tells 0 and 1 from the other states, "xzhuwl-?". */
BM_INLINE uint32_t scalar_value(uint64_t code)
{
    enum { X = 2 };
    static const uint8_t others[8] = {X, X, 1, X, X, 0, X, X};
    return BM_UNLIKELY(code & 1) ? others[code >> 1 & 7] : code >> 1 & 1;
}

/* Bit 0 of a vector's code tells characters from bits packed leftmost first. */
BM_INLINE bool read_vector(const bm_fst_chain *chain, uint64_t code, bm_fst_cursor *in,
                           uint32_t *value)
{
    const uint8_t *bytes = in->next;
    const size_t size = code & 1 ? chain->value_bytes : (chain->value_bytes + 7) / 8;
    if (BM_UNLIKELY(size > (size_t)(in->end - bytes)))
        return false;
    in->next += size;
    if (BM_UNLIKELY(code & 1))
        return bm_fst_chain_parse(chain, bytes, value);
    const uint32_t from_left = chain->width - chain->track->lsb - chain->track->width;
    const uint64_t word = bm_load_be64(bytes + from_left / 8) << from_left % 8;
    *value = (uint32_t)(word >> (64 - chain->track->width));
    return true;
}

BM_INLINE bm_status decode(bm_fst_chain *chain, const bm_fst_stretch *stretch, bm_bytes *changes,
                           bool is_scalar)
{
    /* Copies, which the compiler can keep in registers while bytes are stored. */
    const bm_track track = *chain->track;
    const bm_fst_chain shape = {&track, chain->width, chain->value_bytes, {0}, 0};
    const bm_fst_stretch times = *stretch;
    bm_fst_cursor in = chain->unread;
    uint64_t time_index = chain->time_index;
    size_t size = changes->count;
    while (in.next < in.end) {
        const uint8_t *start = in.next;
        const uint64_t code = bm_fst_varint(&in);
        const uint64_t advance = code >> (!is_scalar ? 1 : code & 1 ? 4 : 2);
        if (advance >= times.end - time_index) {
            in.next = start;
            break;
        }
        time_index += advance;
        uint32_t value = scalar_value(code);
        if (!is_scalar && !read_vector(&shape, code, &in, &value))
            return BM_ERR_SYNTAX;
        if (!BM_RESERVE(*changes, size + BM_CHANGE_SLACK))
            return BM_ERR_MEMORY;
        bm_change_write(changes->items + size, times.steps[time_index - times.first], value);
        size += track.change_bytes;
    }
    changes->count = size;
    chain->unread = in;
    chain->time_index = time_index;
    return in.overrun ? BM_ERR_SYNTAX : BM_OK;
}

bm_status bm_fst_chain_decode(bm_fst_chain *chain, const bm_fst_stretch *stretch, bm_bytes *changes)
{
    return chain->value_bytes == 1 ? decode(chain, stretch, changes, true)
                                   : decode(chain, stretch, changes, false);
}
