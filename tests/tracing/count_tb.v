`default_nettype none
// Offers a unit 31 events in every cycle, and takes a snapshot every ninth, so that some snapshots
// meet the carry between the two parts of its count.
module count_tb;
    localparam [47:0] EVENTS_APART = 31 * 9;
    localparam [5:2]  SEEN_LOW = 3, SEEN_HIGH = 4, CONTROL = 8, ENABLE = 9;

    reg         clk = 0, rst_n = 0, psel = 0, penable = 0, pwrite = 0;
    reg  [5:2]  paddr = 0;
    reg  [31:0] pwdata = 0, answer;
    wire [31:0] prdata;
    reg  [47:0] seen, last_seen;
    integer     snapshots, wrong = 0;

    bm_trace_unit #(.LINES(32), .RECORDS(4)) u_unit (
        .clk_i(clk), .rst_ni(rst_n), .time_i({4'hf, 15'd0}), .payload_i(48'h7fff_ffff),
        .psel_i(psel), .penable_i(penable), .pwrite_i(pwrite), .paddr_i(paddr), .pwdata_i(pwdata),
        .prdata_o(prdata)
    );

    initial forever #1 clk = !clk;

    task transfer(input write, input [5:2] address, input [31:0] value);
        begin
            @(negedge clk) {psel, pwrite, paddr, pwdata} = {1'b1, write, address, value};
            @(negedge clk) {penable, answer} = {1'b1, prdata};
            @(negedge clk) {psel, penable} = 2'b00;
        end
    endtask

    initial begin
        repeat (5) @(negedge clk);
        rst_n = 1;
        transfer(1, ENABLE, 32'hffff_ffff);
        for (snapshots = 0; snapshots < 5000; snapshots = snapshots + 1) begin
            transfer(1, CONTROL, 0);
            transfer(0, SEEN_LOW, 0);
            seen[15:0] = answer[15:0];
            transfer(0, SEEN_HIGH, 0);
            seen[47:16] = answer;
            if (snapshots > 1 && seen - last_seen !== EVENTS_APART) wrong = wrong + 1;
            last_seen = seen;
        end
        $display("%0d wrong, %0d carries", wrong, seen[47:16]);
        $finish;
    end
endmodule
`default_nettype wire
