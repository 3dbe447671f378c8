`default_nettype none
`include "bm_profiler_regs.vh"

// The bus profiler, with a plain register port. It only listens to the bus.
//
// It counts the cycles that each master owns. A profile event copies every count to a shadow
// register on one edge and restarts it, losing no cycle. All inputs are synchronous to clk_i, the
// reset too. bm_profiler.rdl describes the registers.
module bm_profiler #(
    parameter MASTERS  = 2,        // grant lines: 1 to 32
    parameter COUNTERS = MASTERS,  // 1 to MASTERS; with fewer, each has a select register
    parameter WIDTH    = 32,       // bits in a count: 8 to 32
    parameter WAITS    = 0,        // 1 adds wait counters and longest-wait watermarks
    parameter PROBES   = 0         // bm_axi_probe instances on probe_i: 0 to 16
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire [MASTERS-1:0] grant_i,
    input  wire [MASTERS-1:0] request_i,      // ignored without WAITS
    input  wire [(PROBES > 0 ? 80 * PROBES : 1)-1:0] probe_i,  // probe 0 is in the low bits
    input  wire               read_i,         // in polled mode, a rise makes a profile event
    output wire               window_o,       // high in the first cycle of every window
    output wire               irq_o,          // in interrupt mode, high while a snapshot is ready

    input  wire [11:0]        reg_address_i,  // of a byte; the low two bits are ignored
    input  wire               reg_read_i,
    input  wire               reg_write_i,
    input  wire [31:0]        reg_wdata_i,
    output reg  [31:0]        reg_rdata_o     // from the cycle after reg_read_i to the next read
);
    // Verilog-2005 has no $error, but every tool names a module that it cannot find.
    generate
        if (MASTERS < 1 || MASTERS > 32) begin : g_bad_masters
            bm_profiler_needs_MASTERS_from_1_to_32 u_error ();
        end
        if (COUNTERS < 1 || COUNTERS > MASTERS) begin : g_bad_counters
            bm_profiler_needs_COUNTERS_from_1_to_MASTERS u_error ();
        end
        if (WIDTH < 8 || WIDTH > 32) begin : g_bad_width
            bm_profiler_needs_WIDTH_from_8_to_32 u_error ();
        end
        if (PROBES < 0 || PROBES > 16) begin : g_bad_probes
            bm_profiler_needs_PROBES_from_0_to_16 u_error ();
        end
    endgenerate

    wire [11:0] address = {reg_address_i[11:2], 2'b00};

    // Control.

    reg             enable_q, polled_q;
    reg [WIDTH-1:0] period_q;
    reg             pin_q, read_q;

    wire command_read = reg_write_i && address == `BM_PROFILER_COMMAND
                        && reg_wdata_i[`BM_PROFILER_COMMAND_READ];

    always @(posedge clk_i)
        if (!rst_ni) begin
            enable_q <= 1'b0;
            polled_q <= 1'b0;
            period_q <= {WIDTH{1'b1}};
        end else if (reg_write_i && address == `BM_PROFILER_CONTROL) begin
            enable_q <= reg_wdata_i[`BM_PROFILER_CONTROL_ENABLE];
            if (!enable_q) polled_q <= reg_wdata_i[`BM_PROFILER_CONTROL_POLLED];
        end else if (reg_write_i && address == `BM_PROFILER_PERIOD) begin
            period_q <= reg_wdata_i[WIDTH-1:0];
        end

    always @(posedge clk_i) begin
        pin_q  <= read_i;
        read_q <= command_read || (read_i && !pin_q);
    end

    wire count, restart, snapshot, limit;

    bm_window_timer #(.WIDTH(WIDTH)) u_timer (
        .clk_i(clk_i), .rst_ni(rst_ni),
        .enable_i(enable_q), .polled_i(polled_q), .period_i(period_q), .read_i(read_q),
        .window_o(window_o), .count_o(count),
        .restart_o(restart), .snapshot_o(snapshot), .limit_o(limit)
    );

    // Status. An event wins over a write that clears a flag in the same cycle.

    reg        ready_q, overrun_q, limit_q;
    reg [15:0] sequence_q;

    wire write_status = reg_write_i && address == `BM_PROFILER_STATUS;
    wire stay_ready   = ready_q && !(write_status && reg_wdata_i[`BM_PROFILER_STATUS_READY]);
    wire stay_overrun = overrun_q && !(write_status && reg_wdata_i[`BM_PROFILER_STATUS_OVERRUN]);

    always @(posedge clk_i)
        if (!rst_ni) begin
            ready_q    <= 1'b0;
            overrun_q  <= 1'b0;
            limit_q    <= 1'b0;
            sequence_q <= 16'd0;
        end else begin
            ready_q   <= stay_ready || snapshot;
            overrun_q <= stay_overrun || (snapshot && stay_ready);
            if (snapshot) begin
                limit_q    <= limit;
                sequence_q <= sequence_q + 1'b1;
            end
        end

    assign irq_o = ready_q && !polled_q;

    // Counters.

    reg              tick_q, granted_q;
    wire [WIDTH-1:0] realtime_cycles, total_cycles;

    // Written as a condition so that, in simulation, an unknown grant is not asserted.
    always @(posedge clk_i) begin
        tick_q <= count;
        if (count && |grant_i) granted_q <= 1'b1;
        else                   granted_q <= 1'b0;
    end

    bm_counter #(.WIDTH(WIDTH)) u_realtime (
        .clk_i(clk_i), .rst_ni(rst_ni), .event_i(tick_q),
        .restart_i(restart), .snapshot_i(snapshot), .shadow_o(realtime_cycles)
    );
    bm_counter #(.WIDTH(WIDTH)) u_total (
        .clk_i(clk_i), .rst_ni(rst_ni), .event_i(granted_q),
        .restart_i(restart), .snapshot_i(snapshot), .shadow_o(total_cycles)
    );

    wire [32*(COUNTERS+PROBES)-1:0] parts_rdata;

    genvar n;
    generate
        for (n = 0; n < COUNTERS; n = n + 1) begin : g_counter
            bm_master_counters #(
                .MASTERS(MASTERS), .WIDTH(WIDTH), .WAITS(WAITS),
                .SELECTABLE(COUNTERS < MASTERS), .INDEX(n)
            ) u_master (
                .clk_i(clk_i), .rst_ni(rst_ni), .grant_i(grant_i), .request_i(request_i),
                .window_i(window_o), .count_i(count), .restart_i(restart), .snapshot_i(snapshot),
                .reg_address_i(address), .reg_write_i(reg_write_i), .reg_wdata_i(reg_wdata_i),
                .reg_rdata_o(parts_rdata[32*n +: 32])
            );
        end
        for (n = 0; n < PROBES; n = n + 1) begin : g_probe
            bm_probe_counters #(.WIDTH(WIDTH), .INDEX(n)) u_probe (
                .clk_i(clk_i), .rst_ni(rst_ni), .probe_i(probe_i[80*n +: 80]),
                .count_i(tick_q), .restart_i(restart), .snapshot_i(snapshot),
                .reg_address_i(address), .reg_rdata_o(parts_rdata[32*(COUNTERS+n) +: 32])
            );
        end
    endgenerate

    // Reads.

    reg [31:0] rdata;
    integer    part;

    always @* begin
        rdata = 32'd0;
        case (address)
            `BM_PROFILER_ID: begin
                rdata[`BM_PROFILER_ID_VERSION] = `BM_PROFILER_ID_VERSION_VALUE;
                rdata[`BM_PROFILER_ID_MAGIC]   = `BM_PROFILER_ID_MAGIC_VALUE;
            end
            `BM_PROFILER_PARAMETERS: begin
                rdata[`BM_PROFILER_PARAMETERS_MASTERS]  = MASTERS[5:0];
                rdata[`BM_PROFILER_PARAMETERS_COUNTERS] = COUNTERS[5:0];
                rdata[`BM_PROFILER_PARAMETERS_WIDTH]    = WIDTH[5:0];
                rdata[`BM_PROFILER_PARAMETERS_PROBES]   = PROBES[4:0];
                rdata[`BM_PROFILER_PARAMETERS_WAITS]    = WAITS != 0;
            end
            `BM_PROFILER_CONTROL: begin
                rdata[`BM_PROFILER_CONTROL_ENABLE] = enable_q;
                rdata[`BM_PROFILER_CONTROL_POLLED] = polled_q;
            end
            `BM_PROFILER_STATUS: begin
                rdata[`BM_PROFILER_STATUS_READY]    = ready_q;
                rdata[`BM_PROFILER_STATUS_OVERRUN]  = overrun_q;
                rdata[`BM_PROFILER_STATUS_LIMIT]    = limit_q;
                rdata[`BM_PROFILER_STATUS_SEQUENCE] = sequence_q;
            end
            `BM_PROFILER_PERIOD:   rdata[WIDTH-1:0] = period_q;
            `BM_PROFILER_REALTIME: rdata[WIDTH-1:0] = realtime_cycles;
            `BM_PROFILER_TOTAL:    rdata[WIDTH-1:0] = total_cycles;
            default: ;
        endcase
        for (part = 0; part < COUNTERS + PROBES; part = part + 1)
            rdata = rdata | parts_rdata[32*part +: 32];
    end

    always @(posedge clk_i)
        if (!rst_ni)         reg_rdata_o <= 32'd0;
        else if (reg_read_i) reg_rdata_o <= rdata;

    wire unused = &{reg_address_i[1:0], probe_i[0]};
endmodule

`default_nettype wire
