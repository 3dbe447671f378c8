/* Which port is behind each of an arbiter's request lines, and what follows from knowing that. */
#include "analyses/contention/diagnosis.h"
#include "analyses/contention/neighbours.h"
#include "base/cpus.h"
#include "base/map.h"
#include "base/threads.h"
#include "base/words.h"

#include <stdlib.h>

enum { MOST_MASTERS = 64, MOST_PORTS = 2 * MOST_MASTERS, USUAL_PORTS = 64, FEWEST_CYCLES = 16 };

typedef uint64_t page[BM_BITMAP_WORDS];

/* Cycles in which a master and a port were both so. */
typedef struct {
    uint64_t request_offering, request_busy;
    uint64_t parked, grant_beats, wait_beats;
} overlap;

typedef struct {
    uint32_t index;
    uint64_t offering, busy, beats, owned_beats;
    bool taken;
} neighbour;

typedef struct {
    bm_result *result;
    const bm_activity *all;
    const bm_port_names *names;
    bm_arbiter *arbiter;
    bm_arbiter_activity *activity;
    BM_VEC(neighbour) ports;
    overlap overlaps[MOST_MASTERS][MOST_PORTS];
    uint64_t dead;
    const uint64_t *requests[MOST_MASTERS], *grants[MOST_MASTERS]; /* a page of each */
    page owned;
} study;

static bm_status find_neighbours(study *s, bm_error *err)
{
    bm_neighbour found[MOST_PORTS];
    const size_t count =
        bm_neighbours_find(s->names, s->activity->clock, s->arbiter->identity.name, found,
                           BM_MAX(USUAL_PORTS, 2 * s->arbiter->master_count));
    s->ports.count = 0;
    for (size_t i = 0; i < count; i++)
        BM_NEED(BM_PUSH(s->ports, (neighbour){.index = found[i].port}), err);
    return BM_OK;
}

BM_INLINE void compare_port(study *s, size_t column, size_t page_index)
{
    neighbour port = s->ports.items[column];
    const bm_bitmap *bitmaps = s->all->ports[port.index].bitmaps;
    const uint64_t *offering = bm_bitmap_page(&bitmaps[BM_OFFERING], page_index);
    const uint64_t *busy = bm_bitmap_page(&bitmaps[BM_BUSY], page_index);
    const uint64_t *read = bm_bitmap_page(&bitmaps[BM_READ_BEATS], page_index);
    const uint64_t *written = bm_bitmap_page(&bitmaps[BM_WRITE_BEATS], page_index);
    page beats;
    for (size_t w = 0; w < BM_BITMAP_WORDS; w++) {
        beats[w] = read[w] | written[w];
        port.offering += bm_count_ones(offering[w]);
        port.busy += bm_count_ones(busy[w]);
        port.beats += bm_count_ones(beats[w]);
        port.owned_beats += bm_count_ones(beats[w] & s->owned[w]);
    }
    s->ports.items[column] = port;
    for (size_t master = 0; master < s->arbiter->master_count; master++) {
        if (s->requests[master] == bm_empty_page && s->grants[master] == bm_empty_page)
            continue;
        overlap both = s->overlaps[master][column];
        for (size_t w = 0; w < BM_BITMAP_WORDS; w++) {
            const uint64_t request = s->requests[master][w], grant = s->grants[master][w];
            both.request_offering += bm_count_ones(request & offering[w]);
            both.request_busy += bm_count_ones(request & busy[w]);
            both.parked += bm_count_ones(grant & ~request & ~busy[w]);
            both.wait_beats += bm_count_ones(request & ~grant & beats[w]);
            both.grant_beats += bm_count_ones(grant & beats[w]);
        }
        s->overlaps[master][column] = both;
    }
}

BM_INLINE void compare_page(study *s, size_t page_index)
{
    page requested = {0}, owned = {0};
    for (size_t master = 0; master < s->arbiter->master_count; master++) {
        const bm_master_activity *lines = &s->activity->masters[master];
        const uint64_t *requests = s->requests[master] =
            bm_bitmap_page(&lines->request, page_index);
        const uint64_t *grants = s->grants[master] = bm_bitmap_page(&lines->grant, page_index);
        for (size_t w = 0; w < BM_BITMAP_WORDS; w++) {
            requested[w] |= requests[w];
            owned[w] |= grants[w];
        }
    }
    memcpy(s->owned, owned, sizeof owned);
    for (size_t w = 0; w < BM_BITMAP_WORDS; w++)
        s->dead += bm_count_ones(requested[w] & ~s->owned[w]);
    for (size_t column = 0; column < s->ports.count; column++)
        compare_port(s, column, page_index);
}

BM_PER_CPU static void compare_page_in_words(study *s, size_t page_index)
{
    compare_page(s, page_index);
}

BM_AVX512 static void compare_page_in_vectors(study *s, size_t page_index)
{
    compare_page(s, page_index);
}

static double agreement(uint64_t both, uint64_t one, uint64_t other)
{
    return (double)both / (double)(one + other - both);
}

/* From 0, for a port that is not this master's, to 1. A request line is up only while its port has
 * work, and either for most of that time or, in a crossbar, for just the offers that go its way. */
static double likeness(const study *s, size_t master, size_t column)
{
    const bm_master_cycles *counts = &s->arbiter->total.masters[master];
    const uint64_t requests =
        counts->wait_cycles + counts->owned_cycles - counts->unrequested_cycles;
    const overlap *both = &s->overlaps[master][column];
    const neighbour *port = &s->ports.items[column];
    if (requests == 0 || port->taken || 4 * both->request_busy < 3 * requests)
        return 0;
    const double by_offers = agreement(both->request_offering, requests, port->offering);
    const double by_work = agreement(both->request_busy, requests, port->busy);
    const double best = BM_MAX(by_offers, by_work);
    const bool only_with_offers = both->request_offering == requests && requests >= FEWEST_CYCLES &&
                                  4 * port->offering < 3 * s->arbiter->total.period.cycles;
    /* Two signals that are both nearly always high agree by chance. */
    const double chance = (double)port->busy / (double)s->arbiter->total.period.cycles;
    const double covered = (double)both->request_busy / (double)requests;
    if (!only_with_offers && best < 1 && (best < 0.6 || 1 - covered > (1 - chance) / 2))
        return 0;
    /* The shared port behind the arbiter agrees well with a busy master too, but it moves data
     * while that master waits. */
    return best * (1 - (double)both->wait_beats / (double)(2 * counts->wait_cycles + 1));
}

static void pair_up(study *s, size_t *column_of)
{
    for (;;) {
        double best = 0;
        size_t master = 0, column = 0;
        for (size_t i = 0; i < s->arbiter->master_count; i++) {
            for (size_t j = 0; j < s->ports.count && s->activity->masters[i].port == BM_NONE; j++) {
                const double score = likeness(s, i, j);
                if (score > best) {
                    best = score;
                    master = i;
                    column = j;
                }
            }
        }
        if (best == 0)
            return;
        neighbour *port = &s->ports.items[column];
        port->taken = true;
        column_of[master] = column;
        s->activity->masters[master].port = port->index;
        s->arbiter->masters[master].port = s->result->ports.items[port->index].identity.name;
        s->arbiter->masters[master].parked_cycles = s->overlaps[master][column].parked;
    }
}

/* Data cycles are counted at the masters' ports, or else at one port that moves only under a
 * grant. BM_UNKNOWN if neither is seen, or if the arbiter rules requests and not their data. */
static uint64_t count_data(const study *s, const size_t *column_of)
{
    uint64_t data = 0, own_data = 0, beats = 0;
    bool all_seen = true;
    for (size_t i = 0; i < s->arbiter->master_count; i++) {
        if (s->activity->masters[i].port == BM_NONE) {
            all_seen &= s->arbiter->total.masters[i].owned_cycles == 0;
            continue;
        }
        /* On a pipelined bus such as AHB, a master's data comes under the next one's grant. */
        const neighbour *port = &s->ports.items[column_of[i]];
        const bool uses_only_this_bus = 10 * port->owned_beats >= 9 * port->beats;
        const uint64_t under_own_grant = s->overlaps[i][column_of[i]].grant_beats;
        data += uses_only_this_bus ? port->owned_beats : under_own_grant;
        own_data += under_own_grant;
        beats += port->beats;
    }
    if (all_seen)
        return 2 * own_data > beats ? data : BM_UNKNOWN;
    const neighbour *shared = NULL;
    for (const neighbour *port = s->ports.items; port < BM_END(s->ports); port++)
        if (!port->taken && port->beats > 0 && port->owned_beats == port->beats &&
            (!shared || port->beats > shared->beats))
            shared = port;
    const bm_arbiter_counts *total = &s->arbiter->total;
    const bool is_chance = 20 * total->owned_cycles > 19 * total->period.cycles;
    return shared && !is_chance ? shared->beats : BM_UNKNOWN;
}

static bm_status diagnose(study *s, bm_error *err)
{
    bm_arbiter *arbiter = s->arbiter;
    const bm_arbiter_counts *total = &arbiter->total;
    for (size_t i = 0; i < arbiter->master_count; i++)
        if (total->masters[i].unrequested_cycles == 0)
            arbiter->masters[i].parked_cycles = 0;
    BM_TRY(find_neighbours(s, err));
    if (!s->activity->has_requests || total->owned_cycles == 0 || s->ports.count == 0)
        return BM_OK;

    const bool has_vectors = bm_cpu_has_avx512();
    s->dead = 0;
    memset(s->overlaps, 0, arbiter->master_count * sizeof *s->overlaps);
    for (size_t i = 0; i * BM_BITMAP_BITS < s->activity->clock->count; i++) {
        if (has_vectors)
            compare_page_in_vectors(s, i);
        else
            compare_page_in_words(s, i);
    }
    size_t column_of[MOST_MASTERS] = {0};
    pair_up(s, column_of);
    const uint64_t data = count_data(s, column_of);
    arbiter->has_split = data <= total->owned_cycles;
    if (arbiter->has_split)
        arbiter->split = (bm_cycle_split){data, total->owned_cycles - data, s->dead,
                                          total->period.cycles - total->owned_cycles - s->dead};
    return BM_OK;
}

typedef struct {
    bm_result *result;
    bm_activity *activity;
    bm_port_names names;
    study *studies[BM_MAX_THREADS];
} survey;

static bm_status diagnose_one(void *context, size_t index, unsigned worker, bm_error *err)
{
    survey *all = context;
    if (!all->studies[worker])
        BM_NEED(all->studies[worker] = calloc(1, sizeof(study)), err);
    study *s = all->studies[worker];
    s->result = all->result;
    s->all = all->activity;
    s->names = &all->names;
    s->arbiter = &all->result->arbiters.items[index];
    s->activity = &all->activity->arbiters[index];
    return diagnose(s, err);
}

bm_status bm_diagnose_arbiters(bm_result *result, bm_activity *activity, unsigned threads,
                               bm_error *err)
{
    survey all = {.result = result, .activity = activity};
    const bm_status status =
        bm_port_names_list(&all.names, result, activity)
            ? bm_threads_run(threads, result->arbiters.count, diagnose_one, &all, err)
            : bm_no_memory(err);
    free(all.names.items);
    for (size_t i = 0; i < BM_MAX_THREADS; i++) {
        free(all.studies[i] ? all.studies[i]->ports.items : NULL);
        free(all.studies[i]);
    }
    return status;
}
