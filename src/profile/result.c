#include "profile/result.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bm_result *bm_result_new(const char *file, const char *source)
{
    bm_result *result = calloc(1, sizeof *result);
    if (!result)
        return NULL;
    result->source = source;
    result->file = bm_text_clean(&result->arena, file, strlen(file));
    if (!result->file) {
        bm_result_free(result);
        return NULL;
    }
    return result;
}

static void free_identity(bm_identity *identity)
{
    free(identity->aliases.items);
    free(identity->signals.items);
}

static void free_port(bm_port *port)
{
    free_identity(&port->identity);
    for (bm_flow_detail *detail = port->details; detail < port->details + BM_DIRECTIONS; detail++) {
        free(detail->latencies.counts.items);
        free(detail->burst_beats.counts.items);
        free(detail->by_id.items);
        free(detail->by_range.items);
    }
    free(port->windows.items);
    free(port->slowest.items);
    free(port->waited_while.items);
}

void bm_result_keep(bm_result *result, size_t ports, size_t arbiters)
{
    for (; result->ports.count > ports; result->ports.count--)
        free_port(&BM_LAST(result->ports));
    for (; result->arbiters.count > arbiters; result->arbiters.count--) {
        free_identity(&BM_LAST(result->arbiters).identity);
        free(BM_LAST(result->arbiters).windows.items);
    }
}

void bm_result_free(bm_result *result)
{
    if (!result)
        return;
    bm_result_keep(result, 0, 0);
    free(result->ports.items);
    free(result->arbiters.items);
    free(result->warnings.items);
    free(result->findings.items);
    bm_arena_free(&result->arena);
    free(result);
}

bm_status bm_result_say(bm_result *result, bm_texts *list, bm_error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *raw = bm_arena_vprintf(&result->arena, format, arguments);
    va_end(arguments);
    const char *sentence = raw ? bm_text_clean(&result->arena, raw, strlen(raw)) : NULL;
    BM_NEED(sentence && BM_PUSH(*list, sentence), err);
    return BM_OK;
}

bm_arbiter *bm_result_add_arbiter(bm_result *result, const char *name, size_t master_count)
{
    const bm_arbiter arbiter = {
        .identity.name = bm_text_clean(&result->arena, name, strlen(name)),
        .master_count = master_count,
        .masters = BM_NEW(&result->arena, bm_master, master_count),
        .total.masters = BM_NEW(&result->arena, bm_master_cycles, master_count),
    };
    if (!arbiter.identity.name || !arbiter.masters || !arbiter.total.masters)
        return NULL;
    for (size_t i = 0; i < master_count; i++) {
        arbiter.masters[i] = (bm_master){.name = bm_arena_printf(&result->arena, "%zu", i),
                                         .longest_wait_ps = BM_UNKNOWN,
                                         .parked_cycles = BM_UNKNOWN};
        if (!arbiter.masters[i].name)
            return NULL;
    }
    return BM_PUSH(result->arbiters, arbiter) ? &BM_LAST(result->arbiters) : NULL;
}

static void add(uint64_t *sum, uint64_t more)
{
    *sum = *sum == BM_UNKNOWN || more == BM_UNKNOWN ? BM_UNKNOWN : *sum + more;
}

static void add_period(bm_period *sum, const bm_period *more)
{
    if (sum->end_ps == 0)
        sum->start_ps = more->start_ps;
    sum->end_ps = more->end_ps;
    add(&sum->measured_ps, more->measured_ps);
    add(&sum->cycles, more->cycles);
    add(&sum->reset_cycles, more->reset_cycles);
    add(&sum->unknown_cycles, more->unknown_cycles);
}

void bm_flow_add(bm_flow *sum, const bm_flow *more)
{
    if (more->transactions && (!sum->transactions || more->latency_min < sum->latency_min))
        sum->latency_min = more->latency_min;
    sum->latency_max = BM_MAX(sum->latency_max, more->latency_max);
    add(&sum->latency_sum, more->latency_sum);
    add(&sum->transactions, more->transactions);
    add(&sum->beats, more->beats);
    add(&sum->bytes, more->bytes);
    add(&sum->errors, more->errors);
}

void bm_port_counts_add(bm_port_counts *sum, const bm_port_counts *more)
{
    add_period(&sum->period, &more->period);
    add(&sum->busy_cycles, more->busy_cycles);
    add(&sum->packets, more->packets);
    add(&sum->stall_cycles, more->stall_cycles);
    for (size_t direction = 0; direction < BM_DIRECTIONS; direction++)
        bm_flow_add(&sum->flows[direction], &more->flows[direction]);
}

void bm_arbiter_counts_add(bm_arbiter_counts *sum, const bm_arbiter_counts *more,
                           size_t master_count)
{
    add_period(&sum->period, &more->period);
    add(&sum->owned_cycles, more->owned_cycles);
    for (size_t i = 0; i < master_count; i++) {
        bm_master_cycles *master = &sum->masters[i];
        add(&master->owned_cycles, more->masters[i].owned_cycles);
        add(&master->unrequested_cycles, more->masters[i].unrequested_cycles);
        add(&master->wait_cycles, more->masters[i].wait_cycles);
        master->longest_wait_cycles =
            BM_MAX(master->longest_wait_cycles, more->masters[i].longest_wait_cycles);
    }
}

bool bm_identity_matches(const bm_identity *identity, const char *glob)
{
    bool matches = bm_text_glob(glob, identity->name);
    for (size_t i = 0; i < identity->aliases.count && !matches; i++)
        matches = bm_text_glob(glob, identity->aliases.items[i]);
    return matches;
}

size_t bm_arbiter_blocker(const bm_arbiter *arbiter, size_t master)
{
    const uint64_t *behind = arbiter->masters[master].waited_behind;
    size_t most = SIZE_MAX;
    for (size_t i = 0; behind && i < arbiter->master_count; i++)
        if (behind[i] > (most == SIZE_MAX ? 0 : behind[most]))
            most = i;
    return most;
}

static double speed_of(const bm_port_counts *window)
{
    const bm_flow flow = bm_port_flow(window);
    return bm_period_rate(&window->period, flow.bytes == BM_UNKNOWN ? flow.beats : flow.bytes);
}

static bool is_whole(const bm_port_counts *window, uint64_t most_cycles)
{
    const bm_period *period = &window->period;
    return (period->reset_cycles == 0 || period->reset_cycles == BM_UNKNOWN) &&
           period->cycles >= most_cycles / 2;
}

bool bm_port_extremes(const bm_port *port, const bm_port_counts **best,
                      const bm_port_counts **worst)
{
    const bm_port_counts *windows = port->windows.items;
    uint64_t most_cycles = 0;
    bool any_whole = false;
    for (size_t i = 0; i < port->windows.count; i++)
        most_cycles = BM_MAX(most_cycles, windows[i].period.cycles);
    for (size_t i = 0; i < port->windows.count; i++)
        any_whole |= is_whole(&windows[i], most_cycles);

    *best = *worst = NULL;
    for (size_t i = 0; i < port->windows.count; i++) {
        const double speed = speed_of(&windows[i]);
        if (speed < 0 || (any_whole && !is_whole(&windows[i], most_cycles)))
            continue;
        *best = !*best || speed > speed_of(*best) ? &windows[i] : *best;
        *worst = !*worst || speed < speed_of(*worst) ? &windows[i] : *worst;
    }
    return *best != NULL;
}

bm_flow bm_port_flow(const bm_port_counts *counts)
{
    bm_flow both = counts->flows[BM_READ];
    bm_flow_add(&both, &counts->flows[BM_WRITE]);
    return both;
}

double bm_period_rate(const bm_period *period, uint64_t count)
{
    if (count == BM_UNKNOWN || period->measured_ps == 0 || period->measured_ps == BM_UNKNOWN)
        return -1;
    return (double)count * 1e12 / (double)period->measured_ps;
}
