"""TileLink UL and UH, against figures worked out on paper.

On A, opcodes 0 and 1 are puts, 2 and 3 atomics, 4 a get and 5 a hint. On D, 0 is AccessAck,
1 AccessAckData and 2 HintAck.
"""

import pytest
from host.protocols.figures import NOTHING, flow
from host.tool import check
from host.waves import clocked


def test_responses_match_by_source(tool):
    trace = """
        #           0 1 2 3 4 5 6 7
        a_valid     . 1 1 1 . . . .
        a_ready     . . 1 1 . . . .
        a_opcode:3  . 4 4 1 .
        a_size:2    . 1 1 2 .
        a_source:2  . 1 1 2 .
        a_mask:4    . 3 3 7 .
        a_data:32   .
        d_valid     . . . . 1 1 1 .
        d_ready     . . . . 1 . 1 .
        d_opcode:3  . . . . 0 1 1 .
        d_size:2    . . . . 2 1 1 .
        d_source:2  . . . . 2 1 1 .
        d_data:32   .
    """
    port = tool.port(clocked(trace, "tl_"))
    check(port, protocol="tilelink", busy_cycles=6)
    check(port, read=flow([5], beats=1, size=2), write=flow([1], beats=1, size=3))


def test_a_message_wider_than_the_bus_takes_several_beats(tool):
    trace = """
        #                0 1 2 3 4 5 6 7 8 9
        a_valid          . 1 . 1 1 . . . . .
        a_ready          1
        a_bits_opcode:3  . 0 . 0 4 .
        a_bits_size:3    4
        a_bits_source:2  . 1 . 1 2 .
        a_bits_mask:8    ff
        a_bits_data:64   .
        d_valid          . . . . . 1 1 . 1 .
        d_ready          1
        d_bits_opcode:3  . . . . . 0 1 . 1 .
        d_bits_size:3    4
        d_bits_source:2  . . . . . 1 2 . 2 .
        d_bits_data:64   .
    """
    port = tool.port(clocked(trace, "auto_out_"))
    check(port, busy_cycles=8, write=flow([4], beats=2, size=16), read=flow([4], beats=2, size=16))


@pytest.mark.parametrize("error", ["d_error", "d_denied", "d_corrupt"])
def test_each_error_signal_fails_a_transaction(tool, error):
    trace = f"""
        a_valid     . 1 . . .
        a_ready     1
        a_opcode:3  4
        a_size:2    3
        a_mask:4    f
        d_valid     . . 1 1 .
        d_ready     1
        d_opcode:3  1
        d_size:2    3
        d_data:32   .
        {error}     . . 1 . .
    """
    port = tool.port(clocked(trace, "tl_"))
    check(port, read=flow([2], beats=2, size=8, errors=1), write=NOTHING)


def test_a_hint_is_one_beat_whatever_its_size_and_moves_no_data(tool):
    trace = """
        #           0 1 2 3 4 5
        a_valid     . 1 . 1 . .
        a_ready     1
        a_opcode:3  . 5 . 4 .
        a_size:3    . 6 . 2 .
        a_mask:4    f
        d_valid     . . 1 . 1 .
        d_ready     1
        d_opcode:3  . . 2 . 1 .
        d_size:3    . . 6 . 2 .
        d_data:32   .
    """
    port = tool.port(clocked(trace, "tl_"))
    check(port, busy_cycles=4, orphans=0, read={"beats": 1, "bytes": 4}, write={"bytes": 0})
