`default_nettype none
// The corners of bm_counters, bm_island and bm_irq_stamp that firmware cannot hit at will. Prints
// PASS, or a line for each check that fails.
module counters_tb;
    localparam [7:0] IDENTITY = 8'h00, CONTROL = 8'h04, SLICE = 8'h08, RUNNING = 8'h10,
                     PERIOD = 8'h14, LEFT = 8'h18, PENDING = 8'h1c, PC = 8'h20, COUNT = 8'h40,
                     ROUTE = 8'h80;

    reg        clk = 1'b0, rst_n = 1'b0, write = 1'b0;
    reg [7:0]  address = 8'd0;
    reg [31:0] data = 32'd0, ticks = 32'd0;
    reg [63:0] pc = 64'd0;
    reg [1:0]  near = 2'b00, far = 2'b00;

    wire [31:0] read_data, stamp;
    wire [15:0] route;
    wire [1:0]  route_write, far_lanes, lanes, sample_irq;
    wire        slice_irq;

    bm_island #(.LANES(2), .SIGNALS(2)) u_far (
        .clk_i(clk), .rst_ni(rst_n), .route_write_i(route_write[0]), .route_i(route),
        .signals_i(far), .lanes_i(2'b00), .lanes_o(far_lanes)
    );
    bm_island #(.LANES(2), .SIGNALS(2)) u_near (
        .clk_i(clk), .rst_ni(rst_n), .route_write_i(route_write[1]), .route_i(route),
        .signals_i(near), .lanes_i(far_lanes), .lanes_o(lanes)
    );
    bm_counters #(.LANES(2), .ISLANDS(2)) u_counters (
        .clk_i(clk), .rst_ni(rst_n), .write_i(write), .address_i(address[7:2]),
        .write_data_i(data), .read_data_o(read_data), .route_write_o(route_write),
        .route_o(route), .lanes_i(lanes), .pc_i(pc), .sample_irq_o(sample_irq),
        .slice_irq_o(slice_irq)
    );
    bm_irq_stamp #(.LINES(1)) u_stamp (
        .clk_i(clk), .rst_ni(rst_n), .ticks_i(ticks), .irq_i(slice_irq), .line_i(5'd0),
        .stamp_o(stamp)
    );

    task cycles(input integer count);
        repeat (count) begin
            #1 clk = 1'b1;
            #1 clk = 1'b0;
            ticks = ticks + 32'd1;
        end
    endtask

    task store(input [7:0] at, input [31:0] value);
        begin
            {write, address, data} = {1'b1, at, value};
            cycles(1);
            write = 1'b0;
        end
    endtask

    reg failed = 1'b0;
    task check(input [8*40-1:0] what, input [31:0] found, input [31:0] expected);
        if (found !== expected) begin
            $display("FAIL %0s: %0h, not %0h", what, found, expected);
            failed = 1'b1;
        end
    endtask

    task check_register(input [8*40-1:0] what, input [7:0] at, input [31:0] expected);
        begin
            address = at;
            #1 check(what, read_data, expected);
        end
    endtask

    task check_lanes(input [8*40-1:0] what, input [3:0] expected);
        #1 check(what, {28'd0, far_lanes, lanes}, {28'd0, expected});
    endtask

    // An event on lane 0 in the next cycle, with each thread at a PC of its own.
    task raise_event(input [15:0] at);
        {far, pc} = {2'b10, 16'h0001, at, 16'h0000, at};
    endtask

    initial begin
        cycles(2);
        rst_n = 1'b1;
        check_register("identity", IDENTITY, 32'hbc01_0202);
        {near, far} = 4'b1111;
        check_lanes("quiet after reset", 4'b0000);

        store(ROUTE, 32'h4081);
        check_lanes("held by an island that is off", 4'b0100);
        store(ROUTE + 8'd4, 32'h8040);
        check_lanes("one passed and one driven", 4'b0111);
        {near, far} = 4'b1001;
        check_lanes("only the chosen signals", 4'b0000);
        {near, far} = 4'b0000;

        store(PERIOD, 32'd1);
        store(LEFT, 32'd1);
        raise_event(16'h10);
        store(CONTROL, 32'd1);
        check_register("the starting cycle is not counted", COUNT, 32'd0);
        raise_event(16'h20);
        store(CONTROL, 32'd2);
        check_register("the stopping cycle is counted", COUNT, 32'd1);
        check_register("and is its old owner's", PENDING, 32'd1);

        store(CONTROL, 32'd3);
        raise_event(16'h30);
        cycles(1);
        raise_event(16'h40);
        cycles(1);
        check_register("a waiting sample stays", PC + 8'd4, 32'h1_0030);
        check_register("so does the other thread's", PC, 32'h20);
        raise_event(16'h50);
        store(PENDING, 32'd3);
        check("an overflow wins over a release", {30'd0, sample_irq}, 32'd2);
        check_register("with its own PC", PC + 8'd4, 32'h1_0050);

        u_counters.running_q = 32'hffff_fffd;
        cycles(5);
        check_register("running stops at its limit", RUNNING, 32'hffff_ffff);
        check_register("and the counts with it", COUNT, 32'd5);
        check_register("an absent lane reads 0", COUNT + 8'd8, 32'd0);

        ticks = 32'd99;
        store(SLICE, 32'd3);
        cycles(2);
        check("the slice is not over", {31'd0, slice_irq}, 32'd0);
        cycles(9);
        check("it is, and stays so", {31'd0, slice_irq}, 32'd1);
        check("stamped with its first cycle", stamp, 32'd103);

        if (!failed) $display("PASS");
        $finish;
    end

    wire unused = &address[1:0];
endmodule
`default_nettype wire
