`default_nettype none
// The display's timing, on the pixel clock. Once enabled it lets the queue fill, and from then on
// needs a word every pace_i cycles, with blank_i more between frames. A word that is missing is an
// underrun, and is shown at the next turn. A setting that changes meanwhile may spoil one interval.
module soc_scanout (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire        enable_i,  // this and the next three are from the bus clock
    input  wire [15:0] words_i,
    input  wire [15:0] pace_i,
    input  wire [15:0] blank_i,
    input  wire        filled_i,
    input  wire        empty_i,
    output wire        pop_o,
    output wire        frame_o,
    output wire        underrun_o,
    output reg         starved_o
);
    reg [ 1:0] enable_q;
    reg        running_q;
    reg [16:0] until_due_q;
    reg [15:0] shown_q;

    wire due = running_q && until_due_q <= 17'd1;

    assign pop_o      = due && !empty_i;
    assign underrun_o = due && empty_i;
    assign frame_o    = pop_o && shown_q + 16'd1 >= words_i;

    always @(posedge clk_i)
        if (!rst_ni) begin
            {enable_q, running_q} <= 3'b000;
            until_due_q           <= 17'd0;
            shown_q               <= 16'd0;
        end else begin
            enable_q  <= {enable_q[0], enable_i};
            running_q <= enable_q[1] && (running_q || filled_i);
            if (!running_q)   until_due_q <= 17'd0;
            else if (frame_o) until_due_q <= {1'b0, pace_i} + {1'b0, blank_i};
            else if (due)     until_due_q <= {1'b0, pace_i};
            else              until_due_q <= until_due_q - 17'd1;
            if (pop_o) shown_q <= frame_o ? 16'd0 : shown_q + 16'd1;
        end

    always @(posedge clk_i) starved_o <= rst_ni && running_q && (due ? empty_i : starved_o);
endmodule
`default_nettype wire
