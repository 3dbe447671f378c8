/* Avalon Memory-Mapped (Intel's Avalon Interface Specifications, chapter 3). */
#include "protocol/rules.h"

enum {
    READ,
    WRITE,
    CHIPSELECT,
    WAITREQUEST,
    READDATAVALID,
    ADDRESS,
    BURSTCOUNT,
    BYTEENABLE,
    RESPONSE,
    WRITEDATA,
    READDATA,
    WRITERESPONSEVALID,
};

static const bm_role roles[] = {
    [READ] = {.name = "read", .flags = BM_REQUEST | BM_MAY_INVERT},
    [WRITE] = {.name = "write", .flags = BM_REQUEST | BM_MAY_INVERT},
    [CHIPSELECT] = {.name = "chipselect", .flags = BM_MASTER_READY | BM_SELECTS | BM_MAY_INVERT},
    [WAITREQUEST] = {.name = "waitrequest",
                     .flags = BM_RESPONSE | BM_MAY_INVERT | BM_MAY_FLOAT,
                     .also = "waitreq"},
    [READDATAVALID] = {.name = "readdatavalid", .flags = BM_RESPONSE | BM_MAY_INVERT},
    [ADDRESS] = {.name = "address", .flags = BM_FIELD | BM_ADDRESS, .also = "addr"},
    [BURSTCOUNT] = {.name = "burstcount", .flags = BM_FIELD},
    [BYTEENABLE] = {.name = "byteenable", .flags = BM_STROBES | BM_MAY_INVERT, .also = "byteen"},
    [RESPONSE] = {.name = "response", .flags = BM_FIELD | BM_FROM_SLAVE},
    [WRITEDATA] = {.name = "writedata", .flags = BM_DATA},
    [READDATA] = {.name = "readdata", .flags = BM_DATA | BM_FROM_SLAVE},
    [WRITERESPONSEVALID] = {.name = "writeresponsevalid",
                            .flags = BM_LEVEL | BM_FROM_SLAVE | BM_DETAIL},
};

#define COMMAND (BM_ROLE(ADDRESS) | BM_ROLE(BURSTCOUNT) | BM_ROLE(BYTEENABLE))

static const bm_channel channels[] = {
    [BM_READ] = {BM_ROLE(READ) | BM_ROLE(CHIPSELECT), 0, BM_ROLE(WAITREQUEST), COMMAND},
    [BM_WRITE] = {BM_ROLE(WRITE) | BM_ROLE(CHIPSELECT), 0, BM_ROLE(WAITREQUEST),
                  COMMAND | BM_ROLE(WRITEDATA)},
};

/* The interface's properties of these names. */
enum { READ_WAIT_TIME = BM_READ, WRITE_WAIT_TIME = BM_WRITE, WAITREQUEST_ALLOWANCE, RESPONSES };
enum { WRITES_TOO = 1, READS_ONLY };

static const bm_protocol_setting settings[] = {
    [READ_WAIT_TIME] = {"read_wait_time", NULL},
    [WRITE_WAIT_TIME] = {"write_wait_time", NULL},
    [WAITREQUEST_ALLOWANCE] = {"waitrequest_allowance", NULL},
    [RESPONSES] = {"responses", (const char *const[]){"writes-too", "reads-only", NULL}},
    {0},
};

static const bm_reading readings[] = {
    {BM_ROLE(WRITERESPONSEVALID), 0, RESPONSES, READS_ONLY, .sign = "no write gets a response"},
    {BM_ROLE(WAITREQUEST), 0, WAITREQUEST_ALLOWANCE, 2, true,
     "the master goes on for up to two transfers after waitrequest rises"},
    {0},
};

typedef struct {
    uint32_t sending; /* the slot of the write burst that is under way, or 0 */
    uint32_t waited;  /* cycles of a fixed wait */
    uint32_t allowed; /* transfers since waitrequest rose */
} avalon_state;

static const bm_protocol_rule read_and_write = {
    "read-and-write",
    .deed = "raises %s while it writes",
    .forbids = "a read while a write is offered, or its burst is under way",
    .clause = "Avalon 3.5.1, 3.5.5",
};
static const bm_protocol_rule burstcount_zero = {
    "burstcount-zero",
    .deed = "starts a burst with %s at 0",
    .forbids = "a burst of no beats",
    .clause = "Avalon 3.5.5",
};
static const bm_protocol_rule *const rules[] = {&read_and_write, &burstcount_zero, NULL};

static bm_response response_of(bm_bus *bus)
{
    static const bm_response responses[] = {BM_OKAY, BM_OKAY, BM_SLVERR, BM_DECERR};
    return responses[bm_bus_field(bus, RESPONSE, 0) & 3];
}

static void describe(bm_bus *bus, bm_transaction *request)
{
    request->address = bm_bus_field(bus, ADDRESS, BM_UNKNOWN);
    request->length = (uint32_t)bm_bus_field(bus, BURSTCOUNT, 1);
    request->size = bm_bus_strobed(bus, BYTEENABLE);
}

/* Whether the slave takes the transfer that is up (3.5.2 and 3.5.3). */
static bool is_taken(bm_bus *bus, avalon_state *state, unsigned direction)
{
    bool taken = bm_bus_ready(bus, &channels[direction]);
    if (!bm_bus_has(bus, WAITREQUEST)) {
        taken = state->waited == bus->settings[direction];
        state->waited = taken ? 0 : state->waited + 1;
        bus->span = 1;
    } else if (!taken && state->allowed < bus->settings[WAITREQUEST_ALLOWANCE]) {
        state->allowed++;
        taken = true;
    }
    bm_bus_hold(bus, direction, !taken);
    return taken;
}

static bm_transaction *open_burst(bm_bus *bus, unsigned direction)
{
    bm_transaction *burst = bm_bus_accept(bus, direction, 0);
    if (bm_bus_require_known(bus, (BM_ROLE(ADDRESS) | BM_ROLE(BURSTCOUNT)) & bus->roles))
        bm_bus_require(bus, burst->length > 0, &burstcount_zero, BURSTCOUNT, BM_ROLE(ADDRESS));
    return burst;
}

static void follow_writes(bm_bus *bus, avalon_state *state)
{
    const bool up = bm_bus_valid(bus, &channels[BM_WRITE]);
    const bool is_answered =
        bm_bus_has(bus, WRITERESPONSEVALID) && bus->settings[RESPONSES] != READS_ONLY;
    bm_bus_offer(bus, BM_WRITE, up && !state->sending, true);
    bm_bus_put_in(bus, true, BM_BIN_STALLED, up);
    if (is_answered && bm_bus_high(bus, WRITERESPONSEVALID)) {
        bm_transaction *oldest = bm_bus_oldest(bus, BM_WRITE, 0);
        if (oldest && bm_in_flight_slot(&bus->open, oldest) == state->sending)
            oldest = NULL;
        bm_bus_judge_response(bus, oldest, up, WRITERESPONSEVALID, 0);
        bm_bus_respond(bus, BM_WRITE, oldest, response_of(bus), true);
    }
    if (!up || !is_taken(bus, state, BM_WRITE))
        return;
    bm_transaction *burst = state->sending ? &bus->open.slots.items[state->sending].transaction
                                           : open_burst(bus, BM_WRITE);
    bm_bus_beat(bus, burst, true, bm_bus_strobed(bus, BYTEENABLE));
    burst->sent = bus->cycle;
    const bool is_last = burst->beats >= burst->length || burst == &bus->spare;
    state->sending = is_last ? 0 : bm_in_flight_slot(&bus->open, burst);
    bm_bus_pause(bus, true, !is_last);
    if (is_last && !is_answered)
        bm_bus_respond(bus, BM_WRITE, burst, BM_OKAY, true);
}

static void return_beat(bm_bus *bus, bm_transaction *burst, bool is_pipelined)
{
    bm_bus_beat(bus, burst, false, burst ? burst->size : bus->width_bytes);
    const bool is_last = !is_pipelined || !burst || burst->beats >= burst->length;
    bm_bus_pause(bus, false, !is_last);
    bm_bus_respond(bus, BM_READ, burst, response_of(bus), is_last);
}

static void follow_reads(bm_bus *bus, avalon_state *state)
{
    const bool up = bm_bus_offer(bus, BM_READ, bm_bus_valid(bus, &channels[BM_READ]), false);
    const bool has_data = bm_bus_high(bus, READDATAVALID);
    if (has_data)
        bm_bus_judge_response(bus, bm_bus_oldest(bus, BM_READ, 0), up, READDATAVALID, 0);
    if (up && (state->sending || bm_bus_valid(bus, &channels[BM_WRITE]))) {
        bm_bus_breach(bus, &read_and_write, READ, BM_ROLE(WRITE));
        bus->span = 1;
    }
    bm_transaction *accepted =
        up && is_taken(bus, state, BM_READ) ? open_burst(bus, BM_READ) : NULL;
    if (has_data)
        return_beat(bus, bm_bus_oldest(bus, BM_READ, 0), true);
    else if (accepted && !bm_bus_has(bus, READDATAVALID))
        return_beat(bus, accepted, false);
}

static void decode(bm_bus *bus)
{
    avalon_state *state = bus->state;
    state->allowed = bm_bus_high(bus, WAITREQUEST) ? state->allowed : 0;
    follow_writes(bus, state);
    follow_reads(bus, state);
    state->waited = bus->stalled ? state->waited : 0;
}

static bm_next_move next_move(const bm_bus *bus, const bm_transaction *open)
{
    if (!open->write || open->accepted == BM_UNKNOWN || open->beats >= open->length)
        return open->owes;
    return bus->was_stalled >> BM_WRITE & 1 ? BM_SLAVE_TO_TAKE_DATA : BM_MASTER_TO_SEND_DATA;
}

const bm_protocol bm_avalon = {
    .name = "avalon",
    .roles = roles,
    .role_count = BM_COUNT(roles),
    .channels = channels,
    .channel_count = BM_COUNT(channels),
    .forms = {BM_ROLE(READ) | BM_ROLE(WAITREQUEST), BM_ROLE(WRITE) | BM_ROLE(WAITREQUEST),
              BM_ROLE(READ) | BM_ROLE(READDATAVALID),
              BM_ROLE(READ) | BM_ROLE(ADDRESS) | BM_ROLE(READDATA),
              BM_ROLE(WRITE) | BM_ROLE(ADDRESS) | BM_ROLE(WRITEDATA)},
    .settings = settings,
    .readings = readings,
    .specification = "Avalon",
    .rules = rules,
    .next_move = next_move,
    .state_size = sizeof(avalon_state),
    .may_count_words = true,
    .decode = decode,
    .describe = describe,
};
