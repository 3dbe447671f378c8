/* APB, from APB2 to APB5 (Arm IHI 0024): a setup cycle, then access cycles until PREADY. */
#include "protocol/protocol.h"

enum { PSEL, PENABLE, PREADY, PWRITE, PADDR, PSTRB, PSLVERR, PWDATA, PRDATA };

static const bm_role roles[] = {
    [PSEL] = {.name = "psel", .flags = BM_REQUEST | BM_SELECTS, .also = "pselx"},
    [PENABLE] = {.name = "penable", .flags = BM_LEVEL | BM_HANDSHAKE | BM_SHARED, .also = "pen"},
    [PREADY] = {.name = "pready", .flags = BM_SLAVE_READY | BM_SHARED},
    [PWRITE] = {.name = "pwrite", .flags = BM_LEVEL | BM_DIRECTION | BM_SHARED},
    [PADDR] = {.name = "paddr", .flags = BM_FIELD | BM_ADDRESS | BM_SHARED},
    [PSTRB] = {.name = "pstrb", .flags = BM_STROBES | BM_SHARED, .also = "pwstrb"},
    [PSLVERR] = {.name = "pslverr",
                 .flags = BM_LEVEL | BM_FROM_SLAVE | BM_SHARED,
                 .also = "pslverror"},
    [PWDATA] = {.name = "pwdata", .flags = BM_DATA | BM_SHARED},
    [PRDATA] = {.name = "prdata", .flags = BM_DATA | BM_FROM_SLAVE},
};

static void decode(bm_bus *bus)
{
    const bool selected = bm_bus_high(bus, PSEL), write = bm_bus_high(bus, PWRITE);
    const bool in_access = selected && bm_bus_high(bus, PENABLE);
    /* A recording that begins in an access has missed that transfer's start. */
    bus->decoder.seen_setup |= !in_access;
    const bool is_known =
        bm_bus_offer(bus, BM_ONLY_LANE, selected && bus->decoder.seen_setup, write);
    if (!in_access || !bm_bus_high(bus, PREADY))
        return;

    bm_transaction *transfer =
        is_known ? bm_bus_accept(bus, BM_ONLY_LANE, 0, bm_bus_field(bus, PADDR, 0)) : NULL;
    bm_bus_beat(bus, transfer, write, write ? bm_bus_strobed(bus, PSTRB) : bus->bus_bytes);
    bm_bus_respond(bus, BM_ONLY_LANE, transfer, bm_bus_high(bus, PSLVERR), true);
    bus->decoder.seen_setup = true;
}

const bm_protocol bm_apb = {
    .name = "apb",
    .roles = roles,
    .role_count = BM_COUNT(roles),
    .forms = {BM_ROLE(PSEL) | BM_ROLE(PENABLE)},
    .clock_prefix = "p",
    .decode = decode,
};
