"""The trace's hardware, firmware and merge together, under random traffic on unrelated clocks
whose synchronisers settle at random. bench/main.cpp explains the options."""

import json
import os
import subprocess

import pytest
from tracing import checks

WINDOW_PS = 2000  # of the bench's synchronisers
LOST_TIME = 3
SEEDS = range(1, 1 + int(os.environ.get("TRACE_SEEDS", 1)))


def run_bench(folder, seed, options, status=0):
    capture, truth = folder / "run.bmc", folder / "truth.jsonl"
    command = [os.environ["TRACE_BENCH"], str(seed), capture, truth, *options.split()]
    assert subprocess.run(command).returncode == status
    return capture, [json.loads(line) for line in truth.read_text().splitlines()]


def check_delays(events, truth):
    program = [event for event in truth if event["component"] == "program"]
    presets = checks.of_kind(program, "presets")
    if presets:
        assert checks.runs_of(events) == [(run["start"] + 4, run["stop"] + 4) for run in presets]
        return
    instructions = checks.of_kind(program, "start", "stop")
    triggers = checks.of_kind(events, "start", "stop")
    for instruction, trigger in zip(instructions, triggers, strict=True):
        delay_ps = trigger["tick"] * checks.TICK_PS - instruction["time_ps"]
        assert 4 * checks.TICK_PS < delay_ps <= 5 * checks.TICK_PS + WINDOW_PS


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "options",
    ["", "wrap", "drain twice", "wrap drain twice", "by-time twice", "by-time wrap drain"]
    + ["stall drain", "stall wrap drain", "brief"],
)
def test_trace_is_the_truth(tmp_path, seed, options):
    capture, truth = run_bench(tmp_path, seed * 100 + len(options), options)
    events = checks.listed(capture)
    checks.check_against_truth(events, truth, WINDOW_PS)
    check_delays(events, truth)


@pytest.mark.parametrize("wrap", ["", "wrap"])
def test_a_full_buffer_keeps_the_first_or_the_last(tmp_path, wrap):
    capture, _ = run_bench(tmp_path, 1, f"flood {wrap}")
    events = checks.listed(capture)
    for unit in checks.UNITS:
        kinds = [event["kind"] for event in events if event["component"] == unit]
        assert kinds.count("gap") == 1
        assert kinds[0 if wrap else -1] == "gap"


def test_skipped_kinds_are_neither_kept_nor_counted(tmp_path):
    capture, truth = run_bench(tmp_path, 1, "skip drain")
    enabled = [event for event in truth if event["kind"] not in ("mark", "request", "withdraw")]
    events = checks.listed(capture)
    checks.check_against_truth(events, enabled, WINDOW_PS)
    assert not any("bus_ns" in event for event in events)


def test_a_run_that_was_never_drained_counts_as_dropped(tmp_path):
    capture, truth = run_bench(tmp_path, 1, "forget")
    start, stop = (event["time_ps"] for event in checks.of_kind(truth, "start", "stop")[:2])
    frames = [event["time_ps"] for event in truth if event["component"] == "display"]
    first = next(event for event in checks.listed(capture) if event["component"] == "display")
    assert first["kind"] == "gap"
    assert first["dropped"] == pytest.approx(sum(start < time < stop for time in frames), abs=4)


def test_a_stopped_clock_is_reported(tmp_path):
    capture, _ = run_bench(tmp_path, 1, "freeze", status=LOST_TIME)
    for options in (["--events"], []):
        done = checks.analyze(capture, *options)
        assert "display lost the global time" in done.stderr + done.stdout
        assert "dma lost" not in done.stderr + done.stdout
