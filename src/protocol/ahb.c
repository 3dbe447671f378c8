/* AHB, AHB-Lite and AHB5 (Arm IHI 0033). Each transfer has an address phase and then a data
 * phase, which overlaps the next transfer's address phase; HREADY ends both. */
#include "protocol/rules.h"

#include "base/words.h"

/* clang-format off */
enum {
    HTRANS, HSEL, HREADYIN, HREADY, HREADYOUT, HWRITE, HSIZE, HADDR, HRESP, HWDATA, HRDATA,
    HGRANT, HBURST, HPROT, HWSTRB, HMASTER,
};
/* clang-format on */

enum { BUS_READY = BM_SLAVE_READY | BM_ALWAYS_INPUT | BM_SHARED };

static const bm_role roles[] = {
    /* The top bit is set for NONSEQ and SEQ, and clear for IDLE and BUSY. */
    [HTRANS] = {.name = "htrans", .flags = BM_REQUEST | BM_SHARED, .width = 2},
    [HSEL] = {.name = "hsel", .flags = BM_REQUEST | BM_SELECTS | BM_DEFAULT_HIGH},
    [HREADYIN] = {.name = "hreadyin", .flags = BUS_READY, .also = "hreadymux"},
    [HREADY] = {.name = "hready", .flags = BUS_READY},
    [HREADYOUT] = {.name = "hreadyout", .flags = BM_SLAVE_READY, .also = "hreadyresp"},
    [HWRITE] = {.name = "hwrite", .flags = BM_LEVEL | BM_DIRECTION | BM_SHARED},
    [HSIZE] = {.name = "hsize", .flags = BM_FIELD | BM_SIZES_READS | BM_SIZES_WRITES | BM_SHARED},
    [HADDR] = {.name = "haddr", .flags = BM_FIELD | BM_ADDRESS | BM_SHARED},
    [HRESP] = {.name = "hresp", .flags = BM_FIELD | BM_FROM_SLAVE},
    [HWDATA] = {.name = "hwdata", .flags = BM_DATA | BM_SHARED},
    [HRDATA] = {.name = "hrdata", .flags = BM_DATA | BM_FROM_SLAVE},
    [HGRANT] = {.name = "hgrant", .flags = BM_LEVEL | BM_FROM_SLAVE | BM_DEFAULT_HIGH | BM_DETAIL},
    [HBURST] = {.name = "hburst", .flags = BM_FIELD | BM_SHARED | BM_DETAIL},
    [HPROT] = {.name = "hprot", .flags = BM_FIELD | BM_SHARED | BM_DETAIL},
    [HWSTRB] = {.name = "hwstrb", .flags = BM_STROBES | BM_SHARED | BM_DETAIL},
    [HMASTER] = {.name = "hmaster", .flags = BM_FIELD | BM_SHARED | BM_DETAIL},
};

enum { ADDRESS_PHASE, WRITE_DATA };

#define CONTROL (BM_ROLE(HWRITE) | BM_ROLE(HSIZE) | BM_ROLE(HBURST) | BM_ROLE(HPROT))

static const bm_channel channels[] = {
    [ADDRESS_PHASE] = {BM_ROLE(HTRANS) | BM_ROLE(HSEL), BM_ROLE(HREADY), 0,
                       CONTROL | BM_ROLE(HADDR)},
    [WRITE_DATA] = {.payload = BM_ROLE(HWDATA) | BM_ROLE(HWSTRB)},
};

enum { GRANT };
enum { REGISTERED = 1, IMMEDIATE };

static const bm_protocol_setting settings[] = {
    [GRANT] = {"grant", (const char *const[]){"registered", "immediate", NULL}}, {0}};

static const bm_reading readings[] = {
    {BM_ROLE(HGRANT), 0, GRANT, IMMEDIATE,
     .sign = "the master goes on as if it had the bus in the first cycle of HGRANT"},
    {0},
};

enum { SINGLE, INCR, KB = 1024 }; /* HBURST then has WRAP4, INCR4, WRAP8 and so on */

typedef struct {
    bool knows_owner, owns; /* the address phase */
    bool was_error;         /* the first of an error response's two cycles */
    bool is_busy;           /* the data phase is that of a BUSY */
    bool owes_okay;         /* it is that of an IDLE or a BUSY, and has just begun */
    bool was_seq;           /* HTRANS, in the cycle before */
    uint64_t was_address;

    /* For the rules: the last transfer, if a burst may go on from it. */
    enum { UNSEEN, NO_BURST, IN_BURST } burst;
    uint64_t address, kind, protection;
    uint32_t size, beats;
    bool write;
    bool must_go_on; /* its length is fixed, and nothing has given leave to cut it short */
} ahb_state;

static const bm_protocol_rule seq_without_burst = {
    "seq-without-burst",
    .deed = "has SEQ or BUSY on %s with no burst to go on with",
    .forbids = "SEQ or BUSY after IDLE, after SINGLE, or past a burst's length",
    .clause = "AHB 3.2",
};
static const bm_protocol_rule seq_address = {
    "seq-address",
    .deed = "has a SEQ transfer whose %s does not follow from the last",
    .forbids = "a SEQ address that does not follow from the one before",
    .clause = "AHB 3.2, 3.6",
};
static const bm_protocol_rule seq_control = {
    "seq-control",
    .deed = "changes %s within a burst",
    .forbids = "a change of HWRITE, HSIZE, HBURST or HPROT within a burst",
    .clause = "AHB 3.2",
};
static const bm_protocol_rule crosses_1k = {
    "crosses-1k",
    .deed = "takes a burst's %s across a 1 KB boundary",
    .forbids = "an incrementing burst across a 1 KB boundary",
    .clause = "AHB 3.6",
};
static const bm_protocol_rule error_cycles = {
    "error-not-two-cycles",
    .deed = "does not give a failure on %s in exactly two cycles",
    .forbids = "a failing HRESP that is not one cycle with HREADY low and one with it high",
    .clause = "AHB 5.1.3",
};
static const bm_protocol_rule burst_cut = {
    "burst-cut",
    .deed = "ends a burst of fixed length early with %s",
    .forbids = "IDLE or NONSEQ within a burst of fixed length, other than after an error",
    .clause = "AHB 3.6",
    .may_be_anothers = true,
};
static const bm_protocol_rule idle_not_okay = {
    "idle-not-okay",
    .deed = "answers IDLE or BUSY with a wait or a failure on %s",
    .forbids = "a wait state or a failing HRESP for IDLE or BUSY",
    .clause = "AHB 3.2",
    .may_be_anothers = true,
};
static const bm_protocol_rule *const rules[] = {&seq_without_burst, &seq_address,  &seq_control,
                                                &crosses_1k,        &error_cycles, &burst_cut,
                                                &idle_not_okay,     NULL};

/* A port with any of these may be behind an arbiter, which can take the bus away in a burst. */
#define ARBITRATED (BM_ROLE(HSEL) | BM_ROLE(HGRANT) | BM_ROLE(HMASTER))

static uint32_t beats_of(uint64_t kind)
{
    return kind == SINGLE ? 1 : kind == INCR ? UINT32_MAX : 2u << (kind >> 1 & 3);
}

static void judge_sequence(bm_bus *bus, const ahb_state *last, const bm_transaction *t,
                           uint64_t kind)
{
    const bm_roles shape = BM_ROLE(HTRANS) | BM_ROLE(HADDR) | BM_ROLE(HSIZE) | BM_ROLE(HBURST);
    const bool wraps = kind > INCR && kind % 2 == 0;
    const uint64_t wrap = wraps ? (uint64_t)beats_of(kind) * t->size - 1 : UINT64_MAX;
    const uint64_t next = (last->address & ~wrap) | ((last->address + t->size) & wrap);
    const uint64_t shown = bm_low_bits(bus->fields[HADDR].width + bus->fields[HADDR].shift);
    const bool has_steps =
        bm_bus_has(bus, HADDR) && bm_bus_has(bus, HSIZE) && t->size >> bus->fields[HADDR].shift > 0;
    if (last->burst == NO_BURST || last->beats >= beats_of(last->kind))
        bm_bus_breach(bus, &seq_without_burst, HTRANS, shape);
    else if (t->write != last->write || t->size != last->size || kind != last->kind)
        bm_bus_breach(bus, &seq_control,
                      t->write != last->write ? HWRITE
                      : t->size != last->size ? HSIZE
                                              : HBURST,
                      shape);
    else if (bm_bus_field(bus, HPROT, 0) != last->protection)
        bm_bus_breach(bus, &seq_control, HPROT, shape);
    else if (has_steps && (wraps || next % KB != 0))
        bm_bus_require(
            bus, t->address == (next & shown) || (!bm_bus_has(bus, HBURST) && t->address < next),
            &seq_address, HADDR, shape);
    else if (has_steps && bm_bus_has(bus, HBURST))
        bm_bus_breach(bus, &crosses_1k, HADDR, shape);
}

static void judge_transfer(bm_bus *bus, ahb_state *state, const bm_transaction *t)
{
    const bool is_seq = bm_bus_high(bus, BM_LOW_BIT);
    const uint64_t kind = bm_bus_field(bus, HBURST, INCR) & 7;
    if (bm_bus_require_known(bus,
                             (BM_ROLE(HADDR) | BM_ROLE(HWRITE) | BM_ROLE(HSIZE)) & bus->roles)) {
        if (bm_bus_has(bus, HSIZE) && bus->width_bytes && t->size > bus->width_bytes)
            bm_bus_breach(bus, &bm_size_too_wide, HSIZE, BM_ROLE(HADDR));
        else if (bm_bus_has(bus, HSIZE) && bm_bus_has(bus, HADDR))
            bm_bus_require(bus, t->address % t->size == 0, &bm_address_unaligned, HADDR,
                           BM_ROLE(HSIZE));
        if (is_seq && (state->burst != UNSEEN || bus->has_been_reset)) {
            state->burst = state->burst == UNSEEN ? NO_BURST : state->burst;
            judge_sequence(bus, state, t, kind);
        }
    }
    state->beats = is_seq && state->burst == IN_BURST ? state->beats + 1 : 1;
    state->burst = IN_BURST;
    state->address = t->address;
    state->kind = kind;
    state->protection = bm_bus_field(bus, HPROT, 0);
    state->must_go_on = (is_seq ? state->must_go_on : kind > INCR && !(bus->roles & ARBITRATED)) &&
                        state->beats < beats_of(kind);
    state->size = t->size;
    state->write = t->write;
}

/* A slave's own HREADYOUT is the bus's HREADY in its data phase, even if that is not wired back. */
static bool is_ready(const bm_bus *bus, bool is_in_data_phase)
{
    const bool own = bm_bus_high(bus, HREADYOUT);
    if (!bm_bus_has(bus, HREADYIN) && !bm_bus_has(bus, HREADY))
        return own;
    return bm_bus_high(bus, bm_bus_has(bus, HREADYIN) ? HREADYIN : HREADY) &&
           (own || !is_in_data_phase);
}

/* In AMBA 2 a master has the address phase after an edge with both HGRANT and HREADY. */
static bool follow_grant(bm_bus *bus, ahb_state *state, bool ready)
{
    const bool granted = bm_bus_high(bus, HGRANT);
    const bool owns =
        state->knows_owner && bus->settings[GRANT] != IMMEDIATE ? state->owns : granted;
    state->owns = ready ? granted : owns;
    state->knows_owner = true;
    bus->span = state->owns == owns ? bus->span : 1;
    return owns;
}

static void follow_data_phase(bm_bus *bus, ahb_state *state, bm_transaction *transfer, bool ready)
{
    static const bm_response responses[] = {BM_OKAY, BM_ERROR, BM_RETRY, BM_SPLIT};
    const bm_response response = responses[bm_bus_field(bus, HRESP, 0) & 3];
    const bool is_error = response != BM_OKAY;
    bm_bus_require(bus, (is_error && ready) == state->was_error, &error_cycles, HRESP,
                   BM_ROLE_RANGE(HREADYIN, HREADYOUT));
    state->was_error = is_error && !ready;
    state->must_go_on &= !is_error;
    bm_bus_hold(bus, WRITE_DATA, transfer->write && !ready && !is_error);
    bm_bus_keep_steady(bus, HRESP);
    bus->span = is_error ? 1 : bus->span;
    if (!ready)
        return;
    const bool is_strobed = transfer->write && bm_bus_has(bus, HWSTRB);
    const uint64_t lanes = bm_bus_has(bus, HADDR) && bus->width_bytes <= 64 && is_strobed
                               ? bm_bus_lanes(bus, transfer->address, transfer->size)
                               : UINT64_MAX;
    const uint32_t bytes =
        is_strobed ? BM_MIN(transfer->size, BM_BIT_COUNT(bm_bus_value(bus, HWSTRB) & lanes))
                   : transfer->size;
    bm_bus_beat(bus, transfer, transfer->write, bytes);
    bm_bus_respond(bus, BM_EITHER, transfer, response, true);
}

static void judge_empty_data_phase(bm_bus *bus, ahb_state *state, bool ready)
{
    const bool has_own = bm_bus_has(bus, HREADYOUT);
    const unsigned role = has_own ? HREADYOUT : bm_bus_has(bus, HREADYIN) ? HREADYIN : HREADY;
    const bool is_known = !(bus->unknown_levels & BM_ROLE_RANGE(HREADYIN, HREADYOUT));
    const bool waits = is_known && !(has_own ? bm_bus_high(bus, HREADYOUT) : ready);
    if (waits || bm_bus_field(bus, HRESP, 0) & 3) {
        bm_bus_breach(bus, &idle_not_okay, waits ? role : HRESP, BM_ROLE(HRESP));
        bus->span = 1;
    }
    bm_bus_keep_steady(bus, HRESP);
    state->owes_okay = false;
}

/* What HTRANS alone shows, whether or not the bus waits. A new address is a breach already. */
static void judge_type(bm_bus *bus, ahb_state *state, bool up)
{
    const bool goes_on = bm_bus_high(bus, BM_LOW_BIT); /* SEQ or BUSY */
    const uint64_t address = up ? bm_bus_field(bus, HADDR, 0) : 0;
    if (up)
        bm_bus_keep_steady(bus, HADDR);
    if (bus->unknown_levels & (BM_ROLE(HTRANS) | BM_ROLE(BM_LOW_BIT)))
        state->must_go_on = false;
    else if (up && !bm_bus_is_new(bus, ADDRESS_PHASE))
        bm_bus_require(bus, goes_on == state->was_seq || address != state->was_address,
                       &bm_payload_changed, HTRANS, 0);
    else if (!goes_on)
        bm_bus_require(bus, !state->must_go_on, &burst_cut, HTRANS, BM_ROLE(HBURST));
    state->must_go_on &= goes_on;
    state->was_seq = goes_on;
    state->was_address = address;
}

/* A slave may be selected by a BUSY whose address has run on from another's. */
static void judge_busy(bm_bus *bus, const ahb_state *state)
{
    if (state->burst == IN_BURST ? state->beats >= beats_of(state->kind)
                                 : state->burst == NO_BURST && !(bus->roles & ARBITRATED))
        bm_bus_breach_throughout(bus, &seq_without_burst, HTRANS, BM_ROLE(HBURST));
}

static void describe(bm_bus *bus, bm_transaction *request)
{
    request->address = bm_bus_field(bus, HADDR, BM_UNKNOWN);
    request->size = bm_bus_sized(bus, HSIZE);
}

static void decode(bm_bus *bus)
{
    ahb_state *state = bus->state;
    bm_transaction *transfer = bm_bus_oldest(bus, BM_EITHER, 0);
    const bool ready = is_ready(bus, transfer != NULL), owed_okay = state->owes_okay;
    if (transfer)
        follow_data_phase(bus, state, transfer, ready);
    else if (state->owes_okay && bus->judges)
        judge_empty_data_phase(bus, state, ready);
    bm_bus_put_in(bus, state->write, state->write ? BM_BIN_PAUSED : BM_BIN_STALLED, state->is_busy);

    const bool is_heard = follow_grant(bus, state, ready) && bm_bus_high(bus, HSEL);
    const bool up = bm_bus_offer(bus, BM_EITHER, is_heard && bm_bus_high(bus, HTRANS),
                                 bm_bus_high(bus, HWRITE));
    judge_type(bus, state, up);
    /* A master may give up its next transfer after an error, which a slave sees only if its own. */
    bm_bus_hold(bus, ADDRESS_PHASE, up && !ready && transfer && !state->was_error);
    if (!ready)
        return;
    const bool is_busy = is_heard && !up && bm_bus_high(bus, BM_LOW_BIT);
    const bool owes_okay = is_heard && !up && bus->has_completed && !bm_bus_has(bus, HGRANT);
    bus->span = is_busy == state->is_busy && owes_okay == owed_okay ? bus->span : 1;
    state->is_busy = is_busy;
    state->owes_okay = owes_okay;
    if (up)
        judge_transfer(bus, state, bm_bus_accept(bus, BM_EITHER, 0));
    else if (is_busy)
        judge_busy(bus, state);
    else
        state->burst = NO_BURST;
}

const bm_protocol bm_ahb = {
    .name = "ahb",
    .roles = roles,
    .role_count = BM_COUNT(roles),
    .channels = channels,
    .channel_count = BM_COUNT(channels),
    .forms = {BM_ROLE(HTRANS) | BM_ROLE(HREADY), BM_ROLE(HTRANS) | BM_ROLE(HREADYOUT),
              BM_ROLE(HTRANS) | BM_ROLE(HREADYIN),
              BM_ROLE(HTRANS) | BM_ROLE(HADDR) | BM_ROLE(HRDATA)},
    .clock_prefix = "h",
    .settings = settings,
    .readings = readings,
    .specification = "AHB",
    .rules = rules,
    .state_size = sizeof(ahb_state),
    .pacing = BM_IN_LOCKSTEP,
    .decode = decode,
    .describe = describe,
};
