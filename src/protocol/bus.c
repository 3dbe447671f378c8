#include "protocol/bus.h"

#include <stdlib.h>

/* Small IDs, which are the usual ones, have their queues in order and need no look-up. */
enum { DIRECT_IDS = 32, DIRECT_QUEUES = DIRECT_IDS * BM_LANES };

void bm_bus_free(bm_bus *bus)
{
    free(bus->pool.items);
    free(bus->queues.items);
    free(bus->decoder.unpaired.items);
    bm_map_free(&bus->queue_by_key);
}

static uint64_t key_of(bm_lane lane, uint64_t id)
{
    return (id << 1 | id >> 63) ^ lane;
}

static bool prepare(bm_bus *bus)
{
    while (bus->queues.count < DIRECT_QUEUES)
        if (!BM_PUSH(bus->queues, (bm_queue){0, 0}))
            return false;
    return bus->pool.count > 0 || BM_PUSH(bus->pool, (bm_transaction){0});
}

static bm_status find_room(bm_bus *bus, uint64_t key, uint32_t *queue)
{
    if (bus->open_count == BM_MAX_OPEN_TRANSACTIONS)
        return BM_ERR_LIMIT;
    if (!bus->first_free) {
        if (!prepare(bus) || !BM_PUSH(bus->pool, (bm_transaction){0}))
            return BM_ERR_MEMORY;
        bus->first_free = (uint32_t)bus->pool.count - 1;
    }
    *queue = (uint32_t)key;
    if (key < DIRECT_QUEUES)
        return BM_OK;
    uint32_t *known = bm_map_at(&bus->queue_by_key, key);
    if (!known || (*known == BM_NONE && !BM_PUSH(bus->queues, (bm_queue){0, 0})))
        return BM_ERR_MEMORY;
    if (*known == BM_NONE)
        *known = (uint32_t)bus->queues.count - 1;
    *queue = *known;
    return BM_OK;
}

bm_transaction *bm_bus_accept(bm_bus *bus, bm_lane lane, uint64_t id, uint64_t address)
{
    bm_offer *offer = &bus->offers[lane];
    offer->up = false;
    bm_bus_move(bus, BM_HANDSHAKE_MADE);
    uint32_t queue_index;
    const bm_status status = find_room(bus, key_of(lane, id), &queue_index);
    if (status != BM_OK) {
        bus->failure = status;
        return &bus->spare;
    }

    const uint32_t index = bus->first_free;
    bm_transaction *transaction = &bus->pool.items[index];
    bus->first_free = transaction->next;
    *transaction = (bm_transaction){.start = offer->start,
                                    .accepted = bus->cycle,
                                    .sent = bus->cycle,
                                    .address = address,
                                    .id = id,
                                    .write = offer->write,
                                    .is_open = true,
                                    .queue = queue_index};
    bm_queue *queue = &bus->queues.items[queue_index];
    *(queue->oldest ? &bus->pool.items[queue->newest].next : &queue->oldest) = index;
    queue->newest = index;
    bus->open_count++;
    return transaction;
}

bm_transaction *bm_bus_oldest(bm_bus *bus, bm_lane lane, uint64_t id)
{
    const uint64_t key = key_of(lane, id);
    const uint64_t queue = key < DIRECT_QUEUES ? key : bm_map_get(&bus->queue_by_key, key);
    if (queue >= bus->queues.count || !bus->queues.items[queue].oldest)
        return NULL;
    return &bus->pool.items[bus->queues.items[queue].oldest];
}

static void release(bm_bus *bus, bm_transaction *transaction)
{
    if (!transaction->is_open)
        return;
    transaction->is_open = false;
    bus->queues.items[transaction->queue].oldest = transaction->next;
    transaction->next = bus->first_free;
    bus->first_free = (uint32_t)(transaction - bus->pool.items);
    bus->open_count--;
}

void bm_bus_respond(bm_bus *bus, bm_lane lane, bm_transaction *transaction, bool error, bool last)
{
    bm_bus_move(bus, BM_HANDSHAKE_MADE);
    const uint64_t since = bus->stalled_since[lane];
    bus->stalled_since[lane] = 0;
    if (!transaction) {
        bus->counts.orphans += last;
        return;
    }
    const uint64_t offered = since ? BM_MAX(since - 1, transaction->sent) : bus->cycle;
    transaction->answered = transaction->has_answer ? transaction->answered : offered;
    transaction->has_answer = true;
    transaction->backpressure += bus->cycle - offered;
    transaction->error |= error;
    if (last) {
        transaction->end = bus->cycle;
        bus->passing++;
        bus->ended(bus, transaction);
        release(bus, transaction);
    }
}

void bm_bus_complete(bm_bus *bus, bm_transaction *transaction, bool error)
{
    if (transaction)
        bm_bus_beat(bus, transaction, transaction->write, transaction->beat_bytes);
    bm_bus_respond(bus, BM_ONLY_LANE, transaction, error, true);
}

void bm_bus_drop(bm_bus *bus, bm_transaction *transaction)
{
    bus->counts.dropped++;
    release(bus, transaction);
}

void bm_bus_drop_all(bm_bus *bus)
{
    for (size_t i = 0; i < bus->queues.count && bus->open_count > 0; i++)
        while (bus->queues.items[i].oldest)
            bm_bus_drop(bus, &bus->pool.items[bus->queues.items[i].oldest]);
    for (size_t lane = 0; lane < BM_LANES; lane++) {
        bus->offers[lane] = (bm_offer){0};
        bus->stalled_since[lane] = 0;
    }
    bus->decoder.beats_left = bus->decoder.response_beats_left = 0;
    bus->decoder.seen_setup = bus->decoder.was_withdrawn = false;
    bus->decoder.burst = (bm_burst){0};
    bus->decoder.unpaired.count = bus->decoder.first_unpaired = 0;
}

uint64_t bm_bus_unfinished(const bm_bus *bus, bool write, uint64_t *earliest)
{
    uint64_t count = 0;
    *earliest = UINT64_MAX;
    for (size_t i = 0; i < bus->pool.count; i++) {
        const bm_transaction *transaction = &bus->pool.items[i];
        if (transaction->is_open && transaction->write == write) {
            count++;
            *earliest = BM_MIN(*earliest, transaction->start);
        }
    }
    for (const bm_offer *offer = bus->offers; offer < bus->offers + BM_LANES; offer++) {
        if (offer->up && !offer->taken && offer->write == write) {
            count++;
            *earliest = BM_MIN(*earliest, offer->start);
        }
    }
    return count;
}
