"""APB, against figures worked out on paper."""

from host.protocols.figures import flow, unfinished
from host.tool import check
from host.waves import clocked


def test_a_transfer_runs_from_setup_to_ready(tool):
    trace = """
        #          0 1 2 3 4 5 6 7
        psel       . 1 1 1 1 1 1 .
        penable    . . 1 1 1 . 1 .
        pready     1 1 . . 1 1 1 1
        pwrite     . 1 1 1 1 . . .
        pstrb:4    . 6 6 6 6 . . .
        pslverr    . 1 1 . . . 1 .
        paddr:12   .
        prdata:32  .
    """
    port = tool.port(clocked(trace))
    check(port, protocol="apb", busy_cycles=6)
    check(port, write=flow([3], beats=1, size=2), read=flow([1], beats=1, size=4, errors=1))


def test_apb2_has_no_ready_and_no_strobes(tool):
    trace = """
        psel       . 1 1 1 1 .
        penable    . . 1 . 1 .
        pwrite     1
        paddr:12   .
        pwdata:16  .
    """
    check(tool.port(clocked(trace)), busy_cycles=4, write=flow([1, 1], beats=2, size=4))


def test_another_slaves_enable_is_not_ours(tool):
    trace = """
        psel       . . . 1 1 .
        penable    . . 1 . 1 .
        pready     1
        pwrite     .
        prdata:8   .
    """
    check(tool.port(clocked(trace)), busy_cycles=2, orphans=0, read=flow([1], beats=1, size=1))


def test_a_withdrawn_transfer_is_busy_and_a_hung_one_unfinished(tool):
    trace = """
        psel       . 1 1 . 1 1 1
        penable    . . 1 . . 1 1
        pready     .
        pwrite     .
        prdata:8   .
    """
    check(tool.port(clocked(trace)), busy_cycles=5, read=flow([], 0, 0) | unfinished(1, 3))
