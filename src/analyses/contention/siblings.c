/* Siblings are ports of one protocol and clock whose names, in some scope, differ only in a
 * number, as the ports of a crossbar do. */
#include "analyses/contention/diagnosis.h"
#include "base/map.h"
#include "base/text.h"
#include "base/words.h"

#include <stdlib.h>

enum { MOST_SIBLINGS = 64 };

typedef struct {
    uint64_t family;
    uint32_t port;
} member;

typedef struct {
    bm_result *result;
    const bm_activity *activity;
    BM_VEC(member) members;
    size_t *family_size; /* of the largest family that each port is in; SIZE_MAX if it is done */
} finder;

static int by_family(const void *a, const void *b)
{
    const member *x = a, *y = b;
    return x->family != y->family ? BM_ORDER(x->family, y->family) : BM_ORDER(x->port, y->port);
}

static bm_status list_members(finder *f, bm_error *err)
{
    for (uint32_t i = 0; i < f->result->ports.count; i++) {
        const bm_port *port = &f->result->ports.items[i];
        if (!f->activity->ports[i].recorded || port->total.busy_cycles == 0)
            continue;
        for (size_t j = 0; j <= port->identity.aliases.count; j++) {
            const char *name = bm_identity_name(&port->identity, j);
            const char *dot = strrchr(name, '.');
            const char *leaf = dot ? dot + 1 : name;
            const uint64_t family =
                bm_hash_bytes(bm_text_family(leaf), name, (size_t)(leaf - name));
            BM_NEED(BM_PUSH(f->members, (member){family, i}), err);
        }
    }
    BM_SORT(f->members, by_family);
    return BM_OK;
}

BM_PER_CPU static uint64_t count_overlap(const bm_port_activity *waiter,
                                         const bm_port_activity *mover)
{
    uint64_t cycles = 0;
    for (size_t page = 0; page < waiter->bitmaps[BM_BUSY].pages.count; page++) {
        const uint64_t *busy = bm_bitmap_page(&waiter->bitmaps[BM_BUSY], page);
        if (busy == bm_empty_page)
            continue;
        const uint64_t *moving = bm_bitmap_page(&waiter->bitmaps[BM_MOVING], page);
        const uint64_t *read = bm_bitmap_page(&mover->bitmaps[BM_READ_BEATS], page);
        const uint64_t *written = bm_bitmap_page(&mover->bitmaps[BM_WRITE_BEATS], page);
        for (size_t w = 0; w < BM_BITMAP_WORDS; w++)
            cycles += bm_count_ones(busy[w] & ~moving[w] & (read[w] | written[w]));
    }
    return cycles;
}

static bm_status compare(finder *f, uint32_t index, const member *family, size_t size,
                         bm_error *err)
{
    bm_port *port = &f->result->ports.items[index];
    const bm_port_activity *own = &f->activity->ports[index];
    for (const member *other = family; other < family + size; other++) {
        const bm_port *sibling = &f->result->ports.items[other->port];
        if (other->port == index || (other > family && other[-1].port == other->port) ||
            f->activity->ports[other->port].clock != own->clock ||
            strcmp(sibling->protocol, port->protocol) != 0)
            continue;
        const bm_overlap overlap = {sibling->identity.name,
                                    count_overlap(own, &f->activity->ports[other->port])};
        BM_NEED(overlap.cycles == 0 || BM_PUSH(port->waited_while, overlap), err);
    }
    BM_SORT(port->waited_while, bm_overlap_order);
    return BM_OK;
}

static size_t size_of_family(const finder *f, size_t first, size_t *ports)
{
    const member *members = f->members.items;
    size_t end = first + 1;
    for (*ports = 1; end < f->members.count && members[end].family == members[first].family; end++)
        *ports += members[end].port != members[end - 1].port;
    return end - first;
}

static void skip_explained(finder *f)
{
    for (size_t i = 0; i < f->result->arbiters.count; i++) {
        const bm_arbiter *arbiter = &f->result->arbiters.items[i];
        for (size_t j = 0; j < arbiter->master_count && arbiter->has_split; j++)
            if (f->activity->arbiters[i].masters[j].port != BM_NONE)
                f->family_size[f->activity->arbiters[i].masters[j].port] = SIZE_MAX;
    }
}

static bm_status diagnose(finder *f, bm_error *err)
{
    BM_TRY(list_members(f, err));
    skip_explained(f);
    const member *members = f->members.items;
    size_t ports;
    for (size_t first = 0, size; first < f->members.count; first += size) {
        size = size_of_family(f, first, &ports);
        for (size_t i = first; i < first + size && ports <= MOST_SIBLINGS; i++)
            f->family_size[members[i].port] = BM_MAX(f->family_size[members[i].port], ports);
    }
    for (size_t first = 0, size; first < f->members.count; first += size) {
        size = size_of_family(f, first, &ports);
        for (size_t i = first; i < first + size && ports > 1; i++) {
            if (f->family_size[members[i].port] != ports)
                continue;
            f->family_size[members[i].port] = SIZE_MAX;
            BM_TRY(compare(f, members[i].port, members + first, size, err));
        }
    }
    return BM_OK;
}

bm_status bm_diagnose_siblings(bm_result *result, const bm_activity *activity, bm_error *err)
{
    finder f = {result, activity, {0}, calloc(result->ports.count + 1, sizeof *f.family_size)};
    BM_NEED(f.family_size, err);
    const bm_status status = diagnose(&f, err);
    free(f.members.items);
    free(f.family_size);
    return status;
}
