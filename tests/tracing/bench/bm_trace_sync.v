`default_nettype none
// Stands in for rtl/trace/bm_trace_sync.v. A bit that changed within the last two nanoseconds
// settles as its old value or its new one, at random and whatever its neighbours do.
module bm_trace_sync #(
    parameter WIDTH = 1
) (
    input  wire             clk_i,
    input  wire [WIDTH-1:0] foreign_i,
    output wire [WIDTH-1:0] settled_o
);
    localparam WINDOW_PS = 2000;

    reg [WIDTH-1:0] first_q, second_q, present, previous;
    time            changed_at;
    integer         i;

    always @(foreign_i) begin
        {previous, present} <= {present, foreign_i};
        changed_at          <= $time;
    end

    always @(posedge clk_i) begin
        second_q <= first_q;
        for (i = 0; i < WIDTH; i = i + 1)
            if ($time - changed_at < WINDOW_PS && $random < 0) first_q[i] <= previous[i];
            else                                               first_q[i] <= foreign_i[i];
    end

    assign settled_o = second_q;
endmodule
`default_nettype wire
