`default_nettype none
// Copies words in bursts, and keeps the bus for the whole of a burst. The registers are
// soc_dma_registers in soc.h.
module soc_dma (
    input  wire        clk_i,
    input  wire        rst_ni,

    input  wire        wb_stb_i,
    input  wire        wb_we_i,
    input  wire [ 4:2] wb_adr_i,
    input  wire [31:0] wb_dat_i,
    output reg  [31:0] wb_dat_o,
    output reg         wb_ack_o,

    output wire        copy_cyc_o,
    output reg         copy_we_o,
    output wire [31:0] copy_adr_o,
    output reg  [31:0] copy_dat_o,
    input  wire [31:0] copy_dat_i,
    input  wire        copy_ack_i,

    output reg         start_o,  // for one cycle, in which the next two describe the whole copy
    output reg  [31:0] source_o,
    output reg  [15:0] words_o,
    output wire        busy_o,
    output reg         done_o,   // for one cycle
    output reg         irq_o
);
    localparam [2:0] SOURCE = 0, DESTINATION = 1, WORDS = 2, BURST = 3, PAUSE = 4, DONE = 5;

    reg  [31:0] destination_q;
    reg  [15:0] burst_q, pause_q, copied_q, pause_left_q;
    wire        access  = wb_stb_i && !wb_ack_o;
    wire        write   = access && wb_we_i;
    wire        written = copy_ack_i && copy_we_o;
    wire        last    = written && words_o == 16'd1;

    assign busy_o     = words_o != 16'd0;
    assign copy_cyc_o = busy_o && pause_left_q == 16'd0;
    assign copy_adr_o = copy_we_o ? destination_q : source_o;

    always @(posedge clk_i)
        if (!rst_ni) begin
            {wb_ack_o, copy_we_o, start_o, done_o, irq_o} <= 5'd0;
            {source_o, destination_q, words_o}            <= 80'd0;
            {copied_q, pause_left_q}                      <= 32'd0;
            burst_q                                       <= 16'd8;
            pause_q                                       <= 16'd0;
        end else begin
            wb_ack_o <= access;
            start_o  <= write && wb_adr_i == WORDS && wb_dat_i[15:0] != 16'd0;
            done_o   <= last;
            if (last) irq_o <= 1'b1;
            if (copy_ack_i) copy_we_o <= !copy_we_o;
            if (pause_left_q != 16'd0) pause_left_q <= pause_left_q - 16'd1;

            if (written) begin
                source_o      <= source_o + 32'd4;
                destination_q <= destination_q + 32'd4;
                words_o       <= words_o - 16'd1;
                copied_q      <= copied_q + 16'd1;
                if (last || copied_q + 16'd1 >= burst_q) copied_q <= 16'd0;
                if (!last && copied_q + 16'd1 >= burst_q) pause_left_q <= pause_q + 16'd1;
            end

            // The engine owns the bus when it moves a word, so no write can come in that cycle.
            if (write)
                case (wb_adr_i)
                    SOURCE:      source_o      <= wb_dat_i;
                    DESTINATION: destination_q <= wb_dat_i;
                    WORDS:       words_o       <= wb_dat_i[15:0];
                    BURST:       burst_q       <= wb_dat_i[15:0];
                    PAUSE:       pause_q       <= wb_dat_i[15:0];
                    DONE:        irq_o         <= 1'b0;
                    default: ;
                endcase
        end

    always @(posedge clk_i) begin
        if (copy_ack_i && !copy_we_o) copy_dat_o <= copy_dat_i;
        if (access) wb_dat_o <= wb_adr_i == DONE ? {31'd0, irq_o} : {16'd0, words_o};
    end
endmodule
`default_nettype wire
