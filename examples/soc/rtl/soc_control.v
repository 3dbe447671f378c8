`default_nettype none
// The firmware's link to the harness, and what two cores with no atomic instructions need in
// order to cooperate. The registers are soc_control_registers in soc.h.
module soc_control (
    input  wire        clk_i,
    input  wire        rst_ni,

    input  wire        wb_stb_i,
    input  wire        wb_we_i,
    input  wire [ 4:2] wb_adr_i,
    input  wire [ 7:0] wb_dat_i,
    output reg  [31:0] wb_dat_o,
    output reg         wb_ack_o,

    input  wire [31:0] argument_i,
    output reg         exited_o,
    output reg  [ 7:0] exit_code_o,
    output wire        console_valid_o,  // with the byte in wb_dat_i
    output reg  [ 1:0] irq_software_o
);
    localparam [2:0] EXIT = 0, CONSOLE = 1;  // a read of EXIT gives the argument
    localparam [1:0] SOFTWARE_IRQS = 1;      // words 2 and 3; words 4 to 7 are the locks

    reg  [3:0] locked_q;
    wire       access  = wb_stb_i && !wb_ack_o;
    wire       write   = access && wb_we_i;
    wire       is_lock = wb_adr_i[4];

    assign console_valid_o = write && wb_adr_i == CONSOLE;

    always @(posedge clk_i)
        if (!rst_ni) begin
            wb_ack_o       <= 1'b0;
            exited_o       <= 1'b0;
            exit_code_o    <= 8'd0;
            irq_software_o <= 2'b00;
            locked_q       <= 4'b0000;
        end else begin
            wb_ack_o <= access;
            if (write && wb_adr_i == EXIT) {exited_o, exit_code_o} <= {1'b1, wb_dat_i};
            if (write && wb_adr_i[4:3] == SOFTWARE_IRQS) irq_software_o[wb_adr_i[2]] <= wb_dat_i[0];
            if (access && is_lock) locked_q[wb_adr_i[3:2]] <= !wb_we_i;
        end

    always @(posedge clk_i)
        if (access) wb_dat_o <= is_lock ? {31'd0, locked_q[wb_adr_i[3:2]]} : argument_i;
endmodule
`default_nettype wire
