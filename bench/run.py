"""Times busmeter, and prints Markdown. docs/performance.md gives the method."""

import argparse
import os
import platform
import re
import sys
from pathlib import Path

import growth
import peers
import release
from inputs import Input, Inputs
from measure import ALL_CPUS, HAS_AVX512, Failed

PARTS = ["peers", "release", "growth", "memory"]


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    name = model[1] if model else platform.machine()
    cpus = f"{len(ALL_CPUS)} CPUs {'with' if HAS_AVX512 else 'without'} AVX-512"
    return f"{name}, {cpus}, load average {os.getloadavg()[0]:.1f} at the start."


def run(options: argparse.Namespace) -> bool:
    """Returns whether busperf counted the same transactions."""
    made = Inputs(options.generator, options.home / "inputs", options.tenths)
    own = [Input(path.name, path) for path in options.file]
    agrees = True
    print(describe_machine())
    if "peers" in options.parts:
        waves = own or [made.crossbar(), made.fst(), made.chip(), made.idle(), made.header()]
        agrees = peers.compare(options.busmeter, options.home, waves, options.without)
    if "release" in options.parts:
        waves = own or [made.crossbar(), made.fst()]
        others = [] if own else [made.chip(), made.idle(), made.header(), made.gzip()]
        release.compare(options.busmeter, options.release, waves, others)
    if "growth" in options.parts and not own:
        growth.time_fabric(options.busmeter, made)
    if "memory" in options.parts and not own:
        growth.weigh_pipes(options.busmeter, made)
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--busmeter", type=Path, required=True)
    parser.add_argument("--release", type=Path, required=True, help="an earlier busmeter")
    parser.add_argument("--generator", type=Path, required=True)
    parser.add_argument("--home", type=Path, required=True, help="of the peers and the inputs")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--tenths", type=int, default=10, help="of the inputs' full size")
    parser.add_argument("--file", type=Path, action="append", default=[], help="instead of them")
    parser.add_argument("--without", action="append", default=[], help="a peer to leave out")
    try:
        return 0 if run(parser.parse_args()) else 1
    except Failed as failure:
        print(f"busmeter failed: {failure}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
