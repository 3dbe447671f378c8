`default_nettype none
// Time in ticks of the undivided clock and in bus cycles, an alarm for each core, and the bus
// clock's divider. The registers are soc_timer_registers in soc.h.
//
// Every edge of the bus clock is an edge of the undivided one, so ticks_o needs no synchroniser.
module soc_timer (
    input  wire        clk_sys_i,
    input  wire        clk_i,
    input  wire        rst_ni,

    input  wire        wb_stb_i,
    input  wire        wb_we_i,
    input  wire [ 7:2] wb_adr_i,
    input  wire [31:0] wb_dat_i,
    output reg  [31:0] wb_dat_o,
    output reg         wb_ack_o,

    input  wire        window_i,  // the first cycle of a profiler's window
    output reg  [63:0] ticks_o,
    output reg  [15:0] divider_o,
    output wire [ 1:0] irq_o
);
    localparam [5:0] TICKS = 0, DIVIDER = 1, ALARM0 = 2, ALARM1 = 3, DISARM0 = 4, DISARM1 = 5;
    localparam [5:0] RESTART_WINDOWS = 6, NOW0 = 40, NOW1 = 44;

    // Stamp n is words 32 + 4n to 35 + 4n. The last four are the windows'.
    localparam [2:0] DIVIDER_STAMP = 1, NOW0_STAMP = 2, NOW1_STAMP = 3;
    reg [127:0] stamps[1:7];
    reg [127:0] last_edge_q;

    reg [63:0] cycles_q;
    reg [31:0] alarm0_q, alarm1_q;
    reg [ 1:0] armed_q, windows_q;
    reg        divider_new_q;

    wire access = wb_stb_i && !wb_ack_o;
    wire write  = access && wb_we_i;

    assign irq_o[0] = armed_q[0] && $signed(ticks_o[31:0] - alarm0_q) >= 0;
    assign irq_o[1] = armed_q[1] && $signed(ticks_o[31:0] - alarm1_q) >= 0;

    always @(posedge clk_sys_i) ticks_o <= rst_ni ? ticks_o + 64'd1 : 64'd0;

    always @(posedge clk_i)
        if (!rst_ni) begin
            {wb_ack_o, divider_new_q} <= 2'b00;
            {armed_q, windows_q}      <= 4'b0000;
            {alarm0_q, alarm1_q}      <= 64'd0;
            cycles_q                  <= 64'd0;
            divider_o                 <= 16'd256;
        end else begin
            wb_ack_o      <= access;
            cycles_q      <= cycles_q + 64'd1;
            divider_new_q <= write && wb_adr_i == DIVIDER;
            if (window_i) windows_q <= windows_q + 2'd1;
            if (write)
                case (wb_adr_i)
                    DIVIDER:         divider_o <= wb_dat_i[15:0];
                    ALARM0:          {armed_q[0], alarm0_q} <= {1'b1, wb_dat_i};
                    ALARM1:          {armed_q[1], alarm1_q} <= {1'b1, wb_dat_i};
                    DISARM0:         armed_q[0] <= 1'b0;
                    DISARM1:         armed_q[1] <= 1'b0;
                    RESTART_WINDOWS: windows_q <= 2'd0;
                    default: ;
                endcase
        end

    // A cycle is sampled at its end, so a window starts at the edge before window_i is seen.
    always @(posedge clk_i) begin
        last_edge_q <= {ticks_o, cycles_q};
        if (divider_new_q)             stamps[DIVIDER_STAMP]     <= {ticks_o, cycles_q};
        if (write && wb_adr_i == NOW0) stamps[NOW0_STAMP]        <= {ticks_o, cycles_q};
        if (write && wb_adr_i == NOW1) stamps[NOW1_STAMP]        <= {ticks_o, cycles_q};
        if (window_i)                  stamps[{1'b1, windows_q}] <= last_edge_q;
    end

    always @(posedge clk_i)
        if (access)
            case (wb_adr_i)
                TICKS:   wb_dat_o <= ticks_o[31:0];
                DIVIDER: wb_dat_o <= {16'd0, divider_o};
                ALARM0:  wb_dat_o <= alarm0_q;
                ALARM1:  wb_dat_o <= alarm1_q;
                default: wb_dat_o <= stamps[wb_adr_i[6:4]][32*wb_adr_i[3:2] +: 32];
            endcase
endmodule
`default_nettype wire
