"""AXI is decoded 64 cycles at a time, and no figure may depend on where those are cut."""

import random
from collections import defaultdict

import pytest
from host.protocols.figures import flow
from host.protocols.rule_cases import AXI_READ, AXI_WRITE, CASES
from host.protocols.test_rules import RESET, chosen
from host.tool import check, only
from host.waves import clocked, edge_ps, parse_table

AXI_CASES = [case for case in CASES if case[3] in (AXI_READ, AXI_WRITE)]
LEADS = range(55, 65)


def delayed(text, lead):
    return clocked({name: row[:1] * lead + row for name, row in parse_table(text).items()})


@pytest.mark.parametrize("case", AXI_CASES, ids=[case[0] for case in AXI_CASES])
def test_a_breach_is_found_once_wherever_it_falls(tool, case):
    rule, side, cycle, diagram, rows = case
    for lead in LEADS:
        port = tool.port(delayed(RESET + diagram + chosen(rows, 0), lead), "--rules", "all")
        found = only(port["violations"])
        check(found, rule=rule, side=side, count=1, first_ps=edge_ps(lead + cycle))


@pytest.mark.parametrize("lead", LEADS)
def test_an_early_answer_and_a_withdrawal(tool, lead):
    trace = """
        #         0 1 2 3 4 5 6 7 8 9 a
        arvalid   . 1 1 1 1 1 . 1 1 . .
        arready   . . . . . 1 .
        araddr:16 . 8 8 8 8 8 . c c .
        rvalid    . . . 1 .
        rready    1
        rdata:32  .
    """
    port = tool.port(delayed(trace, lead))
    check(port, withdrawn=1, busy_cycles=3 + 2, outstanding={"peak": 1, "sum": 3 + 2})
    check(port["read"], **flow([2], beats=1, size=4), cycle_split={"moved": 1, "refused": 2 + 2})
    assert [(row["outcome"], row["address"]) for row in tool.rows("run.vcd")] == [
        ("completed", 0x8),
        ("withdrawn", 0xC),
    ]


@pytest.mark.parametrize("write", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_long_bursts_with_stalls_and_pauses(tool, seed, write):
    rng = random.Random(seed)
    ask, data = ("aw", "w") if write else ("ar", "r")
    names = f"{ask}valid {ask}len:8 {data}valid {data}ready {data}last {data}data:32"
    rows = {name: [] for name in (names + " wstrb:4 bvalid" * write).split()}
    bins, latencies, size = defaultdict(int), [], 0

    def cycle(kind, **high):
        bins[kind] += 1
        for name, row in rows.items():
            row.append(high.get(name.partition(":")[0], 0))

    for length in rng.choices([1, 2, 63, 64, 65, 130, 256], k=12):
        cycle("idle")
        start, strobes = len(rows[ask + "valid"]), 15
        cycle("paused" if write else "waiting", **{ask + "valid": 1, ask + "len": length - 1})
        for beat in range(length):
            for _ in range(rng.choice([0] * 20 + [1, 70])):
                cycle("paused" if write or beat else "waiting")
            strobes = rng.getrandbits(4) if write and rng.random() < 0.1 else strobes
            offer = {data + "valid": 1, data + "last": int(beat == length - 1), "wstrb": strobes}
            for _ in range(rng.choice([0] * 20 + [1, 2, 70])):
                cycle("stalled", **offer)
            cycle("moved", **offer, **{data + "ready": 1})
            size += strobes.bit_count()
        if write:
            cycle("waiting", bvalid=1)
        latencies.append(len(rows[ask + "valid"]) - 1 - start)

    port = tool.port(clocked(rows))
    own = port["write" if write else "read"]
    check(port, violations=[], busy_cycles=sum(latencies) + len(latencies))
    check(own, **flow(latencies, bins["moved"], size), cycle_split=dict(bins))
    assert own["latency"]["parts"]["backpressure"] == (0 if write else bins["stalled"])
