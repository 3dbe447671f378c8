/* A port's optional signals are often left open. One that is never known counts as absent, so that
 * an open AWSIZE is a full beat and not one of a byte. */
#include "discover/behaviour.h"
#include "wave/sampler.h"

/* These mean "not asserted" when they are unknown, or break a rule. */
enum { KEPT = BM_HANDSHAKE | BM_DIRECTION | BM_ADDRESS | BM_STROBES | BM_DATA };

typedef struct {
    bm_candidate *port;
    bm_roles undriven;
} port_test;

typedef struct {
    const bm_track_set *tracks;
    port_test *tests;
} testing;

static bool is_driven(const bm_track_set *tracks, const bm_visit *visit, bm_bits bits)
{
    uint64_t picked[BM_SIEVE_CHANGES];
    for (uint32_t i = 0; i < bits.count; i++) {
        bm_cursor cursor = bm_cursor_on(tracks, bits.ranges[i]);
        bm_cursor_load(&cursor, visit->block);
        bm_sieve sieve = bm_cursor_sieve(&cursor, visit);
        const uint64_t ones = sieve.mask, unknowns = cursor.unknown_mask << 16;
        sieve.mask |= sieve.last = unknowns;
        while (!bm_sieve_is_empty(&sieve))
            for (size_t left = bm_sieve_pick(&sieve, picked); left-- > 0;)
                if (picked[left] & ones || !(picked[left] & unknowns))
                    return true;
    }
    return false;
}

static bm_status test_block(void *context, bm_visit *visit, bm_error *err)
{
    (void)err;
    const testing *all = context;
    port_test *t = &all->tests[visit->item];
    for (bm_roles left = t->undriven; left;) {
        const unsigned role = bm_take_bit(&left);
        if (is_driven(all->tracks, visit, t->port->signals[role].bits))
            t->undriven &= ~BM_ROLE(role);
    }
    visit->done = !t->undriven;
    return BM_OK;
}

static bm_roles optional_roles(const bm_candidate *port)
{
    bm_roles roles = 0;
    for (uint32_t i = 0; i < port->signal_count; i++)
        if (port->signals[i].bits.count > 0 && !(bm_candidate_flags(port, i) & KEPT))
            roles |= BM_ROLE(i);
    return roles;
}

/* The port keeps its protocol's name. */
static void drop(const port_test *t)
{
    const bm_roles naming = bm_candidate_roles(t->port) & t->port->protocol->full_roles;
    for (bm_roles left = t->undriven & ~(naming & ~t->undriven ? 0 : naming & -naming); left;)
        t->port->signals[bm_take_bit(&left)] = (bm_signal){0};
}

bm_status bm_drop_undriven(bm_discovery *discovery, bm_error *err)
{
    testing all = {&discovery->wave->tracks,
                   BM_NEW(&discovery->arena, port_test, discovery->distinct.count)};
    bm_pass_item *items = BM_NEW(&discovery->arena, bm_pass_item, discovery->distinct.count);
    BM_NEED(all.tests && items, err);
    size_t count = 0;
    for (size_t i = 0; i < discovery->distinct.count; i++) {
        bm_candidate *port = discovery->distinct.items[i];
        if (!port->protocol || !port->protocol->specification || !port->is_active ||
            bm_candidate_is_stream(port))
            continue;
        all.tests[count] = (port_test){port, optional_roles(port)};
        items[count++] = (bm_pass_item){BM_NONE, 1};
    }
    BM_TRY(bm_discovery_pass(discovery, items, count, test_block, &all, err));
    for (size_t i = 0; i < count; i++)
        drop(&all.tests[i]);
    return BM_OK;
}
