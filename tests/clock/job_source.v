`default_nettype none
`timescale 1ps / 1ps

// Offers the jobs in the file NAME.jobs, each from its own wall-clock time, and prints when each
// is done. A line of the file holds a time in ps and a length. With +dependent=NAME, a job's time
// counts from the end of the one before.
module job_source #(
    parameter [7:0] NAME = "0"
) (
    input  wire       clk_i,
    input  wire       take_i,
    input  wire       done_i,
    output wire       due_o,
    output wire [7:0] length_o,
    output wire       finished_o
);
    reg [7:0] lengths[0:4095];
    reg [7:0] dependent, length;
    reg       exhausted = 1'b0;
    reg [11:0] arrived = 12'd0, taken_q = 12'd0, done_q = 12'd0;
    integer file;
    time    at;

    assign due_o      = arrived != taken_q;
    assign length_o   = lengths[taken_q];
    assign finished_o = exhausted && done_q == arrived;

    initial begin
        if (!$value$plusargs("dependent=%s", dependent)) dependent = "-";
        file = $fopen({NAME, ".jobs"}, "r");
        while ($fscanf(file, "%d %d", at, length) == 2) begin
            lengths[arrived] = length;
            if (dependent == NAME) begin
                wait (done_q == arrived);
                #(at);
            end else #(at - $time);
            arrived = arrived + 12'd1;
        end
        exhausted = 1'b1;
    end

    always @(posedge clk_i) begin
        if (take_i) taken_q <= taken_q + 12'd1;
        if (done_i) begin
            done_q <= done_q + 12'd1;
            $display("done %s %0d", NAME, $time);
        end
    end
endmodule
