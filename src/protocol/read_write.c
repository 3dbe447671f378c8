/* A memory port whose request is a read enable or a write enable, as many caches and small
 * processors have. A ready takes the request. Where a valid brings read data later, reads are
 * answered in order; otherwise the ready ends the transfer. */
#include "protocol/protocol.h"

enum { RE, WE, READY, RVALID, ERR, ADDR, BE, WSTRB, WDATA, RDATA };

static const bm_role roles[] = {
    [RE] = {.name = "re", .flags = BM_REQUEST, .also = "ren rd read rden readen readenable rstrb"},
    [WE] = {.name = "we", .flags = BM_REQUEST, .also = "wen wr write wren writeen writeenable"},
    [READY] = {.name = "ready", .flags = BM_SLAVE_READY, .also = "rdy accept"},
    [RVALID] = {.name = "rvalid", .flags = BM_RESPONSE, .also = "valid vld ack resp done"},
    [ERR] = {.name = "err", .flags = BM_LEVEL | BM_FROM_SLAVE, .also = "error"},
    [ADDR] = {.name = "addr", .flags = BM_FIELD | BM_ADDRESS, .also = "address adr raddr pc"},
    [BE] = {.name = "be", .flags = BM_STROBES, .also = "sel byteen byteenable strb mask"},
    [WSTRB] = {.name = "wstrb", .flags = BM_STROBES | BM_SIZES_WRITES, .also = "wmask we wen wr"},
    [WDATA] = {.name = "wdata", .flags = BM_DATA, .also = "wdat datawr wrdata writedata"},
    [RDATA] = {.name = "rdata",
               .flags = BM_DATA | BM_FROM_SLAVE,
               .also = "rdat datard rddata readdata inst instr"},
};

static const bm_channel channels[] = {
    {BM_ROLE(RE), BM_ROLE(READY), 0, BM_ROLE(ADDR)},
    {BM_ROLE(WE), BM_ROLE(READY), 0, BM_ROLE(ADDR)},
};

enum { RESPONSES, REQUEST };
enum { WRITES_TOO = 1, READS_ONLY };
enum { PULSED = 1, HELD };

static const bm_protocol_setting settings[] = {
    [RESPONSES] = {"responses", (const char *const[]){"writes-too", "reads-only", NULL}},
    [REQUEST] = {"request", (const char *const[]){"pulsed", "held", NULL}},
    {0},
};

static const bm_reading readings[] = {
    {BM_ROLE(RVALID), 0, RESPONSES, WRITES_TOO, .sign = "each write gets a response too"},
    {BM_ROLE(RVALID), BM_ROLE(READY), REQUEST, HELD,
     .sign = "each request stays up until its response"},
    {0},
};

/* With no write enable, any write strobe asks for a write. */
static bool asks_to_write(bm_bus *bus)
{
    if (bm_bus_has(bus, WE) || !bm_bus_has(bus, WSTRB))
        return bm_bus_high(bus, WE);
    const bool asks = bm_bus_strobed(bus, WSTRB) != 0;
    bm_bus_keep_steady(bus, WSTRB);
    return asks;
}

static void describe(bm_bus *bus, bm_transaction *request)
{
    const uint32_t bytes =
        bm_bus_strobed(bus, request->write && bm_bus_has(bus, WSTRB) ? WSTRB : BE);
    request->address = bm_bus_field(bus, ADDR, BM_UNKNOWN);
    request->size = bytes || request->write ? bytes : bus->width_bytes;
}

/* A request that gets no response has a queue of its own, so that it passes the open reads. */
static void decode(bm_bus *bus)
{
    const bool write = asks_to_write(bus), is_answered = bm_bus_high(bus, RVALID);
    const bool is_posted =
        !bm_bus_has(bus, RVALID) || (write && bus->settings[RESPONSES] != WRITES_TOO);
    const bool is_taken =
        bus->settings[REQUEST] == HELD && !is_posted ? is_answered : bm_bus_high(bus, READY);
    const bm_response response = bm_error_if(bm_bus_high(bus, ERR));
    if (bm_bus_offer(bus, BM_EITHER, write || bm_bus_high(bus, RE), write) && is_taken) {
        bm_transaction *request = bm_bus_accept(bus, BM_EITHER, is_posted);
        if (is_posted)
            bm_bus_complete(bus, request, response);
    }
    if (is_answered)
        bm_bus_complete(bus, bm_bus_oldest(bus, BM_EITHER, 0), response);
}

#define READS (BM_ROLE(RE) | BM_ROLE(ADDR) | BM_ROLE(RDATA))

const bm_protocol bm_read_write = {
    .name = "rd-wr",
    .roles = roles,
    .role_count = BM_COUNT(roles),
    .channels = channels,
    .channel_count = BM_COUNT(channels),
    .forms = {READS | BM_ROLE(RVALID), READS | BM_ROLE(READY)},
    .is_generic = true,
    .needs_proof = true,
    .settings = settings,
    .readings = readings,
    .pacing = BM_BY_RESPONSE,
    .decode = decode,
    .describe = describe,
};
