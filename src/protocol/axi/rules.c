/* What AXI forbids, beyond the rules of every handshake. Clauses are those of IHI 0022H. */
#include "protocol/axi/axi.h"

enum { PAGE_BYTES = 4096, MOST_SHORT_BEATS = 16, MOST_EXCLUSIVE_BYTES = 128, RESERVED_BURST = 3 };

static const bm_protocol_rule crosses_4k = {
    "crosses-4k",
    .deed = "starts a burst on %s that crosses a 4 KB boundary",
    .forbids = "an INCR burst across a 4 KB boundary",
    .clause = "AXI A3.4.1",
};
static const bm_protocol_rule burst_reserved = {
    "burst-reserved",
    .deed = "gives %s the reserved value 3",
    .forbids = "AxBURST 3",
    .clause = "AXI A3.4.1",
};
static const bm_protocol_rule burst_length = {
    "burst-length",
    .deed = "sets %s to a length that a FIXED or WRAP burst cannot have",
    .forbids = "a FIXED burst of over 16 beats; a WRAP burst of other than 2, 4, 8 or 16",
    .clause = "AXI A3.4.1",
};
static const bm_protocol_rule cache_reserved = {
    "cache-reserved",
    .deed = "sets an allocate bit of %s without the modifiable bit",
    .forbids = "an allocate bit of AxCACHE without the modifiable bit",
    .clause = "AXI A4.4",
};
static const bm_protocol_rule exclusive_shape = {
    "exclusive-shape",
    .deed = "sets %s on a burst that is no aligned power of two of at most 128 bytes and 16 beats",
    .forbids =
        "an exclusive access that is no aligned power of two of at most 128 bytes and 16 beats",
    .clause = "AXI A7.2.4",
};
static const bm_protocol_rule exokay_unasked = {
    "exokay-unasked",
    .deed = "answers EXOKAY on %s to an access that is not exclusive",
    .forbids = "EXOKAY to an access that is not exclusive, as all of AXI-Lite's are",
    .clause = "AXI A7.2.3, B1.1.1",
};
static const bm_protocol_rule last_early = {
    "last-early",
    .deed = "raises %s before the burst's last beat",
    .forbids = "WLAST or RLAST before the beat that AxLEN gives",
    .clause = "AXI A3.2.2",
};
static const bm_protocol_rule last_missing = {
    "last-missing",
    .deed = "leaves %s low on the burst's last beat",
    .forbids = "no WLAST or RLAST on the beat that AxLEN gives",
    .clause = "AXI A3.2.2",
};
const bm_protocol_rule *const bm_axi_rules[] = {&crosses_4k,     &burst_reserved,  &burst_length,
                                                &cache_reserved, &exclusive_shape, &exokay_unasked,
                                                &last_early,     &last_missing,    NULL};

static bool is_power_of_two(uint64_t value)
{
    return (value & (value - 1)) == 0;
}

BM_INLINE bm_roles shape_of(const bm_axi_half *own)
{
    return BM_ROLE(own->id) | BM_ROLE(own->address) | BM_ROLE(own->length) | BM_ROLE(own->size) |
           BM_ROLE(own->burst);
}

BM_INLINE void judge_burst(bm_bus *bus, const bm_axi_half *own, const bm_transaction *t)
{
    const bm_roles shape = shape_of(own);
    const uint64_t address = bm_bus_has(bus, own->address) ? t->address : 0;
    const uint64_t aligned = address & ~(uint64_t)(t->size - 1),
                   bytes = (uint64_t)t->size * t->length;
    if (bm_bus_field(bus, own->burst, 1) == RESERVED_BURST)
        bm_bus_breach(bus, &burst_reserved, own->burst, shape);
    else if (t->burst == BM_INCREMENTING)
        bm_bus_require(bus,
                       aligned % PAGE_BYTES + bytes <= PAGE_BYTES || !bm_bus_has(bus, own->address),
                       &crosses_4k, own->address, shape);
    else if (t->length > MOST_SHORT_BEATS ||
             (t->burst == BM_WRAPPING && (t->length == 1 || !is_power_of_two(t->length))))
        bm_bus_breach(bus, &burst_length, own->length, shape);
    else if (t->burst == BM_WRAPPING)
        bm_bus_require(bus, address == aligned, &bm_address_unaligned, own->address, shape);

    if (t->is_exclusive && bytes > 0)
        bm_bus_require(bus,
                       is_power_of_two(bytes) && bytes <= MOST_EXCLUSIVE_BYTES &&
                           t->length <= MOST_SHORT_BEATS && address % bytes == 0,
                       &exclusive_shape, own->lock, shape);
}

BM_INLINE void judge_request(bm_bus *bus, const bm_axi_half *own, const bm_transaction *request)
{
    const uint64_t cache = bm_bus_field(bus, own->cache, 0);
    bm_bus_require(bus, cache & 2 || !(cache & 12), &cache_reserved, own->cache, 0);
    if (!bm_bus_require_known(bus, shape_of(own) & bus->roles) || !request->size)
        return;
    /* The width of a power of two is sure; any other has check bits, or is a guess. */
    if (bus->width_bytes && is_power_of_two(bus->width_bytes))
        bm_bus_require(bus, request->size <= bus->width_bytes, &bm_size_too_wide, own->size,
                       shape_of(own));
    if (bus->roles & BURST_ROLES && is_power_of_two(request->size))
        judge_burst(bus, own, request);
}

BM_PER_CPU void bm_axi_judge_request(bm_bus *bus, const bm_transaction *request)
{
    if (request->write)
        judge_request(bus, &halves[BM_WRITE], request);
    else
        judge_request(bus, &halves[BM_READ], request);
}

/* A3.4.1. */
static uint64_t beat_address(const bm_transaction *t, uint32_t beat)
{
    if (beat == 0 || t->burst == BM_FIXED)
        return t->address;
    const uint64_t next = (t->address & ~(uint64_t)(t->size - 1)) + (uint64_t)beat * t->size;
    const uint64_t wrap = t->burst == BM_WRAPPING ? (uint64_t)t->size * t->length - 1 : UINT64_MAX;
    return (t->address & ~wrap) | (next & wrap);
}

static void judge_strobes(bm_bus *bus, const bm_transaction *write, uint32_t beat, uint64_t strobes)
{
    const uint32_t width = bus->width_bytes;
    if (!bm_axi_has_lanes(bus, write) || write->size > width || width > 64 ||
        !is_power_of_two(width) || !bm_bus_has(bus, AWADDR) || !bm_bus_has(bus, WSTRB) ||
        !bm_bus_has(bus, AWSIZE))
        return;
    const uint64_t lanes = bm_bus_lanes(bus, beat_address(write, beat), write->size);
    bm_bus_require_of_pair(bus, BM_WRITE, !(strobes & ~lanes), &bm_strobe_outside_lanes, WSTRB, 0);
}

BM_INLINE void judge_last(bm_bus *bus, unsigned role, bool is_marked, uint32_t beats,
                          uint32_t length)
{
    if (bm_bus_has(bus, role) && length > 0 && beats <= length)
        bm_bus_require_of_pair(bus, role == WLAST, is_marked == (beats == length),
                               is_marked ? &last_early : &last_missing, role, 0);
}

BM_PER_CPU void bm_axi_judge_write_beat(bm_bus *bus, const bm_axi_write *own,
                                        const bm_transaction *write)
{
    if (!bm_bus_require_known(bus, (BM_ROLE(WSTRB) | BM_ROLE(WLAST)) & bus->roles))
        return;
    judge_last(bus, WLAST, bm_bus_high(bus, WLAST), own->beats + 1, own->length);
    if (write && own->beats < own->length && bm_axi_has_lanes(bus, write))
        judge_strobes(bus, write, own->beats, bm_bus_field(bus, WSTRB, 0));
}

void bm_axi_judge_early_data(bm_bus *bus, const bm_axi_write *own, const bm_transaction *write)
{
    const bool is_too_long = own->beats > own->length;
    bus->passed_roles = BM_ROLE(WLAST) | BM_ROLE(WSTRB);
    judge_last(bus, WLAST, own->is_done && !is_too_long, BM_MIN(own->beats, own->length),
               own->length);
    judge_strobes(bus, write, 0, own->first_strobes);
    bus->passed_roles = 0;
}

BM_INLINE void judge_response(bm_bus *bus, bool write, const bm_transaction *request,
                              bm_response response)
{
    const bm_axi_half *own = &halves[write];
    const bm_roles marks =
        BM_ROLE(own->response_id) | BM_ROLE(own->response) | (write ? 0 : BM_ROLE(RLAST));
    if (!bm_bus_require_known(bus, marks & bus->roles))
        return;
    if (response == BM_EXOKAY && (bm_bus_has(bus, own->lock) || !(bus->roles & BURST_ROLES)))
        bm_bus_require_of_pair(bus, write, request->is_exclusive, &exokay_unasked, own->response,
                               BM_ROLE(own->response_id));
    if (write)
        bm_bus_require_of_pair(bus, BM_WRITE, bm_axi_has_data(bus, request), &bm_response_early,
                               BVALID, marks);
    else if (!request->is_dataless)
        judge_last(bus, RLAST, bm_bus_high(bus, RLAST), request->beats + 1, request->length);
}

void bm_axi_judge_response(bm_bus *bus, const bm_transaction *request, bm_response response)
{
    if (request->write)
        judge_response(bus, true, request, response);
    else
        judge_response(bus, false, request, response);
}
