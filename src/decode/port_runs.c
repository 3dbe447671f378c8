/* Takes a port through a block in runs of like cycles, and counts them. */
#include "decode/port_cycles.h"

BM_INLINE void sample(bm_meter *meter)
{
    bm_port_decoder *d = (bm_port_decoder *)meter;
    const uint32_t ones = (uint32_t)meter->sampler.words[0];
    const uint32_t unknowns = (uint32_t)(meter->sampler.words[0] >> 32);
    d->bus.levels = ((ones ^ d->inverted) & ~unknowns) | d->absent_high;
    d->bus.unknown_levels = unknowns;
}

/* Notes a run of cycles, with a bit for each bitmap. What it writes past them, the next overwrites.
 */
BM_INLINE uint64_t mark(bm_port_decoder *d, uint64_t span, unsigned bits)
{
    bm_store_le64(d->runs.next_mark, BM_EACH_BYTE(bits));
    if (BM_UNLIKELY(span > 8))
        memset(d->runs.next_mark, (int)bits, span);
    d->runs.next_mark += span;
    return span;
}

/* Turns the marks of 64 cycles into a word of each bitmap. The product gathers the lowest bit of
 * each of eight bytes into the top byte. */
static void record(bm_bitmap *bitmaps, uint64_t cycle, const uint8_t *marks)
{
    uint64_t words[BM_PORT_BITMAPS] = {0}, any = 0;
    for (unsigned at = 0; at < 64; at += 8)
        any |= bm_load_le64(marks + at);
    if (!any)
        return;
    for (unsigned at = 0; at < 64; at += 8) {
        const uint64_t eight = bm_load_le64(marks + at);
        BM_UNROLL
        for (unsigned i = 0; i < BM_PORT_BITMAPS; i++)
            words[i] |= (eight >> i & BM_EACH_BYTE(1)) * 0x0102040810204080 >> 56 << at;
    }
    for (unsigned i = 0; i < BM_PORT_BITMAPS; i++)
        bm_bitmap_put_word(&bitmaps[i], cycle, words[i]);
}

static void end_plateau(bm_port_decoder *d, uint64_t next_outstanding)
{
    bm_cycle_counts *counts = &d->counts;
    const bm_plateau old = d->runs.plateau;
    d->runs.plateau = (bm_plateau){.outstanding = next_outstanding};
    uint64_t both = 0;
    for (unsigned way = 0; way < BM_DIRECTIONS; way++) {
        const uint64_t outstanding = old.cycles ? (uint32_t)(old.outstanding >> 32 * way) : 0;
        both += outstanding;
        counts->uses[way].outstanding_sum += outstanding * old.cycles;
        counts->uses[way].outstanding_peak =
            BM_MAX(counts->uses[way].outstanding_peak, outstanding);
        d->runs.plateau.bins |= bm_bin_bit(
            way, (uint32_t)(next_outstanding >> 32 * way) ? BM_BIN_WAITING : BM_BIN_IDLE);
    }
    counts->busy_cycles += both ? old.cycles : 0;
    counts->waiting_cycles += both ? old.still_cycles : 0;
    counts->outstanding_peak = BM_MAX(counts->outstanding_peak, both);
}

/* Returns whether the port is busy. */
BM_INLINE bool count_run(bm_port_decoder *d)
{
    const bm_bus *bus = &d->bus;
    const uint64_t span = bus->span, writes = bus->open_writes + bus->passing_writes;
    uint64_t outstanding = bus->open.count + bus->passing - writes + (writes << 32);
    unsigned bins = bus->bins;
    for (unsigned way = 0; way < BM_DIRECTIONS && bus->offering; way++) {
        const bm_offer *offer = &bus->offers[way];
        if (bm_offer_waits(offer)) {
            outstanding += BM_BIT(32 * offer->write);
            bins |= bm_bin_bit(offer->write, BM_BIN_REFUSED);
        }
    }
    if (outstanding != d->runs.plateau.outstanding)
        end_plateau(d, outstanding);
    bins |= d->runs.plateau.bins;
    d->counts.uses[BM_READ].split[BM_LOWEST_BIT(bins | (bus->moves >> BM_READ_BEATS & 1))] += span;
    d->counts.uses[BM_WRITE].split[BM_LOWEST_BIT(bins >> 8 | (bus->moves >> BM_WRITE_BEATS & 1))] +=
        span;
    d->runs.plateau.cycles += span;
    d->runs.plateau.still_cycles += bus->moves ? 0 : span;
    return outstanding != 0;
}

BM_INLINE uint64_t run(bm_meter *meter, uint64_t cycle, uint64_t span)
{
    bm_port_decoder *d = (bm_port_decoder *)meter;
    bm_bus *bus = &d->bus;
    if (BM_UNLIKELY(bm_meter_in_reset(meter)))
        return mark(d, bm_port_reset(d, cycle, span), 0);
    bm_bus_begin(bus, cycle, span);
    bus->protocol->decode(bus);
    if (bus->stalled != bus->was_stalled)
        bm_stalls_follow(&d->stalls, bus);
    for (unsigned way = 0; way < BM_DIRECTIONS && bus->offering & bus->notes_offers; way++)
        if (bus->offers[way].up && bus->offers[way].start == cycle)
            bm_bus_note_offer(bus, way);
    if (BM_UNLIKELY(bus->unknown_levels & d->handshakes))
        bm_port_note_unknown_handshakes(d);
    bus->ever_known |= ~bus->unknown_levels;
    if (BM_UNLIKELY(!meter->counting))
        return mark(d, bus->span, 0);
    const bool is_busy = count_run(d);
    return mark(d, bus->span,
                (unsigned)bus->offering << BM_OFFERING | (unsigned)is_busy << BM_BUSY | bus->moves);
}

static bm_status stop(bm_meter *meter, const bm_stop *at, bm_error *err)
{
    bm_port_decoder *d = (bm_port_decoder *)meter;
    end_plateau(d, d->runs.plateau.outstanding);
    return bm_port_stop(meter, at, err);
}

static const bm_meter_kind in_runs = {sample, run, stop};

bm_status bm_port_go_in_runs(bm_port_decoder *d, bm_workspace *room, bm_visit *visit, bm_error *err)
{
    uint8_t marks[64 + BM_BLOCK_STEPS + 64]; /* from the last multiple of 64 cycles */
    const uint64_t first_marked = visit->edges->first / 64 * 64;
    memset(marks, 0, 64);
    d->runs.next_mark = marks + (visit->edges->first - first_marked);
    end_plateau(d, d->runs.plateau.outstanding);
    const bm_status status = bm_meter_block(&d->meter, &in_runs, &room->flips, visit, err);
    end_plateau(d, d->runs.plateau.outstanding);

    const size_t marked = (size_t)(d->runs.next_mark - marks);
    d->runs.next_mark = NULL;
    memset(marks + marked, 0, 64);
    for (size_t at = 0; at < marked && d->job.bitmaps; at += 64)
        record(d->job.bitmaps, first_marked + at, marks + at);
    return status;
}
