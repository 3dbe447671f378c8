"""Request/grant arbiters, against figures worked out on paper."""

from host.tool import check
from host.waves import clocked, edge_ps


def master(owned, unrequested, wait, longest, behind):
    return {
        "owned_cycles": owned,
        "unrequested_cycles": unrequested,
        "wait_cycles": wait,
        "longest_wait_cycles": longest,
        "waited_behind": behind,
    }


def test_who_owned_the_bus_and_who_waited_behind_whom(tool):
    trace = """
        #      0 1 2 3 4 5 6 7 8 9 a
        req:3  . 3 3 7 6 6 5 5 1 . .
        gnt:3  . . 1 1 1 2 . 4 4 1 .
    """
    arbiter = tool.arbiter(clocked(trace, "bus_"))
    check(arbiter, name="tb.bus_gnt", cycles=11, reset_cycles=0, owned_cycles=7)
    check(
        arbiter,
        masters=[
            master(owned=4, unrequested=2, wait=4, longest=3, behind=[0, 0, 2]) | {"name": "0"},
            master(owned=1, unrequested=0, wait=4, longest=4, behind=[3, 0, 0]) | {"name": "1"},
            master(owned=2, unrequested=1, wait=4, longest=4, behind=[2, 1, 0]) | {"name": "2"},
        ],
    )
    starts = [each["longest_wait_start_ps"] for each in arbiter["masters"]]
    assert starts == [edge_ps(6), edge_ps(1), edge_ps(3)]


def test_a_wait_that_never_ends_is_the_longest(tool):
    trace = """
        request:2  . 2 2 1 3 3 3 3
        grant:2    . . 2 1 1 1 1 1
    """
    check(tool.arbiter(clocked(trace))["masters"][1], wait_cycles=5, longest_wait_cycles=4)


def test_a_reset_breaks_a_wait(tool):
    trace = """
        rst    1 . . . 1 . . . .
        req:2  . 3 3 3 2 3 3 2 .
        gnt:2  . . 1 1 . . 1 2 .
    """
    arbiter = tool.arbiter(clocked(trace))
    check(arbiter, cycles=7, reset_cycles=2)
    check(arbiter["masters"][1], wait_cycles=5, longest_wait_cycles=3)


def test_without_requests_waits_are_unknown(tool):
    arbiter = tool.arbiter(clocked("grant:2  . 1 1 2 . 1"))
    unknown = {"wait_cycles": None, "unrequested_cycles": None, "longest_wait_cycles": None}
    check(arbiter, masters=[{"owned_cycles": 3} | unknown, {"owned_cycles": 1} | unknown])


def test_numbered_pairs_of_lines_form_one_arbiter_in_numeric_order(tool):
    trace = """
        m10_hbusreq  . . . . 1 1 1 1
        m10_hgrant   . . . . . 1 1 1
        m2_hbusreq   . 1 1 1 1 . . .
        m2_hgrant    . . . 1 1 . . .
        m1_hbusreq   . 1 1 . . . . .
        m1_hgrant    . . 1 . . . . .
    """
    expected = [master(1, 0, 1, 1, [0, 0, 0]), master(2, 0, 2, 2, [1, 0, 0])]
    check(tool.arbiter(clocked(trace)), masters=[*expected, master(3, 0, 1, 1, [0, 1, 0])])


def test_an_unknown_grant_is_not_asserted(tool):
    trace = """
        req:2  . 1 1 2 2
        gnt:2  . x 1 . 2
    """
    arbiter = tool.arbiter(clocked(trace))
    check(arbiter, unknown_cycles=1, owned_cycles=2)
    check(arbiter["masters"][0], wait_cycles=1)
