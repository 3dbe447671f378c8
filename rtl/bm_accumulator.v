`default_nettype none

// Adds up a quantity per window. A sum that does not fit stays at all ones.
module bm_accumulator #(
    parameter WIDTH = 32
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire [31:0]      step_i,
    input  wire             restart_i,   // this cycle's step is the first of a new window
    input  wire             snapshot_i,  // with restart_i: keep the sum of the window that ended
    output reg  [WIDTH-1:0] shadow_o
);
    reg  [WIDTH-1:0] live_q;
    wire [WIDTH-1:0] so_far = restart_i ? {WIDTH{1'b0}} : live_q;
    wire [32:0]      sum = {{(33 - WIDTH){1'b0}}, so_far} + {1'b0, step_i};

    always @(posedge clk_i)
        live_q <= |sum[32:WIDTH] ? {WIDTH{1'b1}} : sum[WIDTH-1:0];

    always @(posedge clk_i)
        if (!rst_ni)         shadow_o <= {WIDTH{1'b0}};
        else if (snapshot_i) shadow_o <= live_q;
endmodule

`default_nettype wire
