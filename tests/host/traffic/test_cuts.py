"""Like cycles are decoded together, and a window of one cycle parts them all. Random levels, which
break most rules, must give the same either way."""

import random

import pytest
from host.tool import check
from host.waves import clocked

CYCLES = 1500
PORTS = {
    "axi": """arvalid arready arid:1 araddr:13 arlen:2 arsize:2 rvalid rready rid:1 rlast rresp:2
        awvalid awready awid:1 awaddr:13 awlen:2 wvalid wready wlast wstrb:4 wdata:32
        bvalid bready bid:1 bresp:2""",
    "axi-stream": "tvalid tready tlast tkeep:4 tid:2 tdest:2 tdata:32",
    "ahb": "htrans:2 haddr:8 hwrite hsize:2 hburst:3 hready hresp hwdata:32",
    "apb": "psel penable pready pwrite pslverr paddr:8 pstrb:4 pwdata:32",
    "wishbone": "cyc stb ack err stall we adr:8 sel:4 dat_w:32",
    "obi": "req gnt rvalid rready we addr:8 be:4 wdata:32 rdata:32",
    "avalon": """read write waitrequest readdatavalid address:8 burstcount:2 byteenable:4
        readdata:32""",
    "tilelink": """a_valid a_ready a_opcode:3 a_size:2 a_source:1 a_address:8 a_mask:4 a_data:32
        d_valid d_ready d_opcode:3 d_size:2 d_source:1""",
}


def held(rng, name):
    width, values = int(name.partition(":")[2] or 1), []
    while len(values) < CYCLES:
        is_unknown = len(values) > CYCLES / 2 and rng.random() < 0.1
        values += ["x" if is_unknown else rng.getrandbits(width)] * rng.choice([1, 2, 9, 30, 80])
    return values[:CYCLES]


@pytest.mark.parametrize("protocol", PORTS)
@pytest.mark.parametrize("seed", range(4))
def test_no_figure_depends_on_where_runs_are_cut(tool, protocol, seed):
    rng = random.Random(seed)
    table = {name: held(rng, name) for name in PORTS[protocol].split()}
    wave = clocked(table, "bus_").drive("tb.", {"rst": [1, 1, 0]})
    config = tool.write("pin.yaml", f"ports:\n  - {{name: tb.bus, protocol: {protocol}}}\n")
    whole = tool.port(wave, "--config", config)
    cut = tool.port(wave, "--config", config, "--window", "1cycles")
    assert whole["violations"]
    del whole["windows"]
    if protocol == "tilelink":  # a Put that is answered early is credited with whole later beats
        del whole["write"]["by_id"]
    check(cut, **whole)
