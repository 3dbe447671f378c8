"""Avalon-MM, against figures worked out on paper."""

from host.protocols.figures import NOTHING, flow
from host.tool import check
from host.waves import clocked


def test_pipelined_read_bursts_keep_their_requests_byte_enables(tool):
    trace = """
        #              0 1 2 3 4 5 6 7 8
        read           . 1 1 1 . . . . .
        write          .
        waitrequest    . 1 . . . . . . .
        burstcount:4   . 2 2 1 .
        byteenable:4   . f f 1 .
        address:32     .
        readdatavalid  . . . . 1 . 1 1 .
        readdata:32    .
    """
    port = tool.port(clocked(trace, "avm_"))
    check(port, protocol="avalon", busy_cycles=7, read=flow([5, 4], beats=3, size=9))


def test_a_write_burst_ends_with_its_last_beat_and_is_busy_in_its_gaps(tool):
    trace = """
        #             0 1 2 3 4 5 6 7
        read          .
        write         . 1 1 . 1 1 1 .
        waitrequest   . 1 . . 1 . . .
        burstcount:4  . 3 3 . 7 7 7 .
        byteenable:4  . f f . 3 3 1 .
        address:32    .
        writedata:32  .
    """
    port = tool.port(clocked(trace, "avm_"))
    check(port, busy_cycles=6, write=flow([5], beats=3, size=7), read=NOTHING)


def test_without_readdatavalid_a_read_ends_when_accepted(tool):
    trace = """
        read         . 1 1 1 1 .
        waitrequest  . 1 1 . . .
        address:32   .
        readdata:16  .
    """
    check(tool.port(clocked(trace, "avm_")), busy_cycles=4, read=flow([2, 0], beats=2, size=4))


def test_a_waiting_request_replaced_by_the_other_kind_starts_afresh(tool):
    trace = """
        #              0 1 2 3 4 5 6 7 8
        read           . 1 1 . . . 1 . .
        write          . . . 1 1 1 . . .
        waitrequest    . 1 1 1 . 1 . . .
        address:32     .
        readdatavalid  . . . . . . . 1 .
        readdata:32    .
        writedata:32   .
    """
    port = tool.port(clocked(trace, "avm_"))
    check(port, busy_cycles=7, write=flow([1], beats=1, size=4), read=flow([1], beats=1, size=4))


def test_a_response_code_of_two_or_three_is_an_error(tool):
    trace = """
        read           . 1 1 1 . .
        waitrequest    .
        address:32     .
        readdatavalid  . . 1 1 1 .
        response:2     . . 0 2 3 .
        readdata:32    .
    """
    check(tool.port(clocked(trace, "avm_")), read=flow([1, 1, 1], beats=3, size=12, errors=2))
