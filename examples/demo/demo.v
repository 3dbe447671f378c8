`timescale 1ns / 1ps
`default_nettype none
// Four masters share one memory over Wishbone, and the display sends what it reads to a panel
// over AXI-Stream. Nothing here is written for busmeter, which only reads the dump.
//
//   +dump=FILE  where the waveform goes
//   +seed=N     varies the traffic
//   +quiet      keeps the DMA engine and the network idle
module demo;
    localparam CYCLES = 20000;

    reg         clk = 1'b0;
    reg         rst_n = 1'b0;
    reg  [15:0] seed;
    reg         quiet;

    wire        cpu_cyc, dma_cyc, display_cyc, network_cyc, memory_cyc;
    wire        cpu_we,  dma_we,  display_we,  network_we,  memory_we;
    wire [11:0] cpu_adr, dma_adr, display_adr, network_adr, memory_adr;
    wire [31:0] cpu_dat, dma_dat, display_dat, network_dat, memory_dat;
    wire        cpu_ack, dma_ack, display_ack, network_ack, memory_ack;
    wire [31:0] read_data;
    wire [ 3:0] bus_req, bus_gnt;

    wire        display_has_room;
    wire        pixel_tvalid, pixel_tready, pixel_tlast;
    wire [31:0] pixel_tdata;

    // Short cache-line fills and write-backs, often.
    demo_master #(.BASE(12'h000), .WORDS(4), .PAUSE(8), .JITTER(31), .WRITES(4'b0001)) cpu (
        .clk_i(clk), .rst_ni(rst_n), .seed_i(seed), .enable_i(1'b1),
        .cyc_o(cpu_cyc), .we_o(cpu_we), .adr_o(cpu_adr), .dat_o(cpu_dat),
        .dat_i(read_data), .ack_i(cpu_ack));

    // Long bursts, in which nobody else gets a word in.
    demo_master #(.BASE(12'h400), .WORDS(64), .PAUSE(200), .JITTER(511), .WRITES(4'b0011)) dma (
        .clk_i(clk), .rst_ni(rst_n), .seed_i(seed), .enable_i(!quiet),
        .cyc_o(dma_cyc), .we_o(dma_we), .adr_o(dma_adr), .dat_o(dma_dat),
        .dat_i(read_data), .ack_i(dma_ack));

    // Reads whenever its buffer has room for a burst.
    demo_master #(.BASE(12'h800), .WORDS(16), .PAUSE(2), .JITTER(0), .WRITES(4'b0000)) display (
        .clk_i(clk), .rst_ni(rst_n), .seed_i(seed), .enable_i(display_has_room),
        .cyc_o(display_cyc), .we_o(display_we), .adr_o(display_adr), .dat_o(display_dat),
        .dat_i(read_data), .ack_i(display_ack));

    // Stores a packet now and then.
    demo_master #(.BASE(12'hc00), .WORDS(12), .PAUSE(100), .JITTER(511), .WRITES(4'b1111)) network (
        .clk_i(clk), .rst_ni(rst_n), .seed_i(seed), .enable_i(!quiet),
        .cyc_o(network_cyc), .we_o(network_we), .adr_o(network_adr), .dat_o(network_dat),
        .dat_i(read_data), .ack_i(network_ack));

    assign bus_req = {network_cyc, display_cyc, dma_cyc, cpu_cyc};

    demo_arbiter arbiter (.clk_i(clk), .rst_ni(rst_n), .req_i(bus_req), .gnt_o(bus_gnt));

    assign memory_cyc = |(bus_req & bus_gnt);
    assign {memory_we, memory_adr, memory_dat} =
        bus_gnt[3] ? {network_we, network_adr, network_dat} :
        bus_gnt[2] ? {display_we, display_adr, display_dat} :
        bus_gnt[1] ? {dma_we, dma_adr, dma_dat} :
                     {cpu_we, cpu_adr, cpu_dat};
    assign {network_ack, display_ack, dma_ack, cpu_ack} = bus_gnt & {4{memory_ack}};

    demo_memory memory (
        .clk_i(clk), .rst_ni(rst_n),
        .cyc_i(memory_cyc), .we_i(memory_we), .adr_i(memory_adr), .dat_i(memory_dat),
        .dat_o(read_data), .ack_o(memory_ack));

    demo_scanout scanout (
        .clk_i(clk), .rst_ni(rst_n),
        .push_i(display_ack), .word_i(read_data), .has_room_o(display_has_room),
        .tvalid_o(pixel_tvalid), .tready_i(pixel_tready), .tlast_o(pixel_tlast),
        .tdata_o(pixel_tdata));

    // The panel takes a word in every twelfth cycle.
    reg  [ 3:0] panel_phase = 4'd0;
    wire        unused_by_panel = ^{pixel_tvalid, pixel_tlast, pixel_tdata};

    assign pixel_tready = panel_phase == 4'd11;
    always @(posedge clk) panel_phase <= pixel_tready ? 4'd0 : panel_phase + 4'd1;

    initial forever #2.5 clk = !clk;

    initial begin : run
        reg [8*256-1:0] dump;
        if (!$value$plusargs("dump=%s", dump)) dump = "demo.vcd";
        if (!$value$plusargs("seed=%d", seed)) seed = 16'd1;
        quiet = $test$plusargs("quiet") != 0;
        $dumpfile(dump);
        $dumpvars(0, demo);
        repeat (4) @(negedge clk);
        rst_n = 1'b1;
        repeat (CYCLES) @(negedge clk);
        $finish(0);
    end
endmodule
