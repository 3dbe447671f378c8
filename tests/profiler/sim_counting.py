"""What the block counts, in any form and through any register port."""

import itertools
import random

import cocotb

from profiler import registers as reg
from profiler.bench import Bench, random_traffic

case = cocotb.test(timeout_time=1, timeout_unit="ms")


def time_to_read(bench):
    """Cycles in which the slowest port can serve one snapshot."""
    return 60 + 50 * bench.counters


async def choose_last_two_masters(bench):
    """Returns those masters, and the counters that follow them."""
    masters = [bench.masters - 2, bench.masters - 1]
    if bench.counters == bench.masters:
        return masters, masters
    for counter, master in enumerate(masters):
        await bench.write(reg.SELECT + 4 * counter, master)
    return masters, [0, 1]


async def check_three_and_twelve(bench, start, end_window):
    (first, second), counters = await choose_last_two_masters(bench)
    await start()
    await bench.cycles(4)
    bench.traffic = iter([(1 << first, 0)] * 3 + [(1 << second, 0)] * 12 + [(1, 0)] * 5)
    await bench.cycles(25)
    await end_window()
    owned = [await bench.read(reg.OWNED + 4 * counter) for counter in counters]
    assert owned == [3, 12]
    assert await bench.read(reg.TOTAL) - sum(owned) == 5, "the share of the other masters"


@case
async def three_and_twelve_by_interrupt(dut):
    bench = await Bench.start(dut)
    await check_three_and_twelve(bench, lambda: bench.start_interrupt_mode(100), bench.interrupt)
    assert await bench.read(reg.REALTIME) == 100


@case
async def three_and_twelve_by_polling(dut):
    bench = await Bench.start(dut)
    await check_three_and_twelve(bench, bench.start_polled_mode, bench.poll)
    assert await bench.read(reg.REALTIME) == bench.windows[0].cycles


@case
async def live_counters_skew_and_the_snapshot_does_not(dut):
    """Masters 0 and 1 take turns, so at any one moment their counts are within 1."""
    bench = await Bench.start(dut)
    bench.traffic = itertools.cycle([(1, 0), (2, 0)])
    await bench.start_polled_mode()
    await bench.cycles(20)

    async def read_slowly(read):
        first = await read(0)
        await bench.cycles(40)
        return first, await read(1)

    async def live(n):
        return int(dut.u_profiler.g_counter[n].u_master.u_owned.live_q.value)

    first, second = await read_slowly(live)
    assert second - first >= 19

    await bench.poll()
    first, second = await read_slowly(lambda n: bench.read(reg.OWNED + 4 * n))
    assert abs(second - first) <= 1
    assert first + second == await bench.read(reg.REALTIME)


async def check_random_windows(bench, end_window):
    """Each window is exact, and the selects change only between windows."""
    selects = list(range(bench.counters))
    await end_window()
    for _ in range(5):
        expected = list(selects)
        if bench.counters < bench.masters:
            selects = random.sample(range(bench.masters), bench.counters)
            for counter, master in enumerate(selects):
                await bench.write(reg.SELECT + 4 * counter, master)
        await end_window()
        assert await bench.counted() == expected
        await bench.check_shadows(longest=bench.counters == bench.masters)
    assert await bench.sequence() == 6


@case
async def random_grants_by_interrupt(dut):
    bench = await Bench.start(dut)
    bench.traffic = random_traffic(bench.masters)
    period = time_to_read(bench) + random.randrange(20)
    await bench.start_interrupt_mode(period)
    await check_random_windows(bench, bench.interrupt)
    assert {window.cycles for window in bench.windows[:-1]} == {period}
    assert not await bench.read(reg.STATUS) & reg.OVERRUN


@case
async def random_grants_by_polling(dut):
    bench = await Bench.start(dut)
    bench.traffic = random_traffic(bench.masters)
    await bench.start_polled_mode()
    signals = itertools.cycle([bench.poll, bench.raise_pin])
    await check_random_windows(bench, lambda: next(signals)())
    assert not bench.interrupted


@case
async def registers_describe_the_block(dut):
    bench = await Bench.start(dut)
    width = bench.greatest.bit_length()
    assert await bench.read(reg.ID) == 0x424D0001
    assert await bench.read(reg.PARAMETERS) == (
        bench.masters | bench.counters << 8 | width << 16 | bench.waits << 31
    )
    assert await bench.read(reg.PERIOD) == bench.greatest
    assert await bench.counted() == list(range(bench.counters))
    for address in (reg.CONTROL, reg.STATUS, reg.REALTIME, reg.OWNED, 0x020, reg.PROBE, 0x800):
        assert await bench.read(address) == 0


@case
async def only_a_whole_write_to_its_own_address_changes_a_register(dut):
    bench = await Bench.start(dut)
    await bench.write(reg.PERIOD, 77)
    await bench.port.write_byte_expecting_error(reg.PERIOD, 5)
    for bit in range(5, 12):
        await bench.write(reg.PERIOD | 1 << bit, 0)
    assert await bench.read(reg.PERIOD) == 77
