"""Links and parents in random fabrics, against the model that made them."""

import os
from collections import Counter

import pytest
from host.fabric.model import random_fabric
from host.waves import Wave

SEEDS = range(int(os.environ.get("FABRIC_SEEDS", "8")))


@pytest.mark.parametrize("seed", SEEDS)
def test_98_percent_of_parents_are_right_and_no_link_is_invented(tool, seed):
    world = random_fabric(seed)
    children = [each for each in world.transactions() if each.parent]
    rows = {row["number"]: row for row in tool.rows(world.wave())}
    keys = {number: (row["port"], row["direction"], row["end_ps"]) for number, row in rows.items()}
    found = {keys[number]: keys.get(row["parent"]) for number, row in rows.items()}
    right = sum(found[child.key()] == child.parent.key() for child in children)
    wrong = sum(parent is not None for parent in found.values()) - right

    links = tool.analyze("run.vcd")["fabric"]["links"]
    expected = Counter((child.parent.port.path, child.port.path) for child in children)
    assert {(link["from"], link["to"]) for link in links} == set(expected)
    assert right >= 0.98 * len(children) and wrong <= 0.002 * len(children), (
        right,
        wrong,
        len(children),
    )


@pytest.mark.parametrize(("answered", "left_open"), [(60, 90), (40_000, 3)])
def test_parents_in_a_log_with_many_left_open_or_too_long_to_hold(tool, answered, left_open):
    """A register slice, with a read every eight cycles."""
    cycles, wave = 8 * (answered + left_open + 1), Wave()
    wave.clock("tb.clk", cycles)
    for prefix, asks, answers in [("tb.up_", 1, 6), ("tb.down_", 2, 5)]:
        table = {
            "arvalid": [int(at % 8 == asks and at < cycles - 8) for at in range(cycles)],
            "araddr:24": [at // 8 * 4 for at in range(cycles)],
            "rvalid": [int(at % 8 == answers and at < 8 * answered) for at in range(cycles)],
            "rdata:32": [0],
        }
        wave.drive(prefix, table)
    rows = {row["number"]: row for row in tool.rows(wave)}
    children = [row for row in rows.values() if row["port"] == "tb.down"]
    assert len(children) == answered + left_open
    assert [rows[row["parent"]]["address"] for row in children] == [
        row["address"] for row in children
    ]
