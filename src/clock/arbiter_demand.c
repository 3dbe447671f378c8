/* From an arbiter's request and grant lines to tenures. */
#include "base/map.h"
#include "clock/gaps.h"
#include "clock/line.h"
#include "clock/sources.h"

/* What one master's tenures show of the timing. */
typedef struct {
    bm_gaps delays;  /* from a request to the grant that answered it */
    bm_gaps rests;   /* from the end of a tenure to the next request */
    bm_gaps returns; /* from the end of a tenure to the next one */
} master_timing;

typedef struct {
    bm_demand *demand;
    const bm_arbiter *arbiter;
    const bm_activity *activity;
    const bm_arbiter_activity *lines;
    bool parks; /* then a master with no port works only while it requests */
    master_timing *timings;
} arbiter_reader;

typedef struct {
    bm_line grant;
    bm_line request, busy; /* a granted cycle is work if either is high */
    bm_line asking;        /* the request again, read a run at a time */
    int64_t asked_from, asked_to;
    bm_tenure last;
} master_lines;

/* NULL unless the master's port tells when it has a transfer under way. */
static const bm_strip *busy_strip(const arbiter_reader *reader, size_t master)
{
    const uint32_t index = reader->lines->masters[master].port;
    const bm_port_activity *port = index == BM_NONE ? NULL : &reader->activity->ports[index];
    const bool tells = port && port->recorded && port->clock == reader->lines->clock;
    return tells ? &port->strips[BM_BUSY] : NULL;
}

static int64_t first_high(bm_line *lines, size_t count, int64_t cycle)
{
    int64_t first = BM_NEVER;
    for (size_t i = 0; i < count; i++) {
        const int64_t high = bm_line_high(&lines[i], cycle);
        first = BM_MIN(first, high);
    }
    return first;
}

static int64_t first_all_low(bm_line *lines, size_t count, int64_t cycle)
{
    for (size_t i = 0, low_in_a_row = 0; low_in_a_row < count; i = (i + 1) % count) {
        const int64_t low = bm_line_low(&lines[i], cycle);
        low_in_a_row = low == cycle ? low_in_a_row + 1 : 1;
        cycle = low;
    }
    return cycle;
}

/* Whether lulls, in which nobody asks, nearly always end with a grant still high. */
static bool grant_outlasts_lulls(bm_line *requests, bm_line *grants, size_t count)
{
    enum { SHORTEST_LULL = 4, EXCEPTION_ONE_IN = 20 };
    uint64_t lulls = 0, granted = 0;
    for (int64_t asked = first_high(requests, count, 0); asked != BM_NEVER;) {
        const int64_t quiet = first_all_low(requests, count, asked);
        asked = first_high(requests, count, quiet);
        if (asked == BM_NEVER || asked - quiet < SHORTEST_LULL)
            continue;
        lulls++;
        granted += first_high(grants, count, asked - 1) == asked - 1;
    }
    return lulls > 0 && lulls - granted <= lulls / EXCEPTION_ONE_IN;
}

/* The other way to work is to drop the request as soon as it is granted. */
static bool requests_are_held(const arbiter_reader *reader, bm_line *scratch)
{
    enum { CYCLES_TO_DROP = 2 };
    uint64_t requests = 0, served_cycles = 0;
    for (size_t i = 0; i < reader->arbiter->master_count; i++) {
        const bm_master_counts *counts = &reader->arbiter->total.masters[i];
        served_cycles += counts->owned_cycles - counts->unrequested_cycles;
        bm_line_open(scratch, &reader->lines->masters[i].request);
        for (; scratch->from != BM_NEVER; bm_line_next_run(scratch))
            requests++;
    }
    return served_cycles > CYCLES_TO_DROP * requests;
}

static uint64_t unexplained_cycles(const arbiter_reader *reader)
{
    uint64_t cycles = 0;
    for (size_t i = 0; i < reader->arbiter->master_count; i++)
        if (!busy_strip(reader, i))
            cycles += reader->arbiter->total.masters[i].unrequested_cycles;
    return cycles;
}

/* Decides what a grant with no request means for the masters that have no port to tell. */
static bm_status judge_parking(arbiter_reader *reader, bm_notes *notes, bm_error *err)
{
    const uint64_t cycles = unexplained_cycles(reader);
    if (cycles == 0)
        return BM_OK;
    const size_t count = reader->arbiter->master_count;
    bm_line *lines = BM_NEW(&reader->demand->arena, bm_line, 2 * count);
    BM_NEED(lines, err);
    for (size_t i = 0; i < count; i++) {
        bm_line_open(&lines[i], &reader->lines->masters[i].request);
        bm_line_open(&lines[count + i], &reader->lines->masters[i].grant);
    }
    const bool outlasts = grant_outlasts_lulls(lines, lines + count, count);
    reader->parks = outlasts && requests_are_held(reader, lines);
    if (outlasts)
        bm_notes_warn(notes,
                      "No port tells whether the %s cycles granted with no request are work or a "
                      "parked grant. They count as %s.",
                      bm_label_count(cycles).text,
                      reader->parks ? "parked, so the answer is too low if they are work"
                                    : "work, so the answer is too high if they are parked");
    else
        bm_notes_assume(notes, "The %s cycles granted with no request are work.",
                        bm_label_count(cycles).text);
    return BM_OK;
}

/* Finds the next unbroken stretch of granted work. */
static bool next_work(master_lines *lines, int64_t *start, int64_t *end)
{
    int64_t granted, wanted = lines->last.end;
    do {
        granted = bm_line_high(&lines->grant, wanted);
        const int64_t requested = bm_line_high(&lines->request, granted);
        const int64_t busy = bm_line_high(&lines->busy, granted);
        wanted = BM_MIN(requested, busy);
    } while (wanted != granted);
    if (granted == BM_NEVER)
        return false;

    int64_t before, idle = granted;
    do {
        before = idle;
        idle = bm_line_low(&lines->request, idle);
        if (idle < lines->grant.to)
            idle = bm_line_low(&lines->busy, idle);
    } while (idle != before && idle < lines->grant.to);
    *start = granted;
    *end = BM_MIN(idle, lines->grant.to);
    return true;
}

/* The cycle in which the work that begins at `start` was asked for. */
static int64_t find_request(master_lines *lines, int64_t start, master_timing *timing)
{
    bool rose = false;
    for (; lines->asking.from <= start; bm_line_next_run(&lines->asking)) {
        lines->asked_from = lines->asking.from;
        lines->asked_to = lines->asking.to;
        rose = true;
    }
    if (!rose)
        return lines->asked_to >= start ? lines->last.end : start;
    /* A request that was up before the recording, or found its grant waiting, shows no delay. */
    if (lines->asked_from > 0 && lines->grant.from == start)
        bm_gaps_add(&timing->delays, start - lines->asked_from);
    return BM_MAX(lines->asked_from, lines->last.end);
}

static void open_lines(const arbiter_reader *reader, size_t master, master_lines *lines)
{
    const bm_master_activity *own = &reader->lines->masters[master];
    const bm_strip *request = reader->lines->has_requests ? &own->request : NULL;
    const bm_strip *busy = busy_strip(reader, master);
    *lines = (master_lines){.asked_to = -1};
    bm_line_open(&lines->grant, &own->grant);
    bm_line_open(&lines->request, request);
    bm_line_open(&lines->asking, request);
    bm_line_open(&lines->busy, busy || reader->parks ? busy : &own->grant);
}

static bm_status read_master(arbiter_reader *reader, size_t master, bm_error *err)
{
    bm_server *server = reader->demand->servers;
    bm_queue *queue = &server->queues[master];
    master_timing *timing = &reader->timings[master];
    queue->name = reader->arbiter->masters[master].name;
    queue->port = reader->arbiter->masters[master].port;

    master_lines lines;
    open_lines(reader, master, &lines);
    for (int64_t start, end; next_work(&lines, &start, &end);) {
        const int64_t request = find_request(&lines, start, timing);
        if (queue->count > 0) {
            bm_gaps_add(&timing->rests, request - lines.last.end);
            bm_gaps_add(&timing->returns, start - lines.last.end);
            server->keeps_grant |= lines.grant.from < lines.last.end;
        }
        lines.last =
            bm_tenure_at(reader->lines->clock, reader->activity->tick, request, start, end);
        BM_TRY(bm_demand_add(reader->demand, server, queue, &lines.last, err));
    }
    return bm_demand_close(reader->demand, queue, err);
}

static int64_t shortest_delay(const master_timing *timings, size_t count)
{
    bm_gaps delays = {0};
    for (size_t i = 0; i < count; i++)
        if (timings[i].delays.times)
            bm_gaps_add(&delays, timings[i].delays.shortest);
    return delays.shortest;
}

/* A master that never had work queued up does not show its rest, and is taken to be like those
 * that did. */
static void set_rests(bm_server *server, const master_timing *timings, bm_notes *notes)
{
    bm_gaps forced = {0};
    for (size_t i = 0; i < server->queue_count; i++)
        if (bm_gaps_are_forced(&timings[i].rests, 0))
            bm_gaps_add(&forced, timings[i].rests.shortest);
    const int64_t usual = forced.times ? forced.shortest : 1;

    for (size_t i = 0; i < server->queue_count; i++) {
        const master_timing *timing = &timings[i];
        int64_t rest = timing->rests.shortest;
        if (!bm_gaps_are_forced(&timing->rests, 0))
            rest = BM_MIN(rest, usual);
        /* A request that stays up was seen before the tenure ended. */
        if (rest == 0 && !server->keeps_grant)
            rest = BM_MIN(0, timing->returns.shortest - server->delay_cycles);
        server->queues[i].rest_cycles = rest;
        if (rest > 1)
            bm_notes_assume(notes, "Master %s cannot ask again until %s cycles after a tenure.",
                            server->queues[i].name, bm_label_count((uint64_t)rest).text);
    }
}

static void warn_of_unserved(const arbiter_reader *reader, bm_notes *notes)
{
    for (size_t i = 0; i < reader->arbiter->master_count; i++) {
        const uint64_t waited = reader->arbiter->total.masters[i].wait_cycles;
        if (reader->demand->queues[i].count == 0 && waited > 0)
            bm_notes_warn(notes,
                          "Master %s waited %s cycles and was never served, so its demand is "
                          "unknown and left out.",
                          reader->arbiter->masters[i].name, bm_label_count(waited).text);
    }
}

bm_status bm_demand_of_arbiter(bm_demand *demand, const bm_arbiter *arbiter,
                               const bm_activity *activity, size_t index, bm_notes *notes,
                               bm_error *err)
{
    BM_TRY(bm_demand_init(demand, 1, arbiter->master_count, err));
    arbiter_reader reader = {.demand = demand,
                             .arbiter = arbiter,
                             .activity = activity,
                             .lines = &activity->arbiters[index]};
    BM_NEED(reader.timings = BM_NEW(&demand->arena, master_timing, arbiter->master_count), err);
    bm_notes_assume(notes, "Requests come at their recorded times, whatever the bus's clock.");
    bm_notes_assume(notes, "A tenure takes as many cycles at any clock: memory time is counted in "
                           "bus cycles.");

    if (reader.lines->has_requests) {
        BM_TRY(judge_parking(&reader, notes, err));
    } else {
        bm_notes_warn(notes, "No request lines were found, so each grant stands for its own "
                             "request.");
    }
    for (size_t i = 0; i < arbiter->master_count; i++)
        BM_TRY(read_master(&reader, i, err));
    demand->servers->delay_cycles = shortest_delay(reader.timings, arbiter->master_count);
    set_rests(demand->servers, reader.timings, notes);
    if (reader.lines->has_requests)
        warn_of_unserved(&reader, notes);
    return bm_store_seal(demand->store, err);
}
