`default_nettype none
`timescale 1ps / 1ps

// One AXI master on a memory of its own, with no arbiter.
module axi_port #(
    parameter OUTSTANDING = 4,
    parameter LATENCY     = 8,
    parameter PAUSE       = 0
);
    wire clk, rst_n;
    wire [1:0] finished;
    wire m_arvalid, m_rvalid, m_rlast, m_awvalid, m_wvalid, m_wlast;
    wire [7:0] m_arlen, m_awlen;
    wire m_arready = 1'b1, m_rready = 1'b1, m_awready = 1'b1, m_wready = 1'b1, m_bready = 1'b1;
    wire [31:0] m_araddr = 32'd0, m_awaddr = 32'd0, m_rdata = 32'd0, m_wdata = 32'd0;
    reg m_bvalid = 1'b0;

    bench_clock u_clock (.finished_i(&finished), .clk_o(clk), .rst_no(rst_n));
    initial if ($test$plusargs("dump")) $dumpvars(1, axi_port);
    wire unused = &{m_arready, m_rready, m_awready, m_wready, m_bready, m_rvalid, m_wvalid,
                    m_araddr, m_awaddr, m_rdata, m_wdata};

    burst_issuer #(.NAME("r"), .OUTSTANDING(OUTSTANDING)) u_reader (
        .clk_i(clk), .rst_ni(rst_n), .done_i(m_rlast),
        .valid_o(m_arvalid), .len_o(m_arlen), .finished_o(finished[0])
    );
    burst_memory #(.LATENCY(LATENCY), .PAUSE(PAUSE)) u_read_side (
        .clk_i(clk), .address_i(m_arvalid), .len_i(m_arlen), .beat_o(m_rvalid), .last_o(m_rlast)
    );

    burst_issuer #(.NAME("w"), .OUTSTANDING(OUTSTANDING)) u_writer (
        .clk_i(clk), .rst_ni(rst_n), .done_i(m_bvalid),
        .valid_o(m_awvalid), .len_o(m_awlen), .finished_o(finished[1])
    );
    burst_memory #(.LATENCY(2), .PAUSE(PAUSE)) u_write_side (
        .clk_i(clk), .address_i(m_awvalid), .len_i(m_awlen), .beat_o(m_wvalid), .last_o(m_wlast)
    );
    always @(posedge clk) m_bvalid <= m_wlast;
endmodule
