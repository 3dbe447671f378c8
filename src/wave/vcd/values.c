/* The values of a VCD file, read on several threads.
 *
 * Each chunk is scanned on the guess that it starts between two changes. Chunks then go one at a
 * time, in the file's order, through a short step that checks the guess and joins the chunk to the
 * one before. A wrong guess, or any fault, has the chunk scanned again with the true state, so
 * neither the result nor a message depends on where the chunks were cut. A thread does not wait to
 * join its chunk: it leaves the chunk for whichever thread is free then, and scans another. */
#include "base/threads.h"
#include "wave/limits.h"
#include "wave/vcd/chunks.h"
#include "wave/vcd/lines.h"
#include "wave/vcd/tokens.h"

#include <stdlib.h>

enum { SMALLEST_CHUNK = 1 << 20, LARGEST_CHUNK = 16 << 20, CHUNK_BYTES_PER_TRACK = 256 };
enum { LONG_FILE = 256 << 20, LONG_FILE_CHUNK = 4 << 20 };
enum { SPARE_SLOTS = 3 };

/* A chunk on its way through. */
typedef struct {
    enum { FREE, BUSY, SCANNED } stage;
    bm_chunk chunk;
    bm_status status; /* of reading it; a failure is reported when it is joined */
    bm_error error;
    bm_span last_word; /* of the file, if no blank follows it */
    bm_scanned scanned;
    bm_vcd_state state; /* after the guess, with lines counted from 0 */
    bool guessed;
    bm_held_step before;
} slot;

typedef struct {
    const bm_vcd *vcd;
    bm_wave *wave;
    bm_stretch_scanner *scanner;
    bm_chunker chunker;
    slot *slots;
    size_t slot_count;

    pthread_mutex_t lock; /* of these, and of each slot's stage */
    pthread_cond_t changed;
    uint64_t next_to_join;
    bool all_taken, failed;

    /* These belong to the thread that is joining a chunk. */
    bm_vcd_state state;
    bm_held_step held;
    uint64_t limit_time; /* of the last comment on a limit */
} reading;

static void set_last_word_aside(slot *s)
{
    bm_span *text = &s->chunk.text;
    const size_t size = text->size;
    while (text->size > 0 && !bm_vcd_is_blank(text->bytes[text->size - 1]))
        text->size--;
    s->last_word = (bm_span){text->bytes + text->size, size - text->size};
}

static bool guess(const reading *r, slot *s)
{
    s->state = (bm_vcd_state){.value = s->state.value};
    if (bm_scanned_reset(&s->scanned) &&
        bm_vcd_scan_lines(r->scanner, r->vcd, s->chunk.text, &s->scanned, &s->state.line))
        return true;
    bm_error ignored;
    s->state.line = 0;
    return bm_scanned_reset(&s->scanned) &&
           bm_vcd_scan_tokens(r->vcd, s->chunk.text, &s->state, &s->scanned, &ignored) == BM_OK;
}

static bm_status confirm(reading *r, slot *s, bm_error *err)
{
    const bool in_order = s->scanned.times.count < 2 || s->scanned.times.items[1] >= r->held.time;
    if (!s->guessed || r->state.place != BM_VCD_BETWEEN || !in_order) {
        r->state.time = r->held.time;
        BM_NEED(bm_scanned_reset(&s->scanned), err);
        return bm_vcd_scan_tokens(r->vcd, s->chunk.text, &r->state, &s->scanned, err);
    }
    const bm_vcd_state before = r->state;
    r->state = s->state;
    r->state.line += before.line;
    s->state = before;
    return BM_OK;
}

/* Whether a last word is all or the end of a change, with a code that starts no longer one. */
static bool ends_change(const reading *r, bm_span word)
{
    const bool is_scalar =
        r->state.place == BM_VCD_BETWEEN && word.size > 1 && bm_is_logic_digit(word.bytes[0]);
    const bm_span code = {word.bytes + is_scalar, word.size - is_scalar};
    return (is_scalar || (r->state.place == BM_VCD_AFTER_VALUE && r->state.strengths == 0)) &&
           word.size > 0 && !bm_codes_may_extend(&r->vcd->codes, code);
}

/* A last word with nothing after it may be half of one. It is believed only if it is "$end", the
 * certain end of a change, or a later time, which half a time seldom is. Returns whether the latest
 * step is whole. */
static bool finish(reading *r, slot *s)
{
    const bm_span word = s->last_word;
    const bool is_time = word.size > 0 && word.bytes[0] == '#' && r->state.place == BM_VCD_BETWEEN;
    const bool cut_short = bm_input_cut_short(r->wave->input);
    bool believed = word.size == 0;
    if (!cut_short && (is_time || bm_vcd_word_is(word, "$end") || ends_change(r, word))) {
        bm_error ignored;
        const uint64_t latest = BM_MAX(r->held.time, BM_LAST(s->scanned.times));
        r->state.time = latest + (latest > 0);
        believed = bm_vcd_scan_tokens(r->vcd, word, &r->state, &s->scanned, &ignored) == BM_OK;
    }
    r->wave->truncated = cut_short || !believed || r->state.place != BM_VCD_BETWEEN;
    return is_time || !r->wave->truncated;
}

static bm_status join_in_order(reading *r, slot *s, bm_error *err)
{
    if (s->status != BM_OK) {
        *err = s->error;
        return s->status;
    }
    BM_TRY(confirm(r, s, err));
    if (s->chunk.too_long)
        return bm_fail(err, BM_ERR_LIMIT, BM_ON_LINE(r->vcd->file, r->state.line),
                       "a word is longer than the limit of %d bytes", BM_MAX_WORD_BYTES);
    const bool keep_last_step = s->chunk.is_last && finish(r, s);
    if (s->scanned.limit_step != BM_NONE)
        r->limit_time = BM_MAX(s->scanned.times.items[s->scanned.limit_step], r->held.time);
    BM_TRY(bm_scanned_join(&s->scanned, &r->held, &s->before, &r->wave->spool, err));
    return keep_last_step ? bm_scanned_spool_held(&r->held, &r->wave->spool, err) : BM_OK;
}

/* The scanned chunk that is next to be joined, or else a free slot, or NULL. */
static slot *find_work(const reading *r)
{
    slot *spare = NULL;
    for (slot *s = r->slots; s < r->slots + r->slot_count; s++) {
        if (s->stage == SCANNED && s->chunk.index == r->next_to_join)
            return s;
        if (s->stage == FREE && !spare && !r->all_taken)
            spare = s;
    }
    return spare;
}

/* NULL when what is left will be done by the threads that are at work. */
static slot *claim(reading *r, bool *is_scanned)
{
    slot *s = NULL;
    pthread_mutex_lock(&r->lock);
    while (!r->failed && !(s = find_work(r)) && !r->all_taken)
        pthread_cond_wait(&r->changed, &r->lock);
    if (s) {
        *is_scanned = s->stage == SCANNED;
        s->stage = BUSY;
    }
    pthread_mutex_unlock(&r->lock);
    return s;
}

static void announce_and_unlock(reading *r)
{
    pthread_cond_broadcast(&r->changed);
    pthread_mutex_unlock(&r->lock);
}

static void scan_chunk(reading *r, slot *s)
{
    bool taken;
    s->status = bm_chunker_take(&r->chunker, &s->chunk, &taken, &s->error);
    if (taken && s->status == BM_OK) {
        set_last_word_aside(s);
        s->guessed = guess(r, s);
    }
    pthread_mutex_lock(&r->lock);
    s->stage = taken ? SCANNED : FREE;
    r->all_taken |= !taken;
    announce_and_unlock(r);
}

static bm_status join_chunk(reading *r, slot *s, bm_block_builder *builder, bm_error *err)
{
    bm_status status = join_in_order(r, s, err);
    if (status == BM_OK) {
        pthread_mutex_lock(&r->lock);
        r->next_to_join++;
        announce_and_unlock(r);
        status = bm_scanned_spool(&s->scanned, &s->before, builder, &r->wave->spool, err);
    }
    pthread_mutex_lock(&r->lock);
    s->stage = FREE;
    r->failed |= status != BM_OK;
    announce_and_unlock(r);
    return status;
}

static bm_status work(void *context, size_t index, unsigned thread, bm_error *err)
{
    (void)index, (void)thread;
    reading *r = context;
    bm_block_builder builder = {0};
    bm_status status = BM_OK;
    bool is_scanned;
    for (slot *s; (s = claim(r, &is_scanned));) {
        if (is_scanned)
            status = join_chunk(r, s, &builder, err);
        else
            scan_chunk(r, s);
    }
    bm_block_builder_free(&builder);
    return status;
}

static void free_reading(reading *r)
{
    for (slot *s = r->slots; s < r->slots + r->slot_count; s++) {
        free(s->chunk.buffer.items);
        free(s->state.value.items);
        free(s->before.changes.items);
        bm_scanned_free(&s->scanned);
    }
    free(r->slots);
    free(r->state.value.items);
    free(r->held.changes.items);
}

/* Each block of the spool has an entry for every track, so many tracks call for long chunks. So
 * does a long file, whose spool outgrows the caches: a pass then waits once for each track of a
 * block. */
static size_t chunk_bytes_for(const bm_wave *wave, const bm_read_options *options)
{
    if (options->chunk_bytes)
        return options->chunk_bytes;
    const size_t in_proportion = wave->tracks.all.count * CHUNK_BYTES_PER_TRACK;
    bm_extent file;
    const bool is_long = bm_input_extent(wave->input, &file) && file.size >= LONG_FILE;
    return BM_MAX(is_long ? LONG_FILE_CHUNK : SMALLEST_CHUNK, BM_MIN(in_proportion, LARGEST_CHUNK));
}

bm_status bm_vcd_read_values(bm_wave *wave, const bm_read_options *options, bm_error *err)
{
    bm_vcd *vcd = wave->reader;
    vcd->tracks = wave->tracks.all.items;
    if (!vcd->codes.kinds) /* a further file of values has the same codes */
        BM_TRY(bm_codes_resolve(&vcd->codes, &wave->tracks, err));
    else
        vcd->line = 1;
    vcd->file = bm_input_name(wave->input);
    bm_input_use_threads(wave->input, options->threads);
    reading r = {
        .vcd = vcd,
        .wave = wave,
        .scanner = options->portable ? bm_scan_stretch_portably : bm_line_scanners().all[0],
        .chunker = bm_chunker_start(wave->input, chunk_bytes_for(wave, options)),
        .slot_count = options->threads + SPARE_SLOTS,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .limit_time = UINT64_MAX,
        .state.line = vcd->line,
    };
    BM_NEED(r.slots = calloc(r.slot_count, sizeof *r.slots), err);
    const bm_status status = bm_threads_run(options->threads, options->threads, work, &r, err);
    wave->reached_dump_limit = r.limit_time == r.held.time;
    wave->truncated |= wave->reached_dump_limit;
    free_reading(&r);
    return status;
}
