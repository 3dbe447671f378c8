#include "decode/fields.h"

#include <stdlib.h>

/* A series costs something for each 64 cycles, so it must have a byte of changes for each, and
 * these. */
enum { FEW_BYTES = 32 };

bool bm_port_fields_start(bm_port_fields *fields, const bm_wiring *wiring,
                          const bm_track_set *tracks, bm_bus *bus)
{
    size_t ranges = 1;
    for (unsigned role = 0; role < wiring->signal_count; role++)
        ranges += wiring->signals[role].bits.count;
    fields->by_role = calloc(BM_MAX(wiring->signal_count, 1), sizeof *fields->by_role);
    if (!fields->by_role || !BM_RESERVE(fields->cursors, ranges))
        return false;
    for (unsigned role = 0; role < wiring->signal_count; role++) {
        const bm_signal *signal = &wiring->signals[role];
        const unsigned flags = wiring->protocol->roles[role].flags;
        const uint32_t width = signal->slice.width;
        bus->fields[role].width = width;
        bus->fields[role].shift = signal->shift;
        if (flags & (BM_LEVEL | BM_DATA) || width == 0)
            continue;
        bus->fields[role].bytes_a_bit = flags & BM_COARSE_STROBES
                                            ? BM_MAX(wiring->width_bytes / width, 1)
                                            : (flags & BM_STROBES) != 0;
        fields->by_role[role] = (bm_port_field){fields->cursors.items + fields->cursors.count,
                                                signal->bits.count, signal->inverted};
        for (uint32_t i = 0; i < signal->bits.count; i++)
            fields->cursors.items[fields->cursors.count++] =
                bm_cursor_on(tracks, signal->bits.ranges[i]);
    }
    return true;
}

void bm_port_fields_free(bm_port_fields *fields)
{
    free(fields->by_role);
    free(fields->cursors.items);
}

void bm_port_fields_load(bm_port_fields *fields, bm_bus *bus, const bm_visit *visit,
                         bm_plane_room *room)
{
    fields->visit = visit;
    fields->room = room;
    fields->unread = UINT64_MAX;
    bus->first_word = visit->edges->first / 64;
    for (size_t i = 0; i < fields->cursors.count; i++)
        bm_cursor_load(&fields->cursors.items[i], visit->block);
}

void bm_port_fields_finish(bm_port_fields *fields, bm_bus *bus)
{
    for (size_t i = 0; i < fields->cursors.count; i++)
        bm_cursor_finish(&fields->cursors.items[i]);
    while (fields->in_series)
        bus->fields[bm_take_bit(&fields->in_series)].series = NULL;
}

static void try_series(bm_port_fields *fields, bm_bus *bus, unsigned role)
{
    const bm_port_field *field = &fields->by_role[role];
    struct bm_field *own = &bus->fields[role];
    fields->unread &= ~BM_ROLE(role);
    if (field->count != 1 || field->inverted)
        return;
    const bm_changes *ahead = &field->cursors->changes;
    if ((size_t)(ahead->end - ahead->next) < bm_block_words(fields->visit->edges) + FEW_BYTES)
        return;
    own->series = bm_series_of(field->cursors, own->shift, fields->visit, fields->room);
    fields->in_series |= BM_ROLE(role);
}

void bm_port_fields_read(bm_port_fields *fields, bm_bus *bus, unsigned role)
{
    const bm_port_field *field = &fields->by_role[role];
    struct bm_field *own = &bus->fields[role];
    const bm_edges *edges = fields->visit->edges;
    const uint32_t step = edges->step_of[bus->cycle - edges->first];
    uint64_t bits = 0, ones = 0;
    uint32_t until = edges->count;
    bool is_unknown = false;
    for (uint32_t i = 0, at = 0; i < field->count; at += field->cursors[i++].range.width) {
        const uint64_t part = bm_cursor_read(&field->cursors[i], step);
        const bm_changes *ahead = &field->cursors[i].changes;
        if (at < 64)
            bits |= part << at;
        else
            ones += bm_count_ones(part);
        is_unknown |= bm_cursor_is_unknown(&field->cursors[i]);
        if (ahead->next < ahead->end)
            until = BM_MIN(until, edges->cycle_at[bm_change_step(ahead->next)]);
    }
    if (BM_UNLIKELY(field->inverted)) {
        bits ^= bm_low_bits(own->width);
        ones = own->width - BM_MIN(own->width, 64) - ones;
    }
    bus->unknown_fields = (bus->unknown_fields & ~BM_ROLE(role)) | (uint64_t)is_unknown << role;
    own->value = bits << own->shift;
    own->strobed = (uint32_t)(bm_count_ones(bits) + ones) * own->bytes_a_bit;
    own->until = edges->first + until;
    if (BM_UNLIKELY(fields->unread >> role & 1))
        try_series(fields, bus, role);
}
