"""Runs programs on the example system, which `make test-soc` builds first."""

import os
import subprocess
from pathlib import Path

BUILD = Path(os.environ.get("SOC_BUILD", "build/soc")).resolve()
TICK_NS = 10
FIRST_TICK_NS = 200


def elf(program):
    return BUILD / f"{program}.elf"


def simulate(program, *options):
    """Runs a program, which must exit with 0, and returns its console's text."""
    command = [BUILD / "soc_sim", elf(program), *map(str, options)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
