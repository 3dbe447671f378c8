`default_nettype none

// Checks one counter against a count of its own, taken straight from the bus.
module count_check #(
    parameter WIDTH = 8,
    parameter SUMS  = 1  // also check the sum of all windows, which is slow for a wide counter
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire             checking_i,  // the block has been reset
    input  wire             event_i,     // what should be counted happens in this cycle
    input  wire             opens_i,     // this cycle opens a window
    input  wire             closes_i,    // and the last one ended a window
    input  wire [WIDTH-1:0] shadow_i,
    output reg  [WIDTH-1:0] expected_o,  // what the shadow should hold

    // For the lemmas only.
    input  wire             running_i,   // the last cycle was in a window
    input  wire [WIDTH:0]   age_i,       // cycles of that window so far
    input  wire [WIDTH-1:0] live_i,
    input  wire             pending_i,   // the counter's input register
    input  wire             restart_i,
    input  wire             snapshot_i
);
    localparam W_SUM = WIDTH + 4;  // sums are compared modulo 2^W_SUM

    reg [WIDTH:0]   current_q;     // the true count of this window so far, with a bit to spare
    reg [WIDTH:0]   finished_q;    // of the last whole window
    reg [W_SUM-1:0] truth_q;       // of all time, less the unfinished windows that a stop dropped
    reg [W_SUM-1:0] boundary_q;    // truth_q when the last window ended
    reg [W_SUM-1:0] reported_q;    // the sum of the snapshots that the shadow has shown
    reg [WIDTH-1:0] last_shadow_q;
    reg             opened_q;
    reg             event_q;       // the profile event
    reg             fresh_q;       // the cycle after it

    always @(posedge clk_i)
        if (!rst_ni) begin
            {current_q, finished_q, truth_q, boundary_q, reported_q} <= 0;
            {expected_o, last_shadow_q, opened_q, event_q, fresh_q} <= 0;
        end else begin
            current_q <= (opens_i ? 0 : current_q) + event_i;
            truth_q   <= (opens_i && !closes_i ? boundary_q : truth_q) + event_i;
            if (closes_i) finished_q <= current_q;
            if (closes_i) boundary_q <= truth_q;
            if (event_q)  expected_o <= finished_q;
            if (fresh_q)  reported_q <= reported_q + shadow_i;
            last_shadow_q <= shadow_i;
            opened_q      <= opens_i;
            event_q       <= closes_i;
            fresh_q       <= event_q;
        end

    // What is proved.
    always @*
        if (checking_i) begin
            assert(shadow_i == expected_o && !finished_q[WIDTH]);
            if (!fresh_q) assert(shadow_i == last_shadow_q);
            if (SUMS && !event_q && !fresh_q) assert(reported_q == boundary_q);
        end

    // Lemmas that make it inductive.
    wire [W_SUM-1:0] shown = reported_q + (fresh_q ? shadow_i : 0);
    wire [W_SUM-1:0] ended = shown + (event_q ? finished_q : 0);

    always @*
        if (checking_i) begin
            assert(snapshot_i == event_q);
            if (running_i) assert(restart_i == opened_q);
            if (running_i) assert(current_q <= age_i && !current_q[WIDTH]);
            if (event_q) assert(running_i && opened_q && live_i == finished_q);
            if (opened_q) assert(current_q == pending_i);
            else if (running_i) assert(current_q == {1'b0, live_i} + pending_i);
            if (SUMS) assert(truth_q == boundary_q + current_q);
            if (SUMS) assert(boundary_q == ended);
        end
endmodule

`default_nettype wire
