`default_nettype none
// 256 KiB with a Wishbone port, and a read port for each core's instructions.
module soc_ram (
    input  wire        clk_i,
    input  wire        rst_ni,

    input  wire        wb_stb_i,
    input  wire        wb_we_i,
    input  wire [ 3:0] wb_sel_i,
    input  wire [17:2] wb_adr_i,
    input  wire [31:0] wb_dat_i,
    output reg  [31:0] wb_dat_o,
    output reg         wb_ack_o,

    input  wire [17:2] fetch_addr0_i,
    input  wire [17:2] fetch_addr1_i,
    output reg  [63:0] fetch_data_o
);
    reg [31:0] words[0:65535];

    wire        access = wb_stb_i && !wb_ack_o;
    wire [31:0] mask   = {{8{wb_sel_i[3]}}, {8{wb_sel_i[2]}}, {8{wb_sel_i[1]}}, {8{wb_sel_i[0]}}};

    always @(posedge clk_i)
        if (!rst_ni) wb_ack_o <= 1'b0;
        else         wb_ack_o <= access;

    always @(posedge clk_i) begin
        if (access && wb_we_i) words[wb_adr_i] <= words[wb_adr_i] & ~mask | wb_dat_i & mask;
        if (access) wb_dat_o <= words[wb_adr_i];
        fetch_data_o <= {words[fetch_addr1_i], words[fetch_addr0_i]};
    end
endmodule
`default_nettype wire
