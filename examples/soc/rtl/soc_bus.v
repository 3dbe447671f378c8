`default_nettype none
// A shared Wishbone bus. Its round-robin arbiter lets a master keep the grant while it requests.
module soc_bus #(
    parameter MASTERS = 4
) (
    input  wire                  clk_i,
    input  wire                  rst_ni,

    input  wire [   MASTERS-1:0] request,  // each master's CYC, which is also its STB
    output reg  [   MASTERS-1:0] grant,
    input  wire [   MASTERS-1:0] writes_i,
    input  wire [ 4*MASTERS-1:0] selects_i,
    input  wire [32*MASTERS-1:0] addresses_i,
    input  wire [32*MASTERS-1:0] words_i,

    output wire                  wb_stb_o,
    output wire                  wb_we_o,
    output wire [           3:0] wb_sel_o,
    output wire [          31:0] wb_adr_o,
    output wire [          31:0] wb_dat_o
);
    localparam W = $clog2(MASTERS);  // MASTERS is a power of two, so indexes wrap by themselves

    reg [W-1:0] owner_q, next;
    integer     step;

    // The nearest master after the owner wins, since it is assigned last.
    always @* begin
        next = owner_q;
        for (step = MASTERS - 1; step > 0; step = step - 1)
            if (request[owner_q + step[W-1:0]]) next = owner_q + step[W-1:0];
    end

    always @(posedge clk_i)
        if (!rst_ni) begin
            owner_q <= {W{1'b0}};
            grant   <= {MASTERS{1'b0}};
        end else if (!wb_stb_o) begin
            owner_q <= next;
            grant   <= {{(MASTERS-1){1'b0}}, request[next]} << next;
        end

    assign wb_stb_o = |(request & grant);
    assign wb_we_o  = writes_i[owner_q];
    assign wb_sel_o = selects_i[4*owner_q +: 4];
    assign wb_adr_o = addresses_i[32*owner_q +: 32];
    assign wb_dat_o = words_i[32*owner_q +: 32];
endmodule
`default_nettype wire
