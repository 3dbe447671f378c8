`timescale 1ns / 1ps
`default_nettype none
// Round-robin among four masters. A master keeps the grant for as long as it requests, and the
// bus rests for a cycle between owners.
module demo_arbiter (
    input  wire       clk_i,
    input  wire       rst_ni,
    input  wire [3:0] req_i,
    output reg  [3:0] gnt_o
);
    reg  [1:0] last_q;

    wire [1:0] first  = last_q + 2'd1;
    wire [1:0] second = last_q + 2'd2;
    wire [1:0] third  = last_q + 2'd3;
    wire [1:0] winner = req_i[first]  ? first  :
                        req_i[second] ? second :
                        req_i[third]  ? third  : last_q;

    always @(posedge clk_i)
        if (!rst_ni) begin
            gnt_o  <= 4'd0;
            last_q <= 2'd3;
        end else if (gnt_o != 4'd0) begin
            gnt_o <= gnt_o & req_i;
        end else if (req_i != 4'd0) begin
            gnt_o  <= 4'd1 << winner;
            last_q <= winner;
        end
endmodule
