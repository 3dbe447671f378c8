/* APB, from APB2 to APB5 (Arm IHI 0024): a setup cycle, then access cycles until PREADY. */
#include "protocol/rules.h"

enum { PSEL, PENABLE, PREADY, PWRITE, PADDR, PSTRB, PSLVERR, PWDATA, PRDATA, PPROT };

static const bm_role roles[] = {
    [PSEL] = {.name = "psel", .flags = BM_REQUEST | BM_SELECTS, .also = "pselx"},
    [PENABLE] = {.name = "penable", .flags = BM_LEVEL | BM_HANDSHAKE | BM_SHARED, .also = "pen"},
    [PREADY] = {.name = "pready", .flags = BM_SLAVE_READY | BM_SHARED | BM_MAY_FLOAT},
    [PWRITE] = {.name = "pwrite", .flags = BM_LEVEL | BM_DIRECTION | BM_SHARED},
    [PADDR] = {.name = "paddr", .flags = BM_FIELD | BM_ADDRESS | BM_SHARED},
    [PSTRB] = {.name = "pstrb", .flags = BM_STROBES | BM_SHARED, .also = "pwstrb"},
    [PSLVERR] = {.name = "pslverr",
                 .flags = BM_LEVEL | BM_FROM_SLAVE | BM_SHARED,
                 .also = "pslverror pslaveerr pslaveerror"},
    [PWDATA] = {.name = "pwdata", .flags = BM_DATA | BM_SHARED},
    [PRDATA] = {.name = "prdata", .flags = BM_DATA | BM_FROM_SLAVE},
    [PPROT] = {.name = "pprot", .flags = BM_FIELD | BM_SHARED | BM_DETAIL},
};

enum { TRANSFER, WRITE_DATA };

static const bm_channel channels[] = {
    [TRANSFER] = {BM_ROLE(PSEL), BM_ROLE(PENABLE) | BM_ROLE(PREADY), 0,
                  BM_ROLE(PWRITE) | BM_ROLE(PADDR) | BM_ROLE(PPROT)},
    [WRITE_DATA] = {.valid = BM_ROLE(PSEL), .payload = BM_ROLE(PWDATA) | BM_ROLE(PSTRB)},
};

typedef struct {
    bool seen_setup; /* a recording that begins in an access has missed that transfer's start */
    bool has_strobed, clears_strobes; /* for a write; for a read after that */
} apb_state;

static const bm_protocol_rule setup_missing = {
    "setup-missing",
    .deed = "has %s high in a transfer's first cycle",
    .forbids = "PENABLE in a transfer's first cycle",
    .clause = "APB 4.1",
};
static const bm_protocol_rule access_missing = {
    "access-missing",
    .deed = "has %s low after a transfer's first cycle",
    .forbids = "no PENABLE after a transfer's first cycle",
    .clause = "APB 4.1",
};
static const bm_protocol_rule strobe_on_read = {
    "strobe-on-read",
    .deed = "sets %s in a read",
    .forbids = "PSTRB in a read",
    .clause = "APB 3.2",
};
static const bm_protocol_rule *const rules[] = {&setup_missing, &access_missing, &strobe_on_read,
                                                NULL};

/* Many masters tie PSTRB high or leave it as it was, so only one that clears it is held to that. */
static void judge_strobes(bm_bus *bus, apb_state *state, bool write)
{
    const bool is_set = bm_bus_strobed_or(bus, PSTRB, 0) != 0;
    bm_bus_require(bus, write || !is_set || !state->clears_strobes, &strobe_on_read, PSTRB,
                   BM_ROLE(PWRITE) | BM_ROLE(PADDR));
    state->has_strobed |= write && is_set;
    state->clears_strobes |= state->has_strobed && !write && !is_set;
}

static void judge_phase(bm_bus *bus, bool enabled)
{
    const bool is_first = bm_bus_is_new(bus, TRANSFER);
    bm_bus_require(bus, is_first != enabled, is_first ? &setup_missing : &access_missing, PENABLE,
                   BM_ROLE(PSEL) | BM_ROLE(PADDR));
    bus->span = enabled ? bus->span : 1;
}

static uint32_t bytes_of(bm_bus *bus, bool write)
{
    return write ? bm_bus_strobed(bus, PSTRB) : bus->width_bytes;
}

static void describe(bm_bus *bus, bm_transaction *request)
{
    request->address = bm_bus_field(bus, PADDR, BM_UNKNOWN);
    request->size = bytes_of(bus, request->write);
}

static void decode(bm_bus *bus)
{
    apb_state *state = bus->state;
    const bool selected = bm_bus_high(bus, PSEL), enabled = bm_bus_high(bus, PENABLE);
    const bool write = bm_bus_high(bus, PWRITE), passes = bm_bus_passes(bus, &channels[TRANSFER]);
    state->seen_setup |= !selected || !enabled;
    const bool is_known = bm_bus_offer(bus, BM_EITHER, selected && state->seen_setup, write);
    if (is_known)
        judge_phase(bus, enabled);
    if (is_known && !enabled && bm_bus_is_new(bus, TRANSFER))
        judge_strobes(bus, state, write);
    bus->unheeded = enabled ? 0 : BM_ROLE(PREADY);
    bm_bus_hold(bus, TRANSFER, is_known && !passes);
    bm_bus_hold(bus, WRITE_DATA, is_known && !passes && write);
    if (!passes)
        return;

    bm_transaction *transfer = is_known ? bm_bus_accept(bus, BM_EITHER, 0) : NULL;
    if (transfer)
        bm_bus_require_known(bus, (BM_ROLE(PADDR) | BM_ROLE(PWRITE)) & bus->roles);
    bm_bus_beat(bus, transfer, write, bytes_of(bus, write));
    bm_bus_respond(bus, BM_EITHER, transfer, bm_error_if(bm_bus_high(bus, PSLVERR)), true);
    state->seen_setup = true;
}

const bm_protocol bm_apb = {
    .name = "apb",
    .roles = roles,
    .role_count = BM_COUNT(roles),
    .channels = channels,
    .channel_count = BM_COUNT(channels),
    .forms = {BM_ROLE(PSEL) | BM_ROLE(PENABLE)},
    .clock_prefix = "p",
    .specification = "APB",
    .rules = rules,
    .pacing = BM_IN_LOCKSTEP,
    .decode = decode,
    .describe = describe,
    .state_size = sizeof(apb_state),
};
