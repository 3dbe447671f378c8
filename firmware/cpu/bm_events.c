#include "cpu/bm_events.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    unsigned lanes, islands; /* both 0 if the block is not there */
} bus_size;

static bus_size read_size(const bm_debug_bus *bus)
{
    const uint32_t identity = bm_mmio_read(bus->base + BM_COUNTERS_IDENTITY);
    const bus_size size = {identity & 0xff, (identity >> 8) & 0xff};
    if (identity >> 16 != BM_COUNTERS_SIGNATURE || size.lanes > BM_MAX_LANES ||
        size.islands > BM_MAX_ISLANDS)
        return (bus_size){0, 0};
    return size;
}

static bool same_text(const char *a, const char *b)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return *a == *b;
}

static const bm_event *find_event(const bm_debug_bus *bus, const char *name)
{
    for (unsigned i = 0; i < bus->event_count; i++)
        if (same_text(bus->events[i].name, name))
            return &bus->events[i];
    return NULL;
}

static bm_reason add_lane(bm_route *route, const bm_event *event, unsigned thread, unsigned lanes)
{
    if (!event)
        return BM_REFUSED_UNKNOWN_EVENT;
    if (thread >= BM_NODE_THREADS)
        return BM_REFUSED_NOT_WIRED;
    const bm_event_source *source = &event->source[thread];
    if (source->island >= route->island_count || source->signal >= BM_MAX_SIGNALS)
        return BM_REFUSED_NOT_WIRED;
    if (route->lane_count == lanes)
        return BM_REFUSED_NO_LANE;

    const unsigned lane = route->lane_count++;
    route->names[lane] = event->name;
    for (unsigned island = 0; island < route->island_count; island++) {
        const uint32_t setting =
            island == source->island ? BM_ROUTE_DRIVE | source->signal : BM_ROUTE_PASS;
        route->islands[island] |= setting << (8 * lane);
    }
    return BM_ACCEPTED;
}

bm_verdict bm_events_plan(const bm_debug_bus *bus, unsigned thread, const char *const *names,
                          bm_route *route)
{
    const bus_size size = read_size(bus);
    if (size.lanes == 0)
        return (bm_verdict){BM_REFUSED_NO_HARDWARE, NULL};

    route->lane_count = 0;
    route->island_count = size.islands;
    for (unsigned island = 0; island < size.islands; island++)
        route->islands[island] = 0;
    for (; names && *names; names++) {
        const bm_reason reason = add_lane(route, find_event(bus, *names), thread, size.lanes);
        if (reason != BM_ACCEPTED)
            return (bm_verdict){reason, *names};
    }
    return (bm_verdict){BM_ACCEPTED, NULL};
}

bm_verdict bm_events_route(const bm_debug_bus *bus, unsigned thread, const char *const *names)
{
    bm_route route;
    const bm_verdict verdict = bm_events_plan(bus, thread, names, &route);
    if (verdict.reason == BM_ACCEPTED)
        bm_events_apply(bus->base, &route);
    return verdict;
}

void bm_events_reset(const bm_debug_bus *bus)
{
    const unsigned island_count = read_size(bus).islands;
    for (unsigned island = 0; island < island_count; island++)
        bm_mmio_write(bus->base + BM_COUNTERS_ROUTE + 4 * island, 0);
}

const char *bm_reason_text(bm_reason reason)
{
    switch (reason) {
    case BM_ACCEPTED:
        return "accepted";
    case BM_REFUSED_NO_HARDWARE:
        return "no bm_counters block of this version is at that address";
    case BM_REFUSED_UNKNOWN_EVENT:
        return "no event has this name";
    case BM_REFUSED_NOT_WIRED:
        return "no island has this event for this thread";
    case BM_REFUSED_NO_LANE:
        return "the debug bus has no lane left for this event";
    case BM_REFUSED_NO_EVENTS:
        return "there is no event to count or to sample";
    case BM_REFUSED_SLICE:
        return "a slice must be from 256 to 2^30 cycles";
    case BM_REFUSED_BUFFER:
        return "sampling needs a buffer whose capacity is a power of two";
    case BM_REFUSED_RUNNING:
        return "the counters are running: stop them first";
    }
    return "unknown reason";
}
