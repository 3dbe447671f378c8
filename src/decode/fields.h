/* The values of a port's wide signals, looked up only in the cycles that need them. */
#ifndef BM_DECODE_FIELDS_H
#define BM_DECODE_FIELDS_H

#include "decode/wiring.h"
#include "wave/planes.h"

typedef struct {
    bm_cursor *cursors; /* lowest bits first */
    uint32_t count;
    bool inverted;
} bm_port_field;

typedef struct {
    bm_port_field *by_role;
    BM_VEC(bm_cursor) cursors;

    /* Of the block. */
    const bm_visit *visit;
    bm_plane_room *room;
    bm_roles unread, in_series;
} bm_port_fields;

/* Takes a zeroed one, and tells the bus each width. False when memory runs out; free it even then.
 */
BM_MUST_CHECK bool bm_port_fields_start(bm_port_fields *fields, const bm_wiring *wiring,
                                        const bm_track_set *tracks, bm_bus *bus);
void bm_port_fields_free(bm_port_fields *fields);

/* Before and after each block. */
void bm_port_fields_load(bm_port_fields *fields, bm_bus *bus, const bm_visit *visit,
                         bm_plane_room *room);
void bm_port_fields_finish(bm_port_fields *fields, bm_bus *bus);

/* Brings one of the bus's fields up to its cycle. One that changes often gets a series for the rest
 * of the block. */
void bm_port_fields_read(bm_port_fields *fields, bm_bus *bus, unsigned role);

#endif
