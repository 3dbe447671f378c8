"""What only the AXI-Lite port can be asked: reads and writes at the same time."""

import cocotb
from cocotb.triggers import Combine

from profiler import registers as reg
from profiler.bench import Bench


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def overlapping_reads_and_writes_keep_their_own_addresses(dut):
    bench = await Bench.start(dut)
    expected = {reg.ID: 0x424D0001, reg.STATUS: 0}
    reads = [(address, cocotb.start_soon(bench.read(address))) for address in [*expected] * 20]
    writes = [cocotb.start_soon(bench.write(reg.PERIOD, value)) for value in range(100, 140)]
    await Combine(*writes, *(read for _, read in reads))
    assert all(read.result() == expected[address] for address, read in reads)
    assert await bench.read(reg.PERIOD) == 139
