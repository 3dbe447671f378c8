`default_nettype none
// A queue between two clocks. Push only while there is room, and pop only while there is a level.
module soc_fifo #(
    parameter WIDTH     = 32,
    parameter LOG_DEPTH = 5
) (
    input  wire               rst_ni,

    input  wire               push_clk_i,
    input  wire               push_i,
    input  wire [  WIDTH-1:0] pushed_i,
    output wire [LOG_DEPTH:0] room_o,

    input  wire               pop_clk_i,
    input  wire               pop_i,
    output wire [  WIDTH-1:0] front_o,
    output wire [LOG_DEPTH:0] level_o
);
    localparam [LOG_DEPTH:0] DEPTH = 1 << LOG_DEPTH;

    reg  [  WIDTH-1:0] slots[0:DEPTH-1];
    wire [LOG_DEPTH:0] pushes, pushes_seen, pops, pops_seen;

    soc_crossing_count #(.WIDTH(LOG_DEPTH + 1)) push_count (
        .rst_ni(rst_ni), .clk_i(push_clk_i), .step_i(push_i), .count_o(pushes),
        .far_clk_i(pop_clk_i), .far_count_o(pushes_seen)
    );
    soc_crossing_count #(.WIDTH(LOG_DEPTH + 1)) pop_count (
        .rst_ni(rst_ni), .clk_i(pop_clk_i), .step_i(pop_i), .count_o(pops),
        .far_clk_i(push_clk_i), .far_count_o(pops_seen)
    );

    always @(posedge push_clk_i) if (push_i) slots[pushes[LOG_DEPTH-1:0]] <= pushed_i;

    assign room_o  = DEPTH - (pushes - pops_seen);
    assign level_o = pushes_seen - pops;
    assign front_o = slots[pops[LOG_DEPTH-1:0]];
endmodule
`default_nettype wire
