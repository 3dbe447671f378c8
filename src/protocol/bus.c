#include "protocol/rules.h"

#include <stdlib.h>

enum { MOST_RESET_LAG = 3 };

static const bm_transaction nothing_known = {
    .start = BM_UNKNOWN,
    .accepted = BM_UNKNOWN,
    .first_beat = BM_UNKNOWN,
    .last_beat = BM_UNKNOWN,
    .sent = BM_UNKNOWN,
    .answered = BM_UNKNOWN,
    .end = BM_UNKNOWN,
    .address = BM_UNKNOWN,
    .id = BM_UNKNOWN,
    .qos = BM_UNKNOWN,
    .length = 1,
    .outcome = BM_OUTCOME_OPEN,
};

bool bm_bus_start(bm_bus *bus, const bm_protocol *protocol, bm_roles roles, uint32_t width_bytes,
                  void (*read)(bm_bus *bus, unsigned role))
{
    *bus = (bm_bus){protocol,
                    roles,
                    width_bytes,
                    .read = read,
                    .offered = {nothing_known, nothing_known},
                    .state = calloc(1, protocol->state_size + 1)};
    return bus->state != NULL;
}

static void clear_state(bm_bus *bus)
{
    if (bus->protocol->free_state)
        bus->protocol->free_state(bus->state);
    memset(bus->state, 0, bus->protocol->state_size);
}

void bm_bus_free(bm_bus *bus)
{
    if (bus->state)
        clear_state(bus);
    free(bus->state);
    free(bus->ended.items);
    free(bus->breaches.items);
    bm_in_flight_free(&bus->open);
}

static void note_allocation(bm_bus *bus, bool succeeded)
{
    bus->failure = succeeded ? bus->failure : BM_ERR_MEMORY;
}

/* The port's reset may have passed a synchroniser that the sender's has not. */
static void excuse_early_reset(bm_bus *bus)
{
    for (size_t i = bus->breaches.count; i-- > 0;) {
        bm_breach *breach = &bus->breaches.items[i];
        if (breach->rule == &bm_valid_dropped && bus->cycle - breach->cycle <= MOST_RESET_LAG)
            *breach = bus->breaches.items[--bus->breaches.count];
    }
}

/* What happens before the first reset, and before any traffic, is the design powering up. */
void bm_bus_reset(bm_bus *bus)
{
    if (!bus->has_completed) {
        bus->breaches.count = 0;
        bus->judged_from = BM_MAX(bus->judged_from, bus->cycle);
    }
    excuse_early_reset(bus);
    bm_bus_drop_all(bus);
    bus->has_been_reset = true;
    bus->in_step[BM_READ] = bus->in_step[BM_WRITE] = BM_SURELY_IN_STEP;
    bus->inherited = (bm_inheritance){0};
    note_allocation(bus, !bus->survey || bm_survey_close(bus->survey));
}

void bm_bus_resume(bm_bus *bus, bm_inheritance inherited)
{
    bm_bus_drop_all(bus);
    bus->has_been_reset = false;
    bus->ever_known = bus->known_once = 0;
    bus->in_step[BM_READ] = bus->in_step[BM_WRITE] = 0;
    const bool inherits = inherited.keys.count > 0 || inherited.data_bursts != 0;
    bus->quiet_until = inherits ? UINT64_MAX : bus->cycle + BM_QUIET_START;
    bus->inherited = inherited;
    note_allocation(bus, !bus->survey || bm_survey_begin(bus->survey, bus->cycle));
}

void bm_bus_see_levels(bm_bus *bus)
{
    const bm_cycle_word *word = bus->word;
    bus->levels = bus->unknown_levels = 0;
    for (bm_roles left = word->levels->roles; left;) {
        const unsigned role = bm_take_bit(&left);
        bus->levels |= (bm_word_high(word, role) >> bus->cycle % 64 & 1) << role;
        bus->unknown_levels |= (bm_word_unknown(word, role) >> bus->cycle % 64 & 1) << role;
    }
}

uint64_t bm_bus_value(bm_bus *bus, unsigned role)
{
    const bm_role *own = &bus->protocol->roles[role];
    if (!(own->flags & BM_LEVEL))
        return bm_bus_read(bus, role);
    if (bus->word)
        bm_bus_see_levels(bus);
    const uint64_t level = bm_bus_high(bus, role);
    return own->width == 2 ? level << 1 | bm_bus_high(bus, BM_LOW_BIT) : level;
}

/* The count, if it has none. */
static size_t find_inherited(const bm_bus *bus)
{
    size_t index = 0;
    while (index < bus->inherited.keys.count && bus->inherited.keys.items[index] != bus->last_key)
        index++;
    return index;
}

bool bm_bus_is_inherited(const bm_bus *bus)
{
    return bus->orphan_key == bus->last_key + 1 || find_inherited(bus) < bus->inherited.keys.count;
}

static void count_orphan(bm_bus *bus)
{
    bm_u64s *keys = &bus->inherited.keys;
    const size_t index = find_inherited(bus);
    bus->counts.orphans++;
    if (index < keys->count) {
        keys->items[index] = keys->items[--keys->count];
        bus->counts.inherited++;
    }
    if (bus->survey)
        note_allocation(bus, bm_survey_respond(bus->survey, bus->last_key, bus->cycle, NULL));
}

static void read_request(bm_bus *bus, const bm_offer *offer, bm_transaction *request)
{
    *request = nothing_known;
    request->start = offer->start;
    request->write = offer->write;
    request->way = (uint8_t)(offer - bus->offers);
    bus->protocol->describe(bus, request);
}

void bm_bus_note_offer(bm_bus *bus, unsigned direction)
{
    read_request(bus, &bus->offers[direction], &bus->offered[direction]);
}

static bm_transaction waiting_request(const bm_bus *bus, unsigned direction)
{
    const bm_offer *offer = &bus->offers[direction];
    const bool was_read = bus->offered[direction].start == offer->start;
    bm_transaction request = was_read ? bus->offered[direction] : nothing_known;
    request.start = offer->start;
    request.write = offer->write;
    return request;
}

static int oldest_first(const void *a, const void *b)
{
    const bm_transaction *x = a, *y = b;
    return x->start != y->start ? BM_ORDER(x->start, y->start) : BM_ORDER(x->write, y->write);
}

static bool add_open(const bm_bus *bus, bm_transaction_list *list, bm_transaction open)
{
    open.owes = bus->stalled_since[BM_EITHER] ? BM_MASTER_TO_TAKE_RESPONSE
                : open.accepted != BM_UNKNOWN ? BM_SLAVE_TO_RESPOND
                                              : BM_SLAVE_TO_ACCEPT;
    if (bus->protocol->next_move)
        open.owes = (uint8_t)bus->protocol->next_move(bus, &open);
    return BM_PUSH(*list, open);
}

bool bm_bus_list_open(const bm_bus *bus, bm_transaction_list *list)
{
    const size_t first = list->count;
    for (size_t i = 0; i < bus->open.slots.count; i++) {
        const bm_transaction *transaction = &bus->open.slots.items[i].transaction;
        if (transaction->outcome == BM_OUTCOME_OPEN && !add_open(bus, list, *transaction))
            return false;
    }
    for (unsigned direction = 0; direction < BM_DIRECTIONS; direction++)
        if (bm_offer_waits(&bus->offers[direction]) &&
            !add_open(bus, list, waiting_request(bus, direction)))
            return false;
    if (list->count > first)
        bm_sort(list->items + first, list->count - first, sizeof *list->items, oldest_first);
    return true;
}

static void end(bm_bus *bus, bm_transaction *transaction, bm_transaction_outcome outcome)
{
    transaction->end = bus->cycle;
    transaction->outcome = (uint8_t)outcome;
    note_allocation(bus, BM_PUSH(bus->ended, *transaction));
}

static void end_open(bm_bus *bus, bm_transaction *transaction, bm_transaction_outcome outcome)
{
    end(bus, transaction, outcome);
    bus->open_writes -= transaction->write;
    if (transaction != &bus->spare)
        bm_in_flight_remove(&bus->open, transaction);
}

void bm_bus_withdraw(bm_bus *bus, unsigned direction)
{
    if (bm_offer_waits(&bus->offers[direction])) {
        bm_transaction request = waiting_request(bus, direction);
        end(bus, &request, BM_OUTCOME_WITHDRAWN);
        bus->counts.withdrawn++;
    }
    bus->offers[direction] = (bm_offer){0};
}

bm_transaction *bm_bus_accept(bm_bus *bus, unsigned direction, uint64_t id)
{
    bm_offer *offer = &bus->offers[direction];
    offer->up = false;
    if (BM_UNLIKELY(offer->start >= bus->quiet_until))
        bus->in_step[BM_READ] = bus->in_step[BM_WRITE] = BM_SURELY_IN_STEP;
    bus->quiet_until = UINT64_MAX;
    bm_bus_move(bus, BM_HANDSHAKE_MADE);
    bm_transaction *transaction = &bus->spare;
    const bm_status status = bm_in_flight_add(&bus->open, direction, id, &transaction);
    bus->failure = status == BM_OK ? bus->failure : status;
    read_request(bus, offer, transaction);
    transaction->accepted = transaction->sent = bus->cycle;
    bus->open_writes += transaction->write;
    return transaction;
}

void bm_bus_respond(bm_bus *bus, unsigned direction, bm_transaction *transaction,
                    bm_response response, bool last)
{
    bm_bus_move(bus, BM_HANDSHAKE_MADE);
    const uint64_t since = bus->stalled_since[direction];
    bus->stalled_since[direction] = 0;
    if (!transaction) {
        bus->orphan_key = last || bus->has_been_reset ? 0 : bus->last_key + 1;
        if (last)
            count_orphan(bus);
        return;
    }
    const uint64_t offered = since ? BM_MAX(since - 1, transaction->sent) : bus->cycle;
    transaction->answered = BM_MIN(transaction->answered, offered);
    transaction->backpressure += bus->cycle - offered;
    if (!bm_response_is_error(transaction->response))
        transaction->response = (uint8_t)response;
    if (!last)
        return;
    bus->passing++;
    bus->passing_writes += transaction->write;
    bus->has_completed = true;
    bus->in_step[direction] += bus->in_step[direction] < BM_SURELY_IN_STEP;
    end_open(bus, transaction, BM_OUTCOME_COMPLETED);
    if (BM_UNLIKELY(bus->survey))
        note_allocation(bus,
                        bm_survey_respond(bus->survey, bus->last_key, bus->cycle, transaction));
}

void bm_bus_complete(bm_bus *bus, bm_transaction *transaction, bm_response response)
{
    if (transaction)
        bm_bus_beat(bus, transaction, transaction->write, transaction->size);
    bm_bus_respond(bus, BM_EITHER, transaction, response, true);
}

void bm_bus_drop(bm_bus *bus, bm_transaction *transaction)
{
    bus->counts.dropped++;
    end_open(bus, transaction, BM_OUTCOME_DROPPED);
}

void bm_bus_retry(bm_bus *bus, bm_transaction *transaction)
{
    bm_bus_move(bus, BM_HANDSHAKE_MADE);
    bus->passing++;
    bus->passing_writes += transaction->write;
    bm_bus_drop(bus, transaction);
}

void bm_bus_drop_all(bm_bus *bus)
{
    bus->bins = bus->lasting_bins = 0;
    bus->released = bus->was_stalled;
    bus->orphan_key = 0;
    for (size_t i = 0; bus->open.count > 0; i++)
        for (const bm_id_queue *queue = &bus->open.queues.items[i]; queue->oldest;)
            bm_bus_drop(bus, &bus->open.slots.items[queue->oldest].transaction);
    for (unsigned direction = 0; direction < BM_DIRECTIONS; direction++) {
        bm_bus_withdraw(bus, direction);
        bus->stalled_since[direction] = 0;
    }
    clear_state(bus);
}
