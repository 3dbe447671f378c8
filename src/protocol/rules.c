#include "protocol/rules.h"

#include "base/words.h"

const bm_protocol_rule bm_valid_dropped = {
    "valid-dropped",
    .deed = "drops %s before it is accepted",
    .forbids = "withdrawing a request, a beat or a response before it is accepted",
    .clause = "AXI A3.2.1; AXI-Stream 2.2; AHB 3.7.1; APB 4.1; Wishbone 3.1.3; OBI R-3.1.2, "
              "R-4.1.2; Avalon 3.5.1",
};
const bm_protocol_rule bm_payload_changed = {
    "payload-changed",
    .deed = "changes %s in a stall",
    .forbids =
        "changing what is on offer while it waits, other than data on lanes whose strobes are low",
    .clause = "AXI A3.2.1; AXI-Stream 2.2; AHB 3.7.1, 3.7.2, 6.1.1; APB 4.1; Wishbone 3.1.3; OBI "
              "R-3.1.1, R-4.1.1; Avalon 3.5.1",
};
const bm_protocol_rule bm_unknown_handshake = {
    "unknown-handshake",
    .deed = "leaves %s unknown out of reset",
    .forbids = "`x` or `z` on a valid, ready, select or acknowledge",
    .clause = "the signal's description",
};
const bm_protocol_rule bm_unknown_payload = {
    "unknown-payload",
    .deed = "has unknown bits on %s at a handshake",
    .forbids = "`x` or `z` on an accepted address, length, size, ID, strobe, last mark or response",
    .clause = "the signal's description",
};
const bm_protocol_rule bm_response_unasked = {
    "response-unasked",
    .deed = "raises %s with no request to answer",
    .forbids = "a response with no request of that ID open",
    .clause = "AXI A3.3.1; Wishbone 3.35; OBI R-5; TileLink 4.2; Avalon 3.5.4",
};
const bm_protocol_rule bm_response_early = {
    "response-early",
    .deed = "raises %s before it has taken the whole request",
    .forbids = "a response before, or with, the handshake that it answers; for an AXI write, "
               "before its last beat",
    .clause = "AXI A3.3.1; OBI R-5; Avalon 3.5.4",
};
const bm_protocol_rule bm_size_too_wide = {
    "size-too-wide",
    .deed = "asks with %s for beats that are wider than the bus",
    .forbids = "beats wider than the data bus",
    .clause = "AXI A3.4.1; AHB 3.4",
};
const bm_protocol_rule bm_address_unaligned = {
    "address-unaligned",
    .deed = "does not align %s to the size of the transfer",
    .forbids = "an address that is no multiple of the size; on AXI, of a WRAP burst",
    .clause = "AXI A3.4.1; AHB 3.6; TileLink 4.5",
};
const bm_protocol_rule bm_strobe_outside_lanes = {
    "strobe-outside-lanes",
    .deed = "sets %s outside the lanes of the address and size",
    .forbids = "strobes outside the bytes that the address and size select",
    .clause = "AXI A3.4.4; TileLink 4.5",
};
const bm_protocol_rule *const bm_shared_rules[] = {&bm_valid_dropped,        &bm_payload_changed,
                                                   &bm_unknown_handshake,    &bm_unknown_payload,
                                                   &bm_response_unasked,     &bm_response_early,
                                                   &bm_size_too_wide,        &bm_address_unaligned,
                                                   &bm_strobe_outside_lanes, NULL};

static unsigned flags_of(const bm_bus *bus, unsigned role)
{
    return bus->protocol->roles[role].flags;
}

bm_breach *bm_bus_count_breach(bm_bus *bus, const bm_protocol_rule *rule, unsigned role,
                               uint64_t cycle, uint64_t count)
{
    if (cycle < bus->judged_from || cycle >= bus->judged_to)
        return NULL;
    const bm_port_side side = flags_of(bus, role) & BM_FROM_SLAVE ? BM_SLAVE_SIDE : BM_MASTER_SIDE;
    size_t index = 0;
    while (index < bus->breaches.count &&
           (bus->breaches.items[index].rule != rule || bus->breaches.items[index].side != side))
        index++;
    if (index == bus->breaches.count &&
        !BM_PUSH(bus->breaches, (bm_breach){rule, side, .cycle = UINT64_MAX})) {
        bus->failure = BM_ERR_MEMORY;
        return NULL;
    }
    bm_breach *breach = &bus->breaches.items[index];
    breach->count += count;
    if (cycle >= breach->cycle)
        return NULL;
    breach->cycle = cycle;
    breach->role = role;
    breach->signal_count = 0;
    return breach;
}

static void add_signal(bm_bus *bus, bm_breach *breach, unsigned role)
{
    if (!bm_bus_has(bus, role) || bus->passed_roles >> role & 1 ||
        breach->signal_count == BM_BREACH_SIGNALS)
        return;
    const uint64_t value = bm_bus_value(bus, role);
    breach->signals[breach->signal_count++] = (bm_breach_signal){
        role, value, value, (bus->unknown_levels | bus->unknown_fields) >> role & 1};
}

static void count_with_signals(bm_bus *bus, const bm_protocol_rule *rule, unsigned role,
                               bm_roles others, uint64_t count)
{
    bm_breach *first = bm_bus_count_breach(bus, rule, role, bus->cycle, count);
    if (!first)
        return;
    add_signal(bus, first, role);
    for (others &= ~BM_ROLE(role); others;)
        add_signal(bus, first, bm_take_bit(&others));
}

void bm_bus_breach(bm_bus *bus, const bm_protocol_rule *rule, unsigned role, bm_roles others)
{
    count_with_signals(bus, rule, role, others, 1);
}

void bm_bus_breach_throughout(bm_bus *bus, const bm_protocol_rule *rule, unsigned role,
                              bm_roles others)
{
    count_with_signals(bus, rule, role, others, bus->span);
}

/* An optional signal that is never driven is one that the port does not use. */
void bm_bus_judge_unknown_payload(bm_bus *bus, bm_roles roles)
{
    roles &= bus->known_once | bm_protocol_roles(bus->protocol, BM_ADDRESS);
    if (!roles)
        return;
    bm_bus_breach(bus, &bm_unknown_payload, BM_LOWEST_BIT(roles), roles);
    bus->span = 1; /* so that each beat of a stream counts */
}

/* Until a reset, a signal that has never been known has merely not been initialised. */
void bm_bus_judge_unknown_handshakes(bm_bus *bus, bm_roles unknown)
{
    unknown &= ~bus->unheeded;
    if (!bus->has_been_reset)
        unknown &= bus->ever_known;
    if (!bm_bus_outstanding(bus))
        unknown &= ~bm_protocol_roles(bus->protocol, BM_MAY_FLOAT);
    const bm_roles slaves = unknown & bm_protocol_roles(bus->protocol, BM_FROM_SLAVE);
    const bm_roles by_side[] = {unknown & ~slaves, slaves};
    for (size_t side = 0; side < BM_COUNT(by_side); side++)
        if (by_side[side])
            bm_bus_breach_throughout(bus, &bm_unknown_handshake, BM_LOWEST_BIT(by_side[side]),
                                     by_side[side]);
}

uint64_t bm_bus_lanes(const bm_bus *bus, uint64_t address, uint64_t size)
{
    const uint64_t first = address & (bus->width_bytes - 1);
    return bm_low_bits((first | (size - 1)) + 1) & ~bm_low_bits(first);
}
