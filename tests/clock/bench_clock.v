`default_nettype none
`timescale 1ps / 1ps

// A clock of +half_period=PS, a reset, and the end of the simulation.
module bench_clock (
    input  wire finished_i,
    output reg  clk_o,
    output reg  rst_no
);
    time half_period;

    initial begin
        if (!$value$plusargs("half_period=%d", half_period)) half_period = 2500;
        clk_o = 1'b0;
        forever #(half_period) clk_o = !clk_o;
    end

    initial begin
        rst_no = 1'b0;
        repeat (4) @(negedge clk_o);
        rst_no = 1'b1;
        wait (finished_i);
        repeat (4) @(negedge clk_o);
        $finish;
    end
endmodule
