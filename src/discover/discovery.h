/* What discovery works on, and what it finds. docs/methods.md gives the rules. */
#ifndef BM_DISCOVER_DISCOVERY_H
#define BM_DISCOVER_DISCOVERY_H

#include "config/config.h"
#include "decode/wiring.h"
#include "model/notice.h"
#include "model/port_list.h"
#include "wave/pass.h"
#include "wave/wave.h"

/* The distance of an option whose name says nothing. */
enum { BM_UNNAMED = 100 };

typedef enum { BM_CLOCK, BM_ENABLE, BM_RESET, BM_TIMING_KINDS } bm_timing_kind;

/* A signal that may be some port's clock, clock enable or reset. */
typedef struct {
    bm_signal signal;
    unsigned distance; /* how many scopes with such signals are nearer to the port */
    unsigned score;    /* of its name, for this port */
    uint64_t domain;   /* see bm_timing_name_domain */
    bool is_named_low;
} bm_option;

typedef struct {
    bm_option *items;
    size_t count;
    bool is_pinned;  /* by the configuration */
    bool is_crowded; /* more were in reach, and are among the spares */
} bm_option_list;

/* A clock, standing for all signals that rise at the same times. */
typedef struct {
    bm_bits bits;      /* the signal, and then its enable if it has one */
    uint32_t original; /* the first clock that has the same edges */
    uint64_t edges, fingerprint;
    uint64_t first_edge, last_edge, shortest_period, longest_period, last_period;
} bm_clock;

enum { BM_RANKS = 11 };

/* One copy of a port or an arbiter. */
typedef struct bm_candidate {
    const bm_protocol *protocol; /* NULL for an arbiter */
    const char *name;
    uint32_t scope;
    bm_signal *signals; /* as in bm_wiring */
    /* A second reading of the names, or NULL. Ports of one group take it together or not at all. */
    bm_signal *other_signals;
    uint64_t group;
    const char *joined; /* another stem that some of its signals have, or NULL */
    uint32_t signal_count, master_count;
    uint32_t data_bits; /* of a payload that is dumped as fields */
    uint8_t settings[BM_MAX_SETTINGS];
    unsigned given; /* a bit for each of those that the configuration sets */
    const bm_config_entry *config;
    bool is_pinned; /* that leaves no other reading of it */

    /* From the header alone, for ranking. */
    bool is_look_alike, may_be_state, is_packed, has_plain_timing, has_one_clock;
    bool sends_its_data; /* so it is no memory port, and nor are its copies */
    unsigned odd_words;
    int ranks[BM_RANKS]; /* lower is better, and earlier ones weigh more */

    bm_option_list options[BM_TIMING_KINDS];

    /* From behaviour. */
    uint32_t clock;  /* an index into the clocks, or BM_NONE */
    uint64_t domain; /* of the clock's name */
    bm_signal clock_signal, enable, reset;
    bm_reasons why;
    bool reset_active_high;
    bool is_active;
    bool is_always_offering;        /* in reset too */
    bool is_constant;               /* no handshake signal ever changes */
    bool is_inner;                  /* a detail of some block, not one of the design's buses */
    struct bm_candidate *next_copy; /* in order of rank, from the one that stands for them all */
    struct bm_candidate *last_copy; /* of that one; it may be itself */
    bool is_copy;
    bool makes_no_sense; /* much of its traffic, in every reading */
    bool is_refuted;     /* by that, or by a better reading of its signals */
    bool is_selected;    /* by --port */
} bm_candidate;

typedef BM_VEC(bm_candidate *) bm_candidate_list;

typedef struct {
    bm_wave *wave;
    const bm_config *config;
    const bm_protocol *const *protocols; /* ends with NULL */
    unsigned threads;
    bm_zs clock_period;  /* for ports with no clock; 0 if none is given */
    bm_rule_set rules;   /* which decide whether some signals are read at all */
    bm_names excludes;   /* globs */
    bm_names dram_names; /* which those may be meant for */

    bm_arena arena;
    BM_VEC(bm_candidate) candidates;
    BM_VEC(bm_near_miss) near_misses;
    BM_VEC(bm_notice) notices;
    BM_VEC(bm_option) spares[BM_TIMING_KINDS];
    BM_VEC(bm_clock) clocks;
    bm_map clock_by_bits;
    bm_bit_range synthetic_clock;
    size_t unclocked; /* how many of the near misses lack only a clock */
    bool has_clock_names, has_chi, is_over_limit;
    /* The ports and arbiters, each once, by name. */
    bm_candidate_list distinct;
} bm_discovery;

static inline bm_signal *bm_grant_of(const bm_candidate *arbiter, uint32_t master)
{
    return &arbiter->signals[master];
}

static inline bm_signal *bm_request_of(const bm_candidate *arbiter, uint32_t master)
{
    return &arbiter->signals[arbiter->master_count + master];
}

static inline bm_signal *bm_encoded_grant_of(const bm_candidate *arbiter)
{
    return &arbiter->signals[2 * (size_t)arbiter->master_count];
}

static inline bm_signal *bm_grant_valid_of(const bm_candidate *arbiter)
{
    return bm_encoded_grant_of(arbiter) + 1;
}

static inline bool bm_candidate_is_stream(const bm_candidate *candidate)
{
    return candidate->protocol && candidate->protocol->kind == BM_STREAMING;
}

static inline bool bm_candidate_needs_proof(const bm_candidate *candidate)
{
    return candidate->protocol && candidate->protocol->needs_proof;
}

/* The role flags of a signal, for an arbiter too. */
unsigned bm_candidate_flags(const bm_candidate *candidate, uint32_t signal);
/* The roles that a port has. */
bm_roles bm_candidate_roles(const bm_candidate *port);
/* A port's width in bytes, or 0 if nothing gives it. */
uint32_t bm_candidate_bytes(const bm_candidate *port);
bm_wiring bm_candidate_wiring(const bm_candidate *candidate);
/* Whether it has the signal, and figures need it: a detail only adds to a transaction's record. */
bool bm_candidate_needs(const bm_candidate *candidate, uint32_t signal);
/* Whether it has the signal, and the signal's role has all of these flags. */
bool bm_candidate_has(const bm_candidate *candidate, uint32_t signal, unsigned flags);
/* Whether it has an address or data. */
bool bm_candidate_has_payload(const bm_candidate *port);
/* Its protocol's name, or "arbiter". */
const char *bm_candidate_kind(const bm_candidate *candidate);

/* Adds a candidate with no signals, valid until the next is added. NULL when memory runs out. */
bm_candidate *bm_discovery_add(bm_discovery *discovery, const bm_protocol *protocol,
                               uint32_t master_count, const char *name, uint32_t scope);
/* Gives an arbiter room for this many masters, and no signals. */
BM_MUST_CHECK bool bm_discovery_size_arbiter(bm_discovery *discovery, bm_candidate *arbiter,
                                             uint32_t masters);
/* Any text may be NULL because memory ran out. */
BM_MUST_CHECK bm_status bm_discovery_near_miss(bm_discovery *discovery, const char *name,
                                               const char *protocol, const char *lacks,
                                               bm_error *err);
/* Says that something is not measured, because it has more than `limit` of `what`. */
BM_MUST_CHECK bm_status bm_discovery_over_limit(bm_discovery *discovery, const char *name,
                                                const char *what, uint32_t limit, bm_error *err);
/* Each clock's bits, for a pass. Free them; NULL when memory runs out. */
bm_bits *bm_discovery_clock_bits(const bm_discovery *discovery);
/* One pass over the spool, in which an item's clock is an index into the discovery's. */
BM_MUST_CHECK bm_status bm_discovery_pass(const bm_discovery *discovery, const bm_pass_item *items,
                                          size_t count,
                                          bm_status (*visit)(void *, bm_visit *, bm_error *),
                                          void *context, bm_error *err);
/* Keeps a notice, written as for BM_NOTIFY, until there is a result. Its texts are not copied. */
#define BM_DISCOVERY_NOTE(discovery, err, ...)                                                     \
    (BM_PUSH((discovery)->notices, (bm_notice){.kind = __VA_ARGS__}) ? BM_OK : bm_no_memory(err))
/* A signal's full name; NULL when memory runs out. */
const char *bm_discovery_path(bm_discovery *discovery, const bm_signal *signal);
/* The names of roles as "a, b and c". NULL when memory runs out. */
const char *bm_discovery_role_list(bm_discovery *discovery, const bm_protocol *protocol,
                                   bm_roles roles);

#endif
