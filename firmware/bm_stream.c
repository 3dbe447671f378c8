#include "bm_stream.h"

static void put_saturating(bm_writer *writer, uint32_t count)
{
    bm_writer_number(writer, count == BM_SATURATED ? BM_WIRE_UNKNOWN : count);
}

static void put_masters(bm_writer *writer, const bm_snapshot *snapshot, bool waits)
{
    unsigned count = 0;
    for (uint32_t rest = snapshot->measured; rest; rest &= rest - 1)
        count++;
    bm_writer_number(writer, count);

    for (unsigned master = 0; count > 0; master++) {
        if (!(snapshot->measured >> master & 1))
            continue;
        count--;
        const bm_master_counts *counts = &snapshot->masters[master];
        bm_writer_number(writer, master);
        bm_writer_number(writer, counts->owned_cycles);
        if (waits) {
            bm_writer_number(writer, counts->wait_cycles);
            put_saturating(writer, counts->longest_wait_cycles);
        }
    }
}

static void put_probe(bm_writer *writer, const bm_probe_counts *counts)
{
    bm_writer_number(writer, counts->reads);
    bm_writer_number(writer, counts->read_beats);
    put_saturating(writer, counts->read_latency_sum);
    bm_writer_number(writer, counts->writes);
    bm_writer_number(writer, counts->write_beats);
    put_saturating(writer, counts->write_bytes);
    put_saturating(writer, counts->write_latency_sum);
    bm_writer_number(writer, counts->busy_cycles);
}

static bool send(bm_stream *stream, const bm_snapshot *snapshot, bm_stamp end, uint64_t ticks)
{
    bm_writer *writer = stream->writer;
    const bm_profiler *profiler = stream->profiler;
    unsigned flags = snapshot->limit ? BM_WINDOW_LIMIT : 0;
    if (profiler->waits)
        flags |= BM_WINDOW_WAITS | BM_WINDOW_LONGEST_WAIT;
    stream->cycles = end.cycle;

    bm_writer_begin(writer, BM_KIND_WINDOW, end);
    bm_writer_number(writer, snapshot->index);
    bm_writer_number(writer, flags);
    bm_writer_number(writer, snapshot->cycles);
    bm_writer_number(writer, ticks);
    bm_writer_number(writer, snapshot->owned_cycles);
    put_masters(writer, snapshot, profiler->waits);
    bm_writer_number(writer, profiler->probes);
    for (unsigned probe = 0; probe < profiler->probes; probe++)
        put_probe(writer, &snapshot->probes[probe]);
    return bm_writer_end(writer);
}

bool bm_stream_snapshot(bm_stream *stream, const bm_snapshot *snapshot)
{
    const uint64_t end = stream->cycles + (uint64_t)snapshot->cycles * (snapshot->missed + 1);
    return send(stream, snapshot, (bm_stamp){end, end}, snapshot->cycles);
}

bool bm_stream_stamped(bm_stream *stream, const bm_snapshot *snapshot, bm_stamp start, bm_stamp end)
{
    return send(stream, snapshot, end, end.ticks - start.ticks);
}
