`default_nettype none

// An AXI port that cocotb drives from both ends, watched by probe 1 of a profiler. Probe 0 sees an
// idle port. The waveform, port.vcd, has what the analyser needs to cut the same windows.
module probe_bench #(
    parameter MASTERS  = 1,
    parameter COUNTERS = 1,
    parameter WAITS    = 0,
    parameter WIDTH    = 32
) (
    input  wire        clk_i, rst_ni,
    input  wire        grant_i, request_i, read_i,
    output wire        window_o, irq_o,

    input  wire        psel_i, penable_i, pwrite_i,
    input  wire [11:0] paddr_i,
    input  wire [31:0] pwdata_i,
    input  wire [3:0]  pstrb_i,
    output wire [31:0] prdata_o,
    output wire        pready_o, pslverr_o,

    input  wire        axi_arvalid, axi_arready, axi_rvalid, axi_rready, axi_rlast,
    input  wire        axi_awvalid, axi_awready, axi_wvalid, axi_wready,
    input  wire        axi_bvalid, axi_bready,
    input  wire [7:0]  axi_wstrb,
    // verilator lint_off UNUSEDSIGNAL
    input  wire [1:0]  axi_arid, axi_rid, axi_awid, axi_bid, axi_arburst, axi_awburst,
    input  wire [2:0]  axi_arsize, axi_awsize,
    input  wire [7:0]  axi_arlen, axi_awlen,
    input  wire [15:0] axi_araddr, axi_awaddr,
    input  wire [63:0] axi_rdata, axi_wdata,
    input  wire        axi_wlast
    // verilator lint_on UNUSEDSIGNAL
);
    wire [79:0] probe;

    bm_axi_probe #(.DATA_WIDTH(64)) u_probe (
        .clk_i(clk_i), .rst_ni(rst_ni),
        .arvalid_i(axi_arvalid), .arready_i(axi_arready),
        .rvalid_i(axi_rvalid), .rready_i(axi_rready), .rlast_i(axi_rlast),
        .awvalid_i(axi_awvalid), .awready_i(axi_awready),
        .wvalid_i(axi_wvalid), .wready_i(axi_wready), .wstrb_i(axi_wstrb),
        .bvalid_i(axi_bvalid), .bready_i(axi_bready), .probe_o(probe)
    );

    bm_profiler_apb #(
        .MASTERS(MASTERS), .COUNTERS(COUNTERS), .WAITS(WAITS), .WIDTH(WIDTH), .PROBES(2)
    ) u_profiler (
        .clk_i(clk_i), .rst_ni(rst_ni), .grant_i(grant_i), .request_i(request_i),
        .probe_i({probe, 80'd0}), .read_i(read_i), .window_o(window_o), .irq_o(irq_o),
        .psel_i(psel_i), .penable_i(penable_i), .pwrite_i(pwrite_i), .paddr_i(paddr_i),
        .pwdata_i(pwdata_i), .pstrb_i(pstrb_i), .prdata_o(prdata_o), .pready_o(pready_o),
        .pslverr_o(pslverr_o)
    );

    initial begin
        $dumpfile("port.vcd");
        $dumpvars(1, probe_bench);
    end
endmodule

`default_nettype wire
