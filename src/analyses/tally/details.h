/* What is kept of each completed transaction of a port or a phase: its latency, and its place among
 * the IDs, the ranges and the groups. */
#ifndef BM_ANALYSES_TALLY_DETAILS_H
#define BM_ANALYSES_TALLY_DETAILS_H

#include "base/map.h"
#include "config/config.h"
#include "model/transaction.h"

enum { BM_MOST_GROUPS = 1 << 14 };

/* One of the keys of --by. */
typedef struct {
    const char *name; /* in the result's arena */
    enum { BM_KEY_RANGE, BM_KEY_ID, BM_KEY_QOS, BM_KEY_SIGNAL } kind;
    size_t extra; /* of a signal, among a transaction's extras */
} bm_group_key;

/* A range's place in a tree for finding those that have an address. In order of `first`, the middle
 * of any stretch is the root of its two halves. */
typedef struct {
    uint64_t first, last;
    uint64_t reach; /* the highest `last` at or under it */
    size_t row;
} bm_range_node;

/* How a port's transactions are told apart. */
typedef struct {
    const bm_config *config;
    bool has_address[BM_DIRECTIONS];
    unsigned word_shift; /* makes bytes of its addresses, if they count words */
    const bm_group_key *keys;
    size_t key_count;
    BM_VEC(bm_config_range) ranges; /* those that apply, in the port's own addresses */
    bm_range_node *tree;            /* of those, in the arena */
} bm_breakdown;

/* Where the rows of one port or phase are. Zeroed at first. */
typedef struct {
    bm_map by_id[BM_DIRECTIONS], by_key[BM_DIRECTIONS];
} bm_detail_rows;

/* Fills in the ranges. False when memory runs out. */
BM_MUST_CHECK bool bm_breakdown_start(bm_breakdown *breakdown, const bm_identity *port,
                                      bm_arena *arena);
/* Gives a port or a phase its empty rows. False when memory runs out. */
BM_MUST_CHECK bool bm_details_start(const bm_breakdown *breakdown, bm_port *port);
/* `flow` is the transaction's own. Fails with BM_ERR_MEMORY, or BM_ERR_LIMIT for too many groups.
 */
BM_MUST_CHECK bm_status bm_details_add(const bm_breakdown *breakdown, bm_flow_detail *detail,
                                       bm_detail_rows *rows, const bm_transaction *transaction,
                                       const bm_flow *flow, const uint64_t *extras);
/* Puts the rows in order; none can be added afterwards. */
void bm_details_finish(bm_port *port);
void bm_detail_rows_free(bm_detail_rows *rows);

/* As bm_flow_add, for the flow of one transaction. */
BM_INLINE void bm_flow_add_one(bm_flow *sum, const bm_flow *one)
{
    const uint64_t latency = one->latency_sum,
                   least = sum->transactions++ ? sum->latency_min : latency;
    sum->beats += one->beats;
    bm_count_add(&sum->bytes, one->bytes);
    sum->errors += one->errors;
    sum->latency_min = BM_MIN(least, latency);
    sum->latency_max = BM_MAX(sum->latency_max, latency);
    bm_count_add(&sum->latency_sum, latency);
}

#endif
