"""Who starves whom, and where the time goes."""

from host.tool import by_name, check
from host.waves import Wave, clocked, parse_table


def shared_bus(trace, copies=1):
    """Wishbone masters cpu and dma, from their CYC and ACK, behind an arbiter with `gnt`."""
    rows = {name: values * copies for name, values in parse_table(trace).items()}
    requests = [cpu | dma << 1 for cpu, dma in zip(rows["cpu_cyc"], rows["dma_cyc"], strict=True)]
    wave = clocked(rows | {"req:2": requests})
    for name in ("cpu", "dma"):
        wave.drive(f"tb.{name}_", {"stb": rows[f"{name}_cyc"], "adr:32": [0], "dat:32": [0]})
    return wave


CONTENDED = """
    #        0 1 2 3 4 5 6 7 8 9 a b
    dma_cyc  . 1 1 1 1 1 1 1 . . . .
    dma_ack  . . . 1 . 1 . 1 . . . .
    cpu_cyc  . . 1 1 1 1 1 1 1 1 1 .
    cpu_ack  . . . . . . . . . . 1 .
    gnt:2    . . 2 2 2 2 2 2 . 1 1 .
"""
PARKED = """
    #        0 1 2 3 4 5 6 7 8 9 a b
    dma_cyc  . 1 1 . . . . . . . . .
    dma_ack  . . 1 . . . . . . . . .
    cpu_cyc  . . . . . . . . . 1 1 .
    cpu_ack  . . . . . . . . . . 1 .
    gnt:2    . 2 2 2 2 2 2 2 2 1 1 .
"""


def test_masters_are_named_after_the_port_whose_request_is_their_line(tool):
    masters = [{"name": "cpu", "port": "tb.cpu"}, {"name": "dma", "port": "tb.dma"}]
    check(tool.arbiter(shared_bus(CONTENDED)), masters=masters)


def test_the_buses_cycles_split_four_ways(tool):
    split = tool.arbiter(shared_bus(CONTENDED))["cycle_split"]
    assert split == {"data": 4, "owned_without_data": 4, "dead": 2, "idle": 2}


def test_a_finding_says_who_waited_behind_whom_with_its_evidence(tool):
    wave = shared_bus(CONTENDED, copies=50)
    finding = next(each for each in tool.analyze(wave)["findings"] if each.startswith("cpu"))
    for evidence in ["58%", "behind dma", "7 cycles", "30 ns"]:
        assert evidence in finding
    table = tool.output("analyze", wave)
    assert table.index("behind dma") < table.index("MB/s")


def test_a_parked_grant_is_called_that(tool):
    result = tool.analyze(shared_bus(PARKED, copies=50))
    masters = [{"parked_cycles": 0}, {"parked_cycles": 6 * 50, "unrequested_cycles": 6 * 50}]
    check(result, arbiters=[{"masters": masters}])
    assert any("parked" in each and "dma" in each for each in result["findings"])


def test_whether_a_grant_is_parked_cannot_be_told_without_its_port(tool):
    arbiter = tool.arbiter(clocked("req:2  . 1 . . 2 2\ngnt:2  . 1 1 1 . 2"))
    check(arbiter, cycle_split=None)
    check(arbiter["masters"][0], unrequested_cycles=2, parked_cycles=None)


def test_a_reads_latency_splits_into_its_four_parts(tool):
    trace = """
        #         0 1 2 3 4 5 6 7 8 9 a b c
        arvalid   . 1 1 1 . . . . . . . . .
        arready   . . . 1 . . . . . . . . .
        arlen:8   3
        rvalid    . . . . . . . 1 1 1 1 1 .
        rready    1 1 1 1 1 1 1 1 . 1 1 1 1
        rlast     . . . . . . . . . . . 1 .
        rdata:32  .
    """
    parts = tool.port(clocked(trace))["read"]["latency"]["parts"]
    check(parts, accept=2, backpressure=1)
    assert parts["response"] + parts["transfer"] == 7
    assert min(parts["response"], parts["transfer"]) == 3


def crossbar():
    def port(arvalid, arready, rvalid):
        return f"arvalid {arvalid}\narready {arready}\nrvalid {rvalid}\nrready 1\nrdata:32 ."

    wave = Wave().clock("tb.clk", 9)
    wave.drive("tb.xbar.s00_axi_", port(". 1 1 1 1 1 1 .", ". . . . . . 1 .", ". . . . . . . 1 ."))
    wave.drive("tb.xbar.s01_axi_", port(". 1 1 1 .", "1", ". . 1 1 1 ."))
    return wave


def test_with_no_arbiter_in_sight_siblings_that_moved_data_are_inferred(tool):
    ports = by_name(tool.analyze(crossbar())["ports"])
    overlap = {"port": "tb.xbar.s01_axi", "cycles": 3, "inferred": True}
    check(ports["tb.xbar.s00_axi"], waited_while=[overlap])


def test_viewer_files_open_the_dump_at_the_slowest_transaction(tool):
    tool.output("analyze", crossbar(), "--gtkwave", "slow.gtkw", "--surfer", "slow.sucl")
    for name in ("slow.gtkw", "slow.sucl"):
        text = tool.read(name)
        assert "tb.xbar.s00_axi_arvalid" in text
        assert "tb.xbar.s00_axi_rdata" in text
        assert "20000" in text
    assert "run.vcd" in tool.read("slow.gtkw")
