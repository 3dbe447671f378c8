`default_nettype none
// The system's tracing: a time base on the undivided clock, and a unit for each core, the arbiter,
// the DMA engine and the display. Each block has 64 bytes of the slot, in the order of the
// constants below; examples/soc/firmware/soc_trace.c has the same list.
module soc_trace (
    input  wire        clk_sys_i,
    input  wire        clk_bus_i,
    input  wire        clk_pixel_i,
    input  wire        rst_ni,

    input  wire        wb_stb_i,
    input  wire        wb_we_i,
    input  wire [11:0] wb_adr_i,
    input  wire [31:0] wb_dat_i,
    output reg  [31:0] wb_dat_o,
    output reg         wb_ack_o,

    // Core 0 is in the low bits.
    input  wire [1:0]  local_write_i,
    input  wire [15:0] local_addr_i,
    input  wire [63:0] local_wdata_i,
    input  wire [1:0]  retire_i,
    input  wire [63:0] retire_insn_i,
    input  wire [63:0] retire_pc_i,
    input  wire [1:0]  retire_intr_i,

    input  wire [3:0]  request_i,
    input  wire [3:0]  grant_i,

    input  wire        dma_start_i,
    input  wire        dma_done_i,
    input  wire [31:0] dma_address_i,
    input  wire [31:0] dma_bytes_i,

    input  wire        frame_i,  // these two are on the pixel clock
    input  wire        underrun_i
);
    localparam TIME = 0, CORE = 1, ARBITER = 3, DMA = 4, DISPLAY = 5, BLOCKS = 6;
    localparam [3:0]  SOFTWARE_PORT = 4'h8;  // of the core-local addresses
    localparam [31:0] MRET = 32'h30200073;

    // From Wishbone to APB. An address with no block reads as 0.
    wire [2:0]      block = wb_adr_i[8:6];
    wire [5:2]      paddr = wb_adr_i[5:2];
    wire            start = wb_stb_i && !wb_ack_o;
    wire [7:0]      psel  = {7'd0, start} << block;
    wire [7:0]      pready;
    wire [32*8-1:0] prdata;
    reg             penable_q;

    assign pready[DMA:CORE]         = 4'b1111;
    assign pready[7:BLOCKS]         = 2'b11;
    assign prdata[32*8-1:32*BLOCKS] = 64'd0;

    wire done = penable_q && pready[block];

    always @(posedge clk_bus_i) begin
        penable_q <= rst_ni && start && !done;
        wb_ack_o  <= rst_ni && done;
        if (done) wb_dat_o <= prdata[32*block+:32];
    end

    wire [18:0] global_time;
    wire [21:0] tags;
    wire [1:0]  starts, stops;
    wire        time_psel, time_penable;
    wire [31:0] time_prdata;

    bm_trace_bridge u_time_bridge (
        .clk_i(clk_bus_i), .rst_ni(rst_ni), .psel_i(psel[TIME]), .penable_i(penable_q),
        .pready_o(pready[TIME]), .prdata_o(prdata[32*TIME+:32]),
        .far_clk_i(clk_sys_i), .far_rst_ni(rst_ni), .far_psel_o(time_psel),
        .far_penable_o(time_penable), .far_prdata_i(time_prdata)
    );

    bm_trace_time #(.CORES(2)) u_time (
        .clk_i(clk_sys_i), .rst_ni(rst_ni),
        .psel_i(time_psel), .penable_i(time_penable), .pwrite_i(wb_we_i), .paddr_i(paddr),
        .pwdata_i(wb_dat_i), .prdata_o(time_prdata),
        .tags_o(tags), .start_i(starts), .stop_i(stops), .time_o(global_time)
    );

    genvar i;
    generate
        for (i = 0; i < 2; i = i + 1) begin : g_core
            wire [31:0] instruction = retire_insn_i[32*i+:32];
            wire [7:0]  address     = local_addr_i[8*i+:8];
            wire        entered     = retire_i[i] && retire_intr_i[i];
            // The table of vectors is aligned to 256 bytes.
            wire [4:0]  vector      = entered ? retire_pc_i[32*i+2+:5] : 5'd0;

            bm_trace_trigger u_trigger (
                .clk_i(clk_bus_i), .rst_ni(rst_ni), .retire_i(retire_i[i]),
                .instruction_i(instruction), .tags_i(tags), .start_o(starts[i]), .stop_o(stops[i])
            );

            bm_trace_core u_unit (
                .clk_i(clk_bus_i), .rst_ni(rst_ni), .time_i(global_time),
                .write_i(local_write_i[i] && address[7:4] == SOFTWARE_PORT),
                .address_i(address[3:2]), .value_i(local_wdata_i[32*i+:32]),
                .interrupt_i(entered), .number_i({3'd0, vector}),
                .return_i(retire_i[i] && instruction == MRET),
                .psel_i(psel[CORE+i]), .penable_i(penable_q), .pwrite_i(wb_we_i), .paddr_i(paddr),
                .pwdata_i(wb_dat_i), .prdata_o(prdata[32*(CORE+i)+:32])
            );

            wire unused = &{1'b0, address[1:0]};
        end
    endgenerate

    bm_trace_arbiter #(.MASTERS(4), .RECORDS(2048)) u_arbiter (
        .clk_i(clk_bus_i), .rst_ni(rst_ni), .time_i(global_time),
        .request_i(request_i), .grant_i(grant_i),
        .psel_i(psel[ARBITER]), .penable_i(penable_q), .pwrite_i(wb_we_i), .paddr_i(paddr),
        .pwdata_i(wb_dat_i), .prdata_o(prdata[32*ARBITER+:32])
    );

    bm_trace_dma #(.RECORDS(32)) u_dma (
        .clk_i(clk_bus_i), .rst_ni(rst_ni), .time_i(global_time),
        .start_i(dma_start_i), .address_i(dma_address_i), .bytes_i(dma_bytes_i),
        .done_i(dma_done_i),
        .psel_i(psel[DMA]), .penable_i(penable_q), .pwrite_i(wb_we_i), .paddr_i(paddr),
        .pwdata_i(wb_dat_i), .prdata_o(prdata[32*DMA+:32])
    );

    wire        pixel_rst_n, display_psel, display_penable;
    wire [31:0] display_prdata;

    bm_trace_sync u_pixel_reset (.clk_i(clk_pixel_i), .foreign_i(rst_ni), .settled_o(pixel_rst_n));

    bm_trace_bridge u_display_bridge (
        .clk_i(clk_bus_i), .rst_ni(rst_ni), .psel_i(psel[DISPLAY]), .penable_i(penable_q),
        .pready_o(pready[DISPLAY]), .prdata_o(prdata[32*DISPLAY+:32]),
        .far_clk_i(clk_pixel_i), .far_rst_ni(pixel_rst_n), .far_psel_o(display_psel),
        .far_penable_o(display_penable), .far_prdata_i(display_prdata)
    );

    bm_trace_display #(.RECORDS(32)) u_display (
        .clk_i(clk_pixel_i), .rst_ni(pixel_rst_n), .time_i(global_time),
        .frame_i(frame_i), .underrun_i(underrun_i),
        .psel_i(display_psel), .penable_i(display_penable), .pwrite_i(wb_we_i), .paddr_i(paddr),
        .pwdata_i(wb_dat_i), .prdata_o(display_prdata)
    );

    wire unused = &{1'b0, wb_adr_i[11:9], wb_adr_i[1:0], psel[7:BLOCKS], retire_pc_i};
endmodule
`default_nettype wire
