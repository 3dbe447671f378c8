/* A protocol's descriptor: its roles and channels, which discovery and the rules read, and its
 * decoder. To add one, write a file of its own and list it in protocol.c. */
#ifndef BM_PROTOCOL_PROTOCOL_H
#define BM_PROTOCOL_PROTOCOL_H

#include "protocol/bus.h"

enum { BM_MAX_FORMS = 8 };

/* Something about a port that its signals do not show, and a configuration may say. It is 0 unless
 * it is said; choices count from 1. */
typedef struct {
    const char *name;
    const char *const *choices; /* ends with NULL; NULL for a number from 0 to 255 */
} bm_protocol_setting;

/* Another way to read a port, which is tried if the usual one finds fault with the traffic. */
typedef struct {
    bm_roles with, without; /* the ports that it applies to have all of these, and none of those */
    uint8_t setting, value;
    bool needs_saying; /* the traffic hints at it, but cannot prove it, so it is only suggested */
    const char *sign;  /* what in the traffic speaks for it */
} bm_reading;

typedef struct bm_protocol {
    const char *name;
    enum { BM_MEMORY_MAPPED, BM_STREAMING } kind;
    const bm_role *roles;
    unsigned role_count;
    const bm_channel *channels;
    unsigned channel_count;

    /* For discovery. A port has all the roles of at least one form; the first is the usual one. */
    bm_roles forms[BM_MAX_FORMS];
    bool halves_apart; /* the forms are a read and a write half, and each needs all its roles */
    /* The protocol's other name, which goes with any of these roles; see bm_protocol_name. */
    const char *full_name;
    bm_roles full_roles;
    /* Of roles that names alone gave a port, those that only look like its own. May be NULL. */
    bm_roles (*misread)(bm_roles roles);
    const char *clock_prefix; /* as the "h" of HCLK and HRESETn */
    bool is_own;     /* only a configuration gives one, and its levels may be of any width */
    bool is_generic; /* its names are everyday words, so it takes only signals that others leave */
    /* Its names say so little that they only propose a port, which its traffic must bear out. It
     * then takes the place of the streams that its channels would be. */
    bool needs_proof;

    /* Either may be NULL. The last setting has no name, and the last reading no sign. */
    const bm_protocol_setting *settings;
    const bm_reading *readings;

    /* For analyses. */
    const char *specification; /* whose rules are judged; NULL if there is none */
    bm_roles unspecified;      /* a port with any of these is a relative that has none */
    /* Its rules beyond bm_shared_rules, for the manual. Ends with NULL, and may be NULL. */
    const bm_protocol_rule *const *rules;
    bm_pacing pacing;
    bool may_count_words;    /* its address may be of words, not of bytes */
    bool has_split_channels; /* a request can pass while another's response does */
    unsigned data_channel;   /* that write data can be offered on before its address; or 0 */

    /* For decoding: one of these two. The second is for levels of one bit that never float. It
     * returns false, with nothing filled in, if no channel is valid or was stalled. */
    void (*decode)(bm_bus *bus);
    bool (*decode_word)(bm_bus *bus, bm_cycle_word *word);
    /* Fills in the address, ID and so on of the request that is up, where the port has them. */
    void (*describe)(bm_bus *bus, bm_transaction *request);
    /* Corrects the `owes` of a transaction that is left open. May be NULL. */
    bm_next_move (*next_move)(const bm_bus *bus, const bm_transaction *open);
    /* Of bus->state, which is zeroed at first and whenever all that is in flight is dropped. */
    size_t state_size;
    void (*free_state)(void *state); /* what it points to; may be NULL */
} bm_protocol;

/* Ends with NULL. A signal that fits two goes to the earlier. */
extern const bm_protocol *const bm_protocols[];

/* The name for a port that has these roles. */
const char *bm_protocol_name(const bm_protocol *protocol, bm_roles roles);
static inline bool bm_protocol_has_rules(const bm_protocol *protocol, bm_roles roles)
{
    return protocol->specification && !(roles & protocol->unspecified);
}

/* The roles that have all of these flags. */
bm_roles bm_protocol_roles(const bm_protocol *protocol, unsigned flags);
/* The fewest roles that a port with these ones lacks; 0 if it is whole. */
bm_roles bm_protocol_lacks(const bm_protocol *protocol, bm_roles roles);

#endif
