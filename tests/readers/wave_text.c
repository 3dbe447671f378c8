#include "wave_text.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    uint32_t var;
    bm_bits bits;
    char *shown; /* its latest value */
} variable;

typedef struct {
    FILE *out;
    wave_text_options options;
    bm_wave wave;
    bm_arena arena;
    BM_VEC(variable) variables;
    uint32_t *values; /* of each track */
    bool *changed;
    bm_changes *unread;
} printer;

static void print_scope(const printer *p, uint32_t index)
{
    const bm_scope *scope = &p->wave.header.scopes.items[index];
    if (index == BM_ROOT_SCOPE)
        return;
    print_scope(p, scope->parent);
    fprintf(p->out, "%s.", scope->name);
}

static void print_path(const printer *p, uint32_t var)
{
    print_scope(p, p->wave.header.vars.items[var].scope);
    fputs(p->wave.header.vars.items[var].name, p->out);
}

static bm_status want_variables(printer *p, bm_error *err)
{
    const bm_header *header = &p->wave.header;
    for (uint32_t var = 0; var < header->vars.count; var++) {
        const bm_slice slice = bm_header_whole(header, var);
        if (p->options.most_bits && slice.width > p->options.most_bits)
            continue;
        variable next = {.var = var, .shown = BM_NEW(&p->arena, char, slice.width + 1)};
        BM_TRY(bm_track_set_want(&p->wave.tracks, header, slice, p->options.unknowns, &next.bits,
                                 err));
        BM_NEED(next.shown && BM_PUSH(p->variables, next), err);
    }
    const size_t tracks = p->wave.tracks.all.count;
    p->values = BM_NEW(&p->arena, uint32_t, tracks);
    p->changed = BM_NEW(&p->arena, bool, tracks);
    p->unread = BM_NEW(&p->arena, bm_changes, tracks);
    BM_NEED(p->values && p->changed && p->unread, err);
    return BM_OK;
}

/* Returns whether the value is new. */
static bool update(const printer *p, const variable *v)
{
    char *digit = v->shown + p->wave.header.vars.items[v->var].width;
    bool is_new = false;
    for (const bm_bit_range *range = v->bits.ranges; range < v->bits.ranges + v->bits.count;
         range++) {
        const bm_track *track = &p->wave.tracks.all.items[range->track];
        const uint32_t value = p->values[range->track] >> range->shift;
        digit -= range->width;
        for (unsigned bit = 0; p->changed[range->track] && bit < range->width; bit++) {
            const bool unknown = p->options.unknowns && value >> track->width >> bit & 1;
            const char shown = "01x"[unknown ? 2 : value >> bit & 1];
            is_new |= digit[range->width - 1 - bit] != shown;
            digit[range->width - 1 - bit] = shown;
        }
    }
    return is_new;
}

static void print_step(const printer *p, uint64_t time)
{
    bool has_time = false;
    for (size_t i = 0; i < p->variables.count; i++) {
        const variable *v = &p->variables.items[i];
        if (!update(p, v))
            continue;
        if (!has_time)
            fprintf(p->out, "#%" PRIu64 "\n", time);
        has_time = true;
        print_path(p, v->var);
        fputc(' ', p->out);
        for (uint32_t bit = 0; bit < p->wave.header.vars.items[v->var].width; bit++)
            fputc(v->shown[bit] ? v->shown[bit] : '?', p->out);
        fputc('\n', p->out);
    }
}

static void print_block(const printer *p, bm_block block)
{
    const size_t tracks = p->wave.tracks.all.count;
    for (uint32_t track = 0; track < tracks; track++)
        p->unread[track] = bm_block_changes(&block, track);
    for (uint32_t step = 0; step < block.steps; step++) {
        for (uint32_t track = 0; track < tracks; track++) {
            bm_changes *unread = &p->unread[track];
            p->changed[track] = false;
            for (; unread->next < unread->end && bm_change_step(unread->next) == step;
                 unread->next += unread->stride) {
                p->values[track] = bm_change_value(unread->next);
                p->changed[track] = true;
            }
        }
        print_step(p, bm_time_at(block.times, step));
    }
}

static void print_wave(const printer *p)
{
    const bm_spool *spool = &p->wave.spool;
    for (size_t i = 0; i < p->variables.count; i++) {
        const uint32_t var = p->variables.items[i].var;
        print_path(p, var);
        fprintf(p->out, " %u\n", p->wave.header.vars.items[var].width);
    }
    for (size_t i = 0; i < spool->blocks.count; i++)
        print_block(p, bm_spool_block(spool, i));
    for (size_t i = 0; i < spool->gaps.count; i++)
        fprintf(p->out, "off %" PRIu64 " %" PRIu64 "\n", spool->gaps.items[i].off,
                BM_MIN(spool->gaps.items[i].on, spool->end));
    fprintf(p->out, "end %" PRIu64 "\n%s", spool->end, p->wave.truncated ? "truncated\n" : "");
}

static bm_status read_wave(printer *p, const char *path, bm_error *err)
{
    bm_span head;
    BM_TRY(bm_input_open(path, (bm_progress){0}, &p->wave.input, err));
    BM_TRY(bm_input_peek(p->wave.input, BM_HEAD_BYTES, &head, err));
    const bm_wave_format *format = bm_wave_format_of(head);
    if (!format)
        return bm_fail(err, BM_ERR_FORMAT, BM_IN_FILE(path), "not a waveform");
    BM_TRY(bm_wave_open(&p->wave, format, p->wave.input, err));
    BM_TRY(want_variables(p, err));
    return bm_wave_read(&p->wave, &p->options.read, err);
}

char *wave_text_of_file(const char *path, wave_text_options options)
{
    char *text = NULL;
    size_t size;
    printer p = {.out = open_memstream(&text, &size), .options = options};
    if (!p.out)
        abort();
    bm_error err;
    if (read_wave(&p, path, &err) == BM_OK)
        print_wave(&p);
    else
        fprintf(p.out, "error:%s\n", err.message + strcspn(err.message, ":") + 1);
    fclose(p.out);
    bm_wave_close(&p.wave);
    bm_arena_free(&p.arena);
    free(p.variables.items);
    return text;
}
