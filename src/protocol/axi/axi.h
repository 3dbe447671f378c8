/* AXI3, AXI4, AXI5, their Lite forms, and the five main channels of ACE (Arm IHI 0022). */
#ifndef BM_PROTOCOL_AXI_AXI_H
#define BM_PROTOCOL_AXI_AXI_H

#include "protocol/rules.h"

/* Each ready follows its valid. */
/* clang-format off */
enum {
    ARVALID, ARREADY, ARID, ARADDR, ARLEN, ARSIZE, ARBURST,
    RVALID, RREADY, RID, RDATA, RRESP, RLAST,
    AWVALID, AWREADY, AWID, AWADDR, AWLEN,
    WVALID, WREADY, WDATA, WSTRB, WLAST,
    BVALID, BREADY, BID, BRESP,
    RFIRST,
    ARQOS, ARLOCK, ARCACHE, ARPROT, ARREGION, ARUSER, ARSNOOP, ARBAR,
    AWSIZE, AWBURST, AWQOS, AWLOCK, AWCACHE, AWPROT, AWREGION, AWUSER, AWSNOOP, AWBAR, AWATOP,
    WID, WUSER, RUSER, BUSER,
    AXI_ROLES
};
/* clang-format on */

extern const bm_role bm_axi_roles[AXI_ROLES];

#define BURST_ROLES (BM_ROLE(ARLEN) | BM_ROLE(AWLEN) | BM_ROLE(RLAST) | BM_ROLE(WLAST))

/* The channels. */
enum { AR = BM_READ, AW = BM_WRITE, W, R, B, CHANNELS };

/* The settings, and their choices. */
enum { RESPONSES, WRITE_DATA };
enum { BY_ID = 1, IN_ORDER };
enum { INTERLEAVED = 1, CONSECUTIVE };

/* The roles of one direction's requests and responses. */
typedef struct {
    unsigned id, address, length, size, burst, qos, lock, cache;
    unsigned last, response_valid, response_id, response;
} bm_axi_half;

static const bm_axi_half halves[BM_DIRECTIONS] = {
    {ARID, ARADDR, ARLEN, ARSIZE, ARBURST, ARQOS, ARLOCK, ARCACHE, RLAST, RVALID, RID, RRESP},
    {AWID, AWADDR, AWLEN, AWSIZE, AWBURST, AWQOS, AWLOCK, AWCACHE, WLAST, BVALID, BID, BRESP},
};

/* A write's place in the order of W, which its request or its first beat makes. */
typedef struct {
    uint32_t slot; /* of its request; 0 until that comes */
    uint64_t accepted;
    uint32_t length; /* of its request; 0 if unknown */
    /* Its data. */
    uint64_t id, first, last, bytes, first_strobes;
    uint32_t beats;
    bool is_done;
} bm_axi_write;

/* The read data that an atomic write is still to get. */
typedef struct {
    uint64_t id;
    uint32_t size;
} bm_axi_atomic;

typedef struct {
    /* W bursts begin in the order of their requests, and either may come first (A3.3). These are
     * indexes into `writes`: the first that is not over, and the next for each channel. */
    BM_VEC(bm_axi_write) writes;
    size_t oldest, next_request, next_burst;
    uint32_t reads_under_way;
    BM_VEC(bm_axi_atomic) atomics;
} bm_axi_state;

/* As bm_bus_pause, and for the rest of the word too. */
BM_INLINE void bm_axi_pause(bm_bus *bus, bool write, bool owes)
{
    uint64_t *paused = &bus->word->ways[write].paused;
    *paused ^= (*paused ^ -(uint64_t)owes) & UINT64_MAX << bus->cycle % 64;
    bm_bus_pause(bus, write, owes);
}

/* handshakes.c */
bool bm_axi_decode_word(bm_bus *bus, bm_cycle_word *word);

/* write_data.c */
void bm_axi_expect_data(bm_bus *bus, bm_transaction *write);
/* A beat passes in this cycle of the bus's word. Returns the later ones of `beats` that it has
 * counted too, which are before the next of `answers`. */
uint64_t bm_axi_send_beats(bm_bus *bus, uint64_t beats, uint64_t answers);
/* Whether all of an open write's data has passed. */
bool bm_axi_has_data(const bm_bus *bus, const bm_transaction *write);

/* Whether a write's beats may set only some strobes. A full beat at an aligned address, which is
 * the usual one, has every lane. */
static inline bool bm_axi_has_lanes(const bm_bus *bus, const bm_transaction *write)
{
    return write->size < bus->width_bytes || write->address & (bus->width_bytes - 1);
}

/* rules.c. A request is judged when it is accepted, and a response when it is first offered. */
void bm_axi_judge_request(bm_bus *bus, const bm_transaction *request);
/* `write` is NULL until its request has come, and `own` does not have this beat yet. */
void bm_axi_judge_write_beat(bm_bus *bus, const bm_axi_write *own, const bm_transaction *write);
/* For a request whose data, or some of it, came first. */
void bm_axi_judge_early_data(bm_bus *bus, const bm_axi_write *own, const bm_transaction *write);
void bm_axi_judge_response(bm_bus *bus, const bm_transaction *request, bm_response response);
extern const bm_protocol_rule *const bm_axi_rules[];

#endif
