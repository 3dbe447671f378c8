"""AXI3, AXI4, AXI-Lite and ACE, against figures worked out on paper."""

import pytest
from host.protocols.figures import NOTHING, flow, unfinished
from host.tool import check
from host.waves import clocked


def test_a_read_runs_from_its_first_offer_to_its_last_beat(tool):
    trace = """
        #         0 1 2 3 4 5 6 7 8 9
        arvalid   . 1 1 1 . . . . . .
        arready   . . . 1 . . . . . .
        arlen:8   . 2 2 2 .
        arsize:3  . 2 2 2 .
        rvalid    . . . . . 1 1 1 1 .
        rready    . . . . . 1 . 1 1 .
        rlast     . . . . . . . . 1 .
        rdata:32  .
    """
    port = tool.port(clocked(trace, "m_axi_"))
    check(port, name="tb.m_axi", protocol="axi", cycles=10, reset_cycles=0, busy_cycles=8)
    check(port, read=flow([7], beats=3, size=12), write=NOTHING, orphans=0, unknown_cycles=0)


def test_a_write_counts_set_strobes_and_ends_with_its_response(tool):
    trace = """
        #         0 1 2 3 4 5 6 7
        awvalid   . 1 1 . . . . .
        awready   . . 1 . . . . .
        awlen:8   . 1 1 .
        wvalid    . . 1 1 1 . . .
        wready    . . 1 . 1 . . .
        wstrb:4   . . f 5 5 .
        wlast     . . . 1 1 .
        wdata:32  .
        bvalid    . . . . . 1 1 .
        bready    . . . . . . 1 .
    """
    check(tool.port(clocked(trace)), busy_cycles=6, write=flow([5], beats=2, size=6), read=NOTHING)


def test_an_id_with_none_on_the_response_is_still_reported(tool):
    trace = """
        #         0 1 2 3 4 5
        arvalid   . 1 1 . . .
        arid:4    . 5 3 .
        rvalid    . . . 1 . 1
        rlast     . . . 1 . 1
    """
    port = tool.port(clocked(trace))
    assert [(slow["id"], slow["latency"]) for slow in port["slowest"]] == [(3, 3), (5, 2)]


def test_responses_match_by_id_oldest_first(tool):
    trace = """
        #         0 1 2 3 4 5 6 7 8 9 a
        arvalid   . 1 1 1 . . . . . . .
        arready   1
        arid:4    . 3 5 3 .
        arlen:8   . 1 . . .
        arsize:3  . 2 0 1 .
        rvalid    . . . . 1 1 1 . . 1 .
        rready    1
        rid:4     . . . . 3 5 3 . . 3 .
        rlast     . . . . . 1 1 . . 1 .
        rdata:32  .
    """
    port = tool.port(clocked(trace))
    check(port, busy_cycles=9, read=flow([5, 3, 6], beats=4, size=4 + 4 + 1 + 2))
    check(port["read"], by_id=[{"id": 3, "transactions": 2}, {"id": 5, "transactions": 1}])


@pytest.mark.parametrize(
    ("burst", "address", "size"),
    [(1, 0x10, 12), (1, 0x13, 1 + 4 + 4), (1, 0x15, 3 + 4 + 4), (0, 0x12, 2 + 2 + 2)],
    ids=["aligned", "last-byte", "upper-lanes", "fixed"],
)
def test_an_unaligned_read_leaves_out_the_bytes_below_its_address(tool, burst, address, size):
    trace = f"""
        arvalid    . 1 . . . .
        arready    1
        araddr:32  . {address:x} .
        arburst:2  . {burst} 1
        arlen:8    . 2 .
        arsize:3   . 2 .
        rvalid     . . 1 1 1 .
        rready     1
        rlast      . . . . 1 .
        rdata:64   .
    """
    check(tool.port(clocked(trace)), read=flow([3], beats=3, size=size))


@pytest.mark.parametrize(("response", "errors"), [(0, 0), (1, 0), (2, 1), (3, 1)])
def test_an_error_on_any_beat_fails_the_transaction_once(tool, response, errors):
    trace = f"""
        arvalid   . 1 . . . .
        arready   1
        arlen:4   . 2 .
        rvalid    . . 1 1 1 .
        rready    1
        rresp:2   . . {response} {response} . .
        rlast     . . . . 1 .
        rdata:32  .
    """
    check(tool.port(clocked(trace)), read=flow([3], beats=3, size=12, errors=errors))


def test_write_data_before_its_address_counts_and_starts_nothing(tool):
    trace = """
        #         0 1 2 3 4 5 6
        awvalid   . . . . 1 . .
        awready   1
        awlen:8   . . . . 1 .
        wvalid    . 1 1 . . . .
        wready    1
        wlast     . . 1 .
        wdata:32  .
        bvalid    . . . . . 1 .
        bready    1
    """
    check(tool.port(clocked(trace)), busy_cycles=2, write=flow([1], beats=2, size=8))


def test_a_response_before_awready_ends_the_write_and_the_held_address_starts_nothing(tool):
    trace = """
        #         0 1 2 3 4 5 6 7 8
        awvalid   . 1 1 1 1 1 1 . .
        awready   . . . . . 1 1 . .
        awid:2    . 2 2 2 2 2 1 .
        wvalid    . 1 . . . . 1 . .
        wready    1
        wlast     1
        wdata:32  .
        bvalid    . . . 1 . . . 1 .
        bready    1
        bid:2     . . . 2 . . . 1 .
        bresp:2   . . . 3 . . . . .
    """
    port = tool.port(clocked(trace))
    check(port, busy_cycles=5, orphans=0, write=flow([2, 1], beats=2, size=8, errors=1))
    check(port["write"]["unfinished"], count=0)


def test_a_withdrawn_request_is_busy_but_no_transaction(tool):
    trace = """
        #         0 1 2 3 4 5 6
        arvalid   . 1 1 . 1 . .
        arready   . . . . 1 . .
        rvalid    . . . . . 1 .
        rready    1
        rdata:32  .
    """
    check(tool.port(clocked(trace)), busy_cycles=4, read=flow([1], beats=1, size=4))


def test_a_replaced_request_keeps_the_first_start_and_takes_the_last_size_and_id(tool):
    trace = """
        #         0 1 2 3 4 5
        arvalid   . 1 1 1 . .
        arready   . . . 1 . .
        arid:2    . 1 1 2 .
        arsize:3  . 2 2 0 .
        rvalid    . . . . 1 .
        rready    1
        rid:2     . . . . 2 .
        rlast     1
        rdata:32  .
    """
    check(tool.port(clocked(trace)), orphans=0, read=flow([3], beats=1, size=1))


def test_without_rlast_a_read_ends_after_arlen_beats(tool):
    trace = """
        arvalid   . 1 . . . .
        arready   1
        arlen:8   . 2 .
        rvalid    . . 1 1 1 .
        rready    1
        rdata:32  .
    """
    check(tool.port(clocked(trace)), protocol="axi", orphans=0, read=flow([3], beats=3, size=12))


def test_lite_answers_in_order_and_absent_signals_take_their_defaults(tool):
    trace = """
        #         0 1 2 3 4 5 6
        arvalid   . 1 1 . . . .
        arready   1
        araddr:8  . 3 5 .
        rvalid    . . . 1 . 1 .
        rdata:64  .
        awvalid   . . 1 . . . .
        awready   1
        wvalid    . . 1 . . . .
        wready    1
        wdata:64  .
        bvalid    . . 1 . . . .
    """
    port = tool.port(clocked(trace))
    check(port, protocol="axi-lite", busy_cycles=5)
    check(port, read=flow([2, 3], beats=2, size=16), write=flow([0], beats=1, size=8))


def test_bytes_are_null_with_no_width(tool):
    trace = """
        arvalid   . 1 . .
        arready   1
        araddr:8  .
        rvalid    . . 1 .
        rready    1
    """
    check(tool.port(clocked(trace)), read=flow([1], beats=1, size=None))


def test_a_response_with_no_request_is_an_orphan_and_is_warned_about(tool):
    trace = """
        arvalid   . . . 1 . .
        arready   1
        rvalid    . 1 . . 1 .
        rready    1
        rdata:32  .
    """
    result = tool.analyze(clocked(trace))
    check(result, ports=[{"orphans": 1, "busy_cycles": 2, "read": flow([1], beats=2, size=8)}])
    assert any("no request" in warning for warning in result["warnings"])


def test_a_master_that_is_never_served_does_not_look_idle(tool):
    trace = """
        #         0 1 2 3 4 5 6
        arvalid   . 1 . 1 1 1 1
        arready   . 1 . . . . .
        arlen:8   3
        rvalid    . . . . 1 . .
        rready    1
        rlast     .
        rdata:32  .
    """
    result = tool.analyze(clocked(trace, "m_"))
    read = flow([], beats=1, size=4) | unfinished(2, oldest_cycles=6)
    check(result, ports=[{"busy_cycles": 6, "read": read}])
    assert any("tb.m" in warning for warning in result["warnings"])


def test_ace_is_measured_as_its_five_axi_channels(tool):
    trace = """
        #           0 1 2 3 4 5
        arvalid     . 1 . . . .
        arready     1
        arlen:8     .
        arsnoop:4   . 1 .
        ardomain:2  . 1 .
        rvalid      . . . 1 . .
        rready      1
        rlast       1
        rresp:4     . . . c . .  # IsShared and PassDirty, which are no errors
        rdata:64    .
        rack        . . . . 1 .
        acvalid     . . 1 . . .
        acready     1
        acaddr:32   .
        crvalid     . . . 1 . .
        crready     1
        crresp:5    .
    """
    ports = tool.analyze(clocked(trace, "ace_"))["ports"]
    mapped = [port for port in ports if "read" in port]
    assert len(mapped) == 1
    check(mapped[0], name="tb.ace", protocol="axi", busy_cycles=3, read=flow([2], beats=1, size=8))
