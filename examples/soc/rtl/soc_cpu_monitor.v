`default_nettype none
// What the example system has for watching its cores, as one Wishbone slave. The two cores are the
// even and the odd thread of one node.
//
//   0x000  bm_counters, fed by the islands core 0 -> core 1 -> bus -> DMA
//   0x100  the stamp of each line of irq_o
//   0x200  ticks
//   0x300  four alarms, which give the firmware interrupts to nest: core 0's two, then core 1's
module soc_cpu_monitor (
    input  wire        clk_i,
    input  wire        rst_ni,

    input  wire        wb_stb_i,
    input  wire        wb_we_i,
    input  wire [11:0] wb_adr_i,
    input  wire [31:0] wb_dat_i,
    output reg  [31:0] wb_dat_o,
    output reg         wb_ack_o,

    input  wire [31:0] ticks_i,           // of the undivided clock
    input  wire [1:0]  retire_i,          // these four are {core 1, core 0}
    input  wire [63:0] retire_pc_i,
    input  wire [63:0] retire_next_pc_i,
    input  wire [63:0] retire_insn_i,
    input  wire [3:0]  bus_request_i,     // {display, DMA, core 1, core 0}
    input  wire [3:0]  bus_grant_i,
    input  wire        bus_ack_i,
    input  wire        dma_busy_i,

    output wire [7:0]  irq_o              // for each core {high alarm, low alarm, slice, sample}
);
    localparam LANES = 4, ISLANDS = 4;
    localparam [3:0] COUNTERS = 4'h0, STAMPS = 4'h1, TICKS = 4'h2, ALARMS = 4'h3;

    // Ticks start just short of their wrap, so that even a short run has to cope with one.
    localparam [31:0] FIRST_TICK = -32'd100_000;
    wire [31:0] ticks = ticks_i + FIRST_TICK;

    wire [3:0] region = wb_adr_i[11:8];
    wire       write  = wb_stb_i && wb_we_i && !wb_ack_o;

    wire [ISLANDS-1:0] route_write;
    wire [8*LANES-1:0] route;
    wire [LANES-1:0]   core0_lanes, core1_lanes, bus_lanes, dma_lanes;
    wire [7:0]         core_signals;
    wire [63:0]        pc;
    wire [3:0]         alarm_irq;

    genvar i;
    generate
        for (i = 0; i < 2; i = i + 1) begin : g_core
            soc_core_events u_events (
                .clk_i           (clk_i),
                .rst_ni          (rst_ni),
                .retire_i        (retire_i[i]),
                .retire_pc_i     (retire_pc_i[32*i+:32]),
                .retire_next_pc_i(retire_next_pc_i[32*i+:32]),
                .retire_insn_i   (retire_insn_i[32*i+:32]),
                .signals_o       (core_signals[4*i+:4]),
                .pc_o            (pc[32*i+:32])
            );
        end
        for (i = 0; i < 4; i = i + 1) begin : g_alarm
            bm_alarm u_alarm (
                .clk_i   (clk_i),
                .rst_ni  (rst_ni),
                .set_i   (write && region == ALARMS && wb_adr_i[3:2] == i),
                .cycles_i(wb_dat_i),
                .irq_o   (alarm_irq[i])
            );
        end
    endgenerate

    bm_island #(.LANES(LANES), .SIGNALS(4)) u_core0_island (
        .clk_i        (clk_i),
        .rst_ni       (rst_ni),
        .route_write_i(route_write[0]),
        .route_i      (route),
        .signals_i    (core_signals[3:0]),
        .lanes_i      ({LANES{1'b0}}),
        .lanes_o      (core0_lanes)
    );

    bm_island #(.LANES(LANES), .SIGNALS(4)) u_core1_island (
        .clk_i        (clk_i),
        .rst_ni       (rst_ni),
        .route_write_i(route_write[1]),
        .route_i      (route),
        .signals_i    (core_signals[7:4]),
        .lanes_i      (core0_lanes),
        .lanes_o      (core1_lanes)
    );

    bm_island #(.LANES(LANES), .SIGNALS(9)) u_bus_island (
        .clk_i        (clk_i),
        .rst_ni       (rst_ni),
        .route_write_i(route_write[2]),
        .route_i      (route),
        .signals_i    ({bus_ack_i, bus_grant_i, bus_request_i & ~bus_grant_i}),
        .lanes_i      (core1_lanes),
        .lanes_o      (bus_lanes)
    );

    bm_island #(.LANES(LANES), .SIGNALS(1)) u_dma_island (
        .clk_i        (clk_i),
        .rst_ni       (rst_ni),
        .route_write_i(route_write[3]),
        .route_i      (route),
        .signals_i    (dma_busy_i),
        .lanes_i      (bus_lanes),
        .lanes_o      (dma_lanes)
    );

    wire [31:0] counters_data;
    wire [1:0]  sample_irq;
    wire        slice_irq;
    bm_counters #(.LANES(LANES), .ISLANDS(ISLANDS)) u_counters (
        .clk_i        (clk_i),
        .rst_ni       (rst_ni),
        .write_i      (write && region == COUNTERS),
        .address_i    (wb_adr_i[7:2]),
        .write_data_i (wb_dat_i),
        .read_data_o  (counters_data),
        .route_write_o(route_write),
        .route_o      (route),
        .lanes_i      (dma_lanes),
        .pc_i         (pc),
        .sample_irq_o (sample_irq),
        .slice_irq_o  (slice_irq)
    );

    assign irq_o = {alarm_irq[3:2], 1'b0, sample_irq[1], alarm_irq[1:0], slice_irq, sample_irq[0]};

    wire [31:0] stamp;
    bm_irq_stamp #(.LINES(8)) u_stamp (
        .clk_i  (clk_i),
        .rst_ni (rst_ni),
        .ticks_i(ticks),
        .irq_i  (irq_o),
        .line_i (wb_adr_i[6:2]),
        .stamp_o(stamp)
    );

    always @(posedge clk_i) begin
        wb_ack_o <= rst_ni && wb_stb_i && !wb_ack_o;
        if (wb_stb_i)
            case (region)
                COUNTERS: wb_dat_o <= counters_data;
                STAMPS:   wb_dat_o <= stamp;
                TICKS:    wb_dat_o <= ticks;
                default:  wb_dat_o <= 32'd0;
            endcase
    end

    wire unused = &wb_adr_i[1:0];
endmodule
`default_nettype wire
