`default_nettype none

// A programmable clock divider that cannot glitch: clk_o is clk_i with whole pulses left out.
//
// divider_i is in 256ths. At 512 every second pulse passes; at 384, two of every three. It is taken
// at each rise of clk_o and sets the gap to the next, so it may change at any time. In reset every
// pulse passes, so that logic on clk_o sees its synchronous reset.
module bm_clock_divider (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire [15:0] divider_i,  // synchronous to clk_i or clk_o; values below 256 act as 256
    output wire        enable_o,   // the next rise of clk_i is also one of clk_o
    output wire        clk_o
);
    localparam [15:0] ONE = 16'd256;

    // 256ths of a cycle of clk_i until the next pulse is due. The fraction carries over.
    reg  [15:0] due_q;
    wire [15:0] divider = divider_i < ONE ? ONE : divider_i;

    assign enable_o = !rst_ni || due_q < ONE;

    always @(posedge clk_i)
        if (!rst_ni)       due_q <= 16'd0;
        else if (enable_o) due_q <= due_q + (divider - ONE);
        else               due_q <= due_q - ONE;

    bm_clock_gate u_gate (.clk_i(clk_i), .enable_i(enable_o), .clk_o(clk_o));
endmodule

`default_nettype wire
