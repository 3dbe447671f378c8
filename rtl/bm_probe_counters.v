`default_nettype none
`include "bm_profiler_regs.vh"

// The counters of AXI probe INDEX, with their registers.
module bm_probe_counters #(
    parameter WIDTH = 32,
    parameter INDEX = 0
) (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire [79:0] probe_i,        // from bm_axi_probe, so one cycle behind the bus

    input  wire        count_i,        // in step with probe_i, like the next two
    input  wire        restart_i,
    input  wire        snapshot_i,

    input  wire [11:0] reg_address_i,
    output reg  [31:0] reg_rdata_o     // 0 at the addresses of others
);
    localparam [11:0] BASE = INDEX[11:0] * `BM_PROFILER_PROBE_READS_STRIDE;

    wire        read_ended, read_beat, write_ended, write_beat, busy;
    wire [31:0] read_step, write_step;
    wire [10:0] bytes;

    assign {read_ended, read_beat, read_step, write_ended, write_beat, write_step, bytes, busy} =
        count_i ? probe_i : 80'd0;

    wire [WIDTH-1:0] reads, read_beats, read_latency;
    wire [WIDTH-1:0] writes, write_beats, write_latency, write_bytes, busy_cycles;

    bm_counter #(.WIDTH(WIDTH)) u_reads (
        .clk_i(clk_i), .rst_ni(rst_ni), .event_i(read_ended),
        .restart_i(restart_i), .snapshot_i(snapshot_i), .shadow_o(reads)
    );
    bm_counter #(.WIDTH(WIDTH)) u_read_beats (
        .clk_i(clk_i), .rst_ni(rst_ni), .event_i(read_beat),
        .restart_i(restart_i), .snapshot_i(snapshot_i), .shadow_o(read_beats)
    );
    bm_accumulator #(.WIDTH(WIDTH)) u_read_latency (
        .clk_i(clk_i), .rst_ni(rst_ni), .step_i(read_step),
        .restart_i(restart_i), .snapshot_i(snapshot_i), .shadow_o(read_latency)
    );
    bm_counter #(.WIDTH(WIDTH)) u_writes (
        .clk_i(clk_i), .rst_ni(rst_ni), .event_i(write_ended),
        .restart_i(restart_i), .snapshot_i(snapshot_i), .shadow_o(writes)
    );
    bm_counter #(.WIDTH(WIDTH)) u_write_beats (
        .clk_i(clk_i), .rst_ni(rst_ni), .event_i(write_beat),
        .restart_i(restart_i), .snapshot_i(snapshot_i), .shadow_o(write_beats)
    );
    bm_accumulator #(.WIDTH(WIDTH)) u_write_latency (
        .clk_i(clk_i), .rst_ni(rst_ni), .step_i(write_step),
        .restart_i(restart_i), .snapshot_i(snapshot_i), .shadow_o(write_latency)
    );
    bm_accumulator #(.WIDTH(WIDTH)) u_write_bytes (
        .clk_i(clk_i), .rst_ni(rst_ni), .step_i({21'd0, bytes}),
        .restart_i(restart_i), .snapshot_i(snapshot_i), .shadow_o(write_bytes)
    );
    bm_counter #(.WIDTH(WIDTH)) u_busy_cycles (
        .clk_i(clk_i), .rst_ni(rst_ni), .event_i(busy),
        .restart_i(restart_i), .snapshot_i(snapshot_i), .shadow_o(busy_cycles)
    );

    always @* begin
        reg_rdata_o = 32'd0;
        case (reg_address_i)
            BASE + `BM_PROFILER_PROBE_READS:         reg_rdata_o[WIDTH-1:0] = reads;
            BASE + `BM_PROFILER_PROBE_READ_BEATS:    reg_rdata_o[WIDTH-1:0] = read_beats;
            BASE + `BM_PROFILER_PROBE_READ_LATENCY:  reg_rdata_o[WIDTH-1:0] = read_latency;
            BASE + `BM_PROFILER_PROBE_WRITES:        reg_rdata_o[WIDTH-1:0] = writes;
            BASE + `BM_PROFILER_PROBE_WRITE_BEATS:   reg_rdata_o[WIDTH-1:0] = write_beats;
            BASE + `BM_PROFILER_PROBE_WRITE_LATENCY: reg_rdata_o[WIDTH-1:0] = write_latency;
            BASE + `BM_PROFILER_PROBE_WRITE_BYTES:   reg_rdata_o[WIDTH-1:0] = write_bytes;
            BASE + `BM_PROFILER_PROBE_BUSY:          reg_rdata_o[WIDTH-1:0] = busy_cycles;
            default: ;
        endcase
    end
endmodule

`default_nettype wire
