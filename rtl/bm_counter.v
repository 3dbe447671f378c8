`default_nettype none

// Counts events per window. It cannot wrap: it steps by at most one a cycle, and bm_window_timer
// stops all events before a window passes 2^WIDTH - 1 cycles.
module bm_counter #(
    parameter WIDTH = 32
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire             event_i,
    input  wire             restart_i,   // this cycle's event is the first of a new window
    input  wire             snapshot_i,  // with restart_i: keep the count of the window that ended
    output reg  [WIDTH-1:0] shadow_o
);
    reg [WIDTH-1:0] live_q;

    always @(posedge clk_i)
        if (restart_i)    live_q <= {{(WIDTH - 1){1'b0}}, event_i};
        else if (event_i) live_q <= live_q + 1'b1;

    always @(posedge clk_i)
        if (!rst_ni)         shadow_o <= {WIDTH{1'b0}};
        else if (snapshot_i) shadow_o <= live_q;
endmodule

`default_nettype wire
