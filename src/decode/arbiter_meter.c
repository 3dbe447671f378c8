#include "decode/arbiter_meter.h"

#include <stdlib.h>

_Static_assert(2 * BM_MAX_MASTERS + BM_GRANT_CODE_BITS + 2 <= BM_MOST_PLANES, "they must fit");

bm_status bm_arbiter_meter_start(bm_arbiter_meter *m, const bm_arbiter_job *job, bm_error *err)
{
    const size_t count = job->wiring.master_count;
    const bm_track_set *tracks = job->schedule->spool->tracks;
    const bm_signal *grants = job->wiring.signals, *requests = grants + count;
    const bm_signal *encoded = requests + count, *valid = encoded + 1;
    *m = (bm_arbiter_meter){.job = *job,
                            .valid = bm_plane_on(tracks, valid->bits, 0),
                            .code_bits = BM_MIN(encoded->slice.width, BM_GRANT_CODE_BITS),
                            .window.masters = m->masters};
    for (uint32_t bit = 0; bit < m->code_bits; bit++)
        m->code[bit] = bm_plane_on(tracks, encoded->bits, bit);
    for (size_t i = 0; i < count; i++) {
        m->grants[i] = bm_plane_on(tracks, grants[i].bits, 0);
        m->requests[i] = bm_plane_on(tracks, requests[i].bits, 0);
    }
    BM_NEED(bm_meter_start(&m->meter, &job->wiring, job->schedule, false), err);
    for (size_t i = 0; i < count && job->activity->has_requests; i++)
        BM_NEED(job->arbiter->masters[i].waited_behind = BM_NEW(job->arena, uint64_t, count), err);
    return BM_OK;
}

static void load_grant(bm_arbiter_meter *m, bm_plane *plane, const bm_visit *visit,
                       bm_plane_room *room)
{
    bm_plane_load(plane, visit, room);
    for (size_t w = 0; plane->unknown && w < bm_block_words(m->edges); w++)
        m->unknown.high[w] |= plane->unknown[w];
}

/* A code, while it and its valid are known, takes the place of the lines. `lines` has the masters
 * whose own are ever high. */
static void decode_grants(bm_arbiter_meter *m, size_t w, uint64_t lines)
{
    uint64_t unknown = m->valid.unknown ? m->valid.unknown[w] : 0;
    for (uint32_t bit = 0; bit < m->code_bits; bit++)
        unknown |= m->code[bit].unknown ? m->code[bit].unknown[w] : 0;
    const uint64_t valid = m->valid.range.width ? m->valid.high[w] : UINT64_MAX;
    const uint64_t coded = m->code_bits ? ~unknown : 0;
    while (lines)
        m->grants[bm_take_bit(&lines)].high[w] &= valid & ~coded;
    for (uint64_t left = coded & valid, alike; left; left &= ~alike) {
        unsigned master = 0;
        alike = left;
        for (uint32_t bit = 0; bit < m->code_bits; bit++) {
            const bool is_set = m->code[bit].high[w] & bm_first_bit(left);
            master |= (unsigned)is_set << bit;
            alike &= is_set ? m->code[bit].high[w] : ~m->code[bit].high[w];
        }
        if (master < m->job.wiring.master_count) {
            m->grants[master].high[w] |= alike;
            m->active |= BM_BIT(master);
        }
    }
}

static void load(bm_arbiter_meter *m, const bm_visit *visit, bm_plane_room *room)
{
    m->edges = visit->edges;
    room->used = 0;
    bm_plane_load(&m->unknown, visit, room);
    uint64_t granted = 0, requested = 0;
    for (size_t i = 0; i < m->job.wiring.master_count; i++) {
        load_grant(m, &m->grants[i], visit, room);
        bm_plane_load(&m->requests[i], visit, room);
        granted |= (uint64_t)m->grants[i].is_ever_high << i;
        requested |= (uint64_t)m->requests[i].is_ever_high << i;
    }
    m->active = granted | requested;
    if (m->code_bits == 0 && m->valid.range.width == 0)
        return;
    for (uint32_t bit = 0; bit < m->code_bits; bit++)
        load_grant(m, &m->code[bit], visit, room);
    load_grant(m, &m->valid, visit, room);
    for (size_t w = 0; w < bm_block_words(m->edges); w++)
        decode_grants(m, w, granted);
}

/* Few words have enough cycles of waiting to hold the longest wait. */
BM_INLINE void time_waits(bm_arbiter_meter *m, unsigned i, bm_word_part part, uint64_t waits)
{
    const uint64_t going_on = m->waiting >> i & 1 ? bm_first_bit(part.bits) & waits : 0;
    const uint64_t earlier = going_on ? part.first + BM_LOWEST_BIT(going_on) - m->wait_start[i] : 0;
    const uint64_t starts = waits & ~(waits << 1);
    uint64_t *longest = &m->masters[i].longest_wait_cycles;
    const bool may_be_longest = m->meter.counting && earlier + bm_count_ones(waits) > *longest;
    for (uint64_t left = may_be_longest ? starts : 0; left; left &= left - 1) {
        const uint64_t first = bm_first_bit(left), before = first == going_on ? earlier : 0;
        const uint64_t length = before + bm_count_ones(bm_run_from(waits, first));
        *longest = BM_MAX(*longest, length);
        if (length > m->longest_wait[i]) {
            m->longest_wait[i] = length;
            m->longest_wait_start[i] = part.first + BM_LOWEST_BIT(first) - before;
        }
    }
    m->wait_start[i] = starts == going_on ? m->wait_start[i] : part.first + BM_HIGHEST_BIT(starts);
}

/* Returns a bit for each master that has the grant in any of the cycles. */
BM_INLINE uint64_t count_grants(bm_arbiter_meter *m, bm_word_part part)
{
    uint64_t owners = 0, owned = 0;
    for (uint64_t masters = m->active; masters;) {
        const unsigned i = bm_take_bit(&masters);
        const uint64_t grant = m->grants[i].high[part.index] & part.bits;
        const uint64_t request = m->requests[i].high[part.index] & part.bits;
        owners |= (uint64_t)(grant != 0) << i;
        owned |= grant;
        m->masters[i].owned_cycles += bm_count_ones(grant);
        m->masters[i].unrequested_cycles += bm_count_ones(grant & ~request);
        m->masters[i].wait_cycles += bm_count_ones(request & ~grant);
        bm_bitmap_put_word(&m->job.activity->masters[i].grant, part.first, grant);
        bm_bitmap_put_word(&m->job.activity->masters[i].request, part.first, request);
    }
    m->window.period.cycles += bm_count_ones(part.bits);
    m->window.period.unknown_cycles += bm_count_ones(m->unknown.high[part.index] & part.bits);
    m->window.owned_cycles += bm_count_ones(owned);
    return owners;
}

BM_INLINE void count_word(bm_arbiter_meter *m, bm_word_part part)
{
    const uint64_t owners = m->meter.counting ? count_grants(m, part) : 0;
    uint64_t waiting = 0;
    for (uint64_t masters = m->active; masters;) {
        const unsigned i = bm_take_bit(&masters);
        const uint64_t waits =
            m->requests[i].high[part.index] & ~m->grants[i].high[part.index] & part.bits;
        if (!waits)
            continue;
        time_waits(m, i, part, waits);
        waiting |= waits >> BM_HIGHEST_BIT(part.bits) << i;
        for (uint64_t left = owners; left;) {
            const unsigned owner = bm_take_bit(&left);
            m->job.arbiter->masters[i].waited_behind[owner] +=
                bm_count_ones(waits & m->grants[owner].high[part.index]);
        }
    }
    m->waiting = waiting;
}

BM_PER_CPU static uint64_t run(bm_meter *meter, uint64_t cycle, uint64_t span)
{
    bm_arbiter_meter *m = (bm_arbiter_meter *)meter;
    if (bm_meter_in_reset(meter)) {
        m->window.period.reset_cycles += meter->counting ? span : 0;
        m->waiting = 0;
        return span;
    }
    for (const uint64_t end = cycle + span; cycle < end; cycle += 64 - cycle % 64)
        count_word(m, bm_word_part_from(m->edges, cycle, end));
    return span;
}

static bm_status close_window(bm_arbiter_meter *m, bm_error *err)
{
    const size_t count = m->job.arbiter->master_count;
    for (size_t i = 0; i < count && !m->job.activity->has_requests; i++)
        m->masters[i] =
            (bm_master_cycles){m->masters[i].owned_cycles, BM_UNKNOWN, BM_UNKNOWN, BM_UNKNOWN};
    bm_arbiter_counts_add(&m->job.arbiter->total, &m->window, count);
    if (!m->job.keeps_windows)
        return BM_OK;
    BM_NEED(BM_PUSH(m->job.arbiter->windows, m->window), err);
    for (size_t i = 0; i < count; i++)
        BM_NEED(BM_PUSH(m->kept, m->masters[i]), err);
    return BM_OK;
}

static bm_status stop(bm_meter *meter, const bm_stop *at, bm_error *err)
{
    bm_arbiter_meter *m = (bm_arbiter_meter *)meter;
    if (at->kind == BM_STOP_GAP) {
        m->waiting = 0;
        return BM_OK;
    }
    uint64_t *measured_ps = &m->window.period.measured_ps;
    *measured_ps -= meter->counting ? 0 : BM_MIN(meter->stretch.measured_ps, *measured_ps);
    if (at->kind == BM_STOP_TURN)
        return BM_OK;
    if (meter->in_window)
        BM_TRY(close_window(m, err));
    m->window = (bm_arbiter_counts){.period = at->window, .masters = m->masters};
    memset(m->masters, 0, m->job.arbiter->master_count * sizeof *m->masters);
    return BM_OK;
}

static const bm_meter_kind arbiter_kind = {NULL, run, stop};

bm_status bm_arbiter_meter_block(bm_arbiter_meter *m, bm_workspace *room, bm_visit *visit,
                                 bm_error *err)
{
    load(m, visit, &room->planes);
    return bm_meter_block(&m->meter, &arbiter_kind, &room->flips, visit, err);
}

bm_status bm_arbiter_meter_finish(bm_arbiter_meter *m, bm_error *err)
{
    BM_TRY(bm_meter_stop(&m->meter, &arbiter_kind, NULL, UINT64_MAX, err));
    bm_arbiter *arbiter = m->job.arbiter;
    bm_master_cycles *kept =
        bm_arena_regrow(m->job.arena, m->kept.items, m->kept.count, m->kept.count, sizeof *kept);
    BM_NEED(kept, err);
    for (size_t i = 0; i < arbiter->windows.count; i++)
        arbiter->windows.items[i].masters = kept + i * arbiter->master_count;
    for (size_t i = 0; i < arbiter->master_count; i++) {
        if (m->longest_wait[i] > 0)
            arbiter->masters[i].longest_wait_ps =
                bm_activity_ps(m->job.all, m->job.activity->clock, m->longest_wait_start[i]);
        BM_TRY(bm_bitmap_finish(&m->job.activity->masters[i].grant, err));
        BM_TRY(bm_bitmap_finish(&m->job.activity->masters[i].request, err));
    }
    return BM_OK;
}

void bm_arbiter_meter_free(bm_arbiter_meter *m)
{
    bm_sampler_free(&m->meter.sampler);
    free(m->kept.items);
}
