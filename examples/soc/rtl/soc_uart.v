`default_nettype none
// Sends 8N1 at one bit a tick, whatever the bus clock does. A write queues a byte, and a read
// gives the room in the queue.
module soc_uart (
    input  wire        clk_sys_i,
    input  wire        clk_i,
    input  wire        rst_ni,

    input  wire        wb_stb_i,
    input  wire        wb_we_i,
    input  wire [ 7:0] wb_dat_i,
    output wire [31:0] wb_dat_o,
    output reg         wb_ack_o,

    output wire        tx_o
);
    wire [6:0] room, level;
    wire [7:0] front;
    reg  [8:0] bits_q;
    reg  [3:0] bits_left_q;

    wire access = wb_stb_i && !wb_ack_o;
    wire start  = bits_left_q == 4'd0 && level != 7'd0;

    soc_fifo #(.WIDTH(8), .LOG_DEPTH(6)) queue (
        .rst_ni(rst_ni),
        .push_clk_i(clk_i), .push_i(access && wb_we_i && room != 7'd0), .pushed_i(wb_dat_i),
        .room_o(room),
        .pop_clk_i(clk_sys_i), .pop_i(start), .front_o(front), .level_o(level)
    );

    always @(posedge clk_i)
        if (!rst_ni) wb_ack_o <= 1'b0;
        else         wb_ack_o <= access;

    always @(posedge clk_sys_i)
        if (!rst_ni)
            {bits_left_q, bits_q} <= {4'd0, 9'h1ff};
        else if (start)
            {bits_left_q, bits_q} <= {4'd9, front, 1'b0};
        else if (bits_left_q != 4'd0)
            {bits_left_q, bits_q} <= {bits_left_q - 4'd1, 1'b1, bits_q[8:1]};

    assign wb_dat_o = {25'd0, room};
    assign tx_o     = bits_q[0];
endmodule
`default_nettype wire
