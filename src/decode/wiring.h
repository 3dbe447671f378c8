/* Which signals are a port's or an arbiter's: all that decoding needs to know of discovery. */
#ifndef BM_DECODE_WIRING_H
#define BM_DECODE_WIRING_H

#include "protocol/protocol.h"
#include "wave/tracks.h"

enum { BM_GRANT_CODE_BITS = 6, BM_MAX_MASTERS = 1 << BM_GRANT_CODE_BITS };

typedef struct {
    bm_slice slice; /* its width is 0 if the signal is absent */
    bool inverted;
    bm_bits bits;  /* once it is wanted; the top bit alone of a level */
    bm_bits low;   /* the other bit of a level that has two, as HTRANS has */
    uint8_t shift; /* an address's lowest declared bit: 2 for PADDR[11:2] */
} bm_signal;

typedef struct {
    const bm_protocol *protocol; /* NULL for an arbiter */
    const char *name;
    /* A port's are by role. An arbiter has each master's grant, then each one's request, then an
     * encoded grant and its valid. */
    const bm_signal *signals;
    uint32_t signal_count, master_count;
    uint32_t width_bytes;              /* 0 if unknown */
    uint8_t settings[BM_MAX_SETTINGS]; /* by the protocol's own list */
    bm_signal reset;
    bool reset_active_high;
} bm_wiring;

static inline bool bm_signal_exists(const bm_signal *signal)
{
    return signal->slice.width > 0;
}

/* The roles that a port has. */
static inline bm_roles bm_wiring_roles(const bm_wiring *port)
{
    bm_roles roles = 0;
    for (uint32_t role = 0; role < port->signal_count; role++)
        roles |= bm_signal_exists(&port->signals[role]) ? BM_ROLE(role) : 0;
    return roles;
}

#endif
