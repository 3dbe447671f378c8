"""`busmeter analyze` on captures."""

from pathlib import Path

import pytest
from host.tool import check, only
from wire import CLOCK, LIMIT, LONGEST_WAIT, UNKNOWN, WAITS, Chip, numbers

SAMPLE = Path(__file__).parent.parent / "data" / "capture-v1.bmc"
US = 1_000_000


def save(tool, *pieces):
    (tool.folder / "run.bmc").write_bytes(b"".join(pieces))
    return "run.bmc"


def counting(chip, count):
    """A description, then windows of 1 us in which the first master owns 1, 2, 3... cycles."""
    return [chip.describe()] + [chip.window(100, {0: n % 100 + 1, 1: 0}) for n in range(count)]


def owned(arbiter):
    return [window["owned_cycles"] for window in arbiter["windows"]]


def warns(result, *words):
    return any(all(word in warning for word in words) for warning in result["warnings"])


def test_the_stored_sample_of_version_1(tool):
    result = tool.analyze(SAMPLE)
    check(
        only(result["arbiters"]),
        name="top.grant",
        cycles=201_000,
        owned_cycles=90_420,
        masters=[
            dict(name="cpu", owned_cycles=70_300, wait_cycles=169, longest_wait_cycles=None),
            dict(name="dma", owned_cycles=None, wait_cycles=None),
            dict(name="display", owned_cycles=16_384, wait_cycles=5, longest_wait_cycles=2),
        ],
        windows=[
            dict(start_ps=0, end_ps=5 * US, cycles=1000),
            dict(start_ps=5 * US, end_ps=1505 * US, cycles=200_000),
        ],
    )
    check(
        only(result["ports"]),
        name="ddr",
        protocol="axi",
        busy_cycles=208,
        read=dict(transactions=11, beats=42, bytes=None, latency=dict(sum=153)),
        write=dict(transactions=7, beats=17, bytes=51, latency=dict(sum=67)),
    )
    check(
        result["capture"],
        skipped_bytes=6,
        uncounted_owned_cycles=90_000 - 70_000 - 16_384,
        masters=[{}, dict(counted_cycles=1000, owned_cycles=120, wait_cycles=75), {}],
        clock_changes=[dict(time_ps=0, hz=200e6), dict(time_ps=5 * US, cycle=1000)],
    )
    assert result["capture"]["clock_changes"][1]["hz"] == pytest.approx(200e6 / 1.5, rel=1e-5)
    assert warns(result, "1 window", "too large")


def test_what_a_chip_does_not_measure_is_null(tool):
    chip = Chip(ports=["ddr"])
    port = (2, 8, 20, 1, 4, 16, UNKNOWN, 30)
    result = tool.analyze(save(tool, chip.describe(), chip.window(99, {0: 3, 1: 12}, ports=[port])))
    unknown = dict.fromkeys(
        ["unrequested_cycles", "wait_cycles", "longest_wait_cycles", "waited_behind"]
    )
    check(
        only(result["arbiters"]),
        masters=[dict(owned_cycles=3, **unknown), dict(owned_cycles=12, **unknown)],
    )
    check(
        only(result["ports"]),
        read=dict(errors=None, latency=dict(min=None, max=None, sum=20, mean=10, p50=None)),
        write=dict(latency=dict(sum=None, mean=None)),
    )


def test_console_text_and_unknown_records_and_fields_cost_nothing(tool):
    chip = Chip()
    pieces = [b"$ booting\r\n", chip.describe(), chip.record(0x1F, b"later"), b"\xc2\xb5m\n"]
    window = chip.window(100, {0: 7, 1: 1}, more=numbers(5))
    result = tool.analyze(save(tool, *pieces, window, window, b"bye\n"))
    assert owned(only(result["arbiters"])) == [8]
    check(result, warnings=[], truncated=False, capture=dict(frames=3, skipped_bytes=19))


def test_a_long_boot_log_may_come_first(tool):
    log = b"probing the bus... ok\r\n" * 20_000
    result = tool.analyze(save(tool, log, *counting(Chip(), 3)))
    assert owned(only(result["arbiters"])) == [1, 2, 3]
    check(result, capture=dict(skipped_bytes=len(log)))


def test_a_damaged_frame_leaves_a_gap_and_its_place(tool):
    frames = counting(Chip(), 4)
    frames[2] = frames[2][:30] + b"\xff" + frames[2][31:]
    result = tool.analyze(save(tool, *frames))
    arbiter = only(result["arbiters"])
    assert owned(arbiter) == [1, 3, 4]
    check(arbiter, cycles=300, clock_hz=100e6, windows=[{}, dict(start_ps=2 * US), {}])
    assert warns(result, "1 frame was lost", f"byte {len(b''.join(frames[:3]))}")
    assert warns(result, "1 window never arrived")


def test_a_late_start_and_an_early_end(tool):
    chip = Chip()
    frames = counting(chip, 3) + counting(chip, 2)
    result = tool.analyze(save(tool, b"".join(frames[1:])[5:-5]))
    assert owned(only(result["arbiters"])) == [2, 3, 1]
    assert result["truncated"]
    assert warns(result, "joins late", "2 frames") and warns(result, "cut short")


def test_a_restart_gives_the_last_run_and_the_way_to_the_first(tool):
    first, second = counting(Chip(), 3), counting(Chip(masters=("a", "b"), bus="new"), 2)
    result = tool.analyze(save(tool, *first, *second))
    check(only(result["arbiters"]), name="new", cycles=200)
    assert warns(result, "restarted 1 time", f"head -c {len(b''.join(first))}")


def test_a_last_run_with_no_description_leaves_the_one_before(tool):
    result = tool.analyze(save(tool, *counting(Chip(), 3), counting(Chip(), 1)[1]))
    assert owned(only(result["arbiters"])) == [1, 2, 3]
    assert "no description came in time for 1 frame" in only(result["warnings"])


def test_a_window_past_the_limit_counts_only_its_start(tool):
    chip = Chip()
    frames = counting(chip, 1)
    chip.cycle += 745
    frames.append(chip.window(255, {0: 51, 1: 0}, ticks=1000, flags=LIMIT))
    result = tool.analyze(save(tool, *frames))
    check(only(result["arbiters"]), cycles=355, clock_hz=100e6, windows=[{}, dict(end_ps=11 * US)])
    assert warns(result, "1 window", "limit")


def test_windows_that_overlap_are_not_counted_twice(tool):
    chip = Chip()
    frames = counting(chip, 2)
    chip.cycle = chip.ticks = 150
    result = tool.analyze(save(tool, *frames, chip.window(100, {0: 9, 1: 0})))
    assert owned(only(result["arbiters"])) == [1, 2]
    assert warns(result, "began before an earlier one ended")


@pytest.mark.parametrize(
    "options, expected",
    [
        (["--window", "2us"], [3, 7, 5]),
        (["--window", "250cycles"], [6, 9]),
        (["--from", "0.5us", "--to", "4us"], [2, 3, 4]),
        (["--from", "100cycles", "--to", "399cycles"], [2, 3]),
    ],
)
def test_options_take_whole_windows(tool, options, expected):
    arbiter = tool.arbiter(save(tool, *counting(Chip(), 5)), *options)
    assert owned(arbiter) == expected
    assert arbiter["owned_cycles"] == sum(expected)


def test_very_many_windows_are_joined_and_still_add_up(tool):
    count = 2**16 + 3
    result = tool.analyze(save(tool, *counting(Chip(), count)))
    each = [n % 100 + 1 for n in range(count)]
    assert owned(only(result["arbiters"])) == [sum(each[n : n + 2]) for n in range(0, count, 2)]
    assert warns(result, "each 2 are joined")


def test_the_table_gives_shares_of_masters_that_take_turns(tool):
    chip = Chip(masters=("cpu", b"\x1b[2Jdma"))
    frames = [chip.describe()]
    for _ in range(2):
        frames.append(chip.window(100, {0: (20, 5, 3)}, owned=60, flags=WAITS | LONGEST_WAIT))
        frames.append(chip.window(100, {1: (40, 10, 4)}, owned=60, flags=WAITS | LONGEST_WAIT))
    table = tool.output("analyze", save(tool, *frames))
    rows = [line.split() for line in table.splitlines()]
    assert ["cpu", "50%", "20%", "5.0%", "3"] in rows
    assert [r"\x1b[2Jdma", "50%", "40%", "10%", "4"] in rows
    assert "estimates" in table and "\x1b" not in table


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda chip: chip.record(2, b"", version=2), "format version 2"),
        (lambda chip: chip.record(2, numbers(0, 0, 100)), "missing or out of range"),
        (lambda chip: chip.record(CLOCK, numbers(0)), "clock change"),
        (lambda chip: chip.window(100, {2: 1}), "master 2, but the description names only 2"),
        (lambda chip: chip.window(100, {0: 101}), "100 cycles has 101 with a grant"),
        (lambda chip: chip.window(100, {0: 9}, owned=8), "master 0 has more cycles"),
        (lambda chip: chip.window(100, {0: 9}, ports=[[0] * 8]), "counts 1 ports"),
        (lambda chip: chip.window(100, {0: 9}, ticks=2**62), "past 213 days"),
    ],
)
def test_an_intact_frame_that_makes_no_sense_is_refused(tool, make, message):
    chip = Chip()
    description = chip.describe()
    refusal = tool.refusal("analyze", save(tool, description, make(chip)))
    assert f"run.bmc: byte {len(description)}" in refusal and message in refusal


def test_frames_with_no_description_are_refused(tool):
    assert "no description" in tool.refusal("analyze", save(tool, *counting(Chip(), 2)[1:]))
