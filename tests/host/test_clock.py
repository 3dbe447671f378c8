"""`busmeter clock` as a command: its options, its table, and the inputs other than an arbiter."""

import pytest
from host.tool import check, only
from host.waves import clocked
from wire import Chip

QUIET = [0] * 400


def two_masters():
    """Each asks once, at 100 MHz. From request to finish 0 takes 10 cycles, and 1 takes 40."""
    request = [0] * 5 + [1] * 10 + QUIET + [2] * 40 + QUIET
    grant = [0] * 6 + [1] * 9 + QUIET + [0] + [2] * 39 + QUIET
    return clocked({"req:2": request, "gnt:2": grant})


def bus_of(tool, source, *options):
    return only(tool.json("clock", source, *options)["buses"])


def about(hz):
    """A request may fall anywhere between two edges of the new clock."""
    return pytest.approx(hz, rel=0.03)


def test_the_longest_tenure_sets_the_limit(tool):
    bus = bus_of(tool, two_masters(), "--slack", "400ns")
    check(bus, name="tb.gnt", recorded_hz=100e6, slowest_hz=about(50e6), curve=[], governor=None)
    check(bus, limit={"master": "1", "request_ps": 4_150_000})


@pytest.mark.parametrize(
    ("slacks", "master", "hz"),
    [
        (["40cycles"], "1", 50e6),
        (["0=300ns"], "0", 25e6),
        (["1us", "0=100ns"], "0", 50e6),
        (["1=1200ns", "400ns"], "1", 25e6),
        (["?=400ns"], "1", 50e6),
    ],
)
def test_slacks(tool, slacks, master, hz):
    bus = bus_of(tool, two_masters(), *(f"--slack={slack}" for slack in slacks))
    check(bus, slowest_hz=about(hz), limit={"master": master})


def test_with_no_slack_there_is_a_curve(tool):
    bus = bus_of(tool, two_masters())
    assert bus["slowest_hz"] is None
    points = {point["slack_ps"] // 1000: point["slowest_hz"] for point in bus["curve"]}
    assert points == {ns: about(100e6 * 400 / (400 + ns)) for ns in (50, 100, 200, 500, 1000, 2000)}


def test_the_table_gives_the_answer_with_its_cause_and_assumptions(tool):
    words = " ".join(tool.output("clock", two_masters(), "--slack", "0=100ns").split())
    assert "Slowest: 50" in words
    assert "the request of master 0 at 50 ns" in words
    assert "memory time is counted in bus cycles" in words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--slack", "4"], "unit"),
        (["--slack", "=4us"], "master"),
        (["--slack", "gpu=4us"], "'gpu'"),
        (["--dependent", "gpu"], "'gpu'"),
        (["--policy", "round-robbin"], "did you mean round-robin"),
        (["--policy", "fixed-priority:gpu"], "'gpu'"),
        (["--governor", "turbo"], "simple_ondemand"),
        (["--governor", "waits", "--window", "3cycles"], "from 16"),
        (["--window", "1us"], "needs --governor"),
        (["--format", "csv"], "json"),
    ],
)
def test_mistakes_are_refused(tool, options, message):
    assert message in tool.refusal("clock", two_masters(), *options)


def test_a_recording_with_no_traffic_is_refused(tool):
    assert "traffic" in tool.refusal("clock", clocked({"req:2": QUIET, "gnt:2": QUIET}))


def test_streams_come_busiest_first_and_share_their_clock(tool):
    table = {}
    for name, beats in ("a", 20), ("b", 40):
        table[f"{name}_tvalid"] = [0] * 5 + [1] * beats + QUIET
        table[f"{name}_tready"] = [1]
        table[f"{name}_tdata:8"] = [0]
    buses = tool.json("clock", clocked(table), "--slack", "400ns")["buses"]
    assert [bus["slowest_hz"] for bus in buses] == [about(50e6), about(33.3e6)]
    last_line = tool.output("clock", clocked(table), "--slack", "400ns").splitlines()[-1]
    assert "tb.clk can run at 50" in last_line


def test_a_stream_that_its_receiver_paces_needs_a_cycle_a_beat(tool):
    wave = clocked({"tvalid": [0, 1], "tready": [0, 0, 0, 1] * 500, "tdata:8": [0]}, "pixel_")
    bus = bus_of(tool, wave, "--slack", "100ns")
    check(bus, slowest_hz=about(25e6))
    assert "The receiver sets the pace" in bus["warnings"][0]


def test_a_saved_result_is_replayed_from_its_windows(tool):
    tool.output("analyze", two_masters(), "--window", "10cycles", "-o", "windows.json")
    tool.output("analyze", two_masters(), "-o", "totals.json")
    bus = bus_of(tool, "windows.json", "--slack", "1us")
    check(bus, slowest_hz=pytest.approx(100e6 * 390 / (390 + 900), rel=0.1))
    assert "with windows" in tool.refusal("clock", "totals.json")


def capture(tool, owned):
    """Windows of 1,000 cycles at 100 MHz, which is 10 us."""
    chip = Chip()
    frames = [chip.describe()] + [chip.window(1000, {0: cycles, 1: 0}) for cycles in owned]
    (tool.folder / "run.bmc").write_bytes(b"".join(frames))
    return "run.bmc"


BURST = [80] * 20 + [800] * 4 + [80] * 76


@pytest.mark.parametrize(("slack", "hz"), [("10us", 80e6), ("50us", 40e6), ("dma=50us", 40e6)])
def test_a_capture_keeps_one_window_in_hand(tool, slack, hz):
    """The burst's 3,200 cycles may take its own 40 us and what is left of the slack."""
    bus = bus_of(tool, capture(tool, BURST), "--slack", slack)
    check(bus, name="bus", recorded_hz=100e6, slowest_hz=pytest.approx(hz, rel=0.01))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--slack", "9us"], "shorter than one window (10 us)"),
        (["--slack", "1ms", "--slack", "cpu=9us"], "shorter than one window"),
        (["--policy", "first-come"], "waveform"),
        (["--dependent", "cpu"], "waveform"),
    ],
)
def test_a_capture_refuses_what_it_cannot_tell(tool, options, message):
    assert message in tool.refusal("clock", capture(tool, BURST), *options)


@pytest.mark.parametrize(("name", "target"), [("simple_ondemand", 0.88), ("default", 0.78)])
def test_a_governor_on_a_steady_capture_reaches_its_target_load(tool, name, target):
    governor = bus_of(tool, capture(tool, [400] * 400), "--governor", name)["governor"]
    check(governor, name=name, window_cycles=1000, mean_hz=pytest.approx(40e6 / target, rel=0.08))
