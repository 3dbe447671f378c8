"""Perfetto traces, read with Perfetto's own message classes."""

from collections import Counter, defaultdict, namedtuple

import pytest
from host.scenes import OVERLAPPING_READS, SPAN_NAME, SharedBus, chip_capture
from host.waves import clocked, edge_ps
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent

Slice = namedtuple("Slice", "start end name args")


class Viewer:
    """What Perfetto would show, by the path of each track. It fails on a file that would load and
    then show nothing, or wrong lengths."""

    def __init__(self, data):
        self.slices, self.instants, self.counters = (defaultdict(list) for _ in range(3))
        self.tracks, self.paths = {}, {0: ()}
        events = defaultdict(list)
        for packet in Trace.FromString(data).packet:
            assert packet.trusted_packet_sequence_id, "a packet in no sequence is not shown"
            if packet.HasField("track_descriptor"):
                self.describe(packet.track_descriptor)
            else:
                assert packet.HasField("timestamp") and packet.track_event.track_uuid in self.tracks
                events[packet.track_event.track_uuid].append(packet)
        for uuid, packets in events.items():
            self.play(uuid, packets)

    def describe(self, track):
        assert track.uuid not in self.paths
        self.tracks[track.uuid] = track
        self.paths[track.uuid] = (*self.paths[track.parent_uuid], track.name)

    def play(self, uuid, packets):
        """Perfetto sorts by time and ends the latest slice that is open."""
        path, is_counter = self.paths[uuid], self.tracks[uuid].HasField("counter")
        begun = None
        for packet in sorted(packets, key=lambda packet: packet.timestamp):
            event, time = packet.track_event, packet.timestamp
            args = {a.name: getattr(a, a.WhichOneof("value")) for a in event.debug_annotations}
            assert is_counter == (event.type == TrackEvent.TYPE_COUNTER), "it would show no values"
            if is_counter:
                self.counters[path].append((time, event.double_counter_value))
            elif event.type == TrackEvent.TYPE_INSTANT:
                self.instants[path].append(Slice(time, time, event.name, args))
            elif event.type == TrackEvent.TYPE_SLICE_BEGIN:
                assert begun is None, "slices overlap on one track"
                begun = Slice(time, None, event.name, args)
            else:
                self.slices[path].append(begun._replace(end=time))
                begun = None
        assert begun is None

    def area(self, *path):
        """The integral of a counter over seconds."""
        points = self.counters[path]
        steps = zip(points, points[1:], strict=False)
        return sum(value * (end - start) / 1e9 for (start, value), (end, _) in steps)


def view(tool, source, *options):
    tool.output("analyze", source, "-o", "run.pftrace", *options)
    return Viewer((tool.folder / "run.pftrace").read_bytes())


def edge_ns(cycle):
    return edge_ps(cycle) // 1000


def spans_of(slices):
    return sorted((each.start, each.end) for each in slices)


def test_slices_and_counters_match_the_result(tool):
    wave = SharedBus().wave()
    result, shown = tool.analyze(wave), view(tool, wave, "--window", "100ns")
    assert len(result["ports"]) == 3
    for port in result["ports"]:
        for direction in "read", "write":
            flow, slices = port[direction], shown.slices[port["name"], f"{direction}s"]
            assert len(slices) == flow["transactions"] > 0
            assert sum(each.end - each.start for each in slices) == 10 * flow["latency"]["sum"]
            assert sum(each.args["bytes"] for each in slices) == flow["bytes"]
            area = shown.area(port["name"], f"{direction} bandwidth")
            assert area == pytest.approx(flow["bytes"])
        assert shown.counters[port["name"], "clock"][0][1] == pytest.approx(100e6)
    (arbiter,) = result["arbiters"]
    for master in arbiter["masters"]:
        for track, key in ("grant", "owned_cycles"), ("wait", "wait_cycles"):
            slices = shown.slices[arbiter["name"], master["name"], track]
            assert sum(each.args["cycles"] for each in slices) == master[key] > 0


def test_each_slice_is_where_the_generator_put_it(tool):
    bus = SharedBus()
    shown = view(tool, bus.wave())
    arbiter = tool.arbiter(bus.wave())
    for name, master in zip(bus.masters, arbiter["masters"], strict=True):
        slices = shown.slices[f"tb.{name}", "reads"] + shown.slices[f"tb.{name}", "writes"]
        assert sorted((each.start, each.end, each.args["address"]) for each in slices) == [
            (edge_ns(start), edge_ns(end), address)
            for start, end, address in bus.transactions[name]
        ]
        assert spans_of(shown.slices[arbiter["name"], master["name"], "grant"]) == [
            (edge_ns(first), edge_ns(first + cycles)) for first, cycles in bus.tenures[name]
        ]


def test_only_what_is_within_from_and_to_is_shown(tool):
    wave, span = SharedBus().wave(), ("--from", "5us", "--to", "9us", "--port", "*dma")
    port, shown = tool.port(wave, *span), view(tool, wave, *span)
    assert len(shown.slices["tb.dma", "reads"]) == port["read"]["transactions"] > 0
    assert all(5000 <= each.end <= 9000 for each in shown.slices["tb.dma", "reads"])


def test_overlapping_transactions_keep_their_lengths(tool):
    shown = view(tool, clocked(OVERLAPPING_READS, prefix="m_"))
    assert sorted(shown.slices["tb.m", "reads"]) == [
        (20, 70, "read", {"latency": 5, "bytes": 4, "id": 1, "address": 0x10}),
        (30, 100, "read error", {"latency": 7, "bytes": 4, "id": 2, "address": 0x20}),
        (40, 90, "read", {"latency": 5, "bytes": 4, "id": 3, "address": 0x30}),
    ]


def test_a_grant_that_lasts_to_the_end(tool):
    wave = clocked("bus_req:2 . 1 1 3 3 2 2 2\nbus_gnt:2 . . 1 1 1 . 2 2")
    shown = view(tool, wave)
    assert spans_of(shown.slices["tb.bus_gnt", "1", "grant"]) == [(70, 90)]
    assert spans_of(shown.slices["tb.bus_gnt", "1", "wait"]) == [(40, 70)]


def test_a_capture(tool):
    capture = chip_capture(tool.folder)
    result, shown = tool.analyze(capture), view(tool, capture)
    assert shown.counters["bus clock",] == [(0, 100e6), (20_000, 50e6)]
    assert {value for _, value in shown.counters["bus", "dma", "owned"]} == {20, 0}
    assert sorted(each[:3] for each in shown.slices["cpu", "span"]) == [
        (1050, 2000, SPAN_NAME),
        (1200, 1300, "span 8"),
    ]
    assert spans_of(shown.slices["bus", "cpu", "wait"]) == [(1100, 1500)]
    assert [each.args["dropped"] for each in shown.slices["dma", "gap"]] == [3]
    sampled = Counter(each.name for each in shown.instants["node 0 thread 0", "samples, when sent"])
    assert sampled == {"0x100": 3, "0x240": 1, "0x244": 1}

    events = Counter()
    for path, instants in shown.instants.items():
        events[path[0]] += sum(each.name != "gap" for each in instants)
    for component in result["trace"]["components"]:
        assert events[component["name"]] == component["events"]


def test_only_the_last_run_of_a_capture_is_shown(tool):
    capture = chip_capture(tool.folder)
    once = view(tool, capture)
    capture.write_bytes(2 * capture.read_bytes())
    twice = view(tool, capture)
    assert (twice.slices, twice.instants) == (once.slices, once.instants)


def test_a_saved_result_gives_its_counters(tool):
    tool.output("analyze", SharedBus().wave(), "--window", "1us", "-o", "run.json")
    shown = view(tool, "run.json")
    assert not shown.slices
    assert shown.counters == view(tool, "run.vcd", "--window", "1us").counters != {}
