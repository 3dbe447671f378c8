#include "wave/fst/index.h"

#include <stdlib.h>

enum { LONGEST_VARINT = 10, FIXED_HEAD_BYTES = 24, TAIL_BYTES = 24 };

static const char position_table[] = "the position table", time_table[] = "the time table";

typedef struct {
    bm_fst_index *index;
    const bm_fst *fst;
    const bm_fst_block *block;
    uint64_t base;       /* from which chains' offsets count */
    uint64_t chains_end; /* where the position table starts */
} reader;

/* A cursor on up to `most` bytes of the block. */
static bm_status look_at(const reader *r, uint64_t offset, uint64_t most, bm_fst_cursor *cursor,
                         bm_error *err)
{
    const uint64_t left = r->block->end - BM_MIN(offset, r->block->end);
    BM_TRY(bm_fst_read(r->fst, r->block, offset, BM_MIN(most, left), &r->index->scratch,
                       "a block of changes", err));
    *cursor = bm_fst_cursor_on(&r->index->scratch);
    return BM_OK;
}

static bm_status read_head(reader *r, bm_error *err)
{
    bm_fst_index *index = r->index;
    bm_fst_cursor in;
    BM_TRY(look_at(r, r->block->body, FIXED_HEAD_BYTES + 3 * LONGEST_VARINT, &in, err));
    index->begin_time = bm_fst_u64(&in);
    bm_fst_u64(&in); /* the end time */
    bm_fst_u64(&in); /* a hint of the memory needed */
    index->frame_size = bm_fst_varint(&in);
    index->frame_packed_size = bm_fst_varint(&in);
    bm_fst_varint(&in); /* signals in the frame */
    index->frame_offset = r->block->body + (uint64_t)(in.next - index->scratch.items);
    if (in.overrun || index->frame_packed_size > r->block->end - index->frame_offset)
        return bm_fst_damaged(r->fst, r->block->body, "a block of changes", err);

    const uint64_t after_frame = index->frame_offset + index->frame_packed_size;
    BM_TRY(look_at(r, after_frame, LONGEST_VARINT + 1, &in, err));
    bm_fst_varint(&in); /* signals in the position table */
    r->base = after_frame + (uint64_t)(in.next - index->scratch.items);
    const uint8_t packer = bm_fst_byte(&in);
    index->packer = packer == '4' ? BM_FST_LZ4 : packer == 'F' ? BM_FST_FASTLZ : BM_FST_ZLIB;
    return BM_OK;
}

static bm_status read_tail(reader *r, bm_error *err)
{
    bm_fst_index *index = r->index;
    bm_fst_cursor in;
    BM_TRY(look_at(r, r->block->end - TAIL_BYTES, TAIL_BYTES, &in, err));
    index->times_size = bm_fst_u64(&in);
    index->times_packed_size = bm_fst_u64(&in);
    index->time_count = bm_fst_u64(&in);
    index->times_offset = r->block->end - TAIL_BYTES - index->times_packed_size;
    return BM_OK;
}

/* Leaves the position table in the scratch buffer. An offset that wraps round falls outside the
 * block, and is refused there. */
static bm_status find_positions(reader *r, bm_error *err)
{
    bm_fst_index *index = r->index;
    const uint64_t times_at = index->times_offset;
    if (index->time_count > index->times_size)
        return bm_fst_damaged(r->fst, times_at, time_table, err);
    bm_fst_cursor in;
    BM_TRY(look_at(r, times_at - 8, 8, &in, err));
    const uint64_t table_size = bm_fst_u64(&in);
    r->chains_end = times_at - 8 - table_size;
    return bm_fst_read(r->fst, r->block, r->chains_end, table_size, &index->scratch, position_table,
                       err);
}

typedef struct {
    enum { SKIP, OWN, SHARE } kind;
    uint64_t amount; /* of signals to skip or bytes to move on; or the lender's handle */
} entry;

static entry read_entry(bm_fst_cursor *in, uint8_t block_type, uint64_t *last_lender)
{
    if (block_type == BM_FST_CHANGES_SIGNED && *in->next & 1) {
        const int64_t value = bm_fst_signed_varint(in);
        if (value > 1)
            return (entry){OWN, (uint64_t)value >> 1};
        if (value < 0)
            *last_lender = (~(uint64_t)value >> 1) + 1;
        return (entry){SHARE, *last_lender};
    }
    const uint64_t value = bm_fst_varint(in);
    if (value == 0 && block_type != BM_FST_CHANGES_SIGNED)
        return (entry){SHARE, bm_fst_varint(in)};
    return (entry){value & 1 ? OWN : SKIP, value >> 1};
}

static bm_status read_positions(const reader *r, bm_error *err)
{
    bm_fst_index *index = r->index;
    bm_fst_cursor in = bm_fst_cursor_on(&index->scratch);
    uint64_t offset = r->base, last_lender = 0;
    index->chains.count = 0;
    while (in.next < in.end) {
        const entry next = read_entry(&in, r->block->type, &last_lender);
        const uint64_t count = next.kind == SKIP ? next.amount : 1;
        const uint32_t signal = (uint32_t)index->chains.count;
        if (in.overrun || count > r->fst->value_bytes.count - signal ||
            (next.kind == SHARE && next.amount - 1 >= signal) ||
            (next.kind == OWN &&
             (offset >= r->chains_end || next.amount >= r->chains_end - offset)))
            return bm_fst_damaged(r->fst, r->chains_end, position_table, err);
        bm_fst_chain_place place = {.owner = BM_NONE};
        if (next.kind == OWN)
            place = (bm_fst_chain_place){.offset = offset += next.amount, .owner = signal};
        else if (next.kind == SHARE)
            place = index->chains.items[next.amount - 1];
        for (uint64_t i = 0; i < count; i++)
            BM_NEED(BM_PUSH(index->chains, place), err);
    }
    return BM_OK;
}

/* A chain ends where the next one begins. */
static void find_sizes(const reader *r)
{
    bm_fst_chain_place *chains = r->index->chains.items;
    uint64_t end = r->chains_end;
    for (size_t signal = r->index->chains.count; signal-- > 0;) {
        if (chains[signal].owner == signal) {
            chains[signal].size = end - chains[signal].offset;
            end = chains[signal].offset;
        }
    }
    for (size_t signal = 0; signal < r->index->chains.count; signal++)
        if (chains[signal].owner != BM_NONE)
            chains[signal].size = chains[chains[signal].owner].size;
}

bm_status bm_fst_index_read(bm_fst_index *index, const bm_fst *fst, const bm_fst_block *block,
                            bm_error *err)
{
    reader r = {.index = index, .fst = fst, .block = block};
    BM_TRY(read_head(&r, err));
    BM_TRY(read_tail(&r, err));
    bm_status status = find_positions(&r, err);
    if (status == BM_OK)
        status = read_positions(&r, err);
    if (status != BM_OK) {
        /* They are found from the time table's place, so that may be what is wrong. */
        BM_TRY(bm_fst_index_unpack_times(index, fst, block, err));
        return status;
    }
    find_sizes(&r);
    return BM_OK;
}

bm_status bm_fst_index_unpack_times(bm_fst_index *index, const bm_fst *fst,
                                    const bm_fst_block *block, bm_error *err)
{
    return bm_fst_read_packed(fst, block, index->times_offset, index->times_packed_size,
                              index->times_size, &index->times, time_table, err);
}

void bm_fst_index_free(bm_fst_index *index)
{
    free(index->times.items);
    free(index->chains.items);
    free(index->scratch.items);
}
