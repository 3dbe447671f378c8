`default_nettype none
// The front of a trace unit: gives each cycle's events the global time, and lets through those
// that are enabled and fall between the triggers. All outputs are four cycles late.
//
// The events wait while the time settles, so a stamp is the time at the very edge that sampled the
// events, however slow clk_i is.
module bm_trace_stamper #(
    parameter LINES = 16
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire [18:0]      time_i,
    input  wire [LINES-1:0] enable_i,
    input  wire [47:0]      payload_i,     // a line for each event in the low bits, then their data

    output reg  [14:0]      stamp_o,
    output reg  [47:0]      payload_o,
    output reg              event_o,
    output reg  [5:0]       count_o,       // of the events
    output wire             event_next_o,  // event_o of the next cycle
    output wire             quarter_next_o // the next stamp is in a new quarter of the range
);
    localparam HALF = LINES / 2;

    function [14:0] from_gray(input [14:0] code);
        integer i;
        for (i = 0; i < 15; i = i + 1) from_gray[i] = ^(code >> i);
    endfunction

    function [4:0] ones(input [LINES-1:0] bits, input integer from, input integer to);
        integer i;
        begin
            ones = 5'd0;
            for (i = from; i < to; i = i + 1) ones = ones + {4'd0, bits[i]};
        end
    endfunction

    // Cycles 1 and 2.
    wire [3:0]  schedule;
    wire [14:0] gray;
    reg  [47:0] payload1_q, payload2_q;

    bm_trace_sync #(.WIDTH(19)) u_sync (
        .clk_i(clk_i), .foreign_i(time_i), .settled_o({schedule, gray})
    );

    always @(posedge clk_i) begin
        payload1_q <= payload_i;
        payload2_q <= {payload1_q[47:LINES], payload1_q[LINES-1:0] & enable_i};
    end

    // Cycle 3.
    wire [14:0]      stamp = from_gray(gray);
    wire [LINES-1:0] lines = payload2_q[LINES-1:0];
    reg  [14:0]      stamp3_q;
    reg  [47:0]      payload3_q;
    reg  [4:0]       low_count_q, high_count_q;
    reg              recording_q, any_q;

    always @(posedge clk_i) begin
        stamp3_q     <= stamp;
        payload3_q   <= payload2_q;
        low_count_q  <= ones(lines, 0, HALF);
        high_count_q <= ones(lines, HALF, LINES);
        any_q        <= |lines;
        recording_q  <= rst_ni && schedule[stamp[1:0]];
    end

    assign event_next_o   = recording_q && any_q;
    assign quarter_next_o = stamp3_q[13] != stamp_o[13];

    // Cycle 4.
    always @(posedge clk_i) begin
        stamp_o   <= stamp3_q;
        payload_o <= payload3_q;
        event_o   <= event_next_o;
        count_o   <= recording_q ? {1'b0, low_count_q} + {1'b0, high_count_q} : 6'd0;
    end
endmodule
`default_nettype wire
