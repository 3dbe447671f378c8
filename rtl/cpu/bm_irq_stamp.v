`default_nettype none
// Notes the time at which each interrupt line rises, so that its handler can tell how long it was
// kept waiting. A stamp holds until its line has fallen and risen again: read it before the
// interrupt is acknowledged.
module bm_irq_stamp #(
    parameter LINES = 8  // 1 to 32
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire [31:0]      ticks_i,  // the time that the per-CPU hooks are given
    input  wire [LINES-1:0] irq_i,
    input  wire [4:0]       line_i,
    output wire [31:0]      stamp_o   // of line_i, in the same cycle
);
    reg [LINES-1:0] irq_q;
    always @(posedge clk_i)
        if (!rst_ni) irq_q <= {LINES{1'b0}};
        else         irq_q <= irq_i;

    wire [31:0] stamps[0:31];
    genvar i;
    generate
        for (i = 0; i < LINES; i = i + 1) begin : g_line
            reg [31:0] stamp_q;
            always @(posedge clk_i)
                if (!rst_ni)                    stamp_q <= 32'd0;
                else if (irq_i[i] && !irq_q[i]) stamp_q <= ticks_i;
            assign stamps[i] = stamp_q;
        end
        for (i = LINES; i < 32; i = i + 1) begin : g_absent
            assign stamps[i] = 32'd0;
        end
    endgenerate

    assign stamp_o = stamps[line_i];
endmodule
`default_nettype wire
