"""What docs/trace-underrun.md finds."""

import os
import re
import subprocess
from pathlib import Path

from soc.simulator import simulate
from tracing import checks
from tracing.checks import of_kind

ROOT = Path(__file__).parents[2]
QUEUE_NS = 64 * 4 * 30.068  # its words, the pixel clocks of each, and their period
BURST_NS = 256 * 4 * 10  # its words, the bus cycles of each, and their period


def traced(folder, burst_words=0):
    capture = folder / "underrun.bmc"
    simulate("underrun", "--argument", burst_words, "--capture", capture)
    return checks.listed(capture)


def test_the_trace_leads_from_the_underrun_to_the_backgrounds_burst(tmp_path):
    events = traced(tmp_path)
    underrun = of_kind(events, "underrun")[0]
    assert underrun["behind"] == [{"master": "dma", "wait_ns": underrun["wait_ns"]}]
    assert 0.8 * QUEUE_NS < underrun["wait_ns"] < QUEUE_NS

    before, after = events[: events.index(underrun)], events[events.index(underrun) :]
    release = of_kind(after, "release")[0]
    assert (release["master"], release["duration_ns"]) == ("dma", BURST_NS + 10)
    assert of_kind(before, "transfer")[-1]["length"] == 2048
    span = of_kind(before, "begin", "end")[-1]
    assert (span["component"], span["kind"], span["name"]) == ("cpu1", "begin", "background")


def test_short_bursts_cure_it(tmp_path):
    events = traced(tmp_path, burst_words=16)
    assert sum(event.get("name") == "background" for event in of_kind(events, "end")) >= 2
    assert not [
        event for event in of_kind(events, "underrun", "gap") if event["component"] == "display"
    ]


def test_the_page_shows_what_busmeter_prints():
    """From a stored run, which also shows that version 1 of the format still reads."""
    page = (ROOT / "docs" / "trace-underrun.md").read_text()
    examples = re.findall(r"^\$ busmeter analyze underrun.bmc(.*?)\n(.*?)^```", page, re.M | re.S)
    assert len(examples) == 2
    for options, shown in examples:
        command = [os.environ["BUSMETER"], "analyze", ROOT / "tests/data/trace-v1.bmc"]
        printed = subprocess.check_output(command + options.split(), text=True).splitlines()
        assert [line for line in shown.splitlines() if line not in [*printed, "", "..."]] == []
