#include "model/rows.h"

#include <stdlib.h>
#include <string.h>

bm_value bm_count_value(uint64_t count)
{
    return (bm_value){count == BM_UNKNOWN ? BM_NOT_KNOWN : BM_KNOWN, true, count, (double)count};
}

bm_value bm_real_value(double real)
{
    return (bm_value){real >= 0 ? BM_KNOWN : BM_NOT_KNOWN, .real = real};
}

bm_value bm_ratio_value(uint64_t part, uint64_t whole)
{
    if (part == BM_UNKNOWN || whole == BM_UNKNOWN)
        return (bm_value){.state = BM_NOT_KNOWN};
    return whole ? bm_real_value((double)part / (double)whole) : (bm_value){.state = BM_EMPTY};
}

bm_value bm_values_merged(bm_merge_rule rule, bm_value sum, bm_value more)
{
    if (sum.state == BM_EMPTY)
        return more;
    if (more.state == BM_EMPTY || sum.state != BM_KNOWN || rule == BM_FIRST || rule == BM_KEY)
        return sum;
    if (more.state != BM_KNOWN)
        return more;
    const bool are_whole = sum.is_whole && more.is_whole;
    if (rule == BM_ADD) {
        bm_count_add(&sum.count, more.count);
        return are_whole ? bm_count_value(sum.count) : bm_real_value(sum.real + more.real);
    }
    const bool is_larger = are_whole ? more.count > sum.count : more.real > sum.real;
    return is_larger == (rule == BM_LARGEST) ? more : sum;
}

bm_row_scope bm_result_scope(const bm_result *result)
{
    return (bm_row_scope){.result = (bm_result *)result, .part = BM_BOTH_DIRECTIONS};
}

bm_row_scope bm_port_scope(const bm_result *result, const bm_port *port)
{
    bm_row_scope scope = bm_result_scope(result);
    scope.port = (bm_port *)port;
    scope.identity = &scope.port->identity;
    bm_enter_counts(&scope, &scope.port->total, scope.port->details);
    return scope;
}

bm_row_scope bm_arbiter_scope(const bm_result *result, const bm_arbiter *arbiter)
{
    bm_row_scope scope = bm_result_scope(result);
    scope.arbiter = (bm_arbiter *)arbiter;
    scope.identity = &scope.arbiter->identity;
    bm_enter_arbiter_counts(&scope, &scope.arbiter->total);
    return scope;
}

void bm_enter_counts(bm_row_scope *scope, bm_port_counts *counts, bm_flow_detail *details)
{
    scope->counts = counts;
    scope->period = &counts->period;
    scope->details = details;
}

void bm_enter_direction(bm_row_scope *scope, size_t direction)
{
    scope->part = direction;
    scope->flow = &scope->counts->flows[direction];
    scope->detail = scope->details ? &scope->details[direction] : NULL;
}

void bm_enter_arbiter_counts(bm_row_scope *scope, bm_arbiter_counts *counts)
{
    scope->arbiter_counts = counts;
    scope->period = &counts->period;
}

void bm_enter_master(bm_row_scope *scope, size_t master)
{
    const bool is_total = scope->arbiter_counts == &scope->arbiter->total;
    scope->part = master;
    scope->master = is_total ? &scope->arbiter->masters[master] : NULL;
    scope->master_cycles = &scope->arbiter_counts->masters[master];
}

bool *bm_row_flag(const bm_row *row, const bm_row_scope *scope)
{
    return row->flag.owner ? (bool *)((char *)scope->owners[row->flag.owner] + row->flag.offset)
                           : NULL;
}

static bool is_in_scope(const bm_row *row, const bm_row_scope *scope)
{
    return !row->owner || scope->owners[row->owner];
}

bm_state bm_row_state(const bm_row *row, const bm_row_scope *scope)
{
    if (!is_in_scope(row, scope) || (row->type == BM_ROW_RUN && scope->result->runs.count == 0))
        return BM_ABSENT;
    const bm_state state = row->state ? row->state(scope) : BM_KNOWN;
    const bool *is_measured = bm_row_flag(row, scope);
    return state == BM_KNOWN && is_measured && !*is_measured ? BM_NOT_MEASURED : state;
}

bm_value bm_row_value(const bm_row *row, const bm_row_scope *scope)
{
    switch (row->type) {
    case BM_ROW_DERIVED:
        return row->derive(scope, row);
    case BM_ROW_REAL:
        return bm_real_value(*(const double *)bm_row_member(row, scope));
    case BM_ROW_LIST:
        return bm_count_value(bm_row_length(row, scope));
    default:
        return bm_count_value(*(const uint64_t *)bm_row_member(row, scope));
    }
}

size_t bm_row_choice(const bm_row *row, const bm_row_scope *scope)
{
    const void *member = bm_row_member(row, scope);
    return row->size == 1 ? *(const uint8_t *)member : *(const unsigned *)member;
}

/* The member has its own type of items, so it is copied rather than cast. */
static bm_items items_of(const bm_row *row, const bm_row_scope *scope)
{
    bm_items list;
    memcpy(&list, bm_row_member(row, scope), sizeof list);
    return list;
}

size_t bm_row_length(const bm_row *row, const bm_row_scope *scope)
{
    return row->length ? row->length(scope) : items_of(row, scope).count;
}

bm_row_scope bm_row_enter(const bm_row *row, const bm_row_scope *scope, size_t index)
{
    bm_row_scope inner = *scope;
    if (row->size)
        inner.item = row->type == BM_ROW_LIST ? items_of(row, scope).items + index * row->size
                                              : bm_row_member(row, scope);
    if (row->enter)
        row->enter(&inner, index);
    return inner;
}

bool bm_row_push(const bm_row *row, const bm_row_scope *scope)
{
    bm_items list = items_of(row, scope);
    if (list.count == list.capacity &&
        !bm_vec_grow(&list.items, &list.capacity, list.count + 1, row->size))
        return false;
    memset(list.items + list.count++ * row->size, 0, row->size);
    memcpy(bm_row_member(row, scope), &list, sizeof list);
    return true;
}

void bm_row_free(const bm_row *row, const bm_row_scope *scope)
{
    const bool is_list = row->type == BM_ROW_LIST;
    const bool has_items = is_list || row->type == BM_ROW_TEXTS || row->type == BM_ROW_COUNTS ||
                           row->type == BM_ROW_HISTOGRAM;
    if (!(has_items || row->type == BM_ROW_GROUP) || !is_in_scope(row, scope) || row->length)
        return;
    const size_t inner_scopes = is_list ? bm_row_length(row, scope) : row->type == BM_ROW_GROUP;
    for (size_t i = 0; i < inner_scopes && row->merge != BM_SKIP; i++) {
        const bm_row_scope inner = bm_row_enter(row, scope, i);
        bm_rows_free(row->rows, &inner);
    }
    if (has_items) {
        free(items_of(row, scope).items);
        memset(bm_row_member(row, scope), 0, sizeof(bm_items));
    }
}

void bm_rows_free(const bm_row *rows, const bm_row_scope *scope)
{
    for (; rows->type; rows++)
        bm_row_free(rows, scope);
}
