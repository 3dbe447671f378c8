"""Short recordings of every protocol with random values, as seeds for the fuzzers."""

import random

from readers.recording import Recording

SIGNALS = {
    "axi": "arvalid arready arid:2 araddr:32 arlen:2 rvalid rready rid:2 rdata:8 rlast rresp:2 "
    "awvalid awready awlen:2 wvalid wready wdata:16 wstrb:2 wlast bvalid bready",
    "packed": "s_arvalid:2 s_arready:2 s_araddr:16 s_rvalid:2 s_rready:2 s_rdata:16",
    "ahb": "htrans:2 hsel hready hwrite hsize:3 haddr:12 hresp hwdata:8 hrdata:8",
    "apb": "psel penable pready pwrite paddr:8 pwdata:8 prdata:8 pslverr",
    "wishbone": "wb_cyc wb_stb wb_ack wb_err wb_stall wb_we wb_sel:2 wb_adr:8 wb_dat_o:16",
    "obi": "d_req d_gnt d_rvalid d_addr:8 d_we d_be:2 d_wdata:16 d_rdata:16",
    "tilelink": "a_valid a_ready a_opcode:3 a_size:2 a_source:2 a_address:8 a_mask:2 a_data:16 "
    "d_valid d_ready d_opcode:3 d_size:2 d_source:2 d_data:16",
    "avalon": "read write waitrequest readdatavalid address:8 burstcount:2 readdata:8 writedata:8",
    "stream": "a_tvalid a_tready a_tdata:16 a_tkeep:2 a_tlast b_valid b_ready req:3 gnt:3",
}


def bus_recording(protocol, cycles=16):
    chance = random.Random(protocol)
    declared = [word.partition(":") for word in ["clk", "rst", *SIGNALS[protocol].split()]]
    widths = [int(width or 1) for _, _, width in declared]
    steps = []
    for cycle in range(cycles):
        changes = {
            signal: f"{chance.getrandbits(width):0{width}b}"
            for signal, width in enumerate(widths)
            if cycle == 0 or chance.random() < 0.4
        }
        steps.append((10 * cycle, changes | {0: "1", 1: "1" if cycle < 2 else "0"}))
        steps.append((10 * cycle + 5, {0: "0"}))
    return Recording(widths, steps, names=[name for name, _, _ in declared])
