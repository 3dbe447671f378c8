`default_nettype none
// Turns a core's retirement port into the signals of its island, and the PC that they belong to.
module soc_core_events (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire        retire_i,
    input  wire [31:0] retire_pc_i,
    input  wire [31:0] retire_next_pc_i,
    input  wire [31:0] retire_insn_i,
    output wire [3:0]  signals_o,  // {store, load, instruction, cycle}
    output wire [31:0] pc_o        // the instruction that retires now, or else the one under way
);
    wire       compressed = retire_insn_i[1:0] != 2'b11;
    wire [6:0] opcode     = retire_insn_i[6:0];
    wire [2:0] function3  = retire_insn_i[15:13];

    // C.LW and C.SW are in quadrant 0, and their stack forms in quadrant 2.
    wire load  = compressed ? !opcode[0] && function3 == 3'b010 : opcode == 7'b0000011;
    wire store = compressed ? !opcode[0] && function3 == 3'b110 : opcode == 7'b0100011;
    assign signals_o = {retire_i && store, retire_i && load, retire_i, 1'b1};

    reg [31:0] next_pc_q;
    always @(posedge clk_i)
        if (!rst_ni)       next_pc_q <= 32'd0;
        else if (retire_i) next_pc_q <= retire_next_pc_i;
    assign pc_o = retire_i ? retire_pc_i : next_pc_q;

    wire unused = &{retire_insn_i[31:16], retire_insn_i[12:7]};
endmodule
`default_nettype wire
