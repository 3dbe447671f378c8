"""Runs a scenario of programs/counters, and gives the tool's figures beside the simulator's."""

import json
import os
import subprocess
from collections import Counter

from soc.simulator import elf, simulate

SCENARIOS = [
    "steady",
    "periodic",
    "unjittered",
    "sample-cycles",
    "sample-waits",
    "unmeasured",
    "default-rates",
]
PERIODIC_LOAD_CYCLES = 9050


def analyze(capture, program):
    command = [os.environ["BUSMETER"], "analyze", capture, "--elf", elf(program), "--format=json"]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert not result["warnings"], result["warnings"]
    return result["cpu"]


def simulate_scenario(scenario, folder):
    capture, truth = folder / f"{scenario}.bmc", folder / f"{scenario}.json"
    argument = SCENARIOS.index(scenario)
    simulate(
        "counters", "--argument", argument, "--capture", capture, "--monitor", f"counters={truth}"
    )
    return capture, json.loads(truth.read_text())


def measure(scenario, folder):
    """A pair (reported, true) for each thread."""
    capture, truth = simulate_scenario(scenario, folder)
    return list(zip(analyze(capture, "counters")["threads"], truth["threads"], strict=True))


def assert_raw_counts_exact(threads):
    for reported, true in threads:
        counters = reported["counters"]
        assert counters["slices"] == true["slices"]
        assert counters["running_cycles"] == true["own"]["cycles"]
        for event in counters["events"]:
            assert event["raw"] == true["own"][event["name"]] > 0


def estimate_errors(threads):
    """Each estimate's relative error, by thread and event."""
    return {
        (reported["thread"], event["name"]): event["estimate"] / true["whole"][event["name"]] - 1
        for reported, true in threads
        for event in reported["counters"]["events"]
    }


def function_spans(program):
    """The addresses of each function, as binutils gives them."""
    command = ["riscv64-unknown-elf-nm", "--print-size", "--defined-only", elf(program)]
    rows = (line.split() for line in subprocess.check_output(command, text=True).splitlines())
    return {
        row[3]: range(int(row[0], 16), int(row[0], 16) + int(row[1], 16))
        for row in rows
        if len(row) == 4 and row[2] in "tTW"
    }


def true_shares(true, event):
    """Each function's percentage of a thread's events, over the whole run."""
    spans, counts = function_spans("counters"), Counter()
    for charge in true["pcs"]:
        name = next((name for name, span in spans.items() if charge["pc"] in span), None)
        counts[name] += charge[event]
    return {name: 100 * count / counts.total() for name, count in counts.items()}
