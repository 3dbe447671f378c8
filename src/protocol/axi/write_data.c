/* Gives each W burst to its write. */
#include "protocol/axi/axi.h"

/* NULL if its request has not come, or if it was answered before its data was done. */
static bm_transaction *request_of(const bm_bus *bus, const bm_axi_write *own)
{
    if (!own->slot)
        return NULL;
    bm_transaction *write = &bus->open.slots.items[own->slot].transaction;
    const bool is_same =
        write->outcome == BM_OUTCOME_OPEN && write->write && write->accepted == own->accepted;
    return is_same ? write : NULL;
}

static void forget_finished(bm_axi_state *state)
{
    while (state->oldest < state->next_request && state->writes.items[state->oldest].is_done)
        state->oldest++;
    const size_t gone = state->oldest;
    if (gone <= state->writes.count / 2)
        return;
    state->writes.count -= gone;
    if (state->writes.count > 0)
        memmove(state->writes.items, state->writes.items + gone,
                state->writes.count * sizeof *state->writes.items);
    state->next_request -= gone;
    state->next_burst -= gone;
    state->oldest = 0;
}

/* The write that is next for a channel; NULL after a failure. */
static bm_axi_write *take_next(bm_bus *bus, size_t *next)
{
    bm_axi_state *state = bus->state;
    if (*next == state->writes.count) {
        if (state->writes.count - state->oldest == BM_MAX_OPEN_TRANSACTIONS)
            bus->failure = BM_ERR_LIMIT;
        else if (!BM_PUSH(state->writes, (bm_axi_write){0}))
            bus->failure = BM_ERR_MEMORY;
    }
    return *next < state->writes.count ? &state->writes.items[(*next)++] : NULL;
}

static void give_data(bm_transaction *write, const bm_axi_write *own)
{
    write->first_beat = own->first;
    write->last_beat = own->last;
    write->beats = own->beats;
    write->bytes = own->bytes;
    write->sent = own->is_done ? BM_MAX(own->last, write->accepted) : write->sent;
}

static void settle(bm_bus *bus, bm_axi_state *state)
{
    forget_finished(state);
    const bm_axi_write *first = state->writes.items;
    const bool owes = state->oldest < state->next_request ||
                      (state->next_burst > state->oldest && !first[state->next_burst - 1].is_done);
    bm_axi_pause(bus, true, owes);
}

void bm_axi_expect_data(bm_bus *bus, bm_transaction *write)
{
    bm_axi_state *state = bus->state;
    if (write == &bus->spare)
        return;
    if (bus->inherited.data_bursts < 0) {
        bus->inherited.data_bursts++;
        return;
    }
    bm_axi_write *own = take_next(bus, &state->next_request);
    if (!own)
        return;
    own->slot = bm_in_flight_slot(&bus->open, write);
    own->accepted = write->accepted;
    own->length = write->length;
    if (own->beats > 0) {
        give_data(write, own);
        if (bus->judges)
            bm_axi_judge_early_data(bus, own, write);
    }
    settle(bus, state);
}

/* NULL after a failure. */
BM_INLINE bm_axi_write *burst_of_beat(bm_bus *bus, bm_axi_state *state)
{
    const bool interleaves = bus->settings[WRITE_DATA] == INTERLEAVED;
    const uint64_t id = interleaves ? bm_bus_field(bus, WID, 0) : 0;
    for (size_t i = state->next_burst; i-- > state->oldest;) {
        bm_axi_write *own = &state->writes.items[i];
        if (!own->is_done && own->id == id)
            return own;
        if (!interleaves)
            break;
    }
    bm_axi_write *own = take_next(bus, &state->next_burst);
    if (own) {
        own->id = id;
        own->first = bus->cycle;
        own->first_strobes = bm_bus_field(bus, WSTRB, 0);
    }
    return own;
}

/* Counts the beats that follow this one of a burst and are not its last, if no rule is about their
 * strobes. */
BM_INLINE uint64_t let_write_flow(bm_bus *bus, bm_axi_write *own, uint64_t beats, uint64_t answers)
{
    const bm_cycle_word *word = bus->word;
    const uint64_t cycle = bus->cycle, now = BM_BIT(cycle % 64);
    const uint64_t marks = bm_word_high(word, WLAST) | bm_word_unknown(word, WLAST);
    const uint64_t flow = beats & bm_bits_between(now, (beats & marks) | answers);
    if (answers & now || (own->length && own->beats + bm_count_ones(flow) >= own->length))
        return 0;
    uint64_t left = flow;
    while (left) {
        bus->cycle = word->first + BM_LOWEST_BIT(left);
        const uint64_t bytes = bm_bus_strobed(bus, WSTRB);
        if (BM_UNLIKELY(bus->unknown_fields & BM_ROLE(WSTRB)))
            break;
        const uint64_t alike = left & bm_word_before(word, bm_bus_steady_until(bus, WSTRB));
        const uint32_t count = bm_count_ones(alike);
        left ^= alike;
        own->last = word->first + BM_HIGHEST_BIT(alike);
        own->beats += count;
        own->bytes += count * bytes;
        bus->counts.beats[BM_WRITE] += count;
        bus->counts.bytes[BM_WRITE] += count * bytes;
    }
    bus->cycle = cycle;
    return flow ^ left;
}

BM_PER_CPU uint64_t bm_axi_send_beats(bm_bus *bus, uint64_t beats, uint64_t answers)
{
    bm_axi_state *state = bus->state;
    const uint64_t bytes = bm_bus_strobed(bus, WSTRB);
    const bool has_last = bm_bus_has(bus, WLAST), is_marked = bm_bus_high(bus, WLAST);
    bm_bus_beat(bus, NULL, true, bytes);
    if (BM_UNLIKELY(bus->inherited.data_bursts > 0 || !bm_bus_has(bus, AWVALID))) {
        bus->inherited.data_bursts -= bus->inherited.data_bursts > 0 && (is_marked || !has_last);
        bm_axi_pause(bus, true, has_last && !is_marked);
        return 0;
    }
    bm_axi_write *own = burst_of_beat(bus, state);
    if (!own)
        return 0;
    bm_transaction *write = request_of(bus, own);
    if (bus->judges)
        bm_axi_judge_write_beat(bus, own, write);
    own->last = bus->cycle;
    own->bytes += bytes;
    own->beats++;
    own->is_done = has_last ? is_marked : own->beats >= own->length;
    if (own->is_done && bus->survey)
        bm_survey_add_burst(bus->survey);
    const bool is_start_or_end = own->is_done || own->beats == 1;
    const bool is_plain =
        write && !own->is_done &&
        !((bus->unknown_levels | bus->unknown_fields) & (BM_ROLE(WSTRB) | BM_ROLE(WLAST))) &&
        bus->settings[WRITE_DATA] != INTERLEAVED && (!bus->judges || !bm_axi_has_lanes(bus, write));
    const uint64_t counted = is_plain ? let_write_flow(bus, own, beats, answers) : 0;
    if (write)
        give_data(write, own);
    if (is_start_or_end)
        settle(bus, state);
    return counted;
}

bool bm_axi_has_data(const bm_bus *bus, const bm_transaction *write)
{
    const bm_axi_state *state = bus->state;
    if (write->beats > 0 && write->beats == write->length)
        return true;
    for (size_t i = state->oldest; i < state->next_request; i++)
        if (state->writes.items[i].accepted == write->accepted)
            return state->writes.items[i].is_done;
    return true;
}
