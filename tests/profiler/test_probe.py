"""The AXI probe, against figures worked out from the definitions and against the analyser."""

import json
import os
import subprocess

import pytest

from profiler.tools import simulate


def as_the_probe_counts(window):
    figures = {"write_bytes": window["write"]["bytes"], "busy": window["busy_cycles"]}
    for direction in ("read", "write"):
        flow = window[direction]
        figures[f"{direction}s"] = flow["transactions"]
        figures[f"{direction}_beats"] = flow["beats"]
        figures[f"{direction}_latency"] = flow["latency"]["sum"] if flow["latency"] else 0
    return figures


def analysed_windows(wave):
    command = [os.environ.get("BUSMETER", "build/busmeter"), "analyze", wave, "--format", "json"]
    result = json.loads(subprocess.check_output([*command, "--window-on", "probe_bench.window_o"]))
    (port,) = (port for port in result["ports"] if port["protocol"] == "axi")
    # The first is before the block starts, and the last is unfinished.
    return [as_the_probe_counts(window) for window in port["windows"][1:-1]]


@pytest.mark.parametrize("case", ["scripted_traffic", "random_bursts", "random_handshakes"])
def test_every_window_equals_the_analysers(tmp_path, case):
    assert simulate(tmp_path, "probe_bench", "sim_probe", {}, case)
    from_the_probe = json.loads((tmp_path / "windows.json").read_text())
    assert from_the_probe == analysed_windows(tmp_path / "port.vcd")


@pytest.mark.parametrize(
    ("case", "width"),
    [
        ("a_transaction_that_spans_an_event_loses_nothing", 32),
        ("sums_saturate_at_eight_bits", 8),
        ("too_many_open_transactions_spoil_the_latency_visibly", 32),
    ],
)
def test_edges(tmp_path, case, width):
    assert simulate(tmp_path, "probe_bench", "sim_probe", {"WIDTH": width}, case)
