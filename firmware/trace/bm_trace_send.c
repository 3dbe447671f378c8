/* The trace's records in a capture. */
#include "bm_trace_internal.h"

enum { LARGEST_RECORD = 10 + 7 }; /* bytes: a step in time, and a payload */

static unsigned number_of(const bm_trace *trace, const bm_trace_unit *unit)
{
    return (unsigned)(unit - trace->units);
}

static void begin_unit_frame(bm_trace *trace, uint8_t kind, const bm_trace_unit *unit)
{
    bm_writer_begin(trace->writer, kind, trace->stamp);
    bm_writer_number(trace->writer, number_of(trace, unit));
    bm_writer_number(trace->writer, unit->type);
    bm_writer_number(trace->writer, unit->lines);
}

static void send_unit(bm_trace *trace, const bm_trace_unit *unit)
{
    bm_writer *writer = trace->writer;
    const unsigned names = unit->type == BM_UNIT_ARBITER && unit->masters ? unit->lines / 4 : 0;
    begin_unit_frame(trace, BM_KIND_TRACE_UNIT, unit);
    bm_writer_number(writer, unit->enabled);
    bm_writer_number(writer, unit->arbiter ? number_of(trace, unit->arbiter) + 1 : 0);
    bm_writer_number(writer, unit->arbiter ? unit->master : 0);
    bm_writer_text(writer, unit->name);
    bm_writer_number(writer, names);
    for (unsigned i = 0; i < names; i++)
        bm_writer_text(writer, unit->masters[i]);
    bm_writer_end(writer);
}

void bm_trace_send_names(bm_trace *trace)
{
    for (unsigned i = 0; i < trace->unit_count; i++)
        send_unit(trace, &trace->units[i]);
    for (unsigned span = 0; span < trace->span_name_count; span++) {
        if (!trace->span_names[span])
            continue;
        bm_writer_begin(trace->writer, BM_KIND_TRACE_NAME, trace->stamp);
        bm_writer_number(trace->writer, span);
        bm_writer_text(trace->writer, trace->span_names[span]);
        bm_writer_end(trace->writer);
    }
    trace->descriptions = trace->writer->descriptions;
}

void bm_trace_send_number(bm_trace *trace, uint8_t kind, uint64_t number)
{
    bm_writer_begin(trace->writer, kind, trace->stamp);
    bm_writer_number(trace->writer, number);
    bm_writer_end(trace->writer);
}

void bm_trace_send_flush(bm_trace *trace)
{
    if (trace->frame_open)
        bm_writer_end(trace->writer);
    trace->frame_open = false;
}

/* Each frame says where it starts, so the host can tell exactly what a lost one held. */
static void next_frame(bm_trace *trace, const bm_trace_unit *unit)
{
    bm_trace_send_flush(trace);
    begin_unit_frame(trace, BM_KIND_TRACE_EVENTS, unit);
    bm_writer_number(trace->writer, unit->kept);
    bm_writer_number(trace->writer, unit->dropped);
    bm_writer_number(trace->writer, unit->told_tick);
    trace->frame_open = true;
}

void bm_trace_send_record(bm_trace *trace, bm_trace_unit *unit, uint64_t tick, uint64_t payload)
{
    if (tick < unit->told_tick) /* only in a unit that has lost its time, which the drain reports */
        tick = unit->told_tick;
    if (!trace->frame_open || bm_writer_room(trace->writer) < LARGEST_RECORD)
        next_frame(trace, unit);
    bm_writer_number(trace->writer, tick - unit->told_tick);
    bm_writer_number(trace->writer, payload);
    unit->told_tick = tick;
    unit->kept += bm_trace_event_count(unit, payload);
}

void bm_trace_send_jump(bm_trace *trace, bm_trace_unit *unit, uint64_t tick, uint64_t dropped)
{
    if (tick > unit->told_tick)
        unit->told_tick = tick;
    unit->dropped += dropped;
    next_frame(trace, unit);
}
