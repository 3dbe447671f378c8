/* The simplest memory port: a request with an address is held until it is answered, as on classic
 * Wishbone. PicoRV32's native port is one, and many processors have their own. */
#include "protocol/protocol.h"

enum { REQ, ACK, ERR, WE, RNW, ADDR, BE, WSTRB, WDATA, RDATA };

static const bm_role roles[] = {
    [REQ] = {.name = "req", .flags = BM_REQUEST, .also = "valid vld request stb"},
    [ACK] = {.name = "ack", .flags = BM_RESPONSE, .also = "ready rdy done"},
    [ERR] = {.name = "err", .flags = BM_LEVEL | BM_FROM_SLAVE, .also = "error"},
    [WE] = {.name = "we",
            .flags = BM_LEVEL | BM_DIRECTION,
            .also = "wen wr write wren writeen writeenable iswrite"},
    [RNW] = {.name = "rnw", .flags = BM_LEVEL | BM_DIRECTION, .also = "rdnwr rdwrn"},
    [ADDR] = {.name = "addr", .flags = BM_FIELD | BM_ADDRESS, .also = "address adr"},
    [BE] = {.name = "be", .flags = BM_STROBES, .also = "sel ben byteen byteenable strb mask"},
    [WSTRB] = {.name = "wstrb", .flags = BM_STROBES | BM_SIZES_WRITES, .also = "wmask wbe we wen"},
    [WDATA] = {.name = "wdata",
               .flags = BM_DATA,
               .also = "data din dout wdat datw dataw wrdata writedata"},
    [RDATA] = {.name = "rdata",
               .flags = BM_DATA | BM_FROM_SLAVE,
               .also = "data din dout rdat datr datar rddata readdata inst instr"},
};

static const bm_channel channel = {BM_ROLE(REQ), BM_ROLE(ACK), 0,
                                   BM_ROLE(WE) | BM_ROLE(ADDR) | BM_ROLE(BE) | BM_ROLE(WSTRB)};

enum { REQUEST };
enum { PULSED = 1, HELD };

static const bm_protocol_setting settings[] = {
    [REQUEST] = {"request", (const char *const[]){"pulsed", "held", NULL}}, {0}};

static const bm_reading readings[] = {
    {0, 0, REQUEST, PULSED, .sign = "there is one answer for each cycle of its request"}, {0}};

/* With no write enable, a transfer is a write if it has any write strobe. */
static bool is_write(bm_bus *bus)
{
    if (bm_bus_has(bus, RNW) && !bm_bus_has(bus, WE))
        return !bm_bus_high(bus, RNW);
    return bm_bus_has(bus, WE) ? bm_bus_high(bus, WE) : bm_bus_strobed_or(bus, WSTRB, 0) != 0;
}

static void describe(bm_bus *bus, bm_transaction *request)
{
    const uint32_t bytes =
        bm_bus_strobed(bus, request->write && bm_bus_has(bus, WSTRB) ? WSTRB : BE);
    request->address = bm_bus_field(bus, ADDR, BM_UNKNOWN);
    request->size = bytes || request->write ? bytes : bus->width_bytes;
}

static void decode(bm_bus *bus)
{
    const bool is_up = bm_bus_valid(bus, &channel);
    const bool is_answered = bm_bus_ready(bus, &channel);
    const bool is_pulsed = bus->settings[REQUEST] == PULSED;
    if (bm_bus_offer(bus, BM_EITHER, is_up, is_up && is_write(bus)) && (is_answered || is_pulsed))
        bm_bus_accept(bus, BM_EITHER, 0);
    if (is_answered && (is_up || is_pulsed))
        bm_bus_complete(bus, bm_bus_oldest(bus, BM_EITHER, 0), bm_error_if(bm_bus_high(bus, ERR)));
}

const bm_protocol bm_request_ack = {
    .name = "req-ack",
    .roles = roles,
    .role_count = BM_COUNT(roles),
    .channels = &channel,
    .channel_count = 1,
    .forms = {BM_ROLE(REQ) | BM_ROLE(ACK) | BM_ROLE(ADDR) | BM_ROLE(RDATA),
              BM_ROLE(REQ) | BM_ROLE(ACK) | BM_ROLE(ADDR) | BM_ROLE(WE) | BM_ROLE(WDATA)},
    .is_generic = true,
    .needs_proof = true,
    .settings = settings,
    .readings = readings,
    .pacing = BM_IN_LOCKSTEP,
    .decode = decode,
    .describe = describe,
};
