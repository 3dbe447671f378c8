`default_nettype none
// Brings signals from another clock into clk_i, two edges late. Every crossing in the trace
// hardware goes through here, so this is the module to constrain, or to replace with a library's
// synchroniser. Bits that change together may arrive one edge apart.
module bm_trace_sync #(
    parameter WIDTH = 1
) (
    input  wire             clk_i,
    input  wire [WIDTH-1:0] foreign_i,
    output wire [WIDTH-1:0] settled_o
);
    (* async_reg = "true" *) reg [WIDTH-1:0] first_q, second_q;

    always @(posedge clk_i) {second_q, first_q} <= {first_q, foreign_i};

    assign settled_o = second_q;
endmodule
`default_nettype wire
