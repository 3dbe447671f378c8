`default_nettype none
// Recognises bm_trace_start(tag) and bm_trace_stop(tag) as a RISC-V core retires them. They are
// `slti x0, x0, tag` and `sltiu x0, x0, tag`: hints that the ISA leaves for custom use, and that
// do nothing on any other core.
module bm_trace_trigger (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire        retire_i,
    input  wire [31:0] instruction_i,
    input  wire [21:0] tags_i,   // from the time base; they hold still while it is armed
    output reg         start_o,  // toggles, for the time base
    output reg         stop_o
);
    localparam [19:0] SLTI_X0_X0 = 20'h02013, SLTIU_X0_X0 = 20'h03013;

    wire is_start = retire_i && instruction_i == {1'b0, tags_i[10:0], SLTI_X0_X0};
    wire is_stop  = retire_i && instruction_i == {1'b0, tags_i[21:11], SLTIU_X0_X0};

    always @(posedge clk_i)
        if (!rst_ni) {stop_o, start_o} <= 2'b00;
        else         {stop_o, start_o} <= {stop_o ^ is_stop, start_o ^ is_start};
endmodule
`default_nettype wire
