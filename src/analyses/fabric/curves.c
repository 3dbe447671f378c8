#include "analyses/fabric/curves.h"

#include "base/words.h"

#include <math.h>

enum { MOMENTS = 768, FEWEST_LENGTHS = 8, FEWEST_TO_PROVE = 24 };

bool bm_packet_next(bm_packet_reader *r, bm_packet *packet)
{
    const bm_port_activity *activity = r->node->activity;
    r->beats.bitmap = &activity->bitmaps[BM_READ_BEATS];
    r->ends.bitmap = &activity->bitmaps[BM_PACKET_ENDS];
    if (r->beat == r->beats_to && !bm_bitmap_next_run(&r->beats, &r->beat, &r->beats_to)) {
        r->beat = r->beats_to;
        return false;
    }
    uint64_t first = r->beat, last = first;
    if (r->node->port->total.packets > 0) {
        if (r->end == r->ends_to && !bm_bitmap_next_run(&r->ends, &r->end, &r->ends_to))
            r->ends_to = 1 + (r->end = UINT64_MAX - 1);
        last = r->end++;
    }
    uint64_t beats = 0, to;
    do {
        to = BM_MIN(r->beats_to, last + 1);
        beats += to - r->beat;
        r->beat = to;
    } while (to <= last && bm_bitmap_next_run(&r->beats, &r->beat, &r->beats_to));
    r->beat = to <= last ? r->beats_to : r->beat;
    *packet = (bm_packet){bm_cycles_time(activity->clock, first),
                          bm_cycles_time(activity->clock, to - 1), beats};
    return true;
}

/* The first cycle that is set in `bitmap` and not in `less`, or the last; BM_UNKNOWN for none. */
static uint64_t outermost(const bm_bitmap *bitmap, const bm_bitmap *less, bool is_last)
{
    for (size_t i = 0; i < bitmap->pages.count; i++) {
        const size_t page = is_last ? bitmap->pages.count - 1 - i : i;
        const uint64_t *words = bm_bitmap_page(bitmap, page);
        if (words == bm_empty_page)
            continue;
        const uint64_t *holes = less ? bm_bitmap_page(less, page) : bm_empty_page;
        for (size_t j = 0; j < BM_BITMAP_WORDS; j++) {
            const size_t at = is_last ? BM_BITMAP_WORDS - 1 - j : j;
            const uint64_t word = words[at] & ~holes[at];
            if (word)
                return page * BM_BITMAP_BITS + at * 64 +
                       (is_last ? BM_HIGHEST_BIT(word) : BM_LOWEST_BIT(word));
        }
    }
    return BM_UNKNOWN;
}

static uint64_t time_of(const bm_vertex *node, uint64_t cycle)
{
    return cycle == BM_UNKNOWN ? 0 : bm_cycles_time(node->activity->clock, cycle);
}

static void note_times(bm_vertex *node)
{
    const bm_bitmap *offers = &node->activity->bitmaps[BM_OFFERING];
    node->first_time = time_of(node, outermost(offers, NULL, false));
    node->last_time = time_of(node, outermost(offers, NULL, true)) + node->period;
    if (node->port->total.stall_cycles > 0)
        node->queueing.since =
            time_of(node, outermost(offers, &node->activity->bitmaps[BM_READ_BEATS], false));
}

static int earliest_first(const void *a, const void *b)
{
    return BM_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Moments are beats, taken from all over each stream, so that they fall where things happen. */
static void choose_moments(bm_curves *c, const bm_vertex *node, size_t share)
{
    bm_bitmap_reader reader = {.bitmap = &node->activity->bitmaps[BM_READ_BEATS]};
    const uint64_t from = bm_cycles_from(node->activity->clock, node->first_time);
    const uint64_t length = bm_cycles_from(node->activity->clock, node->last_time) - from;
    for (uint64_t i = 0, first, last; i < share && length > 0; i++) {
        const uint64_t within = bm_hash_word(c->moment_count + 1) % length;
        reader.at = BM_MAX(reader.at, from + (i * length + within) / share);
        if (!bm_bitmap_next_run(&reader, &first, &last))
            return;
        c->moments[c->moment_count++] = time_of(node, first);
        reader.at = first + 1;
    }
}

static void count_up(const bm_curves *c, const bm_vertex *node, size_t which, uint64_t *counts)
{
    const bm_bitmap *bitmap = &node->activity->bitmaps[which];
    const uint64_t *words = bm_bitmap_page(bitmap, 0);
    uint64_t count = 0, word = 0;
    for (size_t i = 0; i < c->moment_count; i++) {
        const uint64_t to = bm_cycles_from(node->activity->clock, c->moments[i] + 1);
        while (word < to / 64) {
            count += bm_count_ones(words[word++ % BM_BITMAP_WORDS]);
            while (word % BM_BITMAP_WORDS == 0 &&
                   (words = bm_bitmap_page(bitmap, word / BM_BITMAP_WORDS)) == bm_empty_page &&
                   word + BM_BITMAP_WORDS <= to / 64)
                word += BM_BITMAP_WORDS;
        }
        counts[i] = count + bm_count_ones(words[word % BM_BITMAP_WORDS] & bm_low_bits(to % 64));
    }
}

static bool draw(const bm_curves *c, bm_arena *arena, bm_curve *curve)
{
    const bm_vertex *node = &c->graph->nodes[curve->node];
    const bm_port_counts *total = &node->port->total;
    curve->beats = BM_NEW(arena, uint64_t, c->moment_count);
    curve->packets = BM_NEW(arena, uint64_t, c->moment_count);
    if (!curve->beats || !curve->packets)
        return false;
    count_up(c, node, BM_READ_BEATS, curve->beats);
    curve->totals[BM_IN_PACKETS] = (double)total->packets;
    curve->totals[BM_IN_BEATS] = (double)total->flows[BM_STREAM].beats;
    curve->totals[BM_IN_LANES] = curve->totals[BM_IN_BEATS] * node->activity->width_bytes;
    if (total->packets == 0)
        return true;
    count_up(c, node, BM_PACKET_ENDS, curve->packets);
    bm_packet_reader reader = {.node = node};
    for (bm_packet next; curve->length_count < BM_MIN(BM_FIRST_PACKETS, total->packets) &&
                         bm_packet_next(&reader, &next);)
        curve->lengths[curve->length_count++] = (float)next.beats;
    return true;
}

bm_status bm_curves_draw(bm_curves *c, bm_graph *graph, bm_error *err)
{
    size_t streams = 0;
    for (uint32_t i = 0; i < graph->node_count; i++)
        streams += graph->nodes[i].is_stream;
    *c = (bm_curves){.graph = graph};
    if (streams < 2)
        return BM_OK;
    const size_t count = BM_MIN(streams, BM_MOST_STREAMS);
    BM_NEED(c->curves = BM_NEW(&graph->arena, bm_curve, count), err);
    BM_NEED(c->moments = BM_NEW(&graph->arena, uint64_t, MOMENTS), err);
    for (uint32_t i = 0; c->count < count; i++) {
        if (!graph->nodes[i].is_stream)
            continue;
        c->curves[c->count++].node = i;
        note_times(&graph->nodes[i]);
        choose_moments(c, &graph->nodes[i], MOMENTS / count);
    }
    bm_sort(c->moments, c->moment_count, sizeof *c->moments, earliest_first);
    for (size_t i = 0; i < count; i++)
        BM_NEED(draw(c, &graph->arena, &c->curves[i]), err);
    return streams == count
               ? BM_OK
               : BM_NOTIFY(graph->result, err, "fabric-too-large",
                           .values = {BM_NUMBER("streams", streams), BM_NUMBER("most", count)});
}

/* 0 if any of them lacks the measure. */
static double total_of(bm_curve_set set, bm_measure_of measure)
{
    double sum = 0;
    for (size_t i = 0; i < set.count; i++) {
        if (set.items[i]->totals[measure] == 0)
            return 0;
        sum += set.items[i]->totals[measure];
    }
    return sum;
}

static double passed(bm_curve_set set, bm_measure_of measure, size_t moment)
{
    double sum = 0;
    for (size_t i = 0; i < set.count; i++) {
        const bm_curve *curve = set.items[i];
        sum += measure == BM_IN_PACKETS ? (double)curve->packets[moment]
                                        : (double)curve->beats[moment] *
                                              (curve->totals[measure] / curve->totals[BM_IN_BEATS]);
    }
    return sum;
}

/* Sums from which the spread of a series, and its likeness to another, follow. */
typedef struct {
    double count, x, y, xx, xy, yy;
} sums;

static void add(sums *s, double x, double y)
{
    *s = (sums){s->count + 1, s->x + x, s->y + y, s->xx + x * x, s->xy + x * y, s->yy + y * y};
}

static double variance_of_y(const sums *s)
{
    return fmax(s->yy / s->count - s->y * s->y / (s->count * s->count), 0);
}

/* The share of that variance which a straight line through x accounts for. */
static double explained(const sums *s)
{
    const double both = s->count * s->xy - s->x * s->y;
    const double each = (s->count * s->xx - s->x * s->x) * (s->count * s->yy - s->y * s->y);
    return each > 0 && both > 0 ? both * both / each : 0;
}

/* Unrelated streams drift apart by about the square root of what passes, or by as much as each
 * strays from a steady rate. */
static bm_balance balance_in(const bm_curves *c, bm_curve_set inputs, bm_curve_set outputs,
                             bm_measure_of measure)
{
    const double in = total_of(inputs, measure), out = total_of(outputs, measure);
    const double unit = measure == BM_IN_LANES ? fmax(in / total_of(inputs, BM_IN_BEATS),
                                                      out / total_of(outputs, BM_IN_BEATS))
                                               : 1;
    const bool starts_empty =
        c->graph->nodes[inputs.items[0]->node].log->from == 0 && !c->graph->result->condition;
    const double room = in / 4 + 2 * unit, least = starts_empty ? 0 : -room;
    if (in == 0 || out == 0 || in - out > room || in - out < least)
        return (bm_balance){0};
    sums gaps = {0}, course = {0};
    for (size_t i = 0; i < c->moment_count; i++) {
        const double gone = passed(outputs, measure, i), gap = passed(inputs, measure, i) - gone;
        if (gap < least || gap > room + in / 4)
            return (bm_balance){0};
        add(&gaps, 0, gap);
        add(&course, (double)(c->moments[i] - c->moments[0]), gone);
    }
    const double straying = variance_of_y(&course) * (1 - explained(&course));
    const double drift = variance_of_y(&gaps);
    return (bm_balance){
        true, out >= FEWEST_TO_PROVE * unit && 10 * drift < straying && 16 * drift < out * unit,
        gaps.y / gaps.count / in};
}

static bool have_like_packets(const bm_curve *one, const bm_curve *other)
{
    sums lengths = {0};
    for (size_t i = 0; i < BM_MIN(one->length_count, other->length_count); i++)
        add(&lengths, one->lengths[i], other->lengths[i]);
    return lengths.count >= FEWEST_LENGTHS && explained(&lengths) > 0.9;
}

/* A block may change widths, or cut and join packets, so any one measure will do. */
bm_balance bm_curves_balance(const bm_curves *c, bm_curve_set inputs, bm_curve_set outputs)
{
    bm_balance best = {0};
    for (bm_measure_of measure = 0; measure < BM_MEASURES; measure++) {
        const bm_balance next = balance_in(c, inputs, outputs, measure);
        if (next.holds)
            best = (bm_balance){true, best.is_tight || next.is_tight,
                                best.holds ? best.delay : next.delay};
    }
    if (best.holds && inputs.count + outputs.count == 2)
        best.is_tight |= have_like_packets(*inputs.items, *outputs.items);
    return best;
}

bool bm_curves_are_proportional(const bm_curves *c, const bm_curve *input, const bm_curve *output)
{
    for (size_t i = 0; i < c->moment_count; i++) {
        const double gap = (double)input->beats[i] / input->totals[BM_IN_BEATS] -
                           (double)output->beats[i] / output->totals[BM_IN_BEATS];
        if (fabs(gap) > 0.15 || (input->beats[i] == 0 && output->beats[i] > 0))
            return false;
    }
    return true;
}
