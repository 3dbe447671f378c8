"""Each rule is broken once, and then missed as narrowly as is legal."""

import re
from pathlib import Path

import pytest
from host.protocols.rule_cases import AHB, AVALON, AXI_READ, AXI_WRITE, CASES, TILELINK
from host.tool import check, only
from host.waves import clocked, edge_ps

ROOT = Path(__file__).parents[3]
RESET = "rst 1 . . . . . . . . . . .\n"
each_case = pytest.mark.parametrize(
    ("rule", "side", "cycle", "diagram", "rows"), CASES, ids=[case[0] for case in CASES]
)


def chosen(rows, choice):
    return re.sub(r"(\S+)\|(\S+)", lambda pair: pair[1 + choice], rows)


def wave(diagram, rows, choice=0):
    return clocked(RESET + diagram + chosen(rows, choice))


@each_case
def test_a_breach_has_its_rule_its_side_and_its_time(tool, rule, side, cycle, diagram, rows):
    port = tool.port(wave(diagram, rows), "--rules", "all")
    check(only_of(port["violations"]), rule=rule, side=side, count=1, first_ps=edge_ps(cycle))


def only_of(violations):
    assert len(violations) == 1, violations
    return violations[0]


@each_case
def test_the_nearest_legal_traffic_has_none(tool, rule, side, cycle, diagram, rows):
    check(tool.port(wave(diagram, rows, 1), "--rules", "all"), violations=[], rules="all")


def test_every_rule_has_a_case_and_a_row_in_the_manual():
    source = "".join(path.read_text() for path in (ROOT / "src/protocol").rglob("*.c"))
    rules = set(re.findall(r'bm_protocol_rule \w+ = \{\s*"([\w-]+)"', source))
    manual = (ROOT / "docs/rules.md").read_text().partition("## Rules")[2]
    assert rules == {case[0] for case in CASES}
    assert rules == set(re.findall(r"^\| `([a-z0-9]+(?:-[a-z0-9]+)+)` \|", manual, re.MULTILINE))


CHANGED = "arvalid . . 1 1 1 . \n arready . . . . 1 \n araddr:16 . . 100 104 108"


def test_a_violation_names_the_signal_and_its_values(tool):
    result = tool.analyze(wave(AXI_READ, CHANGED))
    signal = {"name": "tb.araddr", "before": "0x100", "value": "0x104"}
    check(only(result["ports"]), breaches=2, violations=[{"count": 2, "signals": [signal]}])
    assert result["findings"][0] == (
        "tb breaks its protocol at 40 ns: the master changes araddr in a stall "
        "(payload-changed, 2 times); araddr 0x100 -> 0x104"
    )


@pytest.mark.parametrize(
    ("rule", "count", "rows"),
    [
        ("unknown-payload", 4, "tvalid . 1 \n tready 1 \n tdata:8 . \n tid:2 1 1 1 x x x x 2"),
        (
            "read-and-write",
            4,
            AVALON + "read . . . 1 1 1 1 . \n write . . . 1 1 1 1 . \n"
            "waitrequest . . . 1 1 1 . \n writedata:32 .",
        ),
        ("idle-not-okay", 2, AHB + "hsel 1 1 1 1 . . 1 \n hresp . . . . . . . . 1 1 ."),
    ],
)
def test_each_cycle_of_a_lasting_breach_counts(tool, rule, count, rows):
    counts = {each["rule"]: each["count"] for each in tool.port(wave(rows, ""))["violations"]}
    assert counts[rule] == count


def test_only_the_rules_that_are_asked_for_are_judged(tool):
    data = "rvalid . . . . 1 1 . \n rready . . . . . 1 \n rlast 1 \n rdata:32 . . . . 5 6"
    check(tool.analyze(wave(AXI_READ, data)), rules="basic", ports=[{"breaches": 0}])
    unjudged = tool.analyze(wave(AXI_READ, CHANGED), "--rules", "none")
    check(unjudged, rules="none", ports=[{"violations": [], "breaches": None}])
    assert "none, basic or all" in tool.refusal("analyze", "run.vcd", "--rules", "some")


@pytest.mark.parametrize("rules", ["none", "basic", "all"])
def test_the_rules_that_are_asked_for_change_no_figure(tool, rules):
    """Ten exclusive reads, answered in order by a slave that does not give the ID back."""
    reads = {
        "rst": [1, 0],
        "arvalid": [0, 0] + [1, 0, 0, 0] * 10,
        "arready": [1],
        "arid:2": [1],
        "araddr:16": [0x100],
        "arlock": [1],
        "rvalid": [0, 0] + [0, 0, 1, 0] * 10,
        "rready": [1],
        "rid:2": [0],
        "rresp:2": [1],
        "rdata:32": [0],
    }
    port = tool.port(clocked(reads), "--rules", rules)
    check(port, orphans=0, read={"transactions": 10, "bytes": 40})


def test_only_breaches_between_from_and_to_count(tool):
    port = tool.port(wave(AXI_READ, CHANGED), "--from", "4cycles")
    check(port, violations=[{"count": 1, "first_ps": edge_ps(4)}])
    check(tool.port("run.vcd", "--to", "3cycles"), violations=[])


@pytest.mark.parametrize(
    ("diagram", "rows"),
    [
        (AXI_READ, "arvalid . . 1 1 . \n arready . \n rst 1 . . . 1 . . ."),
        (AXI_WRITE, "awvalid . . . . . 1 ."),
        (TILELINK, "a_valid . 1 . 1 1 . \n a_ready . . . . 1 \n a_address:16 . . . 4 8"),
        (TILELINK, "d_valid . . 1 ."),
        ("", "s_valid . 1 . 1 1 . \n s_ready . . . . 1 \n s_data:8 . 1 2 3 4"),
        (
            AXI_WRITE,
            "arvalid . . . . . . . 1 . \n arready . \n rvalid . \n rst 1" + " ." * 9 + " 1 .",
        ),
        (AXI_WRITE, "awsize:3 z"),
        (AHB, "hburst:3 z"),
        (AHB, "hburst:3 3 \n hsel 1"),
    ],
    ids=[
        "reset in a stall",
        "data first",
        "withdrawn",
        "answered at once",
        "no specification",
        "reset lags",
        "open size",
        "open burst",
        "cut at a slave",
    ],
)
def test_what_looks_wrong_and_is_legal(tool, diagram, rows):
    check(tool.port(wave(diagram, rows), "--rules", "all"), violations=[])


def test_a_port_whose_requests_are_all_withdrawn_is_warned_of(tool):
    result = tool.analyze(wave(AXI_READ, "arvalid . 1 . 1 . 1 . \n arready ."))
    check(only(result["ports"]), withdrawn=3)
    assert any(text.startswith("3 requests are withdrawn") for text in result["warnings"])
