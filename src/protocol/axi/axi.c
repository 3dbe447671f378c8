#include "protocol/axi/axi.h"

#include <stdlib.h>

static const bm_channel channels[] = {
    [AR] = {BM_ROLE(ARVALID), BM_ROLE(ARREADY), 0,
            BM_ROLE_RANGE(ARID, ARBURST) | BM_ROLE_RANGE(ARQOS, ARBAR)},
    [AW] = {BM_ROLE(AWVALID), BM_ROLE(AWREADY), 0,
            BM_ROLE_RANGE(AWID, AWLEN) | BM_ROLE_RANGE(AWSIZE, AWATOP)},
    [W] = {BM_ROLE(WVALID), BM_ROLE(WREADY), 0, BM_ROLE_RANGE(WDATA, WLAST) | BM_ROLE(WUSER)},
    [R] = {BM_ROLE(RVALID), BM_ROLE(RREADY), 0, BM_ROLE_RANGE(RID, RLAST) | BM_ROLE(RUSER)},
    [B] = {BM_ROLE(BVALID), BM_ROLE(BREADY), 0, BM_ROLE_RANGE(BID, BRESP) | BM_ROLE(BUSER)},
};

static const bm_protocol_setting settings[] = {
    [RESPONSES] = {"responses", (const char *const[]){"by-id", "in-order", NULL}},
    [WRITE_DATA] = {"write_data", (const char *const[]){"interleaved", "consecutive", NULL}},
    {0},
};

/* Many AXI4 masters drive a WID with whatever is on AWID, so it is believed only if it fits. */
static const bm_reading readings[] = {
    {BM_ROLE(RID), BURST_ROLES, RESPONSES, IN_ORDER, .sign = "responses do not give the ID back"},
    {BM_ROLE(BID), BURST_ROLES | BM_ROLE(RID), RESPONSES, IN_ORDER,
     .sign = "responses do not give the ID back"},
    {BM_ROLE(WID) | BM_ROLE(WLAST), 0, WRITE_DATA, INTERLEAVED,
     .sign = "bursts have their lengths only if WID tells them apart"},
    {0},
};

/* Requests of ACE that move no line, by their AxSNOOP (D3.1): cache maintenance and DVM messages;
 * Evict, CMO, WriteZero, the stashes with no data, and Prefetch. */
static const uint16_t dataless_snoops[BM_DIRECTIONS] = {0xff00, 0xf0d0};

static void free_state(void *own)
{
    bm_axi_state *state = own;
    free(state->writes.items);
    free(state->atomics.items);
}

BM_INLINE bool is_dataless(bm_bus *bus, bool write)
{
    const unsigned snoop = write ? AWSNOOP : ARSNOOP, barrier = write ? AWBAR : ARBAR;
    const uint64_t code = bm_bus_field(bus, snoop, 0);
    return bm_bus_field(bus, barrier, 0) & 1 || (code < 16 && dataless_snoops[write] >> code & 1);
}

BM_INLINE void describe_half(bm_bus *bus, unsigned direction, bm_transaction *request)
{
    static const uint8_t bursts[] = {BM_FIXED, BM_INCREMENTING, BM_WRAPPING, BM_INCREMENTING};
    const bm_axi_half *own = &halves[direction];
    request->address = bm_bus_field(bus, own->address, BM_UNKNOWN);
    request->id = bm_bus_field(bus, own->id, BM_UNKNOWN);
    request->qos = bm_bus_field(bus, own->qos, BM_UNKNOWN);
    request->size = bm_bus_sized(bus, own->size);
    request->length = bm_bus_has(bus, own->length) ? (uint32_t)bm_bus_read(bus, own->length) + 1
                                                   : !bm_bus_has(bus, own->last);
    request->burst = bursts[bm_bus_field(bus, own->burst, 1) & 3];
    request->is_exclusive = bm_bus_field(bus, own->lock, 0) == 1;
    request->is_dataless = is_dataless(bus, direction);
    request->expects_data =
        direction == BM_WRITE && !request->is_dataless && bm_bus_has(bus, WVALID);
}

BM_PER_CPU static void describe(bm_bus *bus, bm_transaction *request)
{
    if (request->write)
        describe_half(bus, BM_WRITE, request);
    else
        describe_half(bus, BM_READ, request);
}

/* A slave may wait for WVALID before it takes the address, and a master may not wait for that. */
static bm_next_move next_move(const bm_bus *bus, const bm_transaction *open)
{
    const bool is_accepted = open->accepted != BM_UNKNOWN;
    const bm_axi_state *state = bus->state;
    if (bus->stalled_since[open->write])
        return BM_MASTER_TO_TAKE_RESPONSE;
    const bool has_early_data = state->next_burst > state->next_request;
    const bool lacks_data = open->write && bm_bus_has(bus, WVALID) && !open->is_dataless &&
                            (is_accepted ? !bm_axi_has_data(bus, open) : !has_early_data);
    if (lacks_data && !(bus->was_stalled >> W & 1))
        return BM_MASTER_TO_SEND_DATA;
    return !is_accepted ? BM_SLAVE_TO_ACCEPT
           : lacks_data ? BM_SLAVE_TO_TAKE_DATA
                        : BM_SLAVE_TO_RESPOND;
}

/* AXI has no "first". Generators that make each channel a stream give every one a first and a last
 * and, on a port with no bursts, drive neither. */
static bm_roles misread(bm_roles found)
{
    const bool has_length = found & (BM_ROLE(ARLEN) | BM_ROLE(AWLEN));
    return BM_ROLE(RFIRST) | (found & BM_ROLE(RFIRST) && !has_length ? BURST_ROLES : 0);
}

const bm_protocol bm_axi = {
    .name = "axi-lite",
    .full_name = "axi",
    .full_roles = BURST_ROLES,
    .roles = bm_axi_roles,
    .role_count = AXI_ROLES,
    .channels = channels,
    .channel_count = BM_COUNT(channels),
    .forms = {BM_ROLE(ARVALID) | BM_ROLE(RVALID),
              BM_ROLE(AWVALID) | BM_ROLE(WVALID) | BM_ROLE(BVALID)},
    .halves_apart = true,
    .misread = misread,
    .clock_prefix = "a",
    .settings = settings,
    .readings = readings,
    .specification = "AXI",
    .rules = bm_axi_rules,
    .has_split_channels = true,
    .data_channel = W,
    .decode_word = bm_axi_decode_word,
    .describe = describe,
    .next_move = next_move,
    .state_size = sizeof(bm_axi_state),
    .free_state = free_state,
};
