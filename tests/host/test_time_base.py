"""Dumps whose times mislead: no real unit, one sample a tick, a late start, or silent gaps."""

import re
import subprocess

import pytest
from host.test_inputs import STREAM, TEXT
from host.tool import check, only
from host.waves import Wave, clocked

FIGURES = {"beats": 4, "stall_cycles": 1}
BUSY = {"tvalid": [1, 0] * 200, "tready": [1], "tdata:8": [0]}


def kinds(result):
    return [notice["kind"] for notice in result["notices"] if notice["kind"] in OF_TIME]


OF_TIME = {"implausible-clock", "no-timescale", "clock-period-unused", "dump-pauses", "dump-off"}


def with_timescale(tool, timescale, period):
    text = clocked(STREAM, prefix="m_", period_ps=period).text()
    line = f"$timescale {timescale} $end" if timescale else ""
    return tool.write("run.vcd", text.replace("$timescale 1ps $end", line))


@pytest.mark.parametrize(
    ("timescale", "period", "kind"),
    [
        ("1ps", 2, "implausible-clock"),
        ("1ps", 6, "implausible-clock"),
        ("1s", 10, "implausible-clock"),
        ("", 20, "no-timescale"),
        ("1ns", 2, None),
    ],
)
def test_times_that_only_count_steps_are_scaled_to_the_period(tool, timescale, period, kind):
    dump = with_timescale(tool, timescale, period)
    assert kinds(tool.analyze(dump)) == ([kind] if kind else [])
    result = tool.analyze(dump, "--clock-period", "8ns")
    check(result, warnings=[], end_ps=100_000)
    check(only(result["ports"]), cycles=12, clock_hz=125_000_000, stream=FIGURES)


def test_believable_times_are_kept(tool):
    result = tool.analyze(with_timescale(tool, "1ns", 10), "--clock-period", "8ns")
    assert kinds(result) == ["clock-period-unused"]
    check(only(result["ports"]), clock_hz=10**8)


@pytest.mark.parametrize(("timescale", "ticks"), [("1ps", 1), ("1ps", 10), ("1ns", 1), ("1s", 1)])
def test_one_sample_a_cycle_with_a_clock_that_never_moves(tool, timescale, ticks):
    wave = Wave().drive("tb.m_", STREAM, ticks).add("tb.clk", [(0, 1)])
    text = wave.text().replace("1ps", timescale) + f"#{12 * ticks}\n"
    port = tool.port(tool.write("run.vcd", text), "--clock-period", "10ns")
    check(port, cycles=12, clock_hz=10**8, stream=FIGURES)


def test_a_unit_below_a_picosecond_is_named(tool):
    result = tool.analyze(tool.write("run.vcd", f"{TEXT}#{2**64 - 2}\n"))
    assert "its unit is 1 fs" in only_warning(result)


def only_warning(result):
    (warning,) = result["warnings"]
    return warning


def test_idle_cycles_of_a_given_period_take_no_room(tool, monkeypatch):
    """Stored, the cycles would overflow into a temporary file, which is refused here."""
    end = 30 * 10**9
    beats = [(0, 1), (30_000, 0), (end // 2, 1), (end // 2 + 20_000, 0), (end - 10_000, 1)]
    wave = Wave().add("tb.m_tvalid", beats).add("tb.m_tready", [(0, 1), (end, 0)])
    monkeypatch.setenv("TMPDIR", str(tool.folder / "absent"))
    check(tool.port(wave, "--clock-period", "10ns"), cycles=3_000_000, stream={"beats": 6})


def test_an_idle_dump_with_a_reset_and_a_given_period_reads_no_stale_memory(tool, monkeypatch):
    monkeypatch.setenv("MALLOC_PERTURB_", "170")  # glibc then fills what it hands out
    wave = Wave().drive("wb_", "rst  1 .\ncyc  . . 1 1 .\nstb  . . 1 1 .\nack  . . . 1 .")
    wave.add("done", [(0, 0), (10**8, 1)])
    check(tool.port(wave, "--clock-period", "10ns"), read={"transactions": 1})


def test_a_period_that_is_no_whole_number_of_ticks(tool):
    end = 400_000 * 25_001 // 10
    wave = Wave().add("tb.m_tvalid", [(0, 1)]).add("tb.m_tready", [(0, 1), (end, 0)])
    wave.add("tb.m_tdata:8", [(0, 0)])
    check(tool.port(wave, "--clock-period", "2.5001ns"), cycles=400_000, stream={"beats": 400_000})


def delayed(text, ps, after=-1):
    def later(time):
        return f"#{int(time[1]) + ps * (int(time[1]) > after)}"

    return re.sub(r"^#(\d+)", later, text, flags=re.M)


def as_fst(tool, text):
    subprocess.run(["vcd2fst", tool.write("in.vcd", text), "run.fst"], cwd=tool.folder, check=True)
    return "run.fst"


@pytest.mark.parametrize("form", ["vcd", "fst"])
def test_a_late_start_is_not_counted_from_an_unknown_first_frame(tool, form):
    blank = "$enddefinitions $end\n#0\nxs0\nxs1\nxs2\nbx s3\n"
    text = delayed(TEXT, 5_000_000).replace("$enddefinitions $end\n", blank)
    result = tool.analyze(as_fst(tool, text) if form == "fst" else tool.write("run.vcd", text))
    check(result, start_ps=5_000_000, end_ps=5_125_000)
    check(only(result["ports"]), stream={"bytes_per_second": 32_000_000})


def test_a_long_silence_may_be_a_gap(tool):
    text = delayed(clocked(BUSY, prefix="m_").text(), 3_000_000, after=1_000_000)
    result = tool.analyze(tool.write("run.vcd", text))
    assert kinds(result) == ["dump-pauses"]
    assert "3.00 us, in a pause from 1 us" in only_warning(result)


def test_a_stopped_clock_is_no_gap_while_anything_else_moves(tool):
    text = delayed(clocked(BUSY, prefix="m_").text(), 3_000_000, after=1_000_000)
    steps = "".join(f"#{time}\n" for time in range(1_100_000, 4_000_000, 100_000))
    text = text.replace("#4005000\n", steps + "#4005000\n")
    assert kinds(tool.analyze(tool.write("run.vcd", text))) == []


@pytest.mark.parametrize("form", ["vcd", "fst"])
@pytest.mark.parametrize("clock", ["dumped", "given"])
def test_what_is_not_in_the_dump_holds_through_many_blocks(tool, form, clock):
    """An expression that changes once, and a given clock, have no changes in the file itself."""
    table = {"m_tvalid": [1, 0] * 35_000, "m_tready": [1], "m_tdata:8": [0], "mode:2": [1, 1, 2]}
    wave = clocked(table) if clock == "dumped" else Wave().drive("tb.", table)
    text = wave.text() + "#700000000\n" * (clock == "given")
    source = as_fst(tool, text) if form == "fst" else tool.write("run.vcd", text)
    period = ["--clock-period", "10ns"] * (clock == "given")
    port = tool.port(source, "--while", "tb.mode == 2", *period)
    check(port, cycles=69_998, stream={"beats": 34_999})
