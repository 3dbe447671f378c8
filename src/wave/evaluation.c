/* Works out the values of expressions, at each step in which one of their signals changes, and
 * makes the spool again with them. Unknown values spread as they do in Verilog. */
#include "wave/expression.h"
#include "wave/sampler.h"

#include <stdlib.h>

typedef struct {
    uint64_t ones; /* an unknown bit is 0 here */
    bool is_unknown;
} value;

typedef struct {
    const bm_expression *expression;
    bm_cursor *cursors; /* for each range of each signal, in the order of the terms */
    size_t cursor_count;
    value *stack, last;
} evaluator;

typedef struct {
    bm_wave *wave;
    bm_arena arena;
    BM_VEC(evaluator) evaluators;
    bm_bytes *made;    /* the changes of each track of an expression, in one block */
    bm_bytes *changes; /* of every track: those, or a view of the old block */
    bm_block_builder builder;
    bm_spool spool;
} evaluation;

static value either(value a, value b)
{
    return (value){a.ones || b.ones, !a.ones && !b.ones && (a.is_unknown || b.is_unknown)};
}

static value negation(value a)
{
    return (value){!a.ones && !a.is_unknown, !a.ones && a.is_unknown};
}

static value combine(enum bm_operation operation, value a, value b)
{
    if (operation == BM_OP_OR)
        return either(a, b);
    if (operation == BM_OP_AND)
        return negation(either(negation(a), negation(b)));
    if (a.is_unknown || b.is_unknown)
        return (value){0, true};
    const bool outcomes[] = {[BM_OP_EQUAL] = a.ones == b.ones,
                             [BM_OP_UNEQUAL] = a.ones != b.ones,
                             [BM_OP_AT_MOST] = a.ones <= b.ones,
                             [BM_OP_AT_LEAST] = a.ones >= b.ones,
                             [BM_OP_LESS] = a.ones<b.ones, [BM_OP_MORE] = a.ones> b.ones};
    return (value){outcomes[operation], false};
}

/* The value once the changes of this step are made. */
static value evaluate(const evaluator *e, uint32_t step)
{
    value *top = e->stack;
    bm_cursor *cursor = e->cursors;
    for (size_t i = 0; i < e->expression->term_count; i++) {
        const bm_term *term = &e->expression->terms[i];
        if (term->operation == BM_OP_NOT) {
            *top = negation(*top);
        } else if (term->operation > BM_OP_NOT) {
            top--;
            *top = combine(term->operation, top[0], top[1]);
        } else {
            *++top = (value){term->constant, false};
            for (uint32_t at = 0; at < term->slice.width; at += cursor++->range.width) {
                top->ones |= (uint64_t)bm_cursor_read(cursor, step + 1) << at;
                top->is_unknown |= bm_cursor_is_unknown(cursor);
            }
        }
    }
    return *top;
}

static bool add_change(evaluation *all, const evaluator *e, uint32_t step)
{
    const bm_header *header = &all->wave->header;
    const bm_track_set *tracks = &all->wave->tracks;
    const uint32_t signal = header->parts.items[header->vars.items[e->expression->var].first_part];
    for (uint32_t i = tracks->first_of_signal[signal]; i != BM_NONE;
         i = tracks->all.items[i].next) {
        const bm_track *track = &tracks->all.items[i];
        const bm_bit_range whole = {.track = i, .width = track->width};
        bm_bytes *made = &all->made[i];
        if (!BM_RESERVE(*made, made->count + BM_CHANGE_SLACK))
            return false;
        bm_change_write(made->items + made->count, step,
                        e->last.is_unknown ? bm_range_unknown_mask(track, whole)
                                           : e->last.ones >> track->lsb & track->mask);
        made->count += track->change_bytes;
        all->changes[i] = *made;
    }
    return true;
}

static bool evaluate_block(evaluation *all, evaluator *e, const bm_block *block)
{
    for (size_t i = 0; i < e->cursor_count; i++)
        bm_cursor_load(&e->cursors[i], block);
    for (uint32_t step = 0; step < block->steps;) {
        const value now = evaluate(e, step);
        if (now.ones != e->last.ones || now.is_unknown != e->last.is_unknown) {
            e->last = now;
            if (!add_change(all, e, step))
                return false;
        }
        step = block->steps;
        for (const bm_cursor *c = e->cursors; c < e->cursors + e->cursor_count; c++)
            if (c->changes.next < c->changes.end)
                step = BM_MIN(step, bm_change_step(c->changes.next));
    }
    return true;
}

static bm_status copy_block(evaluation *all, const bm_block *block, bm_error *err)
{
    for (uint32_t track = 0; track < all->wave->tracks.all.count; track++) {
        const bm_changes old = bm_block_changes(block, track);
        all->changes[track] = (bm_bytes){(uint8_t *)old.next, (size_t)(old.end - old.next), 0};
        all->made[track].count = 0;
    }
    for (size_t i = 0; i < all->evaluators.count; i++)
        BM_NEED(evaluate_block(all, &all->evaluators.items[i], block), err);
    return bm_spool_put_tracks(&all->spool, block->times, block->steps, all->changes, NULL,
                               &all->builder, err);
}

static bool add_evaluator(evaluation *all, const bm_expression *expression)
{
    size_t ranges = 0;
    for (size_t i = 0; i < expression->term_count; i++)
        ranges += expression->terms[i].bits.count;
    evaluator e = {.expression = expression,
                   .cursors = BM_NEW(&all->arena, bm_cursor, ranges),
                   .stack = BM_NEW(&all->arena, value, expression->term_count + 1),
                   .last = {0, true}};
    for (size_t i = 0; e.cursors && i < expression->term_count; i++)
        for (uint32_t range = 0; range < expression->terms[i].bits.count; range++)
            e.cursors[e.cursor_count++] =
                bm_cursor_on(&all->wave->tracks, expression->terms[i].bits.ranges[range]);
    return e.cursors && e.stack && BM_PUSH(all->evaluators, e);
}

static bm_status copy_spool(evaluation *all, bm_error *err)
{
    const bm_spool *old = &all->wave->spool;
    all->made = BM_NEW(&all->arena, bm_bytes, old->tracks->all.count);
    all->changes = BM_NEW(&all->arena, bm_bytes, old->tracks->all.count);
    BM_NEED(all->made && all->changes, err);
    for (const bm_expression *next = all->wave->header.expressions; next; next = next->next)
        BM_NEED(add_evaluator(all, next), err);
    BM_TRY(bm_spool_init(&all->spool, old->tracks, old->progress, err));
    for (size_t index = 0; index < old->blocks.count; index++) {
        const bm_block block = bm_spool_block(old, index);
        BM_TRY(copy_block(all, &block, err));
    }
    for (size_t i = 0; i < old->gaps.count; i++)
        BM_NEED(BM_PUSH(all->spool.gaps, old->gaps.items[i]), err);
    BM_TRY(bm_spool_seal(&all->spool, err));
    all->spool.tick = old->tick;
    all->spool.start = old->start;
    return BM_OK;
}

bm_status bm_expressions_evaluate(bm_wave *wave, bm_error *err)
{
    if (!wave->header.expressions)
        return BM_OK;
    evaluation all = {.wave = wave};
    const bm_status status = copy_spool(&all, err);
    bm_spool_free(status == BM_OK ? &wave->spool : &all.spool);
    if (status == BM_OK)
        wave->spool = all.spool;
    for (size_t i = 0; all.made && i < wave->tracks.all.count; i++)
        free(all.made[i].items);
    free(all.evaluators.items);
    bm_block_builder_free(&all.builder);
    bm_arena_free(&all.arena);
    return status;
}
