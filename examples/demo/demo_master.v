`timescale 1ns / 1ps
`default_nettype none
// A Wishbone master that moves bursts of words, with a random pause between them.
module demo_master #(
    parameter [11:0] BASE   = 0,  // of its 1024 words of memory
    parameter [ 7:0] WORDS  = 4,  // in a burst
    parameter [15:0] PAUSE  = 8,  // the fewest cycles between bursts
    parameter [15:0] JITTER = 0,  // a mask of the random cycles added to that
    parameter [ 3:0] WRITES = 0   // each set bit makes one burst in four a write
) (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire [15:0] seed_i,
    input  wire        enable_i,

    output reg         cyc_o,
    output reg         we_o,
    output wire [11:0] adr_o,
    output reg  [31:0] dat_o,
    input  wire [31:0] dat_i,
    input  wire        ack_i
);
    reg  [31:0] random_q;
    reg  [15:0] pause_q;
    reg  [ 7:0] words_left_q;
    reg  [ 9:0] offset_q;

    assign adr_o = BASE + {2'd0, offset_q};

    always @(posedge clk_i)
        if (!rst_ni) begin
            {cyc_o, we_o} <= 2'd0;
            dat_o         <= 32'd0;
            random_q      <= {seed_i, 4'd1, BASE};
            pause_q       <= PAUSE;
            words_left_q  <= 8'd0;
            offset_q      <= 10'd0;
        end else if (ack_i) begin
            cyc_o        <= words_left_q != 8'd1;
            dat_o        <= dat_i + 32'd1;
            words_left_q <= words_left_q - 8'd1;
            offset_q     <= offset_q + 10'd1;
        end else if (pause_q != 16'd0) begin
            if (!cyc_o) pause_q <= pause_q - 16'd1;
        end else if (!cyc_o && enable_i) begin
            cyc_o        <= 1'b1;
            we_o         <= WRITES[random_q[31:30]];
            words_left_q <= WORDS;
            pause_q      <= PAUSE + (random_q[29:14] & JITTER);
            random_q     <= random_q * 32'd1664525 + 32'd1013904223;
        end
endmodule
