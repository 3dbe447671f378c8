`default_nettype none
// Holds one thread's PC from an overflow until its handler has taken it. Each thread has a latch of
// its own, which a swap never touches, so a swap can neither lose a sample nor change its owner.
//
// While a sample waits, later overflows leave it alone. One in the very cycle of release_i wins.
module bm_pc_latch (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire        overflow_i,
    input  wire [31:0] pc_i,
    input  wire        release_i,
    output reg         pending_o,
    output reg  [31:0] pc_o
);
    always @(posedge clk_i)
        if (!rst_ni) begin
            pending_o <= 1'b0;
            pc_o      <= 32'd0;
        end else if (overflow_i && (!pending_o || release_i)) begin
            pending_o <= 1'b1;
            pc_o      <= pc_i;
        end else if (release_i) begin
            pending_o <= 1'b0;
        end
endmodule
`default_nettype wire
