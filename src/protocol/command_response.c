/* A memory port with a channel of commands and one of responses, as VexRiscv and many Chisel
 * designs have. Reads are answered in order, or by tag. A write ends when it is accepted, unless
 * the port answers writes too. LiteDRAM's native port adds a channel of write data, which ends a
 * write. */
#include "protocol/protocol.h"

enum {
    CMD_VALID,
    CMD_READY,
    RSP_VALID,
    RSP_READY,
    WDATA_VALID,
    WDATA_READY,
    WE,
    RNW,
    ERR,
    ADDR,
    SIZE,
    LENGTH,
    CMD_ID,
    RSP_ID,
    BE,
    WSTRB,
    WDATA,
    RDATA,
};

/* A field's spellings, with and without its channel's name. */
#define CMD(word) "cmd" word " req" word " request" word " " word " "
#define RSP(word) "rsp" word " resp" word " response" word " " word " "

static const bm_role roles[] = {
    [CMD_VALID] = {.name = "cmd_valid",
                   .flags = BM_REQUEST,
                   .also = CMD("valid") CMD("vld") "reqval req"},
    [CMD_READY] = {.name = "cmd_ready",
                   .flags = BM_SLAVE_READY,
                   .also = CMD("ready") CMD("rdy") "addrok"},
    [RSP_VALID] = {.name = "rsp_valid",
                   .flags = BM_RESPONSE,
                   .also = RSP("valid")
                       RSP("vld") "respval rvalid rdvalid rdatavalid rddatavalid dataok"},
    [RSP_READY] = {.name = "rsp_ready",
                   .flags = BM_MASTER_READY,
                   .also = "respready rsprdy resprdy rready rdataready"},
    [WDATA_VALID] = {.name = "wdata_valid", .flags = BM_MASTER_READY},
    [WDATA_READY] = {.name = "wdata_ready", .flags = BM_RESPONSE},
    [WE] = {.name = "we",
            .flags = BM_LEVEL | BM_DIRECTION,
            .also = CMD("we") CMD("wen") CMD("wr") CMD("write") CMD("iswrite")
                CMD("wren") "cmdrw reqrw reqfcn"},
    [RNW] = {.name = "rnw",
             .flags = BM_LEVEL | BM_DIRECTION,
             .also = "cmdrnw reqrnw cmdread reqread"},
    [ERR] = {.name = "err", .flags = BM_LEVEL | BM_FROM_SLAVE, .also = RSP("err") RSP("error")},
    [ADDR] = {.name = "addr",
              .flags = BM_FIELD | BM_ADDRESS,
              .also = CMD("addr") CMD("address") "cmdpc"},
    [SIZE] = {.name = "size", .flags = BM_FIELD, .also = "cmdsize reqsize"},
    [LENGTH] = {.name = "cmd_length", .flags = BM_FIELD, .also = "cmdlen reqlen"},
    [CMD_ID] = {.name = "cmd_id",
                .flags = BM_FIELD | BM_ID,
                .also = "reqid cmdtag reqtag cmdsource"},
    [RSP_ID] = {.name = "rsp_id",
                .flags = BM_FIELD | BM_FROM_SLAVE,
                .also = "respid rsptag resptag rspsource"},
    [BE] = {.name = "be", .flags = BM_STROBES, .also = CMD("be") CMD("sel") CMD("byteen")},
    [WSTRB] = {.name = "wstrb",
               .flags = BM_STROBES | BM_SIZES_WRITES,
               .also = CMD("wstrb") CMD("wmask") CMD("mask") CMD("strb") "wdatawe"},
    [WDATA] = {.name = "wdata",
               .flags = BM_DATA,
               .also = "cmddata reqdata requestdata wrdata cmdwdata reqwdata wdatadata"},
    [RDATA] = {.name = "rdata",
               .flags = BM_DATA | BM_FROM_SLAVE,
               .also = RSP("rdata") "rspdata respdata responsedata rspinst rddata rdatadata"},
};

enum { COMMAND, RESPONSE };

static const bm_channel channels[] = {
    [COMMAND] = {BM_ROLE(CMD_VALID), BM_ROLE(CMD_READY), 0, BM_ROLE(WE) | BM_ROLE(ADDR)},
    [RESPONSE] = {BM_ROLE(RSP_VALID), BM_ROLE(RSP_READY), 0, BM_ROLE(ERR)},
};

static const bm_channel write_data = {BM_ROLE(WDATA_VALID), BM_ROLE(WDATA_READY), 0, 0};

enum { RESPONSES };
enum { WRITES_TOO = 1, READS_ONLY };

static const bm_protocol_setting settings[] = {
    [RESPONSES] = {"responses", (const char *const[]){"writes-too", "reads-only", NULL}}, {0}};

static const bm_reading readings[] = {
    {0, BM_ROLE(WDATA_READY), RESPONSES, WRITES_TOO, .sign = "each write gets a response too"},
    {0},
};

typedef struct {
    uint64_t early_writes; /* whose data has passed before their command */
} port_state;

static bool is_write(bm_bus *bus)
{
    if (bm_bus_has(bus, RNW) && !bm_bus_has(bus, WE))
        return !bm_bus_high(bus, RNW);
    return bm_bus_has(bus, WE) ? bm_bus_high(bus, WE) : bm_bus_strobed_or(bus, WSTRB, 0) != 0;
}

static uint64_t id_of(bm_bus *bus, unsigned role)
{
    return bm_bus_has(bus, CMD_ID) && bm_bus_has(bus, RSP_ID) ? bm_bus_read(bus, role) : 0;
}

/* A size is a power of two in bytes, and a read of more than the bus's width takes several beats.
 * A length is the number of beats less one. */
static void describe(bm_bus *bus, bm_transaction *request)
{
    const uint32_t bytes = bm_bus_sized(bus, SIZE),
                   width = bus->width_bytes ? bus->width_bytes : bytes;
    const unsigned strobes = request->write && bm_bus_has(bus, WSTRB) ? WSTRB : BE;
    const uint32_t strobed = bm_bus_strobed_or(bus, strobes, BM_MIN(bytes, width));
    request->address = bm_bus_field(bus, ADDR, BM_UNKNOWN);
    request->id = bm_bus_field(bus, CMD_ID, BM_UNKNOWN);
    request->size = strobed || request->write ? strobed : BM_MIN(bytes, width);
    if (!request->write)
        request->length =
            (uint32_t)bm_bus_field(bus, LENGTH, bytes > width ? bytes / width - 1 : 0) + 1;
}

static void accept_write(bm_bus *bus)
{
    port_state *state = bus->state;
    bm_transaction *write = bm_bus_accept(bus, BM_WRITE, 0);
    if (bm_bus_has(bus, WDATA_READY) && state->early_writes == 0)
        return;
    if (state->early_writes > 0)
        state->early_writes--;
    else
        bm_bus_beat(bus, write, true, write->size);
    bm_bus_respond(bus, BM_WRITE, write, BM_OKAY, true);
}

static void follow_write_data(bm_bus *bus)
{
    bm_transaction *write = bm_bus_oldest(bus, BM_WRITE, 0);
    bm_bus_put_in(bus, true, BM_BIN_STALLED, write && bm_bus_valid(bus, &write_data));
    if (!bm_bus_passes(bus, &write_data) || (!write && !bm_bus_has(bus, WDATA_VALID)))
        return;
    bm_bus_beat(bus, write, true, bm_bus_strobed(bus, WSTRB));
    if (!write) {
        ((port_state *)bus->state)->early_writes++;
        return;
    }
    write->sent = bus->cycle;
    bm_bus_respond(bus, BM_WRITE, write, BM_OKAY, true);
}

/* VexRiscv's simple data bus has no valid on its response: there, "ready" says that data is. */
static void follow_responses(bm_bus *bus)
{
    const bool has_valid = bm_bus_has(bus, RSP_VALID);
    bm_bus_put_in(bus, false, BM_BIN_STALLED, has_valid && bm_bus_high(bus, RSP_VALID));
    if (has_valid ? !bm_bus_passes(bus, &channels[RESPONSE])
                  : !bm_bus_has(bus, RSP_READY) || !bm_bus_high(bus, RSP_READY))
        return;
    bm_transaction *oldest = bm_bus_oldest(bus, BM_EITHER, id_of(bus, RSP_ID));
    if (oldest)
        bm_bus_beat(bus, oldest, oldest->write, oldest->size);
    if (oldest || has_valid)
        bm_bus_respond(bus, BM_EITHER, oldest, bm_error_if(bm_bus_high(bus, ERR)),
                       !oldest || oldest->beats >= oldest->length);
}

static void decode(bm_bus *bus)
{
    const bool is_up = bm_bus_valid(bus, &channels[COMMAND]), write = is_up && is_write(bus);
    const bool is_ready = bm_bus_ready(bus, &channels[COMMAND]);
    const bool is_posted = write && bus->settings[RESPONSES] != WRITES_TOO;
    if (bm_bus_offer(bus, BM_WRITE, is_posted, true) && is_ready)
        accept_write(bus);
    if (bm_bus_offer(bus, BM_EITHER, is_up && !is_posted, write) && is_ready)
        bm_bus_accept(bus, BM_EITHER, id_of(bus, CMD_ID));
    follow_write_data(bus);
    follow_responses(bus);
    bm_bus_watch_response(bus, BM_EITHER, &channels[RESPONSE]);
}

#define COMMANDS (BM_ROLE(CMD_VALID) | BM_ROLE(ADDR))

const bm_protocol bm_command_response = {
    .name = "cmd-rsp",
    .full_name = "litedram",
    .full_roles = BM_ROLE(WDATA_READY),
    .roles = roles,
    .role_count = BM_COUNT(roles),
    .channels = channels,
    .channel_count = BM_COUNT(channels),
    .forms = {COMMANDS | BM_ROLE(CMD_READY) | BM_ROLE(RSP_VALID) | BM_ROLE(RDATA),
              COMMANDS | BM_ROLE(RSP_VALID) | BM_ROLE(RDATA),
              COMMANDS | BM_ROLE(CMD_READY) | BM_ROLE(RSP_READY) | BM_ROLE(RDATA),
              COMMANDS | BM_ROLE(CMD_READY) | BM_ROLE(WDATA_READY) | BM_ROLE(WDATA)},
    .is_generic = true,
    .needs_proof = true,
    .settings = settings,
    .readings = readings,
    .has_split_channels = true,
    .decode = decode,
    .describe = describe,
    .state_size = sizeof(port_state),
};
