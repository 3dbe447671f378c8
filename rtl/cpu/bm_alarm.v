`default_nettype none
// A one-shot timer. Setting it lowers irq_o; cycles_i cycles later irq_o rises, and it stays high
// until the alarm is set again. Setting it to 0 turns it off.
module bm_alarm (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire        set_i,
    input  wire [31:0] cycles_i,
    output reg         irq_o
);
    reg [31:0] left_q;

    always @(posedge clk_i)
        if (!rst_ni) begin
            left_q <= 32'd0;
            irq_o  <= 1'b0;
        end else if (set_i) begin
            left_q <= cycles_i;
            irq_o  <= 1'b0;
        end else if (left_q != 32'd0) begin
            left_q <= left_q - 32'd1;
            irq_o  <= left_q == 32'd1;
        end
endmodule
`default_nettype wire
