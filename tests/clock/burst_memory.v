`default_nettype none
`timescale 1ps / 1ps

// One direction of a memory: bursts in order, each ready LATENCY cycles after its address, with
// PAUSE idle cycles after every beat.
module burst_memory #(
    parameter LATENCY = 8,
    parameter PAUSE   = 0
) (
    input  wire       clk_i,
    input  wire       address_i,
    input  wire [7:0] len_i,
    output wire       beat_o,
    output wire       last_o
);
    reg [31:0] ready_at[0:15];
    reg [ 7:0] lens    [0:15];
    reg [31:0] now_q = 32'd0, rested_at_q = 32'd0;
    reg [3:0] head_q = 4'd0, tail_q = 4'd0;
    reg [7:0] beats_q = 8'd0;

    assign beat_o = head_q != tail_q && now_q >= ready_at[head_q] && now_q >= rested_at_q;
    assign last_o = beat_o && beats_q == lens[head_q];

    always @(posedge clk_i) begin
        now_q <= now_q + 32'd1;
        if (address_i) begin
            ready_at[tail_q] <= now_q + LATENCY;
            lens[tail_q]     <= len_i;
            tail_q           <= tail_q + 4'd1;
        end
        if (beat_o) begin
            beats_q     <= last_o ? 8'd0 : beats_q + 8'd1;
            rested_at_q <= now_q + 32'd1 + PAUSE;
        end
        if (last_o) head_q <= head_q + 4'd1;
    end
endmodule
