"""AHB, against figures worked out on paper. HTRANS is 1 for BUSY, 2 for NONSEQ and 3 for SEQ."""

from host.protocols.figures import NOTHING, flow, unfinished
from host.tool import check
from host.waves import clocked


def test_each_transfer_of_a_burst_is_a_transaction_and_busy_starts_nothing(tool):
    trace = """
        #          0 1 2 3 4 5 6 7 8
        htrans:2   . 2 3 3 1 1 3 . .
        hready     1 1 . 1 1 1 1 1 1
        hwrite     .
        hsize:3    2
        haddr:32   .
        hrdata:32  .
    """
    port = tool.port(clocked(trace))
    check(port, protocol="ahb", busy_cycles=6, write=NOTHING)
    check(port, read=flow([2, 2, 1], beats=3, size=12))


def test_direction_and_size_are_those_of_the_address_phase(tool):
    trace = """
        htrans:2   . 2 2 . .
        hready     1
        hwrite     . 1 . 1 .
        hsize:3    . 0 1 2 .
        haddr:32   .
        hwdata:32  .
    """
    check(tool.port(clocked(trace)), write=flow([1], 1, size=1), read=flow([1], 1, size=2))


def test_a_transfer_cancelled_after_an_error_is_no_transaction(tool):
    trace = """
        #          0 1 2 3 4
        htrans:2   . 2 3 . .
        hready     1 1 . 1 1
        hresp      . . 1 1 .
        hwrite     1
        hsize:3    2
        haddr:32   .
    """
    port = tool.port(clocked(trace))
    check(port, busy_cycles=3, write=flow([2], beats=1, size=4, errors=1))
    check(port["write"]["unfinished"], count=0)


def test_a_slave_counts_what_selects_it_and_waits_for_the_bus_hready(tool):
    trace = """
        #          0 1 2 3 4 5 6
        hsel       . . 1 1 1 . .
        htrans:2   . 2 2 2 2 . .
        hready     1 1 . . 1 1 1
        hreadyout  1
        hwrite     .
        hsize:3    2
        haddr:32   .
    """
    check(tool.port(clocked(trace)), busy_cycles=4, read=flow([3], beats=1, size=4))


def test_hreadyout_serves_where_there_is_no_other_and_absent_signals_take_defaults(tool):
    trace = """
        hsel       . 1 . . .
        htrans:2   . 2 . . .
        hreadyout  1 1 . 1 1
        haddr:32   .
        hrdata:64  .
    """
    check(tool.port(clocked(trace)), read=flow([2], beats=1, size=8), write=NOTHING)


def test_waiting_for_hgrant_is_not_latency(tool):
    trace = """
        hbusreq   . 1 1 1 1 . .
        hgrant    . . . 1 1 1 .
        htrans:2  . . . . 2 . .
        hready    1
        hsize:3   2
        haddr:32  .
    """
    check(tool.port(clocked(trace)), busy_cycles=2, read=flow([1], beats=1, size=4))


def test_a_hung_slave_leaves_both_phases_unfinished(tool):
    trace = """
        htrans:2  . 2 2 2 2
        hready    1 1 . . .
        hwrite    . 1 . . .
        hsize:3   2
        haddr:32  .
    """
    check(tool.port(clocked(trace)), busy_cycles=4, write=unfinished(1, 4), read=unfinished(1, 3))
