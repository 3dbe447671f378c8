/* The CSV file that Vivado exports from an Integrated Logic Analyzer:
 *
 *   Sample in Buffer,Sample in Window,TRIGGER,top/axis_tdata[31:0],top/axis_tvalid
 *   Radix - UNSIGNED,UNSIGNED,UNSIGNED,HEX,BINARY
 *   0,0,1,0000beef,1
 *
 * A row is one cycle of the analyser's clock, which the file does not have. So it gets one: the
 * values of sample n come at tick 2n, and the clock rises at tick 2n + 1. */
#include "base/text.h"
#include "wave/ila/rows.h"
#include "wave/ila/values.h"
#include "wave/wave.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { CLOCK_SIGNAL = 0, WIDEST_PROBE = 1 << 16 };

/* The columns that are no probes. A GAP says that the sample was lost. */
enum { IN_BUFFER, IN_WINDOW, TRIGGER, GAP, OWN_COLUMNS };
static const char *const own_titles[] = {"Sample in Buffer", "Sample in Window", "TRIGGER", "GAP"};

static const char clock_name[] = "sample_clk";

typedef struct {
    char *title;
    uint32_t width, signal; /* BM_NONE for a column that is no signal */
    bm_radix radix;
} column;

typedef struct {
    bm_wave *wave;
    bm_arena arena;
    bm_csv_rows rows;
    BM_VEC(column) columns;
    size_t needed_fields;    /* up to the last that is a signal, since text may be empty */
    size_t own[OWN_COLUMNS]; /* where each is, or SIZE_MAX */

    /* The block that is being filled. */
    bm_u64s times;
    bm_bytes *changes;
    uint64_t *latest; /* of each track */
    bm_bytes digits;
    bm_block_builder builder;
} reader;

/* The character that parts the titles, or 0 if the text has none. */
static char find_separator(bm_span head)
{
    const size_t length = strlen(own_titles[IN_BUFFER]);
    const char *text = (const char *)head.bytes;
    for (size_t at = 0; at + length < head.size; at++) {
        if (bm_to_lower(text[at]) != 's' ||
            strncasecmp(text + at, own_titles[IN_BUFFER], length) != 0)
            continue;
        for (size_t i = 1; i <= 2; i++) {
            const int after = at + length + i <= head.size ? head.bytes[at + length + i - 1] : 0;
            const int before = at >= i ? head.bytes[at - i] : 0;
            if (after && strchr(",;\t", after))
                return (char)after;
            if (before && strchr(",;\t", before))
                return (char)before;
        }
    }
    return '\0';
}

static bool recognises(bm_span head)
{
    return find_separator(head) != '\0';
}

static uint64_t width_in(const char *title)
{
    const char *open = strrchr(title, '[');
    char *end = NULL;
    const uint64_t left = open ? strtoull(open + 1, &end, 10) : 0;
    if (!end || *end != ':')
        return 1;
    const uint64_t right = strtoull(end + 1, &end, 10);
    return strcmp(end, "]") ? 1
                            : BM_MIN(BM_MAX(left, right) - BM_MIN(left, right), WIDEST_PROBE) + 1;
}

static bm_status find_titles(reader *r, bm_error *err)
{
    bm_span head;
    BM_TRY(bm_input_peek(r->wave->input, BM_HEAD_BYTES, &head, err));
    r->rows.separator = find_separator(head);
    if (head.size >= 3 && memcmp(head.bytes, "\xef\xbb\xbf", 3) == 0)
        bm_input_skip(r->wave->input, 3);
    do {
        BM_TRY(bm_csv_rows_next(&r->rows, err));
        for (size_t i = 0; i < OWN_COLUMNS; i++)
            r->own[i] = bm_csv_rows_find(&r->rows, own_titles[i]);
    } while (r->rows.fields.count > 0 && r->own[IN_BUFFER] == SIZE_MAX);
    if (r->own[IN_WINDOW] == SIZE_MAX)
        return bm_fail(
            err, BM_ERR_SYNTAX, r->rows.at,
            "expected the titles Sample in Buffer and Sample in Window, as Vivado exports them");
    return BM_OK;
}

static bm_status read_titles(reader *r, bm_error *err)
{
    BM_TRY(find_titles(r, err));
    for (size_t i = 0; i < r->rows.fields.count; i++) {
        const column next = {bm_arena_copy(&r->arena, bm_csv_rows_field(&r->rows, i)),
                             (uint32_t)width_in(bm_csv_rows_field(&r->rows, i)), BM_NONE,
                             BM_RADIX_UNSTATED};
        BM_NEED(next.title && BM_PUSH(r->columns, next), err);
        if (next.width > WIDEST_PROBE)
            return bm_fail(err, BM_ERR_LIMIT, r->rows.at,
                           "a probe is wider than the limit of %d bits", WIDEST_PROBE);
    }
    return bm_csv_rows_next(&r->rows, err);
}

/* Older releases of Vivado write no such row. */
static bm_status read_radixes(reader *r, bm_error *err)
{
    if (strncasecmp(bm_csv_rows_field(&r->rows, r->own[IN_BUFFER]), "Radix", strlen("Radix")) != 0)
        return BM_OK;
    /* The column of gaps may have no radix of its own. */
    const size_t lacking = r->rows.fields.count < r->columns.count ? r->own[GAP] : SIZE_MAX;
    for (size_t i = 0; i < r->columns.count; i++)
        r->columns.items[i].radix = bm_radix_named(bm_csv_rows_field(&r->rows, i - (i > lacking)));
    return bm_csv_rows_next(&r->rows, err);
}

static bool is_probe(const reader *r, size_t index)
{
    for (size_t i = 0; i < OWN_COLUMNS; i++)
        if (r->own[i] == index)
            return false;
    return r->columns.items[index].title[0] != '\0';
}

static bm_status declare(reader *r, const char *name, uint32_t width, bm_error *err)
{
    bm_header *header = &r->wave->header;
    BM_TRY(bm_header_add_signal(header, width, r->rows.at, err));
    return bm_header_add_var(header, name, strlen(name), (uint32_t)header->widths.count - 1,
                             r->rows.at, err);
}

/* A probe that is shown as text has no bits to read, as the System ILA's summaries have not. */
static bm_status declare_probe(reader *r, column *c, const char *first_value, bm_error *err)
{
    if (c->radix == BM_RADIX_UNSTATED)
        c->radix = bm_radix_guess(first_value, c->width);
    if (c->radix != BM_RADIX_OTHER && bm_ila_value_is_text(first_value))
        return bm_header_leave_out(&r->wave->header, c->title, strlen(c->title), err);
    char *name = bm_arena_copy(&r->arena, c->title);
    BM_NEED(name, err);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    r->needed_fields = (size_t)(c - r->columns.items) + 1;
    c->signal = (uint32_t)r->wave->header.widths.count;
    return declare(r, name, c->width, err);
}

static bm_status read_names(bm_wave *wave, bm_error *err)
{
    reader *r = wave->reader = calloc(1, sizeof *r);
    BM_NEED(r, err);
    r->wave = wave;
    r->rows = (bm_csv_rows){wave->input, .at = BM_ON_LINE(bm_input_name(wave->input), 0)};
    wave->tick = 5 * BM_ZS_PER_NS;
    wave->timescale = BM_TICK_HALF_SAMPLE;
    BM_TRY(read_titles(r, err));
    BM_TRY(read_radixes(r, err));
    BM_TRY(declare(r, clock_name, 1, err));
    for (size_t i = 0; i < r->columns.count; i++)
        if (is_probe(r, i))
            BM_TRY(declare_probe(r, &r->columns.items[i], bm_csv_rows_field(&r->rows, i), err));
    return BM_OK;
}

/* Gives a signal a value at the latest step. */
static bm_status change(reader *r, uint32_t signal, const uint8_t *digits, size_t count,
                        bm_error *err)
{
    const bm_track_set *tracks = &r->wave->tracks;
    for (uint32_t track = tracks->first_of_signal[signal]; track != BM_NONE;
         track = tracks->all.items[track].next) {
        uint64_t value;
        if (!bm_track_parse(&tracks->all.items[track], digits, count, &value) ||
            value == r->latest[track])
            continue;
        bm_bytes *changes = &r->changes[track];
        BM_NEED(BM_RESERVE(*changes, changes->count + BM_CHANGE_SLACK), err);
        bm_change_write(changes->items + changes->count, (uint32_t)r->times.count - 1, value);
        changes->count += tracks->all.items[track].change_bytes;
        r->latest[track] = value;
    }
    return BM_OK;
}

static bm_status store_block(reader *r, bm_error *err)
{
    BM_TRY(bm_spool_put_tracks(&r->wave->spool, (bm_times){.each = r->times.items}, r->times.count,
                               r->changes, NULL, &r->builder, err));
    for (size_t track = 0; track < r->wave->tracks.all.count; track++)
        r->changes[track].count = 0;
    r->times.count = 0;
    return BM_OK;
}

static bm_status add_step(reader *r, uint64_t time, bm_error *err)
{
    if (r->times.count == BM_BLOCK_STEPS)
        BM_TRY(store_block(r, err));
    BM_NEED(BM_PUSH(r->times, time), err);
    return change(r, CLOCK_SIGNAL, (const uint8_t *)(time % 2 ? "1" : "0"), 1, err);
}

static bm_status read_probes(reader *r, bm_error *err)
{
    for (size_t i = 0; i < r->columns.count; i++) {
        const column *c = &r->columns.items[i];
        if (c->signal == BM_NONE || r->wave->tracks.first_of_signal[c->signal] == BM_NONE)
            continue;
        if (c->radix == BM_RADIX_OTHER)
            return bm_fail(
                err, BM_ERR_FORMAT, r->rows.at,
                "%s is not in a radix of whole numbers; set it to hexadecimal, and export again",
                c->title);
        BM_NEED(BM_RESERVE(r->digits, c->width), err);
        if (!bm_ila_value_parse(bm_csv_rows_field(&r->rows, i), c->radix, r->digits.items,
                                c->width))
            return bm_fail(err, BM_ERR_SYNTAX, r->rows.at,
                           "'%.40s' is not a value of %s in its radix, %s; a spreadsheet changes "
                           "such values, so use the file as Vivado wrote it",
                           bm_csv_rows_field(&r->rows, i), c->title, bm_radix_name(c->radix));
        BM_TRY(change(r, c->signal, r->digits.items, c->width, err));
    }
    return BM_OK;
}

static bm_status read_number(const reader *r, size_t index, uint64_t *number, bm_error *err)
{
    const char *text = bm_csv_rows_field(&r->rows, index);
    char *end;
    *number = strtoull(text, &end, 10);
    if (!bm_is_digit(*text) || *end || *number > UINT32_MAX)
        return bm_fail(err, BM_ERR_SYNTAX, r->rows.at,
                       "expected the number of a sample, found '%.40s'", text);
    return BM_OK;
}

/* Each trigger fills a window of its own, and how long the analyser waited for it is not known. */
static bm_status read_sample(reader *r, uint64_t *next, bm_error *err)
{
    uint64_t sample, in_window;
    BM_TRY(read_number(r, r->own[IN_BUFFER], &sample, err));
    BM_TRY(read_number(r, r->own[IN_WINDOW], &in_window, err));
    if (*next > 0 && sample != *next)
        return bm_fail(err, BM_ERR_SYNTAX, r->rows.at,
                       "sample %" PRIu64 " follows sample %" PRIu64
                       "; rows are missing or out of order",
                       sample, *next - 1);
    const bool is_lost = strcmp(bm_csv_rows_field(&r->rows, r->own[GAP]), "1") == 0;
    const bool opens_window = *next > 0 && in_window == 0;
    r->wave->later_windows += opens_window;
    if (is_lost || opens_window)
        BM_TRY(bm_spool_switch(&r->wave->spool, 2 * sample, false, err));
    BM_TRY(add_step(r, 2 * sample, err));
    if (!is_lost) {
        BM_TRY(bm_spool_switch(&r->wave->spool, 2 * sample, true, err));
        BM_TRY(read_probes(r, err));
    }
    *next = sample + 1;
    return add_step(r, 2 * sample + 1, err);
}

static bm_status read_samples(reader *r, bm_error *err)
{
    uint64_t next = 0;
    while (r->rows.fields.count > 0) {
        const bool is_short = r->rows.fields.count < r->needed_fields;
        r->wave->truncated =
            !r->rows.has_line_end && (is_short || bm_input_cut_short(r->wave->input));
        if (r->wave->truncated)
            break;
        if (r->rows.fields.count > r->columns.count || is_short)
            return bm_fail(err, BM_ERR_SYNTAX, r->rows.at,
                           "this row has %zu values, for %zu titles", r->rows.fields.count,
                           r->columns.count);
        BM_TRY(read_sample(r, &next, err));
        BM_TRY(bm_csv_rows_next(&r->rows, err));
    }
    if (next == 0)
        return BM_OK;
    BM_TRY(add_step(r, 2 * next, err));
    return store_block(r, err);
}

static bm_status read_values(bm_wave *wave, const bm_read_options *options, bm_error *err)
{
    (void)options;
    reader *r = wave->reader;
    const size_t tracks = wave->tracks.all.count;
    r->changes = BM_NEW(&r->arena, bm_bytes, tracks + 1);
    r->latest = BM_NEW(&r->arena, uint64_t, tracks + 1);
    BM_NEED(r->changes && r->latest, err);
    memset(r->latest, 0xff, tracks * sizeof *r->latest);
    const bm_status status = read_samples(r, err);
    for (size_t track = 0; track < tracks; track++)
        free(r->changes[track].items);
    return status;
}

static void close_reader(void *context)
{
    reader *r = context;
    bm_arena_free(&r->arena);
    free(r->columns.items);
    bm_csv_rows_free(&r->rows);
    free(r->times.items);
    free(r->digits.items);
    bm_block_builder_free(&r->builder);
    free(r);
}

const bm_wave_format bm_ila_format = {"ila-csv", recognises, read_names, read_values, close_reader};
