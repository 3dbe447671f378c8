`default_nettype none
// Carries APB transfers to a trace unit or a time base on another clock.
//
// Only a request and its answer cross, as toggles. Wire PADDR, PWRITE and PWDATA straight to the
// far side: APB holds them still from before far_psel_o rises until after it falls. The far side
// must have no wait states. Hold both resets together over three edges of each clock.
module bm_trace_bridge (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire        psel_i,
    input  wire        penable_i,
    output wire        pready_o,
    output reg  [31:0] prdata_o,

    input  wire        far_clk_i,
    input  wire        far_rst_ni,
    output wire        far_psel_o,
    output reg         far_penable_o,
    input  wire [31:0] far_prdata_i
);
    reg  request_q, answer_q;
    wire far_request, answer;

    bm_trace_sync u_request (.clk_i(far_clk_i), .foreign_i(request_q), .settled_o(far_request));
    bm_trace_sync u_answer  (.clk_i(clk_i),     .foreign_i(answer_q),  .settled_o(answer));

    always @(posedge clk_i)
        if (!rst_ni)                   request_q <= 1'b0;
        else if (psel_i && !penable_i) request_q <= !request_q;

    assign pready_o   = answer == request_q;
    assign far_psel_o = answer_q != far_request;

    always @(posedge far_clk_i)
        if (!far_rst_ni) begin
            far_penable_o <= 1'b0;
            answer_q      <= 1'b0;
        end else begin
            far_penable_o <= far_psel_o && !far_penable_o;
            if (far_penable_o) answer_q <= far_request;
        end

    always @(posedge far_clk_i)
        if (far_penable_o) prdata_o <= far_prdata_i;
endmodule
`default_nettype wire
