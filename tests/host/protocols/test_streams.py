"""AXI-Stream and ready/valid, against figures worked out on paper."""

import pytest
from host.tool import check
from host.waves import clocked


def test_axi_stream_counts_kept_bytes_packets_and_stalls(tool):
    trace = """
        tvalid    . 1 1 1 . 1 1 1 .
        tready    1 1 . 1 1 . . 1 1
        tkeep:4   f f 5 5 f 1 1 1 f
        tlast     1 . 1 1 1 1 1 1 1
        tdata:32  .
    """
    port = tool.port(clocked(trace, "m_axis_"))
    check(port, name="tb.m_axis", protocol="axi-stream", cycles=9, busy_cycles=6)
    check(port["stream"], beats=3, bytes=7, packets=2, stall_cycles=3)


def test_axi_stream_without_ready_keep_or_last(tool):
    trace = """
        tvalid    . 1 1 . 1
        tdata:12  .
    """
    check(tool.port(clocked(trace))["stream"], beats=3, bytes=6, packets=0, stall_cycles=0)


@pytest.mark.parametrize(
    ("payload", "size"),
    [
        (["data:17"], 3),
        (["bits_tag:3", "bits_word:32", "bits_flag"], 5),
        (["bits:16", "bits_low:8", "bits_high:8"], 2),
        (["payload_x:9", "payload_y:9"], 3),
        ([], None),
    ],
    ids=["one-signal", "fields", "whole-and-fields", "spinal-fields", "none"],
)
def test_a_ready_valid_beat_is_as_wide_as_its_payload(tool, payload, size):
    table = {"valid": [0, 1, 1, 0], "ready": [0, 0, 1, 1]} | {name: [0] for name in payload}
    port = tool.port(clocked(table, "io_enq_"))
    check(port, name="tb.io_enq", protocol="ready-valid", busy_cycles=2)
    check(port["stream"], beats=1, bytes=size, packets=0, stall_cycles=1)
