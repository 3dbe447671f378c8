`default_nettype none
// The trace unit of an arbiter. A master waits while its request is high and its grant is not: a
// wait begins with a request event, and ends with a grant or a withdrawal.
//
// Each record also holds who waited and who was granted in the cycle before, so that the host
// knows the state of the bus at the start of a trace and after a gap.
module bm_trace_arbiter #(
    parameter MASTERS = 4,  // 1 to 8
    parameter RECORDS = 256
) (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire [18:0] time_i,

    input  wire [MASTERS-1:0] request_i,
    input  wire [MASTERS-1:0] grant_i,

    input  wire        psel_i,
    input  wire        penable_i,
    input  wire        pwrite_i,
    input  wire [5:2]  paddr_i,
    input  wire [31:0] pwdata_i,
    output wire [31:0] prdata_o
);
    wire [MASTERS-1:0] waiting = request_i & ~grant_i;
    reg  [MASTERS-1:0] waiting_q, grant_q;

    always @(posedge clk_i) {waiting_q, grant_q} <= {waiting, grant_i};

    wire [MASTERS-1:0] releases    = grant_q & ~grant_i;
    wire [MASTERS-1:0] withdrawals = waiting_q & ~request_i & ~grant_i;
    wire [MASTERS-1:0] requests    = waiting & ~waiting_q;
    wire [MASTERS-1:0] grants      = grant_i & ~grant_q;

    reg [47:0] payload;

    always @* begin
        payload                = 48'd0;
        payload[6*MASTERS-1:0] = {grant_q, waiting_q, grants, requests, withdrawals, releases};
    end

    bm_trace_unit #(.TYPE(4'd2), .LINES(4 * MASTERS), .RECORDS(RECORDS)) u_unit (
        .clk_i(clk_i), .rst_ni(rst_ni), .time_i(time_i), .payload_i(payload),
        .psel_i(psel_i), .penable_i(penable_i), .pwrite_i(pwrite_i), .paddr_i(paddr_i),
        .pwdata_i(pwdata_i), .prdata_o(prdata_o)
    );
endmodule
`default_nettype wire
