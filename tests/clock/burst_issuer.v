`default_nettype none
`timescale 1ps / 1ps

// An AXI address channel, always accepted, with a burst for each job and a limit on those open.
module burst_issuer #(
    parameter [7:0] NAME        = "r",
    parameter       OUTSTANDING = 4
) (
    input  wire       clk_i,
    input  wire       rst_ni,
    input  wire       done_i,
    output reg        valid_o,
    output reg  [7:0] len_o,
    output wire       finished_o
);
    reg  [31:0] open_q;
    wire        due;
    wire [ 7:0] length;
    wire        take = rst_ni && due && open_q < OUTSTANDING;

    job_source #(.NAME(NAME)) u_jobs (
        .clk_i(clk_i), .take_i(take), .done_i(done_i),
        .due_o(due), .length_o(length), .finished_o(finished_o)
    );

    always @(posedge clk_i) begin
        valid_o <= take;
        len_o   <= take ? length - 8'd1 : 8'd0;
        open_q  <= rst_ni ? open_q + {31'd0, take} - {31'd0, done_i} : 32'd0;
    end
endmodule
