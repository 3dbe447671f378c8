#include "analyses/tally/details.h"

#include "base/text.h"
#include "model/cuts.h"

static int lowest_first(const void *a, const void *b)
{
    return BM_ORDER(((const bm_range_node *)a)->first, ((const bm_range_node *)b)->first);
}

static uint64_t set_reach(bm_range_node *nodes, size_t count)
{
    if (count == 0)
        return 0;
    bm_range_node *root = &nodes[count / 2];
    const uint64_t below = set_reach(nodes, count / 2);
    const uint64_t above = set_reach(root + 1, (count - 1) / 2);
    return root->reach = BM_MAX(root->last, BM_MAX(below, above));
}

static bool plant_tree(bm_breakdown *b, bm_arena *arena)
{
    if (!(b->tree = BM_NEW(arena, bm_range_node, b->ranges.count)))
        return false;
    for (size_t i = 0; i < b->ranges.count; i++)
        b->tree[i] = (bm_range_node){b->ranges.items[i].first, b->ranges.items[i].last, .row = i};
    bm_sort(b->tree, b->ranges.count, sizeof *b->tree, lowest_first);
    set_reach(b->tree, b->ranges.count);
    return true;
}

bool bm_breakdown_start(bm_breakdown *b, const bm_identity *port, bm_arena *arena)
{
    for (size_t i = 0; i < b->config->range_count; i++) {
        bm_config_range range = b->config->ranges[i];
        if (range.ports && !bm_identity_matches(port, range.ports))
            continue;
        range.first >>= range.is_in_bytes ? b->word_shift : 0;
        range.last >>= range.is_in_bytes ? b->word_shift : 0;
        if (!(range.name = bm_text_clean(arena, range.name, strlen(range.name))) ||
            !BM_PUSH(b->ranges, range))
            return false;
    }
    return b->ranges.count == 0 || plant_tree(b, arena);
}

bool bm_details_start(const bm_breakdown *b, bm_port *port)
{
    bool fits = true;
    for (size_t direction = 0; direction < BM_DIRECTIONS && !port->is_stream; direction++) {
        bm_flow_detail *detail = &port->details[direction];
        for (size_t i = 0; i < b->ranges.count && b->has_address[direction]; i++)
            fits &= BM_PUSH(detail->by_range, (bm_traffic){.range = b->ranges.items[i].name});
        for (size_t i = 0; i < b->key_count; i++)
            fits &= BM_PUSH(detail->group_by, b->keys[i].name);
        detail->has_groups = b->key_count > 0;
    }
    return fits;
}

BM_INLINE bool add_latency(bm_flow_detail *detail, const bm_transaction *t)
{
    const uint64_t latency = bm_transaction_latency(t);
    const uint64_t accept = t->accepted - t->start;
    const uint64_t response = t->answered - BM_MIN(t->sent, t->answered);
    detail->parts.accept += accept;
    detail->parts.response += response;
    detail->parts.backpressure += t->backpressure;
    detail->parts.transfer += latency - accept - response - t->backpressure;
    return bm_histogram_add_one(&detail->latencies, latency);
}

static bool add_by_id(bm_flow_detail *detail, bm_map *rows, uint64_t id, const bm_flow *flow)
{
    uint32_t *row = bm_map_at(rows, id);
    if (!row || (*row == BM_NONE && !BM_PUSH(detail->by_id, (bm_traffic){.id = id})))
        return false;
    *row = BM_MIN(*row, (uint32_t)detail->by_id.count - 1);
    bm_flow_add_one(&detail->by_id.items[*row].flow, flow);
    return true;
}

/* Returns the first range that has the address, or BM_UNKNOWN. */
static uint64_t add_by_range(const bm_range_node *nodes, size_t count, bm_traffic *rows,
                             uint64_t address, const bm_flow *flow)
{
    if (count == 0 || nodes->first > address || nodes[count / 2].reach < address)
        return BM_UNKNOWN;
    const bm_range_node *root = &nodes[count / 2];
    const uint64_t below = add_by_range(nodes, count / 2, rows, address, flow);
    const uint64_t above = add_by_range(root + 1, (count - 1) / 2, rows, address, flow);
    if (address < root->first || address > root->last)
        return BM_MIN(below, above);
    bm_flow_add_one(&rows[root->row].flow, flow);
    return BM_MIN(root->row, BM_MIN(below, above));
}

static bm_status add_group(const bm_breakdown *b, bm_flow_detail *detail, const uint64_t *key)
{
    if (detail->groups.count == BM_MOST_GROUPS)
        return BM_ERR_LIMIT;
    bool fits = BM_PUSH(detail->groups, (bm_group){0});
    for (size_t i = 0; fits && i < b->key_count; i++) {
        if (b->keys[i].kind == BM_KEY_RANGE && key[i] != BM_UNKNOWN)
            BM_LAST(detail->groups).range = b->ranges.items[key[i]].name;
        fits = BM_PUSH(BM_LAST(detail->groups).key, key[i]);
    }
    return fits ? BM_OK : BM_ERR_MEMORY;
}

static bm_status add_to_group(const bm_breakdown *b, bm_flow_detail *detail, bm_map *rows,
                              const bm_transaction *t, const bm_flow *flow, const uint64_t *key)
{
    uint32_t *row = bm_map_at(rows, bm_hash_bytes(0, key, b->key_count * sizeof *key));
    if (!row)
        return BM_ERR_MEMORY;
    if (*row == BM_NONE) {
        BM_TRY(add_group(b, detail, key));
        *row = (uint32_t)detail->groups.count - 1;
    }
    bm_group *group = &detail->groups.items[*row];
    bm_flow_add_one(&group->flow, flow);
    return add_latency(&group->details[t->write], t) ? BM_OK : BM_ERR_MEMORY;
}

bm_status bm_details_add(const bm_breakdown *b, bm_flow_detail *detail, bm_detail_rows *rows,
                         const bm_transaction *t, const bm_flow *flow, const uint64_t *extras)
{
    const size_t ranges = detail->by_range.count;
    const uint64_t range =
        ranges ? add_by_range(b->tree, ranges, detail->by_range.items, t->address, flow)
               : BM_UNKNOWN;
    if (!add_latency(detail, t) || !bm_histogram_add_one(&detail->burst_beats, t->beats) ||
        (t->id != BM_UNKNOWN && !add_by_id(detail, &rows->by_id[t->write], t->id, flow)))
        return BM_ERR_MEMORY;
    if (b->key_count == 0)
        return BM_OK;
    const uint64_t own[] = {[BM_KEY_RANGE] = range,
                            [BM_KEY_ID] = t->id == BM_UNKNOWN ? 0 : t->id,
                            [BM_KEY_QOS] = t->qos == BM_UNKNOWN ? 0 : t->qos};
    uint64_t key[BM_MOST_KEYS];
    for (size_t i = 0; i < b->key_count; i++)
        key[i] = b->keys[i].kind == BM_KEY_SIGNAL ? extras[b->keys[i].extra] : own[b->keys[i].kind];
    return add_to_group(b, detail, &rows->by_key[t->write], t, flow, key);
}

void bm_details_finish(bm_port *port)
{
    for (size_t direction = 0; direction < BM_DIRECTIONS; direction++) {
        bm_flow_detail *detail = &port->details[direction];
        BM_SORT(detail->by_id, bm_traffic_order);
        BM_SORT(detail->groups, bm_group_order);
        for (size_t i = 0; i < detail->by_range.count; i++)
            if (port->total.flows[direction].bytes == BM_UNKNOWN)
                detail->by_range.items[i].flow.bytes = BM_UNKNOWN;
    }
}

void bm_detail_rows_free(bm_detail_rows *rows)
{
    for (size_t direction = 0; direction < BM_DIRECTIONS; direction++) {
        bm_map_free(&rows->by_id[direction]);
        bm_map_free(&rows->by_key[direction]);
    }
}
