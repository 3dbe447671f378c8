/* Follows AXI's five channels through 64 cycles. It stops where something is first offered, passes
 * or is dropped, but for the beats in the middle of a burst, which are only counted. */
#include "protocol/axi/axi.h"

enum { ATOMIC_RETURNS_DATA = 0x20, ATOMIC_COMPARE = 0x31 };

/* Each ready's role is the next. */
static const unsigned valids[CHANNELS] = {
    [AR] = ARVALID, [AW] = AWVALID, [W] = WVALID, [R] = RVALID, [B] = BVALID};

/* The cycles of a word, by channel. */
typedef struct {
    bm_cycle_word *word;
    uint64_t valid[CHANNELS], passing[CHANNELS];
    uint64_t judged[BM_DIRECTIONS];     /* a response is new, and rules are judged */
    uint64_t last_marks[BM_DIRECTIONS]; /* RLAST and WLAST */
    uint64_t now;                       /* the one being decoded */
} cycles;

BM_INLINE bool answers_by_id(const bm_bus *bus, unsigned direction)
{
    const bm_roles ids = BM_ROLE(halves[direction].id) | BM_ROLE(halves[direction].response_id);
    return (bus->roles & ids) == ids && bus->settings[RESPONSES] != IN_ORDER;
}

/* A port that shows an ID on one channel only answers in order. A response may have fewer bits of
 * it than a request. */
BM_INLINE uint64_t id_of(bm_bus *bus, unsigned direction, unsigned role)
{
    if (!answers_by_id(bus, direction))
        return 0;
    const unsigned answer = halves[direction].response_id;
    const uint64_t id = bm_bus_read(bus, role);
    return role == answer ? id : id & bm_low_bits(bus->fields[answer].width);
}

/* With three bits it is AXI5's. With four, the upper two are ACE's flags. */
BM_INLINE bm_response response_of(bm_bus *bus, unsigned direction)
{
    static const uint8_t codes[BM_DIRECTIONS][8] = {
        {BM_OKAY, BM_EXOKAY, BM_SLVERR, BM_DECERR, BM_OKAY, BM_ERROR, BM_OKAY, BM_ERROR},
        {BM_OKAY, BM_EXOKAY, BM_SLVERR, BM_DECERR, BM_ERROR, BM_ERROR, BM_ERROR, BM_ERROR}};
    const unsigned role = halves[direction].response;
    return codes[direction][bm_bus_field(bus, role, 0) & (bus->fields[role].width == 3 ? 7 : 3)];
}

/* A compare sends two values, and gets one back (E1.1.3). */
static void expect_atomic_data(bm_bus *bus, const bm_transaction *write, uint64_t operation)
{
    bm_axi_state *state = bus->state;
    const bool is_half = operation == ATOMIC_COMPARE && write->length == 1;
    const bm_axi_atomic atomic = {id_of(bus, BM_WRITE, AWID), write->size >> is_half};
    if (state->atomics.count < BM_MOST_INHERITED && !BM_PUSH(state->atomics, atomic))
        bus->failure = BM_ERR_MEMORY;
}

/* NULL if no atomic waits for read data with the ID that is on R. */
static bm_axi_atomic *find_atomic(bm_bus *bus)
{
    const bm_axi_state *state = bus->state;
    for (size_t i = 0; i < state->atomics.count; i++)
        if (state->atomics.items[i].id == bm_bus_field(bus, RID, 0))
            return &state->atomics.items[i];
    return NULL;
}

BM_INLINE bm_transaction *open_request(bm_bus *bus, unsigned direction)
{
    bm_transaction *opened =
        bm_bus_accept(bus, direction, id_of(bus, direction, halves[direction].id));
    if (bus->judges)
        bm_axi_judge_request(bus, opened);
    if (direction == BM_READ)
        return opened;
    if (opened->expects_data)
        bm_axi_expect_data(bus, opened);
    const uint64_t operation = bm_bus_field(bus, AWATOP, 0);
    if (operation & ATOMIC_RETURNS_DATA)
        expect_atomic_data(bus, opened, operation);
    return opened;
}

BM_INLINE void follow_request(bm_bus *bus, const cycles *c, unsigned direction)
{
    bm_offer *offer = &bus->offers[direction];
    if (BM_UNLIKELY(!(c->now & c->valid[direction]))) {
        c->word->ways[direction].withdrawn |= offer->taken ? 0 : c->now;
        bm_bus_withdraw(bus, direction);
        return;
    }
    bm_bus_offer(bus, direction, true, direction == BM_WRITE);
    if (c->now & c->passing[direction]) {
        if (!offer->taken)
            open_request(bus, direction);
        *offer = (bm_offer){0};
        return;
    }
    const uint64_t stall = bm_run_from(c->word->stalls[direction], c->now);
    if (!(stall << 1 & c->passing[direction]) && bus->notes_offers)
        bm_bus_note_offer(bus, direction);
}

/* Some interconnects answer a request before they raise its ready. */
BM_NO_INLINE static bm_transaction *answered_early(bm_bus *bus, bm_cycle_word *word,
                                                   unsigned direction, uint64_t id)
{
    bm_offer *offer = &bus->offers[direction];
    if (id_of(bus, direction, halves[direction].id) != id || bm_bus_is_inherited(bus))
        return NULL;
    bm_transaction *opened = open_request(bus, direction);
    offer->up = offer->taken = true;
    word->ways[direction].refused &= ~bm_run_from(word->stalls[direction], BM_BIT(bus->cycle % 64));
    return opened;
}

BM_INLINE bm_transaction *answered_by(bm_bus *bus, const cycles *c, unsigned direction)
{
    const uint64_t id = id_of(bus, direction, halves[direction].response_id);
    bm_transaction *oldest = bm_bus_oldest(bus, direction, id);
    return BM_LIKELY(oldest) || !bm_offer_waits(&bus->offers[direction])
               ? oldest
               : answered_early(bus, c->word, direction, id);
}

/* A3.4.1: an unaligned address cuts the first beat short, and every beat of a FIXED burst. */
BM_INLINE uint64_t read_bytes(const bm_bus *bus, const bm_transaction *read)
{
    if (!read)
        return bus->width_bytes;
    if (!(bus->roles & (BURST_ROLES | BM_ROLE(ARSIZE))) || !bm_bus_has(bus, ARADDR) || !read->size)
        return read->size;
    const bool is_cut = (read->beats == 0) | (read->burst == BM_FIXED);
    return read->size - is_cut * bm_remainder(read->address, read->size);
}

static void return_atomic_beat(bm_bus *bus, bm_axi_atomic *atomic)
{
    bm_axi_state *state = bus->state;
    bm_bus_beat(bus, NULL, false, atomic->size);
    if (bm_bus_high(bus, RLAST) || !bm_bus_has(bus, RLAST))
        *atomic = state->atomics.items[--state->atomics.count];
}

/* Counts the beats that follow this one of a read, are like it and are not its last, since they
 * break no rule that it did not. Returns the cycles up to the last of them. */
BM_INLINE uint64_t let_read_flow(bm_bus *bus, const cycles *c, bm_transaction *read)
{
    const bm_cycle_word *word = c->word;
    const bm_roles marks = bus->roles & (BM_ROLE(RID) | BM_ROLE(RRESP) | BM_ROLE(RLAST));
    if (read->is_dataless || read->burst == BM_FIXED ||
        (bus->judges && marks & (bus->unknown_fields | ~bus->known_once)))
        return 0;
    const uint64_t id_until =
        answers_by_id(bus, BM_READ) ? bm_bus_steady_until(bus, RID) : UINT64_MAX;
    const uint64_t response_until = bm_bus_steady_until(bus, RRESP);
    const uint64_t breaks =
        (c->valid[R] & (c->last_marks[BM_READ] | bm_word_unknown(word, RLAST))) | word->dropped[R] |
        (bm_bus_has(bus, AWATOP) ? c->valid[AW] : 0);
    const uint64_t beats = c->passing[R] & bm_bits_between(c->now, breaks) &
                           bm_word_before(word, BM_MIN(id_until, response_until));
    const uint32_t count = bm_count_ones(beats);
    if (count == 0 || (read->length && read->beats + count >= read->length))
        return 0;
    const uint64_t flow = 2 * (BM_BIT(BM_HIGHEST_BIT(beats)) - c->now);
    read->last_beat = word->first + BM_HIGHEST_BIT(beats);
    read->beats += count;
    read->bytes += (uint64_t)count * read->size;
    read->backpressure += bm_count_ones(word->stalls[R] & flow);
    bus->counts.beats[BM_READ] += count;
    bus->counts.bytes[BM_READ] += (uint64_t)count * read->size;
    return flow;
}

/* Returns the later cycles of R that it has dealt with too. */
BM_INLINE uint64_t return_read_beat(bm_bus *bus, const cycles *c)
{
    bm_axi_state *state = bus->state;
    bm_axi_atomic *atomic = BM_UNLIKELY(state->atomics.count > 0) ? find_atomic(bus) : NULL;
    if (atomic) {
        return_atomic_beat(bus, atomic);
        bus->stalled_since[BM_READ] = 0;
        return 0;
    }
    bm_transaction *read = answered_by(bus, c, BM_READ);
    const bool is_first = read && read->beats == 0;
    if (BM_UNLIKELY(read && read->is_dataless))
        c->word->ways[BM_READ].beats &= ~c->now;
    else
        bm_bus_beat(bus, read, false, read_bytes(bus, read));
    const bool last = bm_bus_has(bus, RLAST)
                          ? bm_bus_high(bus, RLAST)
                          : !read || read->is_dataless || read->beats >= read->length;
    state->reads_under_way += (uint32_t)is_first - (read && last);
    bm_axi_pause(bus, false, state->reads_under_way > 0);
    const bm_response response = response_of(bus, BM_READ);
    bm_bus_respond(bus, BM_READ, read, response, last);
    if (!read)
        return 0;
    if (!last)
        return response == BM_EXOKAY || state->atomics.count > 0 ? 0 : let_read_flow(bus, c, read);
    c->word->ways[BM_READ].completed |= c->now;
    return 0;
}

BM_INLINE void answer_write(bm_bus *bus, const cycles *c)
{
    bm_transaction *write = answered_by(bus, c, BM_WRITE);
    bm_bus_respond(bus, BM_WRITE, write, response_of(bus, BM_WRITE), true);
    c->word->ways[BM_WRITE].completed |= write ? c->now : 0;
}

/* Only AXI3, which has WID, may answer a write before it has taken the address. */
BM_NO_INLINE static void judge_orphan(bm_bus *bus, unsigned direction, uint64_t id, bool is_valid)
{
    const bm_axi_half *own = &halves[direction];
    const bool is_offered = is_valid && id_of(bus, direction, own->id) == id;
    const bool is_legal =
        direction == BM_READ ? find_atomic(bus) != NULL : is_offered && bm_bus_has(bus, WID);
    if (!is_legal && bm_bus_has(bus, valids[direction]))
        bm_bus_judge_response(bus, NULL, is_offered, own->response_valid,
                              BM_ROLE(own->response_id) | BM_ROLE(own->response));
}

/* Before this cycle's handshakes, since a response may not come with the one that it answers. */
BM_INLINE void judge_response(bm_bus *bus, const cycles *c, unsigned direction)
{
    const uint64_t id = id_of(bus, direction, halves[direction].response_id);
    const bm_transaction *request = bm_bus_oldest(bus, direction, id);
    if (BM_LIKELY(request))
        bm_axi_judge_response(bus, request, response_of(bus, direction));
    else
        judge_orphan(bus, direction, id, c->now & c->valid[direction]);
}

/* For a response that does not pass: its stall starts, or it is dropped. */
BM_INLINE void watch_response(bm_bus *bus, const cycles *c, unsigned direction)
{
    bus->stalled_since[direction] = c->now & c->valid[R + direction] ? bus->cycle + 1 : 0;
}

/* It may take later cycles out of the stops of W and R. Only the last marks are set as levels. */
BM_INLINE void decode_cycle(bm_bus *bus, const cycles *c, uint64_t stops[CHANNELS])
{
    const bm_cycle_word *word = c->word;
    const uint64_t now = c->now;
    bus->cycle = word->first + BM_LOWEST_BIT(now);
    bus->levels = (c->last_marks[BM_READ] >> bus->cycle % 64 & 1) << RLAST |
                  (c->last_marks[BM_WRITE] >> bus->cycle % 64 & 1) << WLAST;
    if (BM_UNLIKELY(word->has_unknowns))
        bm_bus_see_levels(bus);
    if (now & stops[R] & c->judged[BM_READ])
        judge_response(bus, c, BM_READ);
    if (now & c->judged[BM_WRITE])
        judge_response(bus, c, BM_WRITE);
    if (now & stops[AR])
        follow_request(bus, c, BM_READ);
    if (now & stops[AW])
        follow_request(bus, c, BM_WRITE);
    if (now & stops[W])
        stops[W] &= ~bm_axi_send_beats(bus, c->passing[W], c->passing[B]);
    if (now & stops[R] & c->passing[R])
        stops[R] &= ~return_read_beat(bus, c);
    else if (now & stops[R])
        watch_response(bus, c, BM_READ);
    if (now & c->passing[B])
        answer_write(bus, c);
    else if (now & stops[B])
        watch_response(bus, c, BM_WRITE);
}

/* A sender's pause lasts through the cycle in which it ends. */
BM_INLINE void decode_stops(bm_bus *bus, cycles *c, uint64_t stops[CHANNELS])
{
    bm_cycle_word *word = c->word;
    uint64_t were_paused[BM_DIRECTIONS];
    BM_UNROLL
    for (unsigned way = 0; way < BM_DIRECTIONS; way++) {
        were_paused[way] = (bus->lasting_bins & bm_bin_bit(way, BM_BIN_PAUSED)) != 0;
        word->ways[way].paused = -were_paused[way];
    }
    const uint64_t fixed = stops[AR] | stops[AW] | stops[B];
    for (uint64_t left = fixed | stops[W] | stops[R]; left;
         left &= (left - 1) & (fixed | stops[W] | stops[R])) {
        c->now = bm_first_bit(left);
        decode_cycle(bus, c, stops);
    }
    BM_UNROLL
    for (unsigned way = 0; way < BM_DIRECTIONS; way++) {
        const uint64_t paused = word->ways[way].paused;
        word->ways[way].paused = (paused | paused << 1 | were_paused[way]) & word->cycles;
    }
}

BM_PER_CPU bool bm_axi_decode_word(bm_bus *bus, bm_cycle_word *word)
{
    cycles c;
    c.word = word;
    BM_UNROLL
    for (unsigned channel = 0; channel < CHANNELS; channel++)
        c.valid[channel] = bm_word_high(word, valids[channel]);
    if (!(c.valid[AR] | c.valid[AW] | c.valid[W] | c.valid[R] | c.valid[B] | bus->was_stalled))
        return false;
    uint64_t stops[CHANNELS], fresh[CHANNELS];
    BM_UNROLL
    for (unsigned channel = 0; channel < CHANNELS; channel++) {
        const uint64_t valid = c.valid[channel], ready = bm_word_high(word, valids[channel] + 1);
        const uint64_t held = bm_word_after(word, valid & ~ready, bus->was_stalled >> channel & 1);
        c.passing[channel] = valid & ready;
        fresh[channel] = valid & ~held;
        word->stalls[channel] = valid & ~ready;
        word->dropped[channel] = held & ~valid;
        stops[channel] = c.passing[channel] | (channel == W ? 0 : valid ^ held);
    }
    word->offering = c.valid[AR] | c.valid[AW];
    word->moving = c.passing[AR] | c.passing[AW] | c.passing[W] | c.passing[R] | c.passing[B];
    BM_UNROLL
    for (unsigned way = 0; way < BM_DIRECTIONS; way++) {
        const uint64_t taken = bus->offers[way].taken ? bm_first_bit(word->cycles) : 0;
        c.last_marks[way] = bm_word_high(word, halves[way].last);
        c.judged[way] = bus->judges ? fresh[R + way] : 0;
        word->ways[way] =
            (bm_word_way){.started = fresh[way],
                          .beats = c.passing[way == BM_READ ? R : W],
                          .stalled = word->stalls[way == BM_READ ? R : W],
                          .refused = word->stalls[way] & ~bm_run_from(word->stalls[way], taken)};
    }
    decode_stops(bus, &c, stops);
    return true;
}
