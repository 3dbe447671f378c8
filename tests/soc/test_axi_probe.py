"""The AXI probe and the analyser count the same traffic from idle to idle, and must agree."""

import subprocess
from pathlib import Path

import pytest
from host.tool import Tool

HERE = Path(__file__).parent
RTL = HERE.parent.parent / "rtl"
WINDOWS = 8


@pytest.fixture(scope="module")
def testbench(tmp_path_factory):
    built = tmp_path_factory.mktemp("probe") / "testbench"
    command = ["iverilog", "-g2005", "-I", RTL, "-y", RTL, "-o", built, HERE / "axi_probe_tb.v"]
    subprocess.run(command, check=True)
    return built


def figures(window):
    """In the order in which the testbench prints the registers."""
    read, write = window["read"], window["write"]
    return [
        window["cycles"],
        *(read["transactions"], read["beats"], read["latency"]["sum"]),
        *(write["transactions"], write["beats"], write["bytes"], write["latency"]["sum"]),
        window["busy_cycles"],
    ]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_window_equals_the_waveform(testbench, tmp_path, seed):
    command = ["vvp", "-n", testbench, f"+seed={seed}", "+wave=run.vcd"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    lines = [line.split() for line in printed.stdout.splitlines() if line.startswith("window")]
    measured = [[int(word) for word in line[1:]] for line in lines]

    ports = Tool(tmp_path).analyze("run.vcd", "--window-on", "axi_probe_tb.window")["ports"]
    [port] = [port for port in ports if port["protocol"] == "axi"]
    assert len(measured) == WINDOWS and all(map(all, measured))
    assert measured == [figures(window) for window in port["windows"][1 : WINDOWS + 1]]
