#include "wave/fst/unpack.h"

#include "wave/limits.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <lz4.h>

/* No packer does better than this, so a larger claim is damage and earns no memory. */
enum { BEST_RATIO = 1100 };

int64_t bm_fst_signed_varint(bm_fst_cursor *cursor)
{
    const uint8_t *first = cursor->next;
    const uint64_t value = bm_fst_varint(cursor);
    const size_t bits = 7 * (size_t)(cursor->next - first);
    const bool negative = bits > 0 && cursor->next[-1] & 0x40;
    return (int64_t)(negative ? value | ~bm_low_bits(bits) : value);
}

uint64_t bm_fst_u64(bm_fst_cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < 8; i++)
        value = value << 8 | bm_fst_byte(cursor);
    return value;
}

bm_span bm_fst_string(bm_fst_cursor *cursor)
{
    bm_span text = {cursor->next, 0};
    while (bm_fst_byte(cursor) != 0)
        text.size++;
    return text;
}

/* FastLZ has no Debian package, and unpacking it is this short. */
static void read_fastlz_match(bm_fst_cursor *in, unsigned control, bool level_2, size_t *length,
                              size_t *distance)
{
    *length = (control >> 5) + 2;
    for (bool more = control >> 5 == 7; more;) {
        const uint8_t byte = bm_fst_byte(in);
        *length += byte;
        more = level_2 && byte == 255;
    }
    *distance = (size_t)(control & 31) * 256 + bm_fst_byte(in) + 1;
    if (level_2 && *distance == 8192) {
        *distance += (size_t)bm_fst_byte(in) * 256;
        *distance += bm_fst_byte(in);
    }
}

static bool unpack_fastlz(bm_span packed, uint8_t *out, size_t size)
{
    bm_fst_cursor in = {packed.bytes, packed.bytes + packed.size, false};
    const bool level_2 = packed.size > 0 && packed.bytes[0] >> 5 == 1;
    size_t made = 0;
    while (in.next < in.end) {
        const unsigned control = bm_fst_byte(&in) & (made == 0 ? 31u : 255u);
        size_t length = control + 1, distance = 0;
        if (control >= 32)
            read_fastlz_match(&in, control, level_2, &length, &distance);
        if (length > size - made || distance > made)
            return false;
        for (; length > 0; length--, made++)
            out[made] = distance ? out[made - distance] : bm_fst_byte(&in);
    }
    return made == size && !in.overrun;
}

static bm_status unpack_deflate(bool gzip, bm_span packed, uint8_t *out, size_t size)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return BM_ERR_MEMORY;
    const enum libdeflate_result result =
        (gzip ? libdeflate_gzip_decompress
              : libdeflate_zlib_decompress)(inflater, packed.bytes, packed.size, out, size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS ? BM_OK : BM_ERR_SYNTAX;
}

static bm_status unpack(bm_fst_packer packer, bm_span packed, uint8_t *out, size_t size)
{
    bool whole;
    switch (packer) {
    case BM_FST_PLAIN:
        whole = packed.size == size;
        if (whole)
            memcpy(out, packed.bytes, size);
        break;
    case BM_FST_LZ4:
        whole = LZ4_decompress_safe((const char *)packed.bytes, (char *)out, (int)packed.size,
                                    (int)size) == (int)size;
        break;
    case BM_FST_FASTLZ:
        whole = unpack_fastlz(packed, out, size);
        break;
    default:
        return unpack_deflate(packer == BM_FST_GZIP, packed, out, size);
    }
    return whole ? BM_OK : BM_ERR_SYNTAX;
}

bm_status bm_fst_unpack(bm_fst_packer packer, bm_span packed, uint64_t size, bm_bytes *out,
                        const char *what, bm_loc at, bm_error *err)
{
    if (size > BM_MAX_UNPACKED_BYTES)
        return bm_fail(err, BM_ERR_LIMIT, at,
                       "%s would unpack to %" PRIu64 " bytes, past the limit of %d", what, size,
                       BM_MAX_UNPACKED_BYTES);
    bm_status status = BM_ERR_SYNTAX;
    if (size / BEST_RATIO <= packed.size) {
        BM_NEED(BM_RESERVE(*out, size + BM_FST_SLACK), err);
        out->count = size;
        memset(out->items + size, 0, BM_FST_SLACK);
        status = unpack(packer, packed, out->items, size);
    }
    BM_NEED(status != BM_ERR_MEMORY, err);
    return status == BM_OK ? BM_OK : bm_fail(err, BM_ERR_SYNTAX, at, "%s is damaged", what);
}
