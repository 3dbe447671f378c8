/* Each file fills the same spool, whose blocks are put in order of time when it is sealed. */
#include "wave/parts.h"

#include "wave/expression.h"
#include "wave/foreign.h"
#include "wave/paths.h"

#include <stdlib.h>

/* How many steps of a block show how far apart steps may be. */
enum { STEPS_AT_SEAM = 256 };

typedef struct {
    const char *name;
    uint64_t start, end;
    size_t order, blocks;
} part;

typedef struct {
    bm_wave *wave;
    const bm_read_options *options;
    BM_VEC(part) parts;
    BM_VEC(bm_gap) gaps;
    size_t blocks_noted;
} joiner;

/* Notes what the latest file added to the spool, and sets its gaps aside. */
static bm_status note_part(joiner *j, const char *name, bm_error *err)
{
    bm_spool *spool = &j->wave->spool;
    part next = {name, .start = UINT64_MAX, .order = j->parts.count};
    for (; j->blocks_noted < spool->blocks.count; j->blocks_noted++) {
        const bm_block_place *place = &spool->blocks.items[j->blocks_noted];
        next.start = BM_MIN(next.start, place->first_time);
        next.end = BM_MAX(next.end, place->last_time);
        next.blocks++;
    }
    for (size_t i = 0; i < spool->gaps.count; i++)
        BM_NEED(BM_PUSH(j->gaps, spool->gaps.items[i]), err);
    spool->gaps.count = 0;
    BM_NEED(next.blocks == 0 || BM_PUSH(j->parts, next), err);
    return BM_OK;
}

/* Gives the other file's signal the tracks of one of the first file's, once. */
static void share_tracks(const bm_wave *first, uint32_t signal, bm_wave *other, uint32_t its_signal,
                         bool *is_shared)
{
    uint32_t *head = &other->tracks.first_of_signal[its_signal];
    for (uint32_t track = first->tracks.first_of_signal[signal];
         track != BM_NONE && !is_shared[track]; track = first->tracks.all.items[track].next) {
        other->tracks.all.items[track].next = *head;
        *head = track;
        is_shared[track] = true;
    }
}

/* The other file's variable that has the same name and is made of signals of the same widths. */
static bool find_twin(const bm_header *first, uint32_t var, const char *path,
                      const bm_header *other, const uint32_t **signals)
{
    bm_slice slice;
    bm_error ignored;
    const bm_var *own = &first->vars.items[var];
    if (bm_path_find(other, path, BM_NOWHERE, &slice, &ignored) != BM_OK ||
        slice.width != own->width || other->vars.items[slice.var].width != own->width)
        return false;
    *signals = other->parts.items + other->vars.items[slice.var].first_part;
    for (uint32_t i = 0; i < bm_header_part_count(first, var); i++)
        if (other->widths.items[(*signals)[i]] !=
            first->widths.items[first->parts.items[own->first_part + i]])
            return false;
    return true;
}

static bm_status share_var(const bm_wave *first, uint32_t var, bm_wave *other, bool *is_shared,
                           bm_error *err)
{
    const bm_header *header = &first->header;
    const uint32_t *own = header->parts.items + header->vars.items[var].first_part, *twin = NULL;
    for (uint32_t i = 0, count = bm_header_part_count(header, var); i < count; i++) {
        const uint32_t track = first->tracks.first_of_signal[own[i]];
        if (track == BM_NONE || is_shared[track])
            continue;
        if (!twin) {
            const char *path = bm_path_with_range(header, var, &other->tracks.arena);
            BM_NEED(path, err);
            if (!find_twin(header, var, path, &other->header, &twin))
                return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(bm_input_name(other->input)),
                               "this has no signal %s, as %s has, so they are not parts of one "
                               "run; analyse each, and use `busmeter merge`",
                               path, bm_input_name(first->input));
        }
        share_tracks(first, own[i], other, twin[i], is_shared);
    }
    return BM_OK;
}

/* The other file gets the same tracks, in the same order, since they number a block's entries. */
static bm_status want_the_same(const bm_wave *first, bm_wave *other, bm_error *err)
{
    if (other->tick != first->tick)
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(bm_input_name(other->input)),
                       "its timescale differs from that of %s, so they are not parts of one run",
                       bm_input_name(first->input));
    const size_t count = first->tracks.all.count;
    bool *is_shared = BM_NEW(&other->tracks.arena, bool, count + 1);
    BM_NEED(is_shared, err);
    for (size_t track = 0; track < count; track++)
        BM_NEED(BM_PUSH(other->tracks.all, first->tracks.all.items[track]), err);
    for (uint32_t var = 0; var < first->header.vars.count; var++)
        if (!bm_expression_of(&first->header, var))
            BM_TRY(share_var(first, var, other, is_shared, err));
    return BM_OK;
}

/* Lends the spool to a wave of another file. */
static bm_status read_into(joiner *j, bm_wave *other, bm_error *err)
{
    other->spool = j->wave->spool;
    const bm_status status = bm_wave_read_values(other, j->options, err);
    j->wave->spool = other->spool;
    other->spool = (bm_spool){0};
    j->wave->truncated |= other->truncated;
    j->wave->lacks_gaps |= other->lacks_gaps;
    j->wave->reached_dump_limit |= other->reached_dump_limit;
    return status;
}

/* Verilator's rollover writes the names into the first file only. */
static bool is_values_only(const bm_wave *first, bm_span head)
{
    size_t at = 0;
    while (at < head.size && (head.bytes[at] == '\n' || head.bytes[at] == '\r'))
        at++;
    return first->format == &bm_vcd_format && (at == head.size || head.bytes[at] == '#');
}

static bm_status read_part(joiner *j, const char *path, bm_wave *other, bm_error *err)
{
    bm_span head;
    BM_TRY(bm_input_open(path, (bm_progress){0}, &other->input, err));
    BM_TRY(bm_input_unpack(&other->input, err));
    BM_TRY(bm_input_peek(other->input, BM_HEAD_BYTES, &head, err));
    if (is_values_only(j->wave, head)) {
        bm_wave sequel = *j->wave;
        sequel.input = other->input;
        return read_into(j, &sequel, err);
    }
    const bm_wave_format *format = bm_wave_format_of(head);
    if (!format) {
        BM_TRY(bm_foreign_check(path, head, err));
        return bm_fail(err, BM_ERR_FORMAT, BM_IN_FILE(path),
                       "this is not a waveform, and only the waveforms of one run can be joined");
    }
    BM_TRY(bm_wave_open(other, format, other->input, err));
    BM_TRY(want_the_same(j->wave, other, err));
    return read_into(j, other, err);
}

static int by_start(const void *a, const void *b)
{
    const part *x = a, *y = b;
    if (x->start != y->start)
        return BM_ORDER(x->start, y->start);
    return x->end != y->end ? BM_ORDER(x->end, y->end) : BM_ORDER(x->order, y->order);
}

static int by_off(const void *a, const void *b)
{
    return BM_ORDER(((const bm_gap *)a)->off, ((const bm_gap *)b)->off);
}

/* The longest distance between two steps of one block, near where block `seam` starts. */
static uint64_t longest_step_near(const bm_spool *spool, size_t seam)
{
    uint64_t longest = 0;
    for (size_t i = seam - BM_MIN(seam, 2); i < BM_MIN(seam + 2, spool->blocks.count); i++) {
        const bm_block block = bm_spool_block(spool, i);
        const uint32_t count = BM_MIN(block.steps, STEPS_AT_SEAM);
        const uint32_t first = i < seam ? block.steps - count : 0;
        for (uint32_t step = first + 1; step < first + count; step++)
            longest =
                BM_MAX(longest, bm_time_at(block.times, step) - bm_time_at(block.times, step - 1));
    }
    return longest;
}

/* Time between two files is a gap unless steps are as far apart within them. */
static bm_status check_seam(joiner *j, const part *before, const part *after, size_t seam,
                            bm_error *err)
{
    const bm_zs tick = j->wave->tick;
    if (after->start < before->end)
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(after->name),
                       "this starts at %s, before %s ends at %s, so they are not parts of one "
                       "run; analyse each, and use `busmeter merge`",
                       bm_label_moment((uint64_t)(after->start * tick / BM_ZS_PER_PS)).text,
                       before->name,
                       bm_label_moment((uint64_t)(before->end * tick / BM_ZS_PER_PS)).text);
    if (after->start - before->end > longest_step_near(&j->wave->spool, seam)) {
        BM_NEED(BM_PUSH(j->gaps, (bm_gap){before->end, after->start}), err);
        j->wave->ticks_between_parts += after->start - before->end;
    }
    return BM_OK;
}

/* A file that ends with dumping off stays off until the next one starts. */
static bm_status join_gaps(joiner *j, bm_error *err)
{
    bm_spool *spool = &j->wave->spool;
    BM_SORT(j->gaps, by_off);
    const part *next = j->parts.items, *end = next + j->parts.count;
    for (size_t i = 0; i < j->gaps.count; i++) {
        bm_gap gap = j->gaps.items[i];
        while (next < end && next->start <= gap.off)
            next++;
        gap.on = next < end ? BM_MIN(gap.on, next->start) : gap.on;
        if (spool->gaps.count > 0 && gap.off < BM_LAST(spool->gaps).on)
            BM_LAST(spool->gaps).on = BM_MAX(BM_LAST(spool->gaps).on, gap.on);
        else
            BM_NEED(BM_PUSH(spool->gaps, gap), err);
    }
    return BM_OK;
}

static bm_status join(joiner *j, bm_error *err)
{
    BM_TRY(note_part(j, bm_input_name(j->wave->input), err));
    for (size_t i = 0; i < j->options->more_count; i++) {
        bm_wave other = {0};
        const bm_status status = read_part(j, j->options->more_paths[i], &other, err);
        bm_wave_close(&other);
        BM_TRY(status);
        BM_TRY(note_part(j, j->options->more_paths[i], err));
    }
    BM_TRY(bm_spool_seal(&j->wave->spool, err));
    BM_SORT(j->parts, by_start);
    for (size_t i = 1, seam = 0; i < j->parts.count; i++) {
        seam += j->parts.items[i - 1].blocks;
        BM_TRY(check_seam(j, &j->parts.items[i - 1], &j->parts.items[i], seam, err));
    }
    return j->parts.count > 0 ? join_gaps(j, err) : BM_OK;
}

bm_status bm_parts_read(bm_wave *wave, const bm_read_options *options, bm_error *err)
{
    joiner j = {.wave = wave, .options = options};
    const bm_status status = join(&j, err);
    free(j.parts.items);
    free(j.gaps.items);
    return status;
}
