"""Streams and arbiters against seeded random levels, counted straight from the definitions."""

import random
from itertools import groupby

import pytest
from host.tool import check
from host.waves import clocked

CYCLES = 3000
WINDOW = 400
SPANS = [range(CYCLES)[first : first + WINDOW] for first in range(0, CYCLES, WINDOW)]


def runs(rng, width):
    """Random values, each held for a while, since unchanging cycles are measured in one step."""
    values = []
    while len(values) < CYCLES:
        values += [rng.getrandbits(width)] * rng.choice([1, 1, 2, 3, 40])
    return values[:CYCLES]


@pytest.mark.parametrize("seed", range(3))
def test_axi_stream(tool, seed):
    rng = random.Random(seed)
    valid, ready, last, keep = (runs(rng, width) for width in (1, 1, 1, 8))

    def counts(span):
        beats = [cycle for cycle in span if valid[cycle] and ready[cycle]]
        busy = sum(valid[cycle] for cycle in span)
        stream = {
            "beats": len(beats),
            "bytes": sum(keep[cycle].bit_count() for cycle in beats),
            "packets": sum(last[cycle] for cycle in beats),
            "stall_cycles": busy - len(beats),
        }
        return {"cycles": len(span), "busy_cycles": busy, "stream": stream}

    table = {"tvalid": valid, "tready": ready, "tlast": last, "tkeep:8": keep, "tdata:64": [0]}
    port = tool.port(clocked(table), "--window", f"{WINDOW}cycles")
    check(port, **counts(range(CYCLES)), windows=[counts(span) for span in SPANS])


@pytest.mark.parametrize("seed", range(3))
def test_ready_valid(tool, seed):
    rng = random.Random(seed)
    valid, ready = runs(rng, 1), runs(rng, 1)
    beats = sum(map(min, valid, ready))
    port = tool.port(clocked({"valid": valid, "ready": ready, "data:20": [0]}, "in_"))
    check(port["stream"], beats=beats, bytes=3 * beats, stall_cycles=sum(valid) - beats)


@pytest.mark.parametrize("masters", [2, 5, 16])
def test_arbiter(tool, masters):
    rng = random.Random(masters)
    request = runs(rng, masters)
    grant = [1 << owner % masters if owner > 50 else 0 for owner in runs(rng, 8)]

    def waits(master, cycle):
        return (request[cycle] & ~grant[cycle]) >> master & 1

    def counts(master, span):
        return {
            "owned_cycles": sum(grant[at] >> master & 1 for at in span),
            "unrequested_cycles": sum((grant[at] & ~request[at]) >> master & 1 for at in span),
            "wait_cycles": sum(waits(master, at) for at in span),
        }

    def totals(master):
        waiting = [waits(master, at) for at in range(CYCLES)]
        behind = [grant[at] for at in range(CYCLES) if waiting[at]]
        return counts(master, range(CYCLES)) | {
            "longest_wait_cycles": max(sum(run) for _, run in groupby(waiting)),
            "waited_behind": [behind.count(1 << other) for other in range(masters)],
        }

    wave = clocked({f"req:{masters}": request, f"gnt:{masters}": grant})
    check(
        tool.arbiter(wave, "--window", f"{WINDOW}cycles"),
        owned_cycles=sum(map(bool, grant)),
        masters=[totals(master) for master in range(masters)],
        windows=[{"masters": [counts(each, span) for each in range(masters)]} for span in SPANS],
    )
