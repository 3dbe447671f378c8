`default_nettype none
// The trace unit of a DMA channel, or of anything else that does one transfer at a time.
module bm_trace_dma #(
    parameter RECORDS = 256
) (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire [18:0] time_i,

    input  wire        start_i,    // one cycle
    input  wire [31:0] address_i,  // with start_i
    input  wire [31:0] bytes_i,    // with start_i; 16,383 and more are recorded as unknown
    input  wire        done_i,     // one cycle; with start_i, it ends the transfer before

    input  wire        psel_i,
    input  wire        penable_i,
    input  wire        pwrite_i,
    input  wire [5:2]  paddr_i,
    input  wire [31:0] pwdata_i,
    output wire [31:0] prdata_o
);
    wire [13:0] length  = bytes_i[31:14] == 18'd0 ? bytes_i[13:0] : 14'h3fff;
    wire [47:0] payload = {address_i, length, start_i, done_i};

    bm_trace_unit #(.TYPE(4'd3), .LINES(2), .RECORDS(RECORDS)) u_unit (
        .clk_i(clk_i), .rst_ni(rst_ni), .time_i(time_i), .payload_i(payload),
        .psel_i(psel_i), .penable_i(penable_i), .pwrite_i(pwrite_i), .paddr_i(paddr_i),
        .pwdata_i(pwdata_i), .prdata_o(prdata_o)
    );
endmodule
`default_nettype wire
