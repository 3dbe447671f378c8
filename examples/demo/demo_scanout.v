`timescale 1ns / 1ps
`default_nettype none
// The display's buffer: 32 words, filled in bursts of 16 and sent on in lines of 64.
module demo_scanout (
    input  wire        clk_i,
    input  wire        rst_ni,

    input  wire        push_i,
    input  wire [31:0] word_i,
    output wire        has_room_o,

    output wire        tvalid_o,
    input  wire        tready_i,
    output wire        tlast_o,
    output wire [31:0] tdata_o
);
    reg  [31:0] words_q [0:31];
    reg  [ 5:0] pushed_q, sent_q;
    wire [ 5:0] level = pushed_q - sent_q;

    assign has_room_o = level <= 6'd16;
    assign tvalid_o   = level != 6'd0;
    assign tlast_o    = sent_q == 6'd63;
    assign tdata_o    = words_q[sent_q[4:0]];

    always @(posedge clk_i)
        if (push_i) words_q[pushed_q[4:0]] <= word_i;

    always @(posedge clk_i)
        if (!rst_ni) begin
            pushed_q <= 6'd0;
            sent_q   <= 6'd0;
        end else begin
            if (push_i) pushed_q <= pushed_q + 6'd1;
            if (tvalid_o && tready_i) sent_q <= sent_q + 6'd1;
        end
endmodule
