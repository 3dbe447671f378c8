/* A transaction is stored as its flags, its address and a row of numbers, each of as many bytes as
 * the largest needs: one, two or eight. Steps are counted back from the end, and the end on from
 * the one before, so that they are small. */
#ifndef BM_MODEL_LOG_ROWS_H
#define BM_MODEL_LOG_ROWS_H

#include "base/words.h"
#include "model/log.h"

enum {
    BM_LOG_END,
    BM_LOG_START,
    BM_LOG_ACCEPTED,
    BM_LOG_FIRST_BEAT,
    BM_LOG_LAST_BEAT,
    BM_LOG_SENT,
    BM_LOG_ANSWERED,
    BM_LOG_BACKPRESSURE,
    BM_LOG_ID,
    BM_LOG_QOS,
    BM_LOG_BYTES,
    BM_LOG_BEATS,
    BM_LOG_SIZE,
    BM_LOG_LENGTH,
    BM_LOG_COLUMNS
};
enum { BM_LOG_FLAG_BYTES = 2, BM_LOG_HEAD_BYTES = BM_LOG_FLAG_BYTES + 8, BM_LOG_WIDTH_SHIFT = 14 };

BM_INLINE uint64_t bm_log_cycle_of(uint64_t end, uint64_t column)
{
    return column == 0 ? BM_UNKNOWN : end - column + 1;
}

BM_INLINE uint64_t bm_log_column(const uint8_t *row, size_t index, size_t width)
{
    uint16_t half = 0;
    uint64_t whole = 0;
    if (width == 1)
        return row[index];
    memcpy(width == 2 ? (void *)&half : &whole, row + index * width, width);
    return half | whole;
}

BM_INLINE void bm_log_take_row(bm_log_reader *reader, uint64_t flags, size_t width,
                               bm_transaction *t)
{
    const uint8_t *row = reader->next + BM_LOG_HEAD_BYTES;
    const uint64_t end = reader->last_end += bm_log_column(row, BM_LOG_END, width);
    const uint8_t outcome = flags >> 1 & 3;
    reader->next = row + BM_LOG_COLUMNS * width;
    *t = (bm_transaction){
        .start = end - bm_log_column(row, BM_LOG_START, width),
        .accepted = bm_log_cycle_of(end, bm_log_column(row, BM_LOG_ACCEPTED, width)),
        .first_beat = bm_log_cycle_of(end, bm_log_column(row, BM_LOG_FIRST_BEAT, width)),
        .last_beat = bm_log_cycle_of(end, bm_log_column(row, BM_LOG_LAST_BEAT, width)),
        .sent = bm_log_cycle_of(end, bm_log_column(row, BM_LOG_SENT, width)),
        .answered = bm_log_cycle_of(end, bm_log_column(row, BM_LOG_ANSWERED, width)),
        .end = outcome == BM_OUTCOME_OPEN ? BM_UNKNOWN : end,
        .backpressure = bm_log_column(row, BM_LOG_BACKPRESSURE, width),
        .address = bm_load_le64(row - 8),
        .id = bm_log_column(row, BM_LOG_ID, width) - 1,
        .qos = bm_log_column(row, BM_LOG_QOS, width) - 1,
        .bytes = bm_log_column(row, BM_LOG_BYTES, width) - 1,
        .beats = (uint32_t)bm_log_column(row, BM_LOG_BEATS, width),
        .size = (uint32_t)bm_log_column(row, BM_LOG_SIZE, width),
        .length = (uint32_t)bm_log_column(row, BM_LOG_LENGTH, width),
        .outcome = outcome,
        .burst = flags >> 3 & 3,
        .response = flags >> 5 & 15,
        .owes = flags >> 9 & 31,
        .write = flags & 1};
}

void bm_log_turn_page(bm_log_reader *reader);

/* As bm_log_next, where there is a next. It is inlined, so what the caller does not use is not
 * worked out. */
BM_INLINE void bm_log_take(bm_log_reader *reader, bm_transaction *transaction)
{
    if (BM_UNLIKELY(reader->next == reader->end))
        bm_log_turn_page(reader);
    const uint64_t flags = (uint16_t)bm_load_le64(reader->next);
    if (flags >> BM_LOG_WIDTH_SHIFT == 0)
        bm_log_take_row(reader, flags, 1, transaction);
    else if (flags >> BM_LOG_WIDTH_SHIFT == 1)
        bm_log_take_row(reader, flags, 2, transaction);
    else
        bm_log_take_row(reader, flags, 8, transaction);
    reader->index++;
}

#endif
