`default_nettype none
// The trace unit of a display, or of anything else that must be fed at a fixed pace.
module bm_trace_display #(
    parameter RECORDS = 256
) (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire [18:0] time_i,

    input  wire        frame_i,     // one cycle, as a frame begins
    input  wire        underrun_i,  // high while data is wanted and missing; its rise is the event

    input  wire        psel_i,
    input  wire        penable_i,
    input  wire        pwrite_i,
    input  wire [5:2]  paddr_i,
    input  wire [31:0] pwdata_i,
    output wire [31:0] prdata_o
);
    reg underrun_q;

    always @(posedge clk_i) underrun_q <= underrun_i;

    wire [47:0] payload = {46'd0, underrun_i && !underrun_q, frame_i};

    bm_trace_unit #(.TYPE(4'd4), .LINES(2), .RECORDS(RECORDS)) u_unit (
        .clk_i(clk_i), .rst_ni(rst_ni), .time_i(time_i), .payload_i(payload),
        .psel_i(psel_i), .penable_i(penable_i), .pwrite_i(pwrite_i), .paddr_i(paddr_i),
        .pwdata_i(pwdata_i), .prdata_o(prdata_o)
    );
endmodule
`default_nettype wire
