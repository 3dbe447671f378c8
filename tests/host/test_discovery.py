"""Finding ports, arbiters, clocks and resets from names, widths and behaviour."""

import pytest
from host.tool import by_name, check
from host.waves import Wave, clocked, parse_table

# Two reads, with latencies of 2 and 1.
WISHBONE = parse_table("""
    cyc     . . 1 1 1 . 1 1 . .
    stb     . . 1 1 1 . 1 1 . .
    ack     . . . . 1 . . 1 . .
    we      .
    adr:32  .
    dat:32  .
""")
AXI_LITE = parse_table("""
    arvalid    . . 1 1 . . 1 . . .
    arready    . . . 1 . . 1 . . .
    araddr:32  .
    rvalid     . . . . 1 . . 1 . .
    rready     1
    rdata:32   .
    rresp:2    .
    awvalid    .
    awready    1
    awaddr:32  .
    wvalid     .
    wready     1
    wdata:32   .
    bvalid     .
    bready     1
""")
TWO_READS = {"transactions": 2, "bytes": 8, "latency": {"sum": 3}}
STREAM = parse_table("""
    tvalid   . . 1 1 . 1 1 1 . .
    tready   . . . 1 1 1 . 1 1 .
    tdata:8  .
""")
FROM_SLAVE = ("ack", "arready", "rvalid", "rdata", "rresp", "awready", "wready", "bvalid")


def renamed(table, rename):
    def with_width(name):
        role, colon, width = name.partition(":")
        return rename(role) + colon + width

    return {with_width(name): values for name, values in table.items()}


def spelled(table, from_master, from_slave):
    """The table with each role put into one of two patterns, by who drives it."""
    return renamed(table, lambda role: (from_slave if role in FROM_SLAVE else from_master) % role)


def without(table, *roles):
    return {name: values for name, values in table.items() if name.partition(":")[0] not in roles}


def names(result, kind="ports"):
    return sorted(by_name(result[kind]))


@pytest.mark.parametrize("table", [WISHBONE, AXI_LITE], ids=["wishbone", "axi-lite"])
@pytest.mark.parametrize(
    "patterns",
    [
        ("bus_%s", "bus_%s"),
        ("o_bus_%s", "i_bus_%s"),
        ("bus_%s_o", "bus_%s_i"),
        ("bus_%s_out", "bus_%s_in"),
        ("bus_o_%s", "bus_i_%s"),
        ("o_m%s", "i_m%s"),
        ("%s_m0", "%s_m0"),
        ("io_bus_%s", "io_bus_%s"),
        ("bus__%s", "bus__%s"),
        ("bus.%s", "bus.%s"),
        ("bus_req_o.%s", "bus_resp_i.%s"),
        ("bus_m2s.%s", "bus_s2m.%s"),
    ],
    ids="+".join,
)
def test_direction_marks_and_scopes_do_not_split_a_port(tool, table, patterns):
    check(tool.port(clocked(spelled(table, *patterns))), read=TWO_READS)


@pytest.mark.parametrize(
    "rename",
    [
        lambda role: f"M_AXI_{role.upper()}",
        lambda role: "io_axi_" + role.replace("valid", "_valid").replace("ready", "_ready"),
        lambda role: "dBus" + role.capitalize(),
    ],
    ids=["upper-case", "split-channels", "camel-case"],
)
def test_letter_case_and_separators_do_not_matter(tool, rename):
    check(tool.port(clocked(renamed(AXI_LITE, rename))), protocol="axi-lite", read=TWO_READS)


@pytest.mark.parametrize("scope", ["a<b>c", "lane(3)", "g_tile[2]", "__u__core_", "$unit"])
def test_a_scope_keeps_its_spelling_in_a_ports_name(tool, scope):
    check(tool.port(clocked(WISHBONE, f"{scope}.wb_")), name=f"tb.{scope}.wb")


def test_i_and_d_can_mean_instruction_and_data(tool):
    wave = clocked(WISHBONE, "i_").drive("tb.d_", WISHBONE | {"we": [1]})
    ports = by_name(tool.analyze(wave)["ports"])
    assert sorted(ports) == ["tb.d", "tb.i"]
    check(ports, **{"tb.i": {"read": TWO_READS}, "tb.d": {"write": TWO_READS}})


def test_structs_of_channels_with_ready_in_the_opposite_one(tool):
    def requests(last):
        return f"""
            ar_valid    . 1 . . . .
            ar.addr:32  .
            ar.len:8    {last - 2}
            ar.size:3   2
            r_ready     1
        """

    def responses(last):
        valid = [0, 0] + [1] * (last - 1) + [0]
        return {"ar_ready": [1], "r_valid": valid, "r.last": [0] * last + [1], "r.data:32": [0]}

    wave = Wave().clock("tb.clk", 6)
    for index, last in enumerate([2, 4]):
        wave.drive(f"tb.slv_req_i.[{index}].", requests(last))
        wave.drive(f"tb.slv_resp_o.[{index}].", responses(last))
    ports = sorted(tool.analyze(wave)["ports"], key=lambda port: port["name"])
    assert [(port["protocol"], port["read"]["bytes"]) for port in ports] == [
        ("axi", 4),
        ("axi", 12),
    ]


def test_packed_ports_share_one_set_of_vectors(tool):
    trace = """
        arvalid:3  . 1 4 . . .
        arready:3  7
        arlen:24   010000
        arsize:9   042        # 1, 0 and 2
        araddr:96  .
        rvalid:3   . . 1 4 4 .
        rready:3   7
        rlast:3    . . 1 . 4 .
        rdata:96   .
    """
    ports = by_name(tool.analyze(clocked(trace, "s_axi_"))["ports"])
    assert sorted(ports) == ["tb.s_axi[0]", "tb.s_axi[1]", "tb.s_axi[2]"]
    reads = [ports[name]["read"] for name in sorted(ports)]
    assert [(read["beats"], read["bytes"]) for read in reads] == [(1, 4), (0, 0), (2, 4)]


def test_packed_ahb_ports_have_two_bits_of_htrans_each(tool):
    trace = """
        htrans:4  . 2 8 8 . .
        hready:2  3
        hwrite:2  2
        hsize:6   0a
        haddr:64  .
    """
    ports = by_name(tool.analyze(clocked(trace, "src_"))["ports"])
    check(ports, **{"tb.src[0]": {"read": {"bytes": 4}}, "tb.src[1]": {"write": {"bytes": 4}}})


@pytest.mark.parametrize(
    "selects",
    [
        "psel_uart  . 1 1 . . . . .\npsel_timer  . . . 1 1 1 1 .",
        "uart_psel  . 1 1 . . . . .\ntimer_psel  . . . 1 1 1 1 .",
        "psel0      . 1 1 . . . . .\npsel1       . . . 1 1 1 1 .",
        "psel:2     . 1 1 2 2 2 2 .",
    ],
    ids=["suffix", "prefix", "number", "vector"],
)
def test_apb_slaves_share_all_but_their_select(tool, selects):
    shared = """
        penable    . . 1 . 1 . 1 .
        pready     1
        pwrite     .
        paddr:16   .
        prdata:32  .
    """
    ports = tool.analyze(clocked(shared + selects))["ports"]
    assert sorted(port["read"]["transactions"] for port in ports) == [1, 2]


def test_ahb_slaves_share_all_but_their_select(tool):
    shared = parse_table("htrans:2  . 2 2 2 . .\nhready  1\nhsize:3  2\nhaddr:32  .")
    wave = Wave().clock("tb.clk", 6)
    wave.drive("tb.rom.", shared | {"hsel": [0, 1, 0]})
    wave.drive("tb.ram.", shared | {"hsel": [0, 0, 1, 1, 0]})
    ports = by_name(tool.analyze(wave)["ports"])
    check(ports, **{"tb.rom": {"read": {"beats": 1}}, "tb.ram": {"read": {"beats": 2}}})


def test_copies_fold_under_the_most_complete(tool):
    writes = [name.partition(":")[0] for name in AXI_LITE if name.startswith(("aw", "w", "b"))]
    wave = clocked(without(AXI_LITE, "rresp"), "mem_")
    wave.drive("tb.soc.cpu.m_axi_", AXI_LITE)
    wave.drive("tb.soc.cpu.fetch.m_axi_", without(AXI_LITE, *writes))
    wave.drive("tb.ram.s_axi_", without(AXI_LITE, "araddr", "rresp") | {"araddr:12": [0]})
    port = tool.port(wave)
    check(port, name="tb.soc.cpu.m_axi", read=TWO_READS)
    assert sorted(port["aliases"]) == ["tb.mem", "tb.ram.s_axi", "tb.soc.cpu.fetch.m_axi"]


def test_copies_are_compared_at_clock_edges_not_by_their_changes(tool):
    wave = clocked(STREAM, "a_").drive("tb.sink.", STREAM)
    _, changes = wave.signals["tb.a_tvalid"]
    wave.add("tb.sink.tvalid", [(0, 0), (1, 1), (2, 0), *((t + 300, v) for t, v in changes[1:])])
    check(tool.port(wave), name="tb.a", aliases=["tb.sink"])


def test_one_copys_cyc_may_be_anothers_stb(tool):
    wave = clocked(without(WISHBONE, "cyc"), "mem_").drive("tb.ram.wb_", without(WISHBONE, "stb"))
    check(tool.port(wave), name="tb.mem", aliases=["tb.ram.wb"], read=TWO_READS)


def test_a_checkers_copy_completes_a_port_but_does_not_name_it(tool):
    wave = clocked(WISHBONE, "cache_").drive("tb.monitor.io_", WISHBONE | {"err": WISHBONE["ack"]})
    check(tool.port(wave), name="tb.cache", read={"errors": 2})


def test_a_last_beside_a_first_does_not_make_axi_lite_a_burst_port(tool):
    framing = {name: [0] for name in ["r_first", "r_last", "w_first", "w_last"]}
    check(tool.port(clocked(AXI_LITE | framing, "bus_")), protocol="axi-lite", read=TWO_READS)


def test_the_systems_clock_and_reset_come_before_other_parts(tool):
    wave = Wave().clock("tb.por_clk", 10).clock("tb.sys_clk", 10).drive("tb.shared_", WISHBONE)
    wave.drive("tb.", "cpu_rst  .\nsys_rst  1 .")
    check(tool.port(wave), clock="tb.sys_clk", reset="tb.sys_rst")


def test_ports_that_differ_in_one_cycle_stay_apart(tool):
    other = STREAM | {"tvalid": [*STREAM["tvalid"][:-1], 1]}
    assert names(tool.analyze(clocked(STREAM, "a_").drive("tb.b_", other))) == ["tb.a", "tb.b"]


def test_idle_ports_are_not_taken_for_copies(tool):
    idle = WISHBONE | {"cyc": [0] * 10, "stb": [0], "ack": [0]}
    assert names(tool.analyze(clocked(idle, "a_").drive("tb.b_", idle))) == ["tb.a", "tb.b"]


def test_of_two_clocks_in_a_scope_each_port_takes_the_one_with_its_prefix(tool):
    wave = Wave().clock("fifo.s_clk", 14, 10_000).clock("fifo.m_clk", 10, 14_000)
    wave.drive("fifo.s_axis_", STREAM, 10_000).drive("fifo.m_axis_", STREAM, 14_000)
    ports = by_name(tool.analyze(wave)["ports"])
    check(ports["fifo.s_axis"], clock="fifo.s_clk", cycles=14, stream={"beats": 3})
    check(ports["fifo.m_axis"], clock="fifo.m_clk", cycles=10, stream={"beats": 3})


@pytest.mark.parametrize(("period_ps", "clock"), [(10_000, "tb.clk_a"), (14_300, "tb.clk_b")])
def test_where_names_fail_a_port_takes_the_clock_that_it_changes_with(tool, period_ps, clock):
    busy = {name: values * 10 for name, values in STREAM.items()}
    wave = Wave().clock("tb.clk_a", 143, 10_000).clock("tb.clk_b", 100, 14_300)
    check(tool.port(wave.drive("tb.video_", busy, period_ps)), clock=clock, stream={"beats": 30})


def test_a_clock_may_be_in_an_outer_scope_or_carry_another_ports_prefix(tool):
    wave = Wave().clock("tb.s_axi_aclk", 10).drive("tb.core.unit.m_axis_", STREAM)
    check(tool.port(wave), clock="tb.s_axi_aclk", cycles=10)


def test_copies_on_a_gated_and_a_free_clock_are_measured_on_the_free_one(tool):
    wave = Wave().clock("tb.core.clk_i", 20).drive("tb.core.data_", WISHBONE)
    wave.clock("tb.core.lsu.clk", 10).drive("tb.core.lsu.data_", WISHBONE)
    check(tool.port(wave), cycles=20, read=TWO_READS)


def test_a_clock_enable_is_not_the_clock(tool):
    wave = Wave().clock("tb.sys_clk", 10).drive("tb.wb_", WISHBONE)
    wave.drive("tb.", {"clk_en": [0, 1], "wb_clk_en": [0, 1, 0, 1], "clk_count:4": [0, 1, 2]})
    check(tool.port(wave), clock="tb.sys_clk", cycles=10)


@pytest.mark.parametrize("name", ["rst", "rst_n", "reset", "resetn", "i_reset", "rst_ni", "nRST"])
@pytest.mark.parametrize("active", [0, 1])
def test_a_resets_polarity_comes_from_behaviour_whatever_its_name(tool, name, active):
    wave = clocked(WISHBONE, "wb_").drive("tb.", {name: [active, active, 1 - active]})
    check(tool.port(wave), reset=f"tb.{name}", cycles=8, reset_cycles=2, read=TWO_READS)


@pytest.mark.parametrize(
    ("levels", "reset_cycles"),
    [(". 1 .", 1), ("1 . . . . 1 .", 2), (".", 0), ("1", 0), ("x 1 .", 2)],
    ids=["late", "repeated", "tied-low", "tied-high", "unknown"],
)
def test_a_reset_may_be_late_repeated_or_never_active(tool, levels, reset_cycles):
    wave = clocked(WISHBONE, "wb_").drive("tb.", f"rst {levels}")
    check(tool.port(wave), reset_cycles=reset_cycles, read=TWO_READS)


def test_a_reset_that_lasts_most_of_the_run_is_active_where_the_port_is_quiet(tool):
    late = {name: [values[0]] * 30 + values for name, values in WISHBONE.items()}
    wave = clocked(late, "wb_").drive("tb.", {"rst": [1] * 30 + [0]})
    check(tool.port(wave), reset_cycles=30, read=TWO_READS)


def test_burst_and_first_are_not_resets(tool):
    wave = clocked(WISHBONE, "wb_").drive("tb.", "burst 1 .\nfirst 1 .\nwb_burst 1 .")
    check(tool.port(wave), reset=None, reset_cycles=0)


@pytest.mark.parametrize(
    ("resets", "chosen"),
    [
        (["rst", "m_rst"], "m_rst"),
        (["rst", "aresetn"], "aresetn"),
        (["soft_reset_req", "cpu_rst", "rst_i"], "rst_i"),
    ],
)
def test_the_ports_own_reset_comes_first_then_the_plainest(tool, resets, chosen):
    table = {name: [1, 1, 0] if name == chosen else [1, 0] for name in resets}
    check(tool.port(clocked(AXI_LITE, "m_").drive("tb.", table)), reset=f"tb.{chosen}")


@pytest.mark.parametrize("pattern", ["m_%s_reg", "m_%s_next", "m_%s_int", "temp_m_%s"])
def test_stray_inner_copies_of_a_signal_do_not_join_the_port(tool, pattern):
    strays = {pattern % "tvalid": [1], pattern % "tdata" + ":8": [0]}
    result = tool.analyze(clocked(STREAM, "m_").drive("tb.", strays))
    shown = [port for port in result["ports"] if not port["inner"]]
    assert [(port["name"], port["stream"]["beats"]) for port in shown] == [("tb.m", 3)]


def test_a_grant_called_sel_is_not_the_byte_select(tool):
    table = spelled(WISHBONE, "wbm0_%s_i", "wbm0_%s_o") | {"wbm0_sel_i:4": [3], "wbm0_sel": [1]}
    check(tool.port(clocked(table)), read={"transactions": 2, "bytes": 4})


def test_a_request_and_grant_alone_are_not_obi(tool):
    result = tool.analyze(clocked("req_i  . 1 1 .\ngnt_o  . . 1 ."))
    assert names(result) == []


def test_the_channels_of_a_port_are_not_listed_again_as_streams(tool):
    table = renamed(
        AXI_LITE, lambda role: role.replace("valid", "_valid").replace("ready", "_ready")
    )
    assert names(tool.analyze(clocked(table, "m_"))) == ["tb.m"]


@pytest.mark.parametrize(
    ("grant", "request_"),
    [
        ("gnt", "req"),
        ("grant", "request"),
        ("gnt_o", "req_i"),
        ("o_grant", "i_req"),
        ("HGRANT", "HBUSREQ"),
        ("bus_grant", "bus_req"),
    ],
)
def test_a_grant_finds_its_request(tool, grant, request_):
    wave = clocked(f"{request_}:2  . 3 3 2 2 .\n{grant}:2  . . 1 . 2 .\nirq_req:2  3")
    check(tool.arbiter(wave), masters=[{"wait_cycles": 1}, {"wait_cycles": 3}])


@pytest.mark.parametrize(("masters", "bits"), [(2, 1), (3, 2), (4, 2), (5, 3)])
def test_a_grant_just_wide_enough_to_number_its_requests_is_encoded(tool, masters, bits):
    trace = f"request:{masters}  . 3 3 2 2 .\ngrant:{bits}  . . . . 1 1"
    wave = clocked(trace, "rr_").drive("tb.arbiter.", trace)
    waited = [{"owned_cycles": 4, "wait_cycles": 0}, {"owned_cycles": 2, "wait_cycles": 3}]
    check(tool.arbiter(wave), masters=waited + [{"owned_cycles": 0}] * (masters - 2))
    tool.output("ports", wave, "--write-config", "found.yaml")
    assert tool.analyze(wave, "--config", "found.yaml") == tool.analyze(wave)


def test_a_grant_from_downstream_is_not_an_encoded_one(tool):
    wave = clocked("req_i:2  . 3 3 2 2 .\ngnt_o:2  . . 1 . 2 .\ngnt_i  . . 1 . 1 .")
    check(tool.arbiter(wave), name="tb.gnt_o")


@pytest.mark.parametrize("pattern", ["%s_nodes", "%s_idx", "last_%s", "%s_mask"])
def test_an_arbiters_inner_state_is_no_arbiter(tool, pattern):
    wave = clocked(f"{pattern % 'req'}:3  . 7 7 .\n{pattern % 'gnt'}:3  . 3 5 .")
    assert names(tool.analyze(wave), "arbiters") == []


def test_status_bits_that_end_in_grant_are_inner(tool):
    trace = "cache_io_client_0_perf_grant  . 1 .\ncache_io_client_1_perf_grant  . 1 ."
    check(tool.arbiter(clocked(trace)), inner=True)


def test_copies_of_an_arbiter_fold(tool):
    wave = clocked("req:2  . 3 3 2 2 .\ngnt:2  . . 1 . 2 .", "bus_")
    wave.drive("tb.arbiter.", "req_i:2  . 3 3 2 2 .\ngnt_o:2  . . 1 . 2 .")
    assert len(tool.arbiter(wave)["aliases"]) == 1


def test_a_strobe_with_no_acknowledge_is_a_near_miss_that_says_what_it_lacks(tool):
    wave = clocked(without(WISHBONE, "ack"), "uart_")
    assert names(tool.analyze(wave)) == []
    for command in ("ports", "analyze"):
        done = tool.run(command, wave)
        lines = (done.stdout + done.stderr).lower().splitlines()
        assert any("tb.uart" in line and "ack" in line for line in lines), command


def test_chi_is_said_not_to_be_covered(tool):
    trace = """
        txreqflitpend  . 1 . .
        txreqflitv     . . 1 .
        txreqflit:117  .
        txreqlcrdv     1 . . .
        rxrspflitv     . . . 1
        rxrspflit:51   .
        rxrsplcrdv     1 . . .
    """
    done = tool.run("analyze", clocked(trace, "rn_"))
    assert "CHI" in done.stdout + done.stderr
