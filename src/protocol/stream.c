/* AXI-Stream (Arm IHI 0051), and the bare ready/valid handshake, with Avalon-ST's packets. */
#include "protocol/rules.h"

enum { VALID, READY, DATA };
enum { KEEP = DATA + 1, LAST, STRB, ID, DEST, USER };
enum { END_OF_PACKET = DATA + 1, EMPTY };

static const bm_role axi_stream_roles[] = {
    [VALID] = {.name = "tvalid", .flags = BM_REQUEST},
    [READY] = {.name = "tready", .flags = BM_SLAVE_READY},
    [DATA] = {.name = "tdata", .flags = BM_DATA | BM_IN_FIELDS},
    [KEEP] = {.name = "tkeep", .flags = BM_STROBES | BM_COARSE_STROBES},
    [LAST] = {.name = "tlast", .flags = BM_LEVEL},
    [STRB] = {.name = "tstrb", .flags = BM_FIELD | BM_DETAIL},
    [ID] = {.name = "tid", .flags = BM_FIELD | BM_DETAIL},
    [DEST] = {.name = "tdest", .flags = BM_FIELD | BM_DETAIL},
    [USER] = {.name = "tuser", .flags = BM_FIELD | BM_DETAIL},
};

static const bm_role ready_valid_roles[] = {
    [VALID] = {.name = "valid", .flags = BM_REQUEST, .also = "vld"},
    [READY] = {.name = "ready", .flags = BM_SLAVE_READY, .also = "rdy"},
    [DATA] = {.name = "data", .flags = BM_DATA | BM_IN_FIELDS, .also = "bits payload dat"},
    [END_OF_PACKET] = {.name = "endofpacket", .flags = BM_LEVEL | BM_DETAIL, .also = "eop"},
    [EMPTY] = {.name = "empty", .flags = BM_FIELD | BM_DETAIL},
};

static const bm_channel axi_stream_channel = {BM_ROLE(VALID), BM_ROLE(READY), 0,
                                              BM_ROLE_RANGE(DATA, USER)};
static const bm_channel ready_valid_channel = {BM_ROLE(VALID), BM_ROLE(READY), 0,
                                               BM_ROLE_RANGE(DATA, EMPTY)};

/* Avalon-ST's property of that name. Above 0, ready is a promise for a later cycle, and each cycle
 * with valid is a beat. */
enum { READY_LATENCY };

static const bm_protocol_setting settings[] = {[READY_LATENCY] = {"ready_latency", NULL}, {0}};

#define FOLLOWS_READY "valid is only ever high a fixed time after ready, and falls with no ready"

static const bm_reading readings[] = {
    {BM_ROLE(READY), 0, READY_LATENCY, 1, true, FOLLOWS_READY},
    {BM_ROLE(READY) | BM_ROLE(END_OF_PACKET), 0, READY_LATENCY, 2, true, FOLLOWS_READY},
    {BM_ROLE(READY) | BM_ROLE(END_OF_PACKET), 0, READY_LATENCY, 3, true, FOLLOWS_READY},
    {0},
};

typedef struct {
    uint64_t not_ready; /* a bit for each earlier cycle, the latest lowest */
} ready_valid_state;

static const bm_protocol_rule strobe_without_keep = {
    "strobe-without-keep",
    .deed = "sets %s for a byte whose TKEEP is low",
    .forbids = "TSTRB on a byte whose TKEEP is low",
    .clause = "AXI-Stream 2.5",
};
static const bm_protocol_rule *const rules[] = {&strobe_without_keep, NULL};

/* Returns whether there is a beat, in each cycle of the run. */
BM_INLINE bool follow_handshake(bm_bus *bus, bool ready)
{
    const bool valid = bm_bus_high(bus, VALID);
    if (!valid) {
        bus->counts.starved_cycles += ready ? bus->span : 0;
        bus->counts.withdrawn += !bm_bus_is_new(bus, 0);
        return false;
    }
    bus->offering = true;
    bus->passing = 1;
    bm_bus_hold(bus, 0, !ready);
    bm_bus_put_in(bus, false, BM_BIN_STALLED, !ready);
    bus->counts.stall_cycles += ready ? 0 : bus->span;
    return ready;
}

BM_INLINE void count_beats(bm_bus *bus, uint64_t bytes, unsigned last)
{
    const bool is_last = bm_bus_high(bus, last);
    bus->moves |= BM_READ_BEAT | (is_last ? BM_PACKET_END : 0);
    bus->counts.beats[BM_STREAM] += bus->span;
    bus->counts.bytes[BM_STREAM] += bus->span * bytes;
    bus->counts.packets += is_last ? bus->span : 0;
    bus->has_completed = true;
    bm_bus_pause(bus, false, bm_bus_has(bus, last) && !is_last);
}

BM_NO_INLINE static void judge_route(bm_bus *bus)
{
    for (unsigned role = ID; role <= DEST; role++) {
        bm_bus_field(bus, role, 0);
        bm_bus_keep_steady(bus, role);
    }
    bm_bus_require_known(bus, BM_ROLE_RANGE(ID, DEST) & bus->roles);
}

static void decode_axi_stream(bm_bus *bus)
{
    if (!follow_handshake(bus, bm_bus_high(bus, READY)))
        return;
    const uint32_t bytes = bm_bus_strobed(bus, KEEP);
    bm_bus_keep_steady(bus, KEEP);
    if (bus->judges && bus->roles & BM_ROLE_RANGE(ID, DEST))
        judge_route(bus);
    if (bus->judges && bm_bus_require_known(bus, (BM_ROLE(KEEP) | BM_ROLE(LAST)) & bus->roles) &&
        bm_bus_has(bus, STRB) && bm_bus_has(bus, KEEP)) {
        bus->span = 1;
        bm_bus_require(bus, !(bm_bus_read(bus, STRB) & ~bm_bus_read(bus, KEEP)),
                       &strobe_without_keep, STRB, BM_ROLE(KEEP));
    }
    count_beats(bus, bytes, LAST);
}

/* A beat that the sink did not ask for counts as an orphan, which tells a trial so. */
static bool was_ready(bm_bus *bus, unsigned latency)
{
    ready_valid_state *state = bus->state;
    const bool valid = bm_bus_high(bus, VALID);
    const bool was = !(state->not_ready >> (BM_MIN(latency, 64) - 1) & 1);
    const uint64_t before = state->not_ready;
    state->not_ready = before << 1 | !bm_bus_high(bus, READY);
    bus->span = state->not_ready == before ? bus->span : 1;
    bus->counts.orphans += valid && !was ? bus->span : 0;
    return valid || was;
}

/* `empty` counts symbols, and has just enough bits for those of a beat. */
static uint32_t bytes_in_last_beat(bm_bus *bus)
{
    const uint32_t symbol_bytes =
        BM_MAX(bus->width_bytes >> BM_MIN(bus->fields[EMPTY].width, 31), 1);
    const uint64_t unused = bm_bus_field(bus, EMPTY, 0) * symbol_bytes;
    bm_bus_keep_steady(bus, EMPTY);
    return bus->width_bytes - (uint32_t)BM_MIN(unused, bus->width_bytes);
}

static void decode_ready_valid(bm_bus *bus)
{
    const unsigned latency = bus->settings[READY_LATENCY];
    if (follow_handshake(bus, latency ? was_ready(bus, latency) : bm_bus_high(bus, READY)))
        count_beats(bus,
                    bm_bus_high(bus, END_OF_PACKET) ? bytes_in_last_beat(bus) : bus->width_bytes,
                    END_OF_PACKET);
}

const bm_protocol bm_axi_stream = {
    .name = "axi-stream",
    .roles = axi_stream_roles,
    .role_count = BM_COUNT(axi_stream_roles),
    .channels = &axi_stream_channel,
    .channel_count = 1,
    .forms = {BM_ROLE(VALID) | BM_ROLE(READY), BM_ROLE(VALID) | BM_ROLE(DATA)},
    .clock_prefix = "a",
    .kind = BM_STREAMING,
    .specification = "AXI-Stream",
    .rules = rules,
    .decode = decode_axi_stream,
};

const bm_protocol bm_ready_valid = {
    .name = "ready-valid",
    .roles = ready_valid_roles,
    .role_count = BM_COUNT(ready_valid_roles),
    .channels = &ready_valid_channel,
    .channel_count = 1,
    .forms = {BM_ROLE(VALID) | BM_ROLE(READY)},
    .kind = BM_STREAMING,
    .is_generic = true,
    .settings = settings,
    .readings = readings,
    .decode = decode_ready_valid,
    .state_size = sizeof(ready_valid_state),
};
