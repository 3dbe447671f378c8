/* The values of a VCD file, read on several threads.
 *
 * Each thread scans a chunk on the guess that it starts between two changes. Threads then take
 * turns, in the file's order, at a short step that checks the guess and joins the chunk to the one
 * before. A wrong guess, or any fault, has the chunk scanned again with the true state, so neither
 * the result nor a message depends on where the chunks were cut. */
#include "base/threads.h"
#include "wave/limits.h"
#include "wave/vcd/chunks.h"
#include "wave/vcd/lines.h"
#include "wave/vcd/tokens.h"

#include <stdlib.h>

enum { SMALLEST_CHUNK = 1 << 20, LARGEST_CHUNK = 16 << 20, CHUNK_BYTES_PER_TRACK = 256 };

typedef struct {
    const bm_vcd *vcd;
    bm_wave *wave;
    bm_line_scanner *scan_lines;
    bm_chunker chunker;

    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    uint64_t turn;
    bool failed;

    /* These belong to whoever has the turn. */
    bm_vcd_state state;
    bm_held_step held;
} reading;

typedef struct {
    bm_chunk chunk;
    bm_span last_word; /* of the file, if no blank follows it */
    bm_log log;
    bm_vcd_state state; /* after the guess, with lines counted from 0 */
    bool guessed;
    bm_held_step before;
    bm_draft draft;
} worker;

static void set_last_word_aside(worker *w)
{
    bm_span *text = &w->chunk.text;
    const size_t size = text->size;
    while (text->size > 0 && !bm_vcd_is_blank(text->bytes[text->size - 1]))
        text->size--;
    w->last_word = (bm_span){text->bytes + text->size, size - text->size};
}

static bool guess(const reading *r, worker *w)
{
    w->state = (bm_vcd_state){.value = w->state.value};
    if (bm_log_reset(&w->log) && r->scan_lines(r->vcd, w->chunk.text, &w->log, &w->state.line))
        return true;
    bm_error ignored;
    w->state.line = 0;
    return bm_log_reset(&w->log) &&
           bm_vcd_scan_tokens(r->vcd, w->chunk.text, &w->state, &w->log, &ignored) == BM_OK;
}

static bm_status confirm(reading *r, worker *w, bm_error *err)
{
    const bool in_order = w->log.steps.count < 2 || w->log.steps.items[1].time >= r->held.time;
    if (!w->guessed || r->state.place != BM_VCD_BETWEEN || !in_order) {
        r->state.time = r->held.time;
        BM_NEED(bm_log_reset(&w->log), err);
        return bm_vcd_scan_tokens(r->vcd, w->chunk.text, &r->state, &w->log, err);
    }
    const bm_vcd_state before = r->state;
    r->state = w->state;
    r->state.line += before.line;
    w->state = before;
    return BM_OK;
}

/* Writers end every line, so a last word with nothing after it may be half of one. It is believed
 * only if it is "$end" or a later time, which half a time seldom is. Returns whether the latest
 * step is whole. */
static bool finish(reading *r, worker *w)
{
    const bm_span word = w->last_word;
    const bool is_time = word.size > 0 && word.bytes[0] == '#' && r->state.place == BM_VCD_BETWEEN;
    const bool cut_short = bm_input_cut_short(r->wave->input);
    bool believed = word.size == 0;
    if (!cut_short && (is_time || bm_vcd_word_is(word, "$end"))) {
        bm_error ignored;
        const uint64_t latest = BM_MAX(r->held.time, BM_LAST(w->log.steps).time);
        r->state.time = latest + (latest > 0);
        believed = bm_vcd_scan_tokens(r->vcd, word, &r->state, &w->log, &ignored) == BM_OK;
    }
    r->wave->truncated = cut_short || !believed || r->state.place != BM_VCD_BETWEEN;
    return is_time || !r->wave->truncated;
}

static bm_status use_turn(reading *r, worker *w, bm_error *err)
{
    BM_TRY(confirm(r, w, err));
    if (w->chunk.too_long)
        return bm_fail(err, BM_ERR_LIMIT, BM_ON_LINE(r->vcd->file, r->state.line),
                       "a word is longer than the limit of %d bytes", BM_MAX_WORD_BYTES);
    const bool keep_last_step = w->chunk.is_last && finish(r, w);
    BM_TRY(bm_log_join(&w->log, &r->held, &w->before, &r->wave->spool, err));
    return keep_last_step ? bm_log_spool_held(&r->held, &r->wave->spool, err) : BM_OK;
}

/* False if an earlier chunk failed. */
static bool wait_for_turn(reading *r, uint64_t index)
{
    pthread_mutex_lock(&r->lock);
    while (r->turn != index && !r->failed)
        pthread_cond_wait(&r->turn_passed, &r->lock);
    const bool go_on = !r->failed;
    pthread_mutex_unlock(&r->lock);
    return go_on;
}

static void pass_turn(reading *r, bm_status status)
{
    pthread_mutex_lock(&r->lock);
    r->turn++;
    r->failed |= status != BM_OK;
    pthread_cond_broadcast(&r->turn_passed);
    pthread_mutex_unlock(&r->lock);
}

static bm_status read_chunks(reading *r, worker *w, bm_error *err)
{
    for (;;) {
        bool taken;
        bm_status status = bm_chunker_take(&r->chunker, &w->chunk, &taken, err);
        if (!taken)
            return BM_OK;
        if (status == BM_OK) {
            set_last_word_aside(w);
            w->guessed = guess(r, w);
        }
        if (!wait_for_turn(r, w->chunk.index))
            return BM_OK;
        if (status == BM_OK)
            status = use_turn(r, w, err);
        pass_turn(r, status);
        BM_TRY(status);
        BM_TRY(bm_log_spool(&w->log, &w->before, &w->draft, &r->wave->spool, err));
    }
}

static bm_status work(void *context, size_t index, unsigned thread, bm_error *err)
{
    (void)index, (void)thread;
    worker w = {0};
    const bm_status status = read_chunks(context, &w, err);
    free(w.chunk.buffer.items);
    free(w.state.value.items);
    free(w.before.changes.items);
    bm_log_free(&w.log);
    bm_draft_free(&w.draft);
    return status;
}

/* Each block of the spool has an entry for every track, so many tracks call for long chunks. */
static size_t chunk_bytes_for(const bm_wave *wave, const bm_read_options *options)
{
    if (options->chunk_bytes)
        return options->chunk_bytes;
    const size_t in_proportion = wave->tracks.all.count * CHUNK_BYTES_PER_TRACK;
    return BM_MAX(SMALLEST_CHUNK, BM_MIN(in_proportion, LARGEST_CHUNK));
}

bm_status bm_vcd_read_values(bm_wave *wave, const bm_read_options *options, bm_error *err)
{
    bm_vcd *vcd = wave->reader;
    vcd->tracks = wave->tracks.all.items;
    BM_TRY(bm_codes_resolve(&vcd->codes, wave->tracks.first_of_signal, err));
    reading r = {
        .vcd = vcd,
        .wave = wave,
        .scan_lines = options->portable ? bm_vcd_scan_lines_portable : bm_vcd_line_scanner(),
        .chunker = bm_chunker_start(wave->input, chunk_bytes_for(wave, options)),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
        .state.line = vcd->line,
    };
    const bm_status status = bm_threads_run(options->threads, options->threads, work, &r, err);
    free(r.state.value.items);
    free(r.held.changes.items);
    return status;
}
