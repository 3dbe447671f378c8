`default_nettype none

// Passes the next high phase of clk_i if enable_i is high as clk_i falls. The gate moves only while
// the clock is low, so no pulse is cut short. Replace it with your technology's clock gate.
module bm_clock_gate (
    input  wire clk_i,
    input  wire enable_i,
    output wire clk_o
);
    reg open_q;

    always @(negedge clk_i)
        open_q <= enable_i;

    assign clk_o = clk_i && open_q;
endmodule

`default_nettype wire
