`default_nettype none
// Fetches a frame buffer in bursts of 8 words, into a queue of 512 that the pixel clock empties.
// The registers are soc_display_registers in soc.h.
module soc_display (
    input  wire        clk_i,
    input  wire        clk_pixel_i,
    input  wire        rst_ni,

    input  wire        wb_stb_i,
    input  wire        wb_we_i,
    input  wire [ 4:2] wb_adr_i,
    input  wire [31:0] wb_dat_i,
    output reg  [31:0] wb_dat_o,
    output reg         wb_ack_o,

    output reg         scan_cyc_o,
    output wire [31:0] scan_adr_o,
    input  wire [31:0] scan_dat_i,
    input  wire        scan_ack_i,
    output wire        irq_o,

    // On the pixel clock
    output wire [31:0] pixels_o,
    output wire        frame_o,     // for one cycle, at a frame's last word
    output wire        starved_o,   // from an underrun until the next word is shown
    output wire [23:0] frames_o,
    output wire [23:0] underruns_o
);
    localparam [2:0] ENABLE = 0, BASE = 1, WORDS = 2, PACE = 3, BLANK = 4, DEPTH = 5, FRAMES = 6;

    reg         enable_q;
    reg  [31:0] base_q;
    reg  [15:0] words_q, pace_q, blank_q, fetched_q;
    reg  [ 9:0] depth_q;
    reg  [ 2:0] beat_q;
    reg  [23:0] frames_read_q;
    wire [23:0] frames, underruns;
    wire [ 9:0] room, level;
    wire [ 9:0] queued = 10'd512 - room;
    wire        pop, underrun;
    wire        access = wb_stb_i && !wb_ack_o;

    assign scan_adr_o = base_q + {14'd0, fetched_q, 2'b00};
    assign irq_o      = frames != frames_read_q;

    always @(posedge clk_i)
        if (!rst_ni) begin
            {wb_ack_o, enable_q}       <= 2'b00;
            base_q                     <= 32'd0;
            {words_q, pace_q, blank_q} <= {16'd1024, 16'd4, 16'd0};
            depth_q                    <= 10'd512;
            frames_read_q              <= 24'd0;
        end else begin
            wb_ack_o <= access;
            if (access && !wb_we_i && wb_adr_i == FRAMES) frames_read_q <= frames;
            if (access && wb_we_i)
                case (wb_adr_i)
                    ENABLE: enable_q <= wb_dat_i[0];
                    BASE:   base_q   <= wb_dat_i;
                    WORDS:  words_q  <= wb_dat_i[15:0];
                    PACE:   pace_q   <= wb_dat_i[15:0];
                    BLANK:  blank_q  <= wb_dat_i[15:0];
                    DEPTH:  depth_q  <= wb_dat_i[9:0];
                    default: ;
                endcase
        end

    always @(posedge clk_i) if (access) wb_dat_o <= {8'd0, wb_adr_i == FRAMES ? frames : underruns};

    always @(posedge clk_i)
        if (!rst_ni) begin
            {scan_cyc_o, beat_q, fetched_q} <= 20'd0;
        end else if (scan_ack_i) begin
            scan_cyc_o <= beat_q != 3'd7;
            beat_q     <= beat_q + 3'd1;
            fetched_q  <= fetched_q + 16'd1 >= words_q ? 16'd0 : fetched_q + 16'd1;
        end else if (enable_q && queued + 10'd8 <= depth_q) begin
            scan_cyc_o <= 1'b1;
        end

    soc_fifo #(.WIDTH(32), .LOG_DEPTH(9)) queue (
        .rst_ni(rst_ni),
        .push_clk_i(clk_i), .push_i(scan_ack_i), .pushed_i(scan_dat_i), .room_o(room),
        .pop_clk_i(clk_pixel_i), .pop_i(pop), .front_o(pixels_o), .level_o(level)
    );
    soc_scanout scanout (
        .clk_i(clk_pixel_i), .rst_ni(rst_ni),
        .enable_i(enable_q), .words_i(words_q), .pace_i(pace_q), .blank_i(blank_q),
        .filled_i(level + 10'd8 > depth_q), .empty_i(level == 10'd0),
        .pop_o(pop), .frame_o(frame_o), .underrun_o(underrun), .starved_o(starved_o)
    );
    soc_crossing_count #(.WIDTH(24)) frame_count (
        .rst_ni(rst_ni), .clk_i(clk_pixel_i), .step_i(frame_o), .count_o(frames_o),
        .far_clk_i(clk_i), .far_count_o(frames)
    );
    soc_crossing_count #(.WIDTH(24)) underrun_count (
        .rst_ni(rst_ni), .clk_i(clk_pixel_i), .step_i(underrun), .count_o(underruns_o),
        .far_clk_i(clk_i), .far_count_o(underruns)
    );
endmodule
`default_nettype wire
