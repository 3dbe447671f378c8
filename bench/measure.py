"""What one command costs."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

Command = Sequence[str | Path]
ALL_CPUS = os.sched_getaffinity(0)
HAS_AVX512 = "avx512_vbmi2" in Path("/proc/cpuinfo").read_text()
MOST_RUNS = 21
PATIENCE_SECONDS = 2  # a command is not run again once it has taken this long in all
LONGEST_SECONDS = 45  # of one run of a peer
TIMED_OUT = 124  # the exit code of `timeout`


class Failed(Exception):
    pass


class TooSlow(Failed):
    pass


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    peak_bytes: int


@dataclass
class Trial:
    command: Command
    cpus: set[int] = field(default_factory=ALL_CPUS.copy)
    fewest_runs: int = 1
    output: Path = Path(os.devnull)
    costs: list[Cost] = field(default_factory=list)
    failure: Failed | None = None

    @property
    def is_done(self) -> bool:
        runs, spent = len(self.costs), sum(cost.wall_seconds for cost in self.costs)
        has_enough = runs == MOST_RUNS or (runs >= self.fewest_runs and spent >= PATIENCE_SECONDS)
        return self.failure is not None or has_enough

    @property
    def usual(self) -> Cost:
        """The median time, with the highest peak of any run."""
        if self.failure:
            raise self.failure
        wall = statistics.median(cost.wall_seconds for cost in self.costs)
        return Cost(wall, max(cost.peak_bytes for cost in self.costs))


def run_once(trial: Trial, given: IO[bytes] | None = None) -> Cost:
    """GNU time gives the memory, since a child of Python starts with Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as peak, trial.output.open("wb") as output:
        command = ["time", "-f", "%M", "-o", peak.name, *trial.command]
        os.sched_setaffinity(0, trial.cpus)
        start = time.perf_counter()
        done = subprocess.run(command, stdin=given, stdout=output, stderr=subprocess.PIPE)
        wall = time.perf_counter() - start
        os.sched_setaffinity(0, ALL_CPUS)
        if done.returncode != 0:
            words = f"exit code {done.returncode}: {done.stderr.decode(errors='replace')[-200:]}"
            raise TooSlow(words) if done.returncode == TIMED_OUT else Failed(words)
        return Cost(wall, 1024 * int(peak.read()))


def take_turns(trials: list[Trial]) -> None:
    """Runs them in rounds, so that a spell in which the machine is slow falls on all alike."""
    while unfinished := [trial for trial in trials if not trial.is_done]:
        for trial in unfinished:
            try:
                trial.costs.append(run_once(trial))
            except Failed as failure:
                trial.failure = failure
