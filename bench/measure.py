"""What one command costs."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]
MOST_RUNS = 21
PATIENCE_SECONDS = 7  # a command is not run again once it has taken this long in all


class Failed(Exception):
    pass


@dataclass(frozen=True, order=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command: Command, cpus: set[int]) -> Cost:
    """GNU time gives the memory, since a child of Python starts with Python's own peak."""
    allowed = os.sched_getaffinity(0)
    with tempfile.NamedTemporaryFile("r") as peak:
        os.sched_setaffinity(0, cpus)
        cpu_before, start = children_cpu_seconds(), time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", "-o", peak.name, *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        wall = time.perf_counter() - start
        os.sched_setaffinity(0, allowed)
        if done.returncode != 0:
            raise Failed(f"exit code {done.returncode}: {done.stderr.strip()[-200:]}")
        return Cost(wall, children_cpu_seconds() - cpu_before, 1024 * int(peak.read()))


@dataclass
class Trial:
    command: Command
    cpus: set[int]
    costs: list[Cost] = field(default_factory=list)
    failure: Failed | None = None

    @property
    def is_done(self) -> bool:
        spent = sum(cost.wall_seconds for cost in self.costs)
        return self.failure is not None or len(self.costs) == MOST_RUNS or spent >= PATIENCE_SECONDS

    @property
    def best(self) -> Cost:
        """The fastest run's times, with the highest peak of any."""
        if self.failure:
            raise self.failure
        fastest, peak = min(self.costs), max(cost.peak_bytes for cost in self.costs)
        return Cost(fastest.wall_seconds, fastest.cpu_seconds, peak)


def take_turns(trials: list[Trial]) -> None:
    """Runs them in rounds, so that a spell in which the machine is slow falls on all alike."""
    while unfinished := [trial for trial in trials if not trial.is_done]:
        for trial in unfinished:
            try:
                trial.costs.append(run_once(trial.command, trial.cpus))
            except Failed as failure:
                trial.failure = failure
