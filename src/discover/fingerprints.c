#include "discover/fingerprints.h"

#include <stdlib.h>

static bm_status add_block(void *context, bm_visit *visit, bm_error *err)
{
    (void)err;
    const bm_fingerprints *all = context;
    /* A copy, since another thread may be writing to its neighbour. */
    bm_print *kept = &all->prints.items[visit->item], print = *kept;
    (visit->has_vectors ? bm_print_add_in_vectors : bm_print_add)(
        &print, bm_block_changes(visit->block, print.range.track), visit->edges);
    print.cycles = visit->edges->first + visit->edges->count;
    *kept = print;
    return BM_OK;
}

static uint32_t clock_for(const bm_fingerprints *prints, const bm_candidate *candidate,
                          bm_sampling_clock sampling)
{
    const bool is_own = sampling == BM_OWN_CLOCK && prints->used_clocks.count > 1;
    return is_own && candidate->clock != BM_NONE ? candidate->clock : prints->any_clock;
}

static bm_bit_range group_of(const bm_signal *signal)
{
    const bm_bit_range own = signal->bits.ranges[0];
    return (bm_bit_range){own.track, (uint8_t)(own.shift - own.shift % BM_PRINT_BITS),
                          BM_PRINT_BITS, false};
}

static uint64_t key_of(const bm_signal *signal, uint32_t clock)
{
    const bm_bit_range group = group_of(signal);
    return bm_hash_pair(bm_bits_identity((bm_bits){&group, 1}), clock);
}

static bm_status add_print(bm_fingerprints *prints, const bm_spool *spool, const bm_signal *signal,
                           uint32_t clock, bm_error *err)
{
    uint32_t *index = bm_map_at(&prints->by_key, key_of(signal, clock));
    BM_NEED(index, err);
    if (*index != BM_NONE)
        return BM_OK;
    *index = (uint32_t)prints->prints.count;
    bm_bit_range group = group_of(signal);
    group.width =
        (uint8_t)BM_MIN(group.width, spool->tracks->all.items[group.track].width - group.shift);
    BM_NEED(BM_PUSH(prints->prints, (bm_print){.range = group}) &&
                BM_PUSH(prints->items, (bm_pass_item){clock, bm_pass_cost(spool, signal->bits)}),
            err);
    return BM_OK;
}

static bm_status take(bm_fingerprints *prints, const bm_discovery *discovery, bm_bits *clocks,
                      bm_error *err)
{
    const bm_candidate *candidates = discovery->candidates.items;
    for (size_t i = 0; i < discovery->candidates.count; i++) {
        const uint32_t clock = candidates[i].clock;
        if (clock == BM_NONE || clocks[clock].count > 0)
            continue;
        clocks[clock] = discovery->clocks.items[clock].bits;
        BM_NEED(BM_PUSH(prints->used_clocks, *clocks[clock].ranges), err);
    }
    prints->any_clock = (uint32_t)discovery->clocks.count;
    clocks[prints->any_clock] =
        (bm_bits){prints->used_clocks.items, (uint32_t)prints->used_clocks.count};

    for (size_t i = 0; i < discovery->candidates.count; i++) {
        const bm_candidate *c = &candidates[i];
        for (uint32_t signal = 0; signal < c->signal_count; signal++) {
            if (!bm_is_fingerprinted(bm_candidate_flags(c, signal)) ||
                !bm_signal_exists(&c->signals[signal]))
                continue;
            for (bm_sampling_clock sampling = 0; sampling < BM_SAMPLINGS; sampling++)
                BM_TRY(add_print(prints, &discovery->wave->spool, &c->signals[signal],
                                 clock_for(prints, c, sampling), err));
        }
    }
    const bm_pass pass = {&discovery->wave->spool, discovery->threads, clocks, prints->items.items,
                          prints->items.count,     add_block,          prints};
    return bm_pass_run(&pass, err);
}

bm_status bm_fingerprints_take(bm_fingerprints *prints, const bm_discovery *discovery,
                               bm_error *err)
{
    bm_bits *clocks = calloc(discovery->clocks.count + 1, sizeof *clocks);
    BM_NEED(clocks, err);
    const bm_status status = take(prints, discovery, clocks, err);
    free(clocks);
    return status;
}

void bm_fingerprints_free(bm_fingerprints *prints)
{
    bm_map_free(&prints->by_key);
    free(prints->prints.items);
    free(prints->items.items);
    free(prints->used_clocks.items);
}

uint64_t bm_fingerprint_of(const bm_fingerprints *prints, const bm_candidate *candidate,
                           uint32_t signal, bm_sampling_clock sampling)
{
    const bm_signal *own = &candidate->signals[signal];
    if (!bm_signal_exists(own))
        return UINT64_MAX;
    const uint64_t key = key_of(own, clock_for(prints, candidate, sampling));
    const bm_print *print = &prints->prints.items[bm_map_get(&prints->by_key, key)];
    const unsigned bit = own->bits.ranges[0].shift % BM_PRINT_BITS;
    /* Every signal is low before the first cycle, and is taken to fall after the last. */
    const uint64_t always = bm_weight_of(0) ^ bm_weight_of(print->cycles);
    const uint64_t high =
        print->weights[bit] ^ (print->levels >> bit & 1 ? bm_weight_of(print->cycles) : 0);
    const uint64_t asserted = own->inverted ? always ^ high : high;
    return asserted && asserted == always ? UINT64_MAX : asserted;
}
