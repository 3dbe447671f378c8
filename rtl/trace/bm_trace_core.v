`default_nettype none
// The trace unit of a processor core: its software events and its interrupts.
module bm_trace_core #(
    parameter RECORDS = 256
) (
    input  wire        clk_i,
    input  wire        rst_ni,
    input  wire [18:0] time_i,

    // The software port: three words that only this core can write, and not over a shared bus.
    input  wire        write_i,
    input  wire [3:2]  address_i,    // 0 marks, 1 begins a span, 2 ends one
    input  wire [31:0] value_i,

    input  wire        interrupt_i,  // one cycle, as a handler is entered
    input  wire [7:0]  number_i,
    input  wire        return_i,     // one cycle, as it returns

    input  wire        psel_i,
    input  wire        penable_i,
    input  wire        pwrite_i,
    input  wire [5:2]  paddr_i,
    input  wire [31:0] pwdata_i,
    output wire [31:0] prdata_o
);
    wire mark       = write_i && address_i == 2'd0;
    wire begin_span = write_i && address_i == 2'd1;
    wire end_span   = write_i && address_i == 2'd2;

    wire [4:0]  lines   = {return_i, interrupt_i, end_span, begin_span, mark};
    wire [47:0] payload = {3'd0, value_i, number_i, lines};

    bm_trace_unit #(.TYPE(4'd1), .LINES(5), .RECORDS(RECORDS)) u_unit (
        .clk_i(clk_i), .rst_ni(rst_ni), .time_i(time_i), .payload_i(payload),
        .psel_i(psel_i), .penable_i(penable_i), .pwrite_i(pwrite_i), .paddr_i(paddr_i),
        .pwdata_i(pwdata_i), .prdata_o(prdata_o)
    );
endmodule
`default_nettype wire
