`timescale 1ns / 1ps
`default_nettype none
// A Wishbone memory that takes two cycles for a word.
module demo_memory (
    input  wire        clk_i,
    input  wire        rst_ni,

    input  wire        cyc_i,
    input  wire        we_i,
    input  wire [11:0] adr_i,
    input  wire [31:0] dat_i,
    output reg  [31:0] dat_o,
    output reg         ack_o
);
    reg  [31:0] words_q [0:4095];
    wire        access = cyc_i && !ack_o;

    integer i;
    initial for (i = 0; i < 4096; i = i + 1) words_q[i] = i;

    always @(posedge clk_i) begin
        ack_o <= rst_ni && access;
        if (access) dat_o <= words_q[adr_i];
        if (access && we_i) words_q[adr_i] <= dat_i;
    end
endmodule
