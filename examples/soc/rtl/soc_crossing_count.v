`default_nettype none
// A counter that another clock can read. It crosses in Gray code, so the reader sees a value that
// is late by two or three of its own cycles, but never one that the counter did not have.
module soc_crossing_count #(
    parameter WIDTH = 8
) (
    input  wire             rst_ni,
    input  wire             clk_i,
    input  wire             step_i,
    output reg  [WIDTH-1:0] count_o,
    input  wire             far_clk_i,
    output wire [WIDTH-1:0] far_count_o
);
    reg  [WIDTH-1:0] gray_q, unsettled_q, far_gray_q;
    wire [WIDTH-1:0] next = count_o + 1'b1;

    always @(posedge clk_i)
        if (!rst_ni)     {count_o, gray_q} <= {(2*WIDTH){1'b0}};
        else if (step_i) {count_o, gray_q} <= {next, next ^ (next >> 1)};

    always @(posedge far_clk_i)
        if (!rst_ni) {far_gray_q, unsettled_q} <= {(2*WIDTH){1'b0}};
        else         {far_gray_q, unsettled_q} <= {unsettled_q, gray_q};

    function [WIDTH-1:0] from_gray(input [WIDTH-1:0] gray);
        integer shift;
        begin
            from_gray = gray;
            for (shift = 1; shift < WIDTH; shift = 2 * shift)
                from_gray = from_gray ^ (from_gray >> shift);
        end
    endfunction

    assign far_count_o = from_gray(far_gray_q);
endmodule
`default_nettype wire
