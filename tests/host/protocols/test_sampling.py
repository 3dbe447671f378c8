"""What a cycle is, and what a signal's value in it is."""

import pytest
from host.tool import check
from host.waves import Wave, clocked


def stream(clock, valid):
    wave = Wave().add("tb.clk", clock).add("tb.tvalid", valid)
    return wave.add("tb.tready", [(0, 1)]).add("tb.tdata:8", [(0, 0)])


TWO_EDGES = [(0, 0), (10, 1), (15, 0), (20, 1), (25, 0)]


@pytest.mark.parametrize(
    ("valid", "beats"),
    [
        ([(0, 0), (9, 1)], 2),
        ([(0, 0), (10, 1)], 1),
        ([(0, 1), (20, 0)], 2),
        ([(0, 0), (11, 1), (19, 0)], 0),
        ([(0, 0), (10, 1), (10, 0)], 0),
        ([(0, 0), (10, 0), (10, 1)], 1),
    ],
    ids=["before", "at-the-edge", "falls-at-the-edge", "glitch", "last-is-0", "last-is-1"],
)
def test_a_value_is_taken_just_before_the_edge(tool, valid, beats):
    check(tool.port(stream(TWO_EDGES, valid)), cycles=2, stream={"beats": beats})


def test_a_clock_that_starts_high_has_made_no_change(tool):
    clock = [(0, 1), (5, 0), *TWO_EDGES[1:]]
    check(tool.port(stream(clock, [(0, 1)])), cycles=2, stream={"beats": 2})


@pytest.mark.parametrize(
    ("level", "beats", "unknown"),
    [*((letter, 1, 1) for letter in "xzuw-"), ("h", 2, 0), ("l", 1, 0)],
)
def test_unknown_levels_are_not_asserted_and_weak_ones_are(tool, level, beats, unknown):
    trace = f"""
        tvalid   . 1 {level} .
        tready   1
        tdata:8  x
    """
    check(tool.port(clocked(trace)), unknown_cycles=unknown, stream={"beats": beats})


def test_unknown_handshakes_are_warned_about_only_out_of_reset(tool):
    trace = """
        rst      x 1 . . . . . .
        tvalid   x x . 1 1 . . .
        tready   x x 1 1 1 {} 1 1
        tdata:8  .
    """
    check(tool.analyze(clocked(trace.format(1))), warnings=[], ports=[{"reset_cycles": 2}])
    result = tool.analyze(clocked(trace.format("x")))
    check(result, ports=[{"cycles": 6, "unknown_cycles": 1}])
    assert any("unknown" in warning for warning in result["warnings"])


def test_rates_are_per_second_of_simulated_time(tool):
    trace = {"tvalid": [1, 0] * 500, "tready": [1], "tdata:32": [0]}
    port = tool.port(clocked(trace, period_ps=4000))
    assert port["clock_hz"] == pytest.approx(250e6)
    assert port["stream"]["bytes_per_second"] == pytest.approx(500e6, rel=0.002)


def test_rates_hold_under_a_gated_clock(tool):
    rises = [*range(1000, 101_000, 1000), *range(301_000, 401_000, 1000)]
    clock = [(0, 0), *((rise + at, level) for rise in rises for at, level in [(0, 1), (500, 0)])]
    port = tool.port(stream(clock, [(0, 1)]))
    check(port, cycles=200, stream={"bytes": 200})
    assert port["stream"]["bytes_per_second"] == pytest.approx(200 / 400e-9, rel=0.005)


@pytest.mark.parametrize("first_level", [0, 1])
@pytest.mark.parametrize("odd_change", [None, 70_001, 70_002])
def test_a_long_clock_counts_alike_in_every_block(tool, first_level, odd_change):
    """The clock flips at each of 150,000 steps, but perhaps for one at which it is unknown."""
    levels = [(first_level + step) % 2 for step in range(150_000)]
    if odd_change:
        levels[odd_change] = "x"
    rises = [step for step in range(1, len(levels)) if levels[step - 1 : step + 1] == [0, 1]]
    valid = [(10 * step, step // 7 % 2) for step in range(0, len(levels), 7)]
    port = tool.port(stream([(10 * step, level) for step, level in enumerate(levels)], valid))
    check(port, cycles=len(rises), stream={"beats": sum((step - 1) // 7 % 2 for step in rises)})


def test_times_of_every_length(tool):
    for digits in range(2, 20):
        rise = int("1234567890123456789"[:digits])
        port = tool.port(stream([(0, 0), (rise, 1), (rise + 1, 0)], [(0, 1)]))
        check(port, cycles=1, end_ps=rise + 1)
