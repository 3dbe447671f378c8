`timescale 1ns / 1ns
`default_nettype none
`include "bm_profiler_regs.vh"

// Random AXI4 traffic past a probe, in windows that begin and end with the port idle. Up to four
// transactions are open each way and end in any order, and write data may come before its address.
// It prints each window's registers, and dumps the port to the file given as +wave=FILE.
module axi_probe_tb;
    localparam WINDOWS = 8;

    reg clk = 1'b0, rst_n = 1'b0, offering = 1'b0;
    integer seed, eagerness = 50;

    always #5 clk = !clk;

    function chance(input integer percent);
        chance = {$random(seed)} % 100 < percent;
    endfunction

    reg        axi_arvalid = 0, axi_arready = 0, axi_rvalid = 0, axi_rready = 0, axi_rlast = 0;
    reg        axi_awvalid = 0, axi_awready = 0, axi_wvalid = 0, axi_wready = 0, axi_wlast = 0;
    reg        axi_bvalid = 0, axi_bready = 0;
    reg [ 1:0] axi_arid = 0, axi_rid = 0, axi_awid = 0, axi_bid = 0;
    reg [ 7:0] axi_arlen = 0, axi_awlen = 0, axi_wstrb = 0;
    reg [31:0] axi_araddr = 0, axi_awaddr = 0;
    reg [63:0] axi_rdata = 0, axi_wdata = 0;

    always @(posedge clk) begin
        {axi_arready, axi_awready} <= {chance(eagerness), chance(eagerness)};
        {axi_rready, axi_wready, axi_bready} <= {chance(80), chance(70), chance(eagerness)};
    end

    // Each ID has one transaction at a time.
    reg [3:0] reading = 0, read_accepted = 0;
    reg [7:0] beats_left[0:3];
    reg [1:0] read_id;

    always @(posedge clk) begin
        if (axi_arvalid && axi_arready) begin
            read_accepted[axi_arid] = 1'b1;
            beats_left[axi_arid]    = axi_arlen + 1;
        end
        if (axi_rvalid && axi_rready) begin
            beats_left[axi_rid] = beats_left[axi_rid] - 1;
            if (axi_rlast) {reading[axi_rid], read_accepted[axi_rid]} = 2'b00;
        end
        if (!axi_arvalid || axi_arready) begin
            read_id = $random(seed);
            axi_arvalid <= 1'b0;
            if (offering && !reading[read_id] && chance(eagerness / 3)) begin
                reading[read_id] = 1'b1;
                {axi_arvalid, axi_arid} <= {1'b1, read_id};
                axi_arlen <= $random(seed) & 7;
            end
        end
        if (!axi_rvalid || axi_rready) begin
            read_id = $random(seed);
            {axi_rvalid, axi_rid} <= {read_accepted[read_id], read_id};
            axi_rlast <= read_accepted[read_id] && beats_left[read_id] == 1;
        end
    end

    // Write n has the ID n modulo 4. Its address and its data each go out in that order.
    integer   planned = 0, addressed = 0, sent = 0, beat = 0;
    reg [3:0] writing = 0, address_accepted = 0, data_accepted = 0;
    reg [7:0] lengths[0:3];
    reg [1:0] write_id;

    always @(posedge clk) begin
        if (offering && !writing[planned%4] && chance(eagerness / 4)) begin
            writing[planned%4] = 1'b1;
            lengths[planned%4] = $random(seed) & 7;
            planned            = planned + 1;
        end
        if (axi_awvalid && axi_awready) begin
            address_accepted[axi_awid] = 1'b1;
            addressed                  = addressed + 1;
        end
        if (axi_wvalid && axi_wready) begin
            data_accepted[sent%4] = axi_wlast;
            beat                  = axi_wlast ? 0 : beat + 1;
            sent                  = sent + axi_wlast;
        end
        if (axi_bvalid && axi_bready)
            {writing[axi_bid], address_accepted[axi_bid], data_accepted[axi_bid]} = 3'b000;

        if (!axi_awvalid || axi_awready) begin
            axi_awvalid <= addressed < planned && chance(40);
            axi_awid    <= addressed % 4;
            axi_awlen   <= lengths[addressed%4];
        end
        if (!axi_wvalid || axi_wready) begin
            axi_wvalid <= sent < planned && chance(70);
            axi_wlast  <= sent < planned && beat == lengths[sent%4];
            axi_wstrb  <= $random(seed);
        end
        if (!axi_bvalid || axi_bready) begin
            write_id = $random(seed);
            axi_bvalid <= address_accepted[write_id] && data_accepted[write_id];
            axi_bid    <= write_id;
        end
    end

    wire [79:0] probed;
    wire [31:0] prdata;
    wire        window;
    reg         psel = 1'b0, penable = 1'b0, pwrite = 1'b0;
    reg  [11:0] paddr = 12'd0;
    reg  [31:0] pwdata = 32'd0;

    bm_axi_probe #(.DATA_WIDTH(64)) probe (
        .clk_i(clk), .rst_ni(rst_n),
        .arvalid_i(axi_arvalid), .arready_i(axi_arready),
        .rvalid_i(axi_rvalid), .rready_i(axi_rready), .rlast_i(axi_rlast),
        .awvalid_i(axi_awvalid), .awready_i(axi_awready),
        .wvalid_i(axi_wvalid), .wready_i(axi_wready), .wstrb_i(axi_wstrb),
        .bvalid_i(axi_bvalid), .bready_i(axi_bready), .probe_o(probed)
    );
    bm_profiler_apb #(.MASTERS(1), .PROBES(1)) profiler (
        .clk_i(clk), .rst_ni(rst_n), .grant_i(1'b0), .request_i(1'b0), .probe_i(probed),
        .read_i(1'b0), .window_o(window), .irq_o(),
        .psel_i(psel), .penable_i(penable), .pwrite_i(pwrite), .paddr_i(paddr), .pwdata_i(pwdata),
        .pstrb_i(4'hf), .prdata_o(prdata), .pready_o(), .pslverr_o()
    );

    task transfer(input write, input [11:0] address, input [31:0] word);
        begin
            {psel, pwrite, paddr, pwdata} <= {1'b1, write, address, word};
            @(posedge clk) penable <= 1'b1;
            @(posedge clk) {psel, penable} <= 2'b00;
            if (!write) $write(" %0d", prdata);
        end
    endtask

    task print_window;
        begin
            $write("window");
            transfer(0, `BM_PROFILER_REALTIME, 0);
            transfer(0, `BM_PROFILER_PROBE_READS, 0);
            transfer(0, `BM_PROFILER_PROBE_READ_BEATS, 0);
            transfer(0, `BM_PROFILER_PROBE_READ_LATENCY, 0);
            transfer(0, `BM_PROFILER_PROBE_WRITES, 0);
            transfer(0, `BM_PROFILER_PROBE_WRITE_BEATS, 0);
            transfer(0, `BM_PROFILER_PROBE_WRITE_BYTES, 0);
            transfer(0, `BM_PROFILER_PROBE_WRITE_LATENCY, 0);
            transfer(0, `BM_PROFILER_PROBE_BUSY, 0);
            $write("\n");
        end
    endtask

    reg [8*1024-1:0] wave;

    initial begin
        if (!$value$plusargs("seed=%d", seed)) seed = 1;
        if ($value$plusargs("wave=%s", wave)) $dumpfile(wave);
        $dumpvars(1, axi_probe_tb);
        repeat (4) @(posedge clk);
        rst_n <= 1'b1;
        transfer(1, `BM_PROFILER_CONTROL,
                 1 << `BM_PROFILER_CONTROL_ENABLE | 1 << `BM_PROFILER_CONTROL_POLLED);
        repeat (4) @(posedge clk);
        repeat (WINDOWS) begin
            eagerness <= 15 + {$random(seed)} % 86;
            offering  <= 1'b1;
            repeat (200 + {$random(seed)} % 800) @(posedge clk);
            offering <= 1'b0;
            repeat (2) @(posedge clk);
            while (reading != 0 || writing != 0) @(posedge clk);
            transfer(1, `BM_PROFILER_COMMAND, 1 << `BM_PROFILER_COMMAND_READ);
            repeat (8) @(posedge clk);
            print_window;
        end
        $finish;
    end
endmodule
`default_nettype wire
