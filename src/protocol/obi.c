/* OBI, the OpenHW Group's request, grant and response bus. The other spellings are those of its
 * structs, whose fields sit in channels named "a" and "r". */
#include "protocol/protocol.h"

enum { REQ, GNT, RVALID, RREADY, ADDR, WE, BE, ERR, WDATA, RDATA };

static const bm_role roles[] = {
    [REQ] = {.name = "req", .flags = BM_REQUEST},
    [GNT] = {.name = "gnt", .flags = BM_SLAVE_READY},
    [RVALID] = {.name = "rvalid", .flags = BM_RESPONSE},
    [RREADY] = {.name = "rready", .flags = BM_MASTER_READY},
    [ADDR] = {.name = "addr", .flags = BM_FIELD | BM_ADDRESS, .also = "aaddr add"},
    [WE] = {.name = "we", .flags = BM_LEVEL | BM_DIRECTION, .also = "awe"},
    [BE] = {.name = "be", .flags = BM_STROBES, .also = "abe"},
    [ERR] = {.name = "err", .flags = BM_LEVEL | BM_FROM_SLAVE, .also = "rerr"},
    [WDATA] = {.name = "wdata", .flags = BM_DATA, .also = "awdata"},
    [RDATA] = {.name = "rdata", .flags = BM_DATA | BM_FROM_SLAVE, .also = "rrdata"},
};

static void decode(bm_bus *bus)
{
    if (bm_bus_offer(bus, BM_ONLY_LANE, bm_bus_high(bus, REQ), bm_bus_high(bus, WE)) &&
        bm_bus_high(bus, GNT))
        bm_bus_accept(bus, BM_ONLY_LANE, 0, bm_bus_field(bus, ADDR, 0))->beat_bytes =
            (uint32_t)bm_bus_strobed(bus, BE);

    if (bm_bus_high(bus, RVALID) && bm_bus_high(bus, RREADY))
        bm_bus_complete(bus, bm_bus_oldest(bus, BM_ONLY_LANE, 0), bm_bus_high(bus, ERR));
    bm_bus_stall(bus, BM_ONLY_LANE, bm_bus_high(bus, RVALID) && !bm_bus_high(bus, RREADY));
}

/* Coprocessors have the same three handshake signals, but nothing of a memory access. */
#define HANDSHAKE (BM_ROLE(REQ) | BM_ROLE(GNT) | BM_ROLE(RVALID))

const bm_protocol bm_obi = {
    .name = "obi",
    .roles = roles,
    .role_count = BM_COUNT(roles),
    .forms = {HANDSHAKE | BM_ROLE(ADDR), HANDSHAKE | BM_ROLE(WE), HANDSHAKE | BM_ROLE(BE)},
    .decode = decode,
};
