#include "model/log_rows.h"

#include <stdlib.h>

enum { PAGE_BYTES = 8192, LONGEST_ROW = BM_LOG_HEAD_BYTES + 8 * BM_LOG_COLUMNS };

/* 0 for a step that was not reached. */
static uint64_t before_end(uint64_t end, uint64_t cycle)
{
    return cycle == BM_UNKNOWN ? 0 : end + 1 - cycle;
}

static uint64_t end_of(const bm_transaction *t)
{
    return t->outcome == BM_OUTCOME_OPEN ? UINT64_MAX / 2 : t->end;
}

BM_INLINE void to_row(const bm_transaction *t, uint64_t last_end, uint64_t row[BM_LOG_COLUMNS])
{
    const uint64_t end = end_of(t);
    row[BM_LOG_END] = end - last_end;
    row[BM_LOG_START] = end - t->start;
    row[BM_LOG_ACCEPTED] = before_end(end, t->accepted);
    row[BM_LOG_FIRST_BEAT] = before_end(end, t->first_beat);
    row[BM_LOG_LAST_BEAT] = before_end(end, t->last_beat);
    row[BM_LOG_SENT] = before_end(end, t->sent);
    row[BM_LOG_ANSWERED] = before_end(end, t->answered);
    row[BM_LOG_BACKPRESSURE] = t->backpressure;
    row[BM_LOG_ID] = t->id + 1;
    row[BM_LOG_QOS] = t->qos + 1;
    row[BM_LOG_BYTES] = t->bytes + 1;
    row[BM_LOG_BEATS] = t->beats;
    row[BM_LOG_SIZE] = t->size;
    row[BM_LOG_LENGTH] = t->length;
}

BM_INLINE void put_columns(uint8_t *at, const uint64_t row[BM_LOG_COLUMNS], size_t width)
{
    BM_UNROLL_ALL
    for (size_t i = 0; i < BM_LOG_COLUMNS; i++) {
        const uint16_t half = (uint16_t)row[i];
        if (width == 1)
            at[i] = (uint8_t)half;
        else
            memcpy(at + i * width, width == 2 ? (const void *)&half : &row[i], width);
    }
}

static void put_row(bm_port_log *port, const bm_transaction *t)
{
    uint64_t row[BM_LOG_COLUMNS], all = 0;
    to_row(t, port->last_end, row);
    port->last_end = end_of(t);
    BM_UNROLL_ALL
    for (size_t i = 0; i < BM_LOG_COLUMNS; i++)
        all |= row[i];
    const unsigned doublings = all <= UINT8_MAX ? 0 : all <= UINT16_MAX ? 1 : 3;
    const unsigned flags =
        (unsigned)(t->write | t->outcome << 1 | t->burst << 3 | t->response << 5 | t->owes << 9);
    uint8_t *at = port->open_page.items + port->open_page.count;
    bm_store_le32(at, flags | doublings << BM_LOG_WIDTH_SHIFT);
    bm_store_le64(at + BM_LOG_FLAG_BYTES, t->address);
    if (doublings == 0)
        put_columns(at + BM_LOG_HEAD_BYTES, row, 1);
    else if (doublings == 1)
        put_columns(at + BM_LOG_HEAD_BYTES, row, 2);
    else
        put_columns(at + BM_LOG_HEAD_BYTES, row, 8);
    port->open_page.count += BM_LOG_HEAD_BYTES + ((size_t)BM_LOG_COLUMNS << doublings);
}

static bm_status close_page(bm_port_log *port, bm_error *err)
{
    bm_bytes *bytes = &port->open_page;
    if (bytes->count > 0)
        BM_TRY(bm_store_put(port->store, bytes->items, bytes->count, &BM_LAST(port->pages).stored,
                            err));
    bytes->count = 0;
    port->last_end = 0;
    return BM_OK;
}

bool bm_log_start(bm_log *log, size_t port_count, bm_zs tick, bm_store *budget)
{
    *log =
        (bm_log){tick, bm_store_new_sharing(budget), calloc(port_count + 1, sizeof *log->ports), 0};
    log->port_count = log->ports ? port_count : 0;
    return log->store && log->ports;
}

bm_status bm_log_append(bm_port_log *port, const bm_transaction *transactions, size_t count,
                        bm_error *err)
{
    BM_NEED(count == 0 || BM_RESERVE(port->open_page, PAGE_BYTES), err);
    for (size_t i = 0; i < count; i++, port->count++) {
        if (port->open_page.count + LONGEST_ROW > PAGE_BYTES)
            BM_TRY(close_page(port, err));
        if (port->open_page.count == 0)
            BM_NEED(BM_PUSH(port->pages, (bm_log_page){.first_index = port->count}), err);
        put_row(port, &transactions[i]);
    }
    return BM_OK;
}

bm_status bm_log_seal(bm_log *log, bm_error *err)
{
    uint64_t count = 0;
    for (bm_port_log *port = log->ports; port < log->ports + log->port_count; port++) {
        port->first_number = count;
        count += port->count;
        BM_TRY(close_page(port, err));
        free(port->open_page.items);
        port->open_page = (bm_bytes){0};
    }
    return bm_store_seal(log->store, err);
}

void bm_log_close(bm_log *log)
{
    for (size_t i = 0; i < log->port_count; i++) {
        free(log->ports[i].pages.items);
        free(log->ports[i].open_page.items);
    }
    free(log->ports);
    bm_store_free(log->store);
}

uint64_t bm_log_ps(const bm_log *log, const bm_port_log *port, uint64_t cycle)
{
    if (cycle == BM_UNKNOWN)
        return BM_UNKNOWN;
    return (uint64_t)(bm_cycles_time(port->clock, cycle) * log->tick / BM_ZS_PER_PS);
}

bm_log_reader bm_log_read_from(const bm_port_log *port, uint64_t index)
{
    size_t low = 0, high = port->pages.count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(port->pages.items[middle].first_index <= index ? &low : &high) = middle;
    }
    bm_log_reader reader = {port, high ? port->pages.items[low].first_index : 0, .next_page = low};
    for (bm_transaction passed; reader.index < index && bm_log_next(&reader, &passed);)
        continue;
    return reader;
}

uint64_t bm_log_first_ending(const bm_log *log, const bm_port_log *port, uint64_t ps)
{
    bm_transaction t;
    size_t low = 0, high = port->pages.count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        bm_log_reader reader = bm_log_read_from(port, port->pages.items[middle].first_index);
        *(bm_log_next(&reader, &t) && bm_log_ps(log, port, t.end) < ps ? &low : &high) = middle;
    }
    bm_log_reader reader = bm_log_read_from(port, high ? port->pages.items[low].first_index : 0);
    while (bm_log_next(&reader, &t))
        if (bm_log_ps(log, port, t.end) >= ps)
            return reader.index - 1;
    return port->count;
}

void bm_log_turn_page(bm_log_reader *reader)
{
    const bm_stored page = reader->port->pages.items[reader->next_page++].stored;
    reader->next = bm_store_get(reader->port->store, page);
    reader->end = reader->next + page.size;
    reader->last_end = 0;
}

bool bm_log_next(bm_log_reader *reader, bm_transaction *transaction)
{
    if (reader->index == reader->port->count)
        return false;
    bm_log_take(reader, transaction);
    return true;
}
