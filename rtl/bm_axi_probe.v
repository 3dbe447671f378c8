`default_nettype none

// Listens to one AXI3, AXI4 or AXI-Lite port for a profiler on the same clock. Connect probe_o to
// 80 bits of the profiler's probe_i; the meaning of the bits is private to the two.
//
// It follows the port from reset, whether or not the profiler is enabled, so give it the port's
// reset. Tie a missing ready, RLAST or WSTRB high, and the valid of a missing channel low.
module bm_axi_probe #(
    parameter DATA_WIDTH = 32  // 8 to 1024
) (
    input  wire                    clk_i,
    input  wire                    rst_ni,
    input  wire                    arvalid_i,
    input  wire                    arready_i,
    input  wire                    rvalid_i,
    input  wire                    rready_i,
    input  wire                    rlast_i,
    input  wire                    awvalid_i,
    input  wire                    awready_i,
    input  wire                    wvalid_i,
    input  wire                    wready_i,
    input  wire [DATA_WIDTH/8-1:0] wstrb_i,
    input  wire                    bvalid_i,
    input  wire                    bready_i,
    output reg  [79:0]             probe_o
);
    wire read_beat  = rvalid_i && rready_i;
    wire write_beat = wvalid_i && wready_i;

    wire        read_ended, read_busy, write_ended, write_busy;
    wire [31:0] read_latency, write_latency;

    bm_axi_tracker u_reads (
        .clk_i(clk_i), .rst_ni(rst_ni),
        .valid_i(arvalid_i), .ready_i(arready_i), .response_i(read_beat), .last_i(rlast_i),
        .ended_o(read_ended), .busy_o(read_busy), .latency_o(read_latency)
    );
    bm_axi_tracker u_writes (
        .clk_i(clk_i), .rst_ni(rst_ni),
        .valid_i(awvalid_i), .ready_i(awready_i), .response_i(bvalid_i && bready_i), .last_i(1'b1),
        .ended_o(write_ended), .busy_o(write_busy), .latency_o(write_latency)
    );

    reg [10:0] write_bytes;
    integer    lane;

    always @* begin
        write_bytes = 11'd0;
        for (lane = 0; lane < DATA_WIDTH / 8; lane = lane + 1)
            write_bytes = write_bytes + {10'd0, write_beat && wstrb_i[lane]};
    end

    // bm_probe_counters unpacks this.
    always @(posedge clk_i)
        if (!rst_ni)
            probe_o <= 80'd0;
        else
            probe_o <= {read_ended, read_beat, read_latency, write_ended, write_beat, write_latency,
                        write_bytes, read_busy || write_busy};
endmodule

`default_nettype wire
