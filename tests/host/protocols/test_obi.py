"""OBI, against figures worked out on paper."""

from host.protocols.figures import NOTHING, flow, unfinished
from host.tool import check
from host.waves import clocked


def test_reads_and_writes_are_answered_in_one_order(tool):
    trace = """
        #         0 1 2 3 4 5 6 7
        req       . 1 1 1 . . . .
        gnt       . . 1 1 . . . .
        we        . 1 1 . . . . .
        be:4      . 3 3 e . . . .
        addr:32   .
        rvalid    . . . 1 . 1 1 .
        rready    . . . 1 . . 1 .
        err       . . . . . 1 1 .
        rdata:32  .
    """
    port = tool.port(clocked(trace, "data_"))
    check(port, protocol="obi", busy_cycles=6)
    check(port, write=flow([2], beats=1, size=2), read=flow([3], beats=1, size=3, errors=1))


def test_a_fetch_port_only_reads_whole_words(tool):
    trace = """
        req       . 1 1 . .
        gnt       1
        addr:32   .
        rvalid    . . 1 1 .
        rdata:32  .
    """
    check(tool.port(clocked(trace, "instr_")), read=flow([1, 1], beats=2, size=8), write=NOTHING)


def test_orphans_withdrawals_and_unfinished_requests(tool):
    trace = """
        #         0 1 2 3 4 5 6
        req       . . 1 . 1 . .
        gnt       . . . . 1 . .
        addr:32   .
        rvalid    . 1 . . . . .
        rdata:32  .
    """
    port = tool.port(clocked(trace, "instr_"))
    check(port, orphans=1, busy_cycles=4, read={"transactions": 0} | unfinished(1, 3))
