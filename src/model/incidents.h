/* What went wrong in a run: broken rules, and hangs. docs/rules.md says what each is. */
#ifndef BM_MODEL_INCIDENTS_H
#define BM_MODEL_INCIDENTS_H

#include "base/vec.h"
#include "busmeter/busmeter.h"

/* What --rules chooses. BM_ALL_RULES adds those for which the data buses must be read. */
typedef enum { BM_NO_RULES, BM_BASIC_RULES, BM_ALL_RULES } bm_rule_set;
/* A stream's sender is its master. */
typedef enum { BM_MASTER_SIDE, BM_SLAVE_SIDE } bm_port_side;

/* What an open transaction waits for. */
typedef enum {
    BM_SLAVE_TO_ACCEPT,
    BM_SLAVE_TO_TAKE_DATA,
    BM_SLAVE_TO_RESPOND,
    BM_MASTER_TO_SEND_DATA,
    BM_MASTER_TO_TAKE_RESPONSE,
    BM_MASTER_TO_SEND_ADDRESS,
    BM_RECEIVER_TO_TAKE_BEAT,
} bm_next_move;

/* The names of the three enumerations above. Each list ends with NULL. */
extern const char *const bm_rule_set_names[], *const bm_side_names[], *const bm_next_move_names[];

/* Values are as a viewer would show them: "0x40", "1" or "x". */
typedef struct {
    const char *name, *value;
    const char *before; /* if the change is the breach; else NULL */
} bm_signal_value;

/* All breaches of one rule by one side of a port. What follows the count is of the first. */
typedef struct {
    const char *rule;
    bm_port_side side;
    uint64_t count, first_ps;
    uint32_t run;                    /* in a merged result */
    const char *deed;                /* "drops arvalid before it is accepted" */
    BM_VEC(bm_signal_value) signals; /* the one at fault first */
} bm_violation;

/* A port that has stopped. What follows `transactions` is of the oldest of them. */
typedef struct {
    const char *port;
    const char *behind;   /* the port whose hang is the root cause; NULL if this one is */
    uint64_t stuck_ports; /* that are behind this one */
    uint64_t transactions;
    bm_port_side side; /* that owes the next move */
    bm_next_move owes;
    uint64_t since_ps, still_cycles; /* when it started, and for how long it has not moved */
    uint64_t address, id;
    bool write, has_address, has_id;
    uint32_t run;
} bm_hang;

/* A violation and where it is. */
typedef struct {
    const struct bm_port *port;
    const bm_violation *violation;
} bm_port_violation;

typedef BM_VEC(bm_port_violation) bm_port_violations;

/* Appends those of every port, earliest first and inner ports last. False when memory runs out. */
BM_MUST_CHECK bool bm_violations_of(const bm_result *result, bm_port_violations *all);
int bm_violation_order(const void *a, const void *b);
/* "araddr 0x10 -> 0x14, arlen 0x3", or NULL when memory runs out. */
const char *bm_violation_values(const bm_violation *violation, bm_arena *arena);

/* Whether the port broke a rule or hangs, which puts its figures from then on in question. */
bool bm_port_went_wrong(const struct bm_port *port);
/* Removes the hangs that are neither of a port in the result nor the cause of one that is. */
void bm_hangs_keep_listed(bm_result *result);

#endif
