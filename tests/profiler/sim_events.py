"""When profile events come, and the flags. The block has 3 masters, WAITS and a WIDTH of 8."""

import cocotb
from cocotb.types import LogicArray

from profiler import registers as reg
from profiler.bench import Bench, random_traffic, reset

case = cocotb.test(timeout_time=1, timeout_unit="ms")


@case
async def the_default_period_is_the_roll_over(dut):
    bench = await Bench.start(dut)
    bench.repeat(grant=1)
    await bench.write(reg.CONTROL, reg.ENABLE)
    for _ in range(2):
        await bench.interrupt()
        window = await bench.check_shadows()
        assert (window.cycles, window.owned[0], window.limit) == (255, 255, False)


@case
async def a_read_signal_does_nothing_in_interrupt_mode(dut):
    bench = await Bench.start(dut)
    await bench.start_interrupt_mode(100)
    await bench.poll()
    await bench.raise_pin()
    assert await bench.read(reg.STATUS) == 0
    await bench.interrupt()
    assert await bench.read(reg.REALTIME) == 100


@case
async def a_new_period_holds_from_the_next_window(dut):
    bench = await Bench.start(dut)
    await bench.start_interrupt_mode(100)
    await bench.cycles(70)
    await bench.write(reg.PERIOD, 40)
    await bench.cycles(130)
    assert [window.cycles for window in bench.windows[:3]] == [100, 40, 40]


@case
async def short_periods_act_as_three(dut):
    bench = await Bench.start(dut)
    for period in range(6):
        await bench.start_interrupt_mode(period)
        await bench.cycles(20)
        await bench.write(reg.CONTROL, 0)
        assert await bench.read(reg.REALTIME) == max(period, 3)


@case
async def roll_over_in_polled_mode_sets_the_limit_and_makes_no_event(dut):
    bench = await Bench.start(dut)
    bench.traffic = random_traffic(bench.masters)
    await bench.write(reg.PERIOD, 10)
    await bench.start_polled_mode()
    await bench.cycles(600)
    assert await bench.read(reg.STATUS) == 0
    await bench.poll()
    assert (await bench.check_shadows()).limit
    await bench.poll()
    assert not (await bench.check_shadows()).limit


@case
async def the_limit_is_exact_to_the_cycle(dut):
    bench = await Bench.start(dut)
    bench.repeat(grant=2)
    await bench.start_polled_mode()
    for length in (254, 255, 256):
        await bench.raise_pin()
        await bench.cycles(length - 7)  # raise_pin takes the others
        await bench.raise_pin()
        window = await bench.check_shadows()
        assert (window.cycles, window.limit) == (min(length, 255), length > 255)


@case
async def a_pin_that_stays_high_makes_one_event(dut):
    bench = await Bench.start(dut)
    await bench.start_polled_mode()
    await bench.raise_pin(cycles=20)
    assert await bench.sequence() == 1


@case
async def read_signals_in_adjacent_cycles_make_one_event(dut):
    bench = await Bench.start(dut)
    await bench.start_polled_mode()
    for gap, events in ((1, 1), (2, 2)):
        before = await bench.sequence()
        await bench.write(reg.COMMAND, reg.READ)  # it is taken at the next edge
        await bench.cycles(gap - 1)
        await bench.raise_pin()
        assert await bench.sequence() - before == events


@case
async def an_unread_snapshot_is_an_overrun(dut):
    bench = await Bench.start(dut)
    await bench.start_polled_mode()
    await bench.poll()
    assert await bench.read(reg.STATUS) == 1 << 16 | reg.READY
    await bench.poll()
    assert await bench.read(reg.STATUS) == 2 << 16 | reg.READY | reg.OVERRUN
    await bench.write(reg.STATUS, reg.READY)
    assert await bench.read(reg.STATUS) == 2 << 16 | reg.OVERRUN
    await bench.write(reg.STATUS, reg.OVERRUN)
    assert await bench.read(reg.STATUS) == 2 << 16


@case
async def the_mode_holds_while_enabled(dut):
    bench = await Bench.start(dut)
    await bench.start_polled_mode()
    await bench.write(reg.CONTROL, reg.ENABLE)
    assert await bench.read(reg.CONTROL) == reg.ENABLE | reg.POLLED


@case
async def stopping_keeps_the_shadows_and_drops_the_unfinished_window(dut):
    bench = await Bench.start(dut)
    bench.repeat(grant=1)
    await bench.start_interrupt_mode(50)
    await bench.interrupt()
    await bench.write(reg.CONTROL, 0)
    bench.repeat(grant=2)
    await bench.poll()
    await bench.cycles(100)
    await bench.start_interrupt_mode(60)
    assert (await bench.sequence(), await bench.read(reg.OWNED)) == (1, 50)
    await bench.interrupt()
    assert [await bench.read(reg.OWNED + 4 * n) for n in range(2)] == [0, 60]


@case
async def an_unknown_line_is_not_asserted(dut):
    bench = Bench(dut)
    await reset(dut)
    dut.grant_i.value, dut.request_i.value = LogicArray("0ZX"), LogicArray("0X1")
    await bench.start_interrupt_mode(50)
    await bench.interrupt()
    figures = (reg.TOTAL, reg.OWNED, reg.OWNED + 4, reg.WAIT, reg.WAIT + 4)
    assert [await bench.read(address) for address in figures] == [0, 0, 0, 50, 0]


@case
async def a_wait_keeps_its_length_across_windows_and_saturates(dut):
    bench = await Bench.start(dut)
    bench.repeat(grant=2, request=3)
    await bench.start_interrupt_mode(100)
    for longest in (100, 200, 255, 255):
        await bench.interrupt()
        assert await bench.read(reg.WAIT) == 100
        assert await bench.read(reg.LONGEST) == longest


@case
async def a_new_select_does_not_inherit_a_wait(dut):
    bench = await Bench.start(dut)
    bench.repeat(grant=0, request=0b101)
    await bench.start_interrupt_mode(60)
    await bench.write(reg.SELECT, 2)
    await bench.interrupt()
    await bench.interrupt()
    switched = bench.counters < bench.masters
    assert await bench.read(reg.LONGEST) == (60 if switched else 120)
