"""The AXI probe. Tests that save windows.json are compared with the analyser afterwards."""

import json
import random
from pathlib import Path

import cocotb
from cocotb.triggers import Combine, RisingEdge
from cocotbext.axi import AxiBus, AxiMaster, AxiRam

from profiler import registers as reg
from profiler.bench import Bench
from profiler.ports import stall_at_random

FIGURES = (
    "reads", "read_beats", "read_latency", "writes", "write_beats", "write_latency",
    "write_bytes", "busy",
)  # fmt: skip
NOTHING = dict.fromkeys(FIGURES, 0)
HANDSHAKES = [
    f"{channel}{role}" for channel in "ar r aw w b".split() for role in ("valid", "ready")
]

AR, AW = "arvalid arready", "awvalid awready"
R, W, B = "rvalid rready", "wvalid wready", "bvalid bready"
LAST = f"{R} rlast"

# name: (the signals that are high in each cycle, the figures worked out from the definitions)
SCRIPTS = {
    "waiting to be accepted is latency": (
        ["arvalid", "arvalid", AR, "", R, "rvalid rlast", LAST],
        {"reads": 1, "read_beats": 2, "read_latency": 6, "busy": 7}),
    "overlapping reads": (
        [AR, AR, "arvalid", f"{AR} {LAST}", LAST, "", LAST],
        {"reads": 3, "read_beats": 3, "read_latency": 3 + 3 + 4, "busy": 7}),
    "an answer in the cycle of the request": (
        [f"{AR} {LAST}"],
        {"reads": 1, "read_beats": 1, "busy": 1}),
    "a withdrawn request is busy but no transaction": (
        ["arvalid", "arvalid", "", AR, LAST],
        {"reads": 1, "read_beats": 1, "read_latency": 1, "busy": 4}),
    "data before ARREADY opens the read for good": (
        ["arvalid", f"arvalid {R}", "", LAST],
        {"reads": 1, "read_beats": 2, "read_latency": 3, "busy": 4}),
    "W before AW starts nothing": (
        [W, W, "", AW, "bvalid", B],
        {"writes": 1, "write_beats": 2, "write_bytes": 6, "write_latency": 2, "busy": 3}),
    "B before AWREADY": (
        [f"awvalid {W}", "awvalid", f"awvalid {B}", "awvalid", AW, f"{AW} {W}", B],
        {"writes": 2, "write_beats": 2, "write_bytes": 6, "write_latency": 2 + 1, "busy": 5}),
    "a read and a write share busy cycles": (
        [f"{AR} {AW} {W}", B, LAST],
        {"reads": 1, "read_beats": 1, "read_latency": 2, "writes": 1, "write_beats": 1,
         "write_bytes": 3, "write_latency": 1, "busy": 3}),
    "responses with no request end nothing": (
        [LAST, B],
        {"read_beats": 1}),
}  # fmt: skip

case = cocotb.test(timeout_time=5, timeout_unit="ms")


async def start(dut):
    for signal in dut:
        if signal._name.startswith("axi_"):
            signal.value = 0
    bench = await Bench.start(dut)
    await bench.start_polled_mode()
    await bench.cycles(4)
    return bench


async def read_probe(bench, probe=1):
    base = reg.PROBE + probe * reg.PROBE_STRIDE
    return {name: await bench.read(base + 4 * n) for n, name in enumerate(FIGURES)}


async def end_window(bench):
    await bench.poll()
    return await read_probe(bench)


async def play(dut, cycles):
    dut.axi_wstrb.value = 0b1001_0010
    dut.axi_wlast.value = 1
    for high in [*cycles, ""]:
        await RisingEdge(dut.clk_i)
        for name in [*HANDSHAKES, "rlast"]:
            getattr(dut, f"axi_{name}").value = name in high.split()


def save(windows):
    Path("windows.json").write_text(json.dumps(windows))


@case
async def scripted_traffic(dut):
    bench = await start(dut)
    windows = []
    for name, (cycles, figures) in SCRIPTS.items():
        await play(dut, cycles)
        windows.append(await end_window(bench))
        assert windows[-1] == NOTHING | figures, name
        assert await read_probe(bench, 0) == NOTHING
    save(windows)


def connect_master_and_memory(dut):
    bus = AxiBus.from_prefix(dut, "axi")
    master, memory = AxiMaster(bus, dut.clk_i), AxiRam(bus, dut.clk_i, size=2**16)
    stall_at_random(master)
    stall_at_random(memory)
    return master


@case
async def random_bursts(dut):
    bench = await start(dut)
    master = connect_master_and_memory(dut)
    windows = []
    for _ in range(6):
        # One transfer to a 4 KiB page, so that each is one burst.
        places = [
            (4096 * page + random.randrange(64), random.randint(1, 120)) for page in range(12)
        ]
        count = random.randint(1, 11)
        reads = [master.read(address, size) for address, size in places[:count]]
        writes = [master.write(address, bytes(size)) for address, size in places[count:]]
        await Combine(*map(cocotb.start_soon, reads + writes))
        window = await end_window(bench)
        assert (window["reads"], window["writes"]) == (len(reads), len(writes))
        assert window["write_bytes"] == sum(size for _, size in places[count:])
        windows.append(window)
    save(windows)


@case
async def random_handshakes(dut):
    """Traffic that bends every rule. Each window ends with enough responses to leave none open."""
    bench = await start(dut)
    windows = []
    for _ in range(12):
        chances = {name: random.uniform(0.2, 0.9) for name in [*HANDSHAKES, "rlast"]}
        noise = [
            " ".join(name for name, chance in chances.items() if random.random() < chance)
            for _ in range(40)
        ]
        await play(dut, noise + [f"{LAST} {B}"] * len(noise))
        windows.append(await end_window(bench))
    assert sum(window["read_latency"] for window in windows) > 0
    save(windows)


@case
async def a_transaction_that_spans_an_event_loses_nothing(dut):
    bench = await start(dut)
    traffic = cocotb.start_soon(play(dut, ["arvalid"] * 5 + [AR] + [""] * 94 + [LAST]))
    await bench.cycles(20)
    first = await end_window(bench)
    await traffic
    second = await end_window(bench)
    assert (first["reads"], second["reads"]) == (0, 1)
    assert first["read_latency"] + second["read_latency"] == 100
    assert first["busy"] + second["busy"] == 101


@case
async def sums_saturate_at_eight_bits(dut):
    bench = await start(dut)
    await play(dut, [AR] * 3 + [W] * 90 + [LAST] * 3)
    window = await end_window(bench)
    assert (window["read_latency"], window["write_bytes"]) == (255, 255)
    assert (window["reads"], window["write_beats"]) == (3, 90)
    assert await end_window(bench) == NOTHING


@case
async def too_many_open_transactions_spoil_the_latency_visibly(dut):
    bench = await start(dut)
    await play(dut, [AR] * 4096)
    assert (await end_window(bench))["read_latency"] == bench.greatest
