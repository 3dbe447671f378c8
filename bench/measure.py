"""What one command costs."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
MOST_RUNS = 7
PATIENCE_SECONDS = 3  # a command is not run again once it has taken this long in all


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


def best_of_several(command: Command, cpus: set[int]) -> Cost:
    """The fastest run's times, with the highest peak of any."""
    costs: list[Cost] = []
    while len(costs) < MOST_RUNS and sum(cost.wall_seconds for cost in costs) < PATIENCE_SECONDS:
        costs.append(run_once(command, cpus))
    best = min(costs)
    return Cost(best.wall_seconds, best.cpu_seconds, max(cost.peak_bytes for cost in costs))
