"""Times busmeter beside its peers, and prints Markdown. docs/performance.md gives the method."""

import argparse
import os
import platform
import re
import sys
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from contenders import Contender, Field
from inputs import Input, generated

from measure import Cost, Failed, best_of_several

ALL_CPUS = os.sched_getaffinity(0)
ONE_CPU = {min(ALL_CPUS)}


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    name = model[1] if model else platform.machine()
    return f"{name}, {len(ALL_CPUS)} CPUs, load average {os.getloadavg()[0]:.1f} at the start."


def cost_cell(cost: Cost) -> str:
    return f"{cost.wall_seconds:.3f} / {cost.cpu_seconds:.2f} / {cost.peak_bytes / 1e6:,.0f}"


def time_contender(contender: Contender) -> tuple[Cost, Cost]:
    """On one CPU and on all."""
    on_all = best_of_several(contender.command, ALL_CPUS)
    return best_of_several(contender.command, ONE_CPU) if contender.has_threads else on_all, on_all


def scaling(on_one: Cost, on_all: Cost) -> tuple[str, str]:
    """The speed-up, and the serial share that gives it by Amdahl's law."""
    speed_up, cpus = on_one.wall_seconds / on_all.wall_seconds, len(ALL_CPUS)
    share = (cpus / speed_up - 1) / (cpus - 1) if cpus > 1 else 1
    return f"{speed_up:.2f}", f"{min(max(share, 0), 1):.0%}"


def agreement(field: Field) -> tuple[bool, str]:
    try:
        counts = field.transaction_counts()
    except Failed:
        return True, "busperf failed"
    differing = [f"{name}: {a} and {b}" for name, (a, b) in counts.items() if a != b]
    if differing or not counts:
        return False, "DIFFERENT: " + ", ".join(differing)
    return True, f"the same {sum(ours for ours, _ in counts.values()):,}"


def race(field: Field, without: list[str]) -> tuple[Cost, Cost]:
    """Prints a row for each contender, and returns busmeter's costs."""
    ours, *others = field.contenders()
    our_costs = time_contender(ours)
    title = f"**{field.wave.name}**, {field.wave.path.stat().st_size / 1e6:,.0f} MB"
    print_row(title, ours.name, *map(cost_cell, our_costs), "1")
    for other in others:
        if other.name in without:
            continue
        try:
            on_one, on_all = time_contender(other)
        except Failed as failure:
            print(f"{other.name} on {field.wave.name}: {failure}", file=sys.stderr)
            print_row("", other.name, "failed", "failed", "")
            continue
        ratio = on_all.wall_seconds / our_costs[1].wall_seconds
        print_row("", other.name, cost_cell(on_one), cost_cell(on_all), f"{ratio:.2f}")
    return our_costs


def run(busmeter: Path, peers: Path, waves: Iterable[Input], without: list[str]) -> bool:
    print(describe_machine(), "Cells are wall seconds / CPU seconds / peak MB.")
    print_heading("input", "tool", "one CPU", "all CPUs", "wall time over busmeter's")
    summary, all_agree = [], True
    for wave in waves:
        with tempfile.TemporaryDirectory() as scratch:
            field = Field(busmeter, peers, Path(scratch), wave)
            costs = race(field, without)
            has_busperf = field.axi_ports and wave.form != "packed" and "busperf" not in without
            agrees, words = agreement(field) if has_busperf else (True, "")
        all_agree &= agrees
        summary.append((wave.name, *scaling(*costs), words))
    print_heading("input", "speed-up on all CPUs", "serial share", "transactions, against busperf")
    for row in summary:
        print_row(*row)
    return all_agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--busmeter", type=Path, required=True)
    parser.add_argument("--generator", type=Path, required=True)
    parser.add_argument("--home", type=Path, required=True, help="of the peers and the inputs")
    parser.add_argument("--tenths", type=int, nargs="+", choices=[1, 10], default=[10, 1])
    parser.add_argument("--file", type=Path, action="append", help="in place of the inputs")
    parser.add_argument("--without", action="append", default=[], help="a peer to leave out")
    options = parser.parse_args()
    folder = options.home / "inputs"
    folder.mkdir(parents=True, exist_ok=True)
    own = chain.from_iterable(generated(options.generator, folder, n) for n in options.tenths)
    waves = [Input(path.name, path) for path in options.file] if options.file else list(own)
    try:
        return 0 if run(options.busmeter, options.home, waves, options.without) else 1
    except Failed as failure:
        print(f"busmeter failed: {failure}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
