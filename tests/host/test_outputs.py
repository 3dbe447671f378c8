"""The table, CSV and JSON of a waveform with many kinds of port."""

import csv
import json
import random
import re

import pytest
from host.tool import Tool, by_name
from host.traffic import generators
from host.waves import Wave, clocked

CYCLES = 4000
DEEP = "tb.chip_top.g_cluster[0].u_compute_cluster.u_tile_wrapper.u_tile.u_load_store_unit"


@pytest.fixture(scope="module")
def soc(tmp_path_factory):
    """A Tool whose folder holds soc.vcd."""
    rng = random.Random(3)
    wave = Wave().clock(f"{DEEP}.clk", CYCLES)
    for generator in generators.GENERATORS:
        wave.drive(f"{DEEP}.u_{generator.__name__}.bus_", generator(rng, 600).table(CYCLES))
    requests = [rng.getrandbits(12) for _ in range(CYCLES)]
    wave.drive(f"{DEEP}.", {"req:12": requests, "gnt:12": [each & -each for each in requests]})
    tool = Tool(tmp_path_factory.mktemp("soc"))
    tool.write("soc.vcd", wave.text())
    return tool


def test_json_is_the_same_at_any_thread_count(soc):
    options = ["--format", "json", "--window", "3us", "--threads"]
    outputs = {soc.output("analyze", "soc.vcd", *options, count) for count in (1, 2, 3, 16)}
    assert len(outputs) == 1
    result = json.loads(outputs.pop())
    assert (result["version"], len(result["ports"])) == (1, len(generators.GENERATORS))


@pytest.mark.parametrize(
    "words",
    [["analyze"], ["analyze", "--all"], ["analyze", "--window", "10us"], ["ports"]],
    ids=" ".join,
)
def test_tables_fit_in_100_columns_and_have_no_colour_in_a_pipe(soc, words):
    text = soc.output(words[0], "soc.vcd", *words[1:])
    assert [line for line in text.splitlines() if len(line) > 100] == []
    assert "\x1b" not in text
    unwrapped = "".join(text.split())
    assert all(f"u_{generator.__name__}" in unwrapped for generator in generators.GENERATORS)


def test_csv_holds_the_figures_of_the_json(soc):
    ports = by_name(soc.analyze("soc.vcd")["ports"])
    rows = list(csv.DictReader(soc.output("analyze", "soc.vcd", "--format", "csv").splitlines()))
    flows = [row for row in rows if row["name"] in ports]
    assert len(flows) == 2 * len(ports)
    for row in flows:
        port, flow = ports[row["name"]], ports[row["name"]][row["part"]]
        expected = {key: port[key] for key in ("cycles", "busy_cycles", "orphans")}
        expected |= {key: flow[key] for key in ("transactions", "beats", "bytes", "errors")}
        expected |= {f"latency_{key}": flow["latency"][key] for key in ("min", "max", "sum", "p99")}
        assert {key: int(row[key]) for key in expected} == expected


def test_csv_has_a_row_for_each_master(soc):
    arbiter = soc.arbiter("soc.vcd")
    rows = csv.DictReader(soc.output("analyze", "soc.vcd", "--format", "csv").splitlines())
    waits = {row["part"]: int(row["wait_cycles"]) for row in rows if row["name"] == arbiter["name"]}
    assert waits == {master["name"]: master["wait_cycles"] for master in arbiter["masters"]}


@pytest.mark.parametrize("format_", ["json", "csv"])
def test_an_output_files_extension_picks_the_format(soc, format_):
    assert soc.output("analyze", "soc.vcd", "-o", f"out.{format_}") == ""
    assert soc.read(f"out.{format_}") == soc.output("analyze", "soc.vcd", "--format", format_)


def stream(beats, cycles=100):
    return {"tvalid": [1] * beats + [0] * (cycles - beats), "tready": [1], "tdata:32": [0]}


def test_the_table_is_busiest_first_with_rate_and_load(tool):
    wave = clocked(stream(100, 1000), "calm_").drive("tb.heavy_", stream(750, 1000))
    table = tool.output("analyze", wave)
    rows = [line for line in table.splitlines() if "axi-stream" in line]
    assert re.search(r"heavy.* 300\b.* 75(\.0)?%", rows[0])
    assert re.search(r"calm.* 40\b.* 10(\.0)?%", rows[1])


def test_idle_ports_and_inner_pairs_are_summed_up_unless_all_are_asked_for(tool):
    wave = clocked(stream(90), "video_")
    for number in range(40):
        pair = {"valid": [1] * (number + 1) + [0], "ready": [1], "bits:8": [0]}
        wave.drive(f"tb.core.stage{number}.io_enq_", pair)
        wave.drive(f"tb.spare{number}_", stream(0))
    table, everything = tool.output("analyze", wave), tool.output("analyze", wave, "--all")
    assert "video" in table and "--all" in table
    assert len(table.splitlines()) < 30
    for number in range(40):
        assert f"stage{number}." in everything and f"spare{number}" in everything


def test_no_ports_found_is_explained(tool):
    done = tool.run("analyze", clocked("count:4  0 1 2 3"))
    assert "--config" in done.stdout + done.stderr


@pytest.mark.parametrize("variable", ["SLURM_CPUS_PER_TASK", "NSLOTS"])
def test_threads_follow_a_schedulers_allocation(tool, monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    assert "(here 1)" in tool.output("analyze", "--help")
