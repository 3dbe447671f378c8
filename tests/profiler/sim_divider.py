"""The clock divider's ratio, and the shape of its pulses while the divider changes."""

import random

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge
from cocotb.utils import get_sim_time

from profiler.bench import reset

PERIOD_PS = 10_000

case = cocotb.test(timeout_time=1, timeout_unit="ms")


async def next_pulse(dut):
    """Waits for a pulse of clk_o, checks that it is a whole one of clk_i, and returns its cycle."""
    await RisingEdge(dut.clk_o)
    rise = get_sim_time("ps")
    assert dut.clk_i.value == 1
    await FallingEdge(dut.clk_o)
    assert get_sim_time("ps") - rise == PERIOD_PS // 2
    return rise // PERIOD_PS


@case
async def the_ratio_is_exact_and_the_pulses_are_even(dut):
    dut.divider_i.value = 256
    await reset(dut)
    for divider in (0, 255, 256, 257, 384, 512, 700):
        dut.divider_i.value = divider
        await next_pulse(dut)
        pulses = [await next_pulse(dut) for _ in range(257)]
        effective = max(divider, 256)
        assert pulses[-1] - pulses[0] == effective
        for count, pulse in enumerate(pulses):
            assert abs(pulse - pulses[0] - count * effective / 256) < 1


@case
async def the_greatest_divider_does_not_wrap(dut):
    dut.divider_i.value = 0xFFFF
    await reset(dut)
    pulses = [await next_pulse(dut) for _ in range(5)]
    assert pulses[-1] - pulses[-2] == 256


@case
async def changes_at_any_time_cut_no_pulse_and_no_gap(dut):
    taken = []

    async def change():
        while True:
            dut.divider_i.value = random.randrange(256, 2000)
            await RisingEdge(dut.clk_i)
            if dut.enable_o.value:
                taken.append((get_sim_time("ps") // PERIOD_PS, int(dut.divider_i.value)))

    await reset(dut)
    cocotb.start_soon(change())
    await FallingEdge(dut.clk_i)
    pulses = [await next_pulse(dut) for _ in range(300)]
    assert pulses == [cycle for cycle, _ in taken]
    elapsed = 0
    for cycle, divider in taken:
        assert cycle - pulses[0] == elapsed // 256
        elapsed += divider


@case
async def every_pulse_passes_in_reset(dut):
    dut.divider_i.value = 2000
    await reset(dut)
    await ClockCycles(dut.clk_i, 2)
    dut.rst_ni.value = 0
    pulses = [await next_pulse(dut) for _ in range(4)]
    assert pulses[-1] - pulses[0] == 3
