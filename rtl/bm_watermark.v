`default_nettype none

// The longest unbroken run of events that each window sees. A run keeps its length from one window
// to the next, so the greatest shadow of all is the longest run of all. It saturates.
module bm_watermark #(
    parameter WIDTH = 32
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire             event_i,
    input  wire             forget_i,    // this cycle's event does not continue the last one's run
    input  wire             restart_i,   // this cycle's event is the first of a new window
    input  wire             snapshot_i,  // with restart_i: keep the mark of the window that ended
    output reg  [WIDTH-1:0] shadow_o
);
    reg [WIDTH-1:0] run_d, run_q, longest_q;

    always @*
        if (!event_i)      run_d = {WIDTH{1'b0}};
        else if (forget_i) run_d = {{(WIDTH - 1){1'b0}}, 1'b1};
        else if (&run_q)   run_d = run_q;
        else               run_d = run_q + 1'b1;

    // A run grows by one a cycle, so it can pass the mark only from level with it.
    always @(posedge clk_i) begin
        run_q <= run_d;
        if (restart_i || (event_i && run_q == longest_q)) longest_q <= run_d;
    end

    always @(posedge clk_i)
        if (!rst_ni)         shadow_o <= {WIDTH{1'b0}};
        else if (snapshot_i) shadow_o <= longest_q;
endmodule

`default_nettype wire
