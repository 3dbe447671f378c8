`default_nettype none
// One stop on the debug bus. Each part of a system has an island, the islands form a chain, and the
// last one feeds bm_counters. For each lane an island drives one of its own signals, passes on what
// comes from upstream, or holds the lane low. It holds every lane low after reset, so an unused
// debug bus does not toggle.
//
// A route has a byte per lane, lane 0 lowest: bit 7 drives, bit 6 passes, and bits 5:0 choose the
// signal. Driving wins over passing. The path is combinational, so that an event reaches the
// counters in the same cycle as the PC that caused it, wherever its island is in the chain.
module bm_island #(
    parameter LANES   = 4,  // 1 to 4
    parameter SIGNALS = 8   // 1 to 64
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               route_write_i,
    input  wire [8*LANES-1:0] route_i,
    input  wire [SIGNALS-1:0] signals_i,      // each counts once per cycle in which it is high
    input  wire [LANES-1:0]   lanes_i,        // from upstream; 0 for the first island
    output wire [LANES-1:0]   lanes_o
);
    reg [8*LANES-1:0] route_q;
    always @(posedge clk_i)
        if (!rst_ni)            route_q <= {(8*LANES){1'b0}};
        else if (route_write_i) route_q <= route_i;

    // A signal that the island does not have reads as low.
    wire [63:0] signals = {{(64-SIGNALS){1'b0}}, signals_i};

    genvar lane;
    generate
        for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
            wire       drive  = route_q[8*lane+7];
            wire       pass   = route_q[8*lane+6];
            wire [5:0] choice = route_q[8*lane+:6];
            assign lanes_o[lane] = drive ? signals[choice] : pass && lanes_i[lane];
        end
    endgenerate
endmodule
`default_nettype wire
