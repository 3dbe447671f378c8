"""Today's busmeter in turns with an earlier one, which is a steadier yardstick than `wc -l`."""

import statistics
from pathlib import Path

from inputs import Input
from measure import HAS_AVX512, Command, Trial, take_turns
from tables import print_heading, print_row, seconds, title

JOBS = {
    "table": ["analyze"],
    "JSON": ["analyze", "--format=json"],
    "HTML": ["analyze", "--format=html"],
    "`clock --slack 1us`": ["clock", "--slack=1us"],
}
FEWEST_RUNS = 5


def ratio(ours: Trial, other: Trial) -> str:
    """The median over the rounds, since two runs in one round share the machine's mood."""
    pairs = zip(ours.costs, other.costs, strict=False)
    return f"{statistics.median(a.wall_seconds / b.wall_seconds for a, b in pairs):.2f}"


def race(wave: Input, job: str, command: Command, yardstick: Command) -> None:
    ours, other = (Trial(each, fewest_runs=FEWEST_RUNS) for each in (command, yardstick))
    take_turns([ours, other])
    print_row(title(wave), job, seconds(ours.usual), seconds(other.usual), ratio(ours, other))


def compare(busmeter: Path, earlier: Path, waves: list[Input], tables_only: list[Input]) -> None:
    print_heading("input", "job", "busmeter, s", f"{earlier.name}, s", "ratio")
    for wave in waves + tables_only:
        for job, words in JOBS.items():
            if job == "table" or (wave in waves and wave.form != "packed"):
                race(wave, job, [busmeter, *words, wave.path], [earlier, *words, wave.path])
        table: Command = ["analyze", wave.path]
        if HAS_AVX512 and wave in waves and wave.form == "vcd":
            narrow: Command = ["env", "BUSMETER_NO_AVX512=1", busmeter, *table]
            race(wave, "table, without AVX-512", narrow, [earlier, *table])
        if wave.path.suffix == ".gz":
            unpack: Command = ["gzip", "-dc", wave.path]
            race(wave, "table, against `gzip -dc`", [busmeter, *table], unpack)
