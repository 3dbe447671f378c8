/* Avalon Memory-Mapped (Intel's Avalon Interface Specifications, chapter 3). */
#include "protocol/protocol.h"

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
};

static const bm_role roles[] = {
    [READ] = {.name = "read", .flags = BM_REQUEST | BM_MAY_INVERT},
    [WRITE] = {.name = "write", .flags = BM_REQUEST | BM_MAY_INVERT},
    [CHIPSELECT] = {.name = "chipselect", .flags = BM_MASTER_READY | BM_SELECTS | BM_MAY_INVERT},
    [WAITREQUEST] = {.name = "waitrequest",
                     .flags = BM_RESPONSE | BM_MAY_INVERT,
                     .also = "waitreq"},
    [READDATAVALID] = {.name = "readdatavalid", .flags = BM_RESPONSE | BM_MAY_INVERT},
    [ADDRESS] = {.name = "address", .flags = BM_FIELD | BM_ADDRESS, .also = "addr"},
    [BURSTCOUNT] = {.name = "burstcount", .flags = BM_FIELD},
    [BYTEENABLE] = {.name = "byteenable", .flags = BM_STROBES | BM_MAY_INVERT, .also = "byteen"},
    [RESPONSE] = {.name = "response", .flags = BM_FIELD | BM_FROM_SLAVE},
    [WRITEDATA] = {.name = "writedata", .flags = BM_DATA},
    [READDATA] = {.name = "readdata", .flags = BM_DATA | BM_FROM_SLAVE},
};

enum { RESPONSE_ERROR = 2 };

static bm_transaction *open_burst(bm_bus *bus, bm_lane lane)
{
    bm_transaction *burst = bm_bus_accept(bus, lane, 0, bm_bus_field(bus, ADDRESS, 0));
    burst->beats_due = (uint32_t)bm_bus_field(bus, BURSTCOUNT, 1);
    burst->beat_bytes = (uint32_t)bm_bus_strobed(bus, BYTEENABLE);
    return burst;
}

static void follow_writes(bm_bus *bus, bool up)
{
    bm_transaction *burst = bm_bus_oldest(bus, BM_WRITES, 0);
    bm_bus_offer(bus, BM_WRITES, up && !burst, true);
    if (!up || bm_bus_high(bus, WAITREQUEST))
        return;
    burst = burst ? burst : open_burst(bus, BM_WRITES);
    bm_bus_beat(bus, burst, true, bm_bus_strobed(bus, BYTEENABLE));
    burst->sent = bus->cycle;
    if (burst->beats >= burst->beats_due)
        bm_bus_respond(bus, BM_WRITES, burst, false, true);
}

static void follow_reads(bm_bus *bus, bool up)
{
    const bool accepted = bm_bus_offer(bus, BM_READS, up, false) && !bm_bus_high(bus, WAITREQUEST);
    if (accepted)
        open_burst(bus, BM_READS);
    const bool pipelined = bm_bus_has(bus, READDATAVALID);
    if (pipelined ? !bm_bus_high(bus, READDATAVALID) : !accepted)
        return;
    bm_transaction *burst = bm_bus_oldest(bus, BM_READS, 0);
    bm_bus_beat(bus, burst, false, burst ? burst->beat_bytes : bus->bus_bytes);
    bm_bus_respond(bus, BM_READS, burst, bm_bus_field(bus, RESPONSE, 0) & RESPONSE_ERROR,
                   !pipelined || !burst || burst->beats >= burst->beats_due);
}

static void decode(bm_bus *bus)
{
    const bool selected = bm_bus_high(bus, CHIPSELECT);
    follow_writes(bus, selected && bm_bus_high(bus, WRITE));
    follow_reads(bus, selected && bm_bus_high(bus, READ));
}

const bm_protocol bm_avalon = {
    .name = "avalon",
    .roles = roles,
    .role_count = BM_COUNT(roles),
    .forms = {BM_ROLE(READ) | BM_ROLE(WAITREQUEST), BM_ROLE(WRITE) | BM_ROLE(WAITREQUEST),
              BM_ROLE(READ) | BM_ROLE(READDATAVALID),
              BM_ROLE(READ) | BM_ROLE(ADDRESS) | BM_ROLE(READDATA),
              BM_ROLE(WRITE) | BM_ROLE(ADDRESS) | BM_ROLE(WRITEDATA)},
    .decode = decode,
};
