`default_nettype none
`timescale 1ps / 1ps

// Three masters, each of which holds its request until it has had the bus for a job's length.
module shared_bus #(
    parameter ROUND_ROBIN = 0,  // otherwise the highest number goes first
    parameter PARKS       = 0   // the grant stays with its last owner until another asks
);
    wire clk, rst_n;
    reg  [2:0] bus_req, bus_gnt;
    wire [2:0] finished;

    bench_clock u_clock (.finished_i(&finished), .clk_o(clk), .rst_no(rst_n));
    initial if ($test$plusargs("dump")) $dumpvars(1, clk, rst_n, bus_req, bus_gnt);

    genvar m;
    for (m = 0; m < 3; m = m + 1) begin : g_master
        wire       due;
        wire [7:0] length;
        reg  [7:0] used_q;
        wire       working = bus_req[m] && bus_gnt[m];
        wire       done = working && used_q == length - 8'd1;

        job_source #(.NAME("0" + m[7:0])) u_jobs (
            .clk_i(clk), .take_i(done), .done_i(done),
            .due_o(due), .length_o(length), .finished_o(finished[m])
        );

        always @(posedge clk) begin
            bus_req[m] <= rst_n && due && !done;
            if (!rst_n || done) used_q <= 8'd0;
            else if (working) used_q <= used_q + 8'd1;
        end
    end

    function [2:0] first_of(input [2:0] a, input [2:0] b, input [2:0] c);
        first_of = |(bus_req & a) ? a : |(bus_req & b) ? b : bus_req & c;
    endfunction

    reg [2:0] last_q, winner;
    always @* begin
        if (ROUND_ROBIN == 0) winner = first_of(3'b100, 3'b010, 3'b001);
        else winner = first_of({last_q[1:0], last_q[2]}, {last_q[0], last_q[2:1]}, last_q);
        if (bus_req == 3'b000) winner = PARKS != 0 ? bus_gnt : 3'b000;
    end

    always @(posedge clk)
        if (!rst_n) begin
            bus_gnt <= 3'b000;
            last_q  <= 3'b100;
        end else if ((bus_req & bus_gnt) == 3'b000) begin
            bus_gnt <= winner;
            if (winner != 3'b000) last_q <= winner;
        end
endmodule
