"""Per-CPU statistics against the cores' retired instructions. Run with -s to see the figures.

An interrupt truly lasts from its vector to its mret, and a critical section from the instruction
that masks interrupts in soc_dispatch_disable to the one that does in soc_dispatch_enable. The hooks
read the time a little inside those, so each figure has a stated cost, in cycles.
"""

from bisect import bisect_left
from dataclasses import dataclass, field

import pytest
from soc.cpu_truth import analyze, function_spans
from soc.simulator import TICK_NS, simulate

ENTRY_CYCLES = 150  # from a vector to the handler's reading of the time
INTERRUPT_CYCLES = 550  # that, and from its last reading to mret
SECTION_CYCLES = 10  # either way

MRET, MASK_INTERRUPTS, WITHOUT_RD = 0x30200073, 0x30047073, ~0xF80
VECTORS = range(0x80)
TICKS_WRAP_NS = 100_000 * TICK_NS


@dataclass
class Moment:
    ns: int
    cycle: int


@dataclass
class Core:
    """Follows one core's levels, and keeps each interval as a pair of moments."""

    spans: dict
    interrupts: list = field(default_factory=list)
    sections: list = field(default_factory=list)
    lone_interrupts: list = field(default_factory=list)  # taken with dispatching enabled
    delays: list = field(default_factory=list)
    raised: dict = field(default_factory=dict)
    open_interrupts: list = field(default_factory=list)
    open_sections: list = field(default_factory=list)
    nested: int = 0

    def retire(self, now, pc, instruction):
        if pc in VECTORS:
            self.delays.append((self.raised[pc // 4], now))
            self.nested += bool(self.open_interrupts)
            self.open_interrupts.append(now)
        elif instruction == MRET:
            self.end_interrupt(now)
        elif instruction & WITHOUT_RD == MASK_INTERRUPTS and not self.open_interrupts:
            self.mask(now, pc)

    def end_interrupt(self, now):
        start = self.open_interrupts.pop()
        if not self.open_interrupts:
            self.interrupts.append((start, now))
            if not self.open_sections:
                self.lone_interrupts.append((start, now))

    def mask(self, now, pc):
        if pc in self.spans["soc_dispatch_disable"]:
            self.open_sections.append(now)
        elif pc in self.spans["soc_dispatch_enable"]:
            start = self.open_sections.pop()
            if not self.open_sections:
                self.sections.append((start, now))


class Run:
    def __init__(self, log):
        spans = function_spans("timing")
        self.cores = [Core(spans), Core(spans)]
        self.moments = []
        for line in log.read_text().splitlines():
            what, *numbers = line.split()
            core, time_ps, cycle, first, second = map(int, numbers)
            now = Moment(time_ps // 1000, cycle)
            self.moments.append(now)
            if what == "raise":
                self.cores[core].raised[first] = now
            else:
                self.cores[core].retire(now, first, second)

    def ns_at(self, cycle):
        return self.moments[bisect_left(self.moments, cycle, key=lambda m: m.cycle)].ns

    def stretched(self, intervals, start_cycles, end_cycles):
        """Their lengths in ns with both ends moved by some cycles, however long those were."""
        return [
            self.ns_at(end.cycle + end_cycles) - self.ns_at(start.cycle + start_cycles)
            for start, end in intervals
        ]

    def interrupt_bounds(self, intervals):
        shortest = self.stretched(intervals, ENTRY_CYCLES, ENTRY_CYCLES - INTERRUPT_CYCLES)
        return shortest, self.stretched(intervals, 0, 0)


@pytest.fixture(scope="module", params=["fixed clock", "changing clock"])
def measured(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("timing")
    capture, log = folder / "run.bmc", folder / "retired.txt"
    changing = request.param == "changing clock"
    simulate(
        "timing", "--argument", int(changing), "--capture", capture, "--monitor", f"retired={log}"
    )
    run = Run(log)
    last = run.moments[-1]
    assert last.ns > 2 * TICKS_WRAP_NS
    assert (last.ns > 1.3 * last.cycle * TICK_NS) == changing
    cpus = analyze(capture, "timing")["timings"][0]["cpus"]
    assert [cpu["processor"] for cpu in cpus] == [0, 1]
    return run, list(zip(cpus, run.cores, strict=True))


def assert_between(figures, shortest, longest):
    assert max(shortest) <= figures["max_ns"] <= max(longest)
    assert sum(shortest) <= figures["total_ns"] <= sum(longest)
    assert figures["mean_ns"] == figures["total_ns"] // figures["count"]


def test_counts_are_exact(measured):
    for cpu, true in measured[1]:
        assert true.nested > 0 and 0 < len(true.lone_interrupts) < len(true.interrupts)
        assert cpu["interrupt"]["count"] == len(true.interrupts)
        assert cpu["dispatch_disabled"]["count"] == len(true.sections) == 40


def test_interrupt_time_is_within_the_cost_of_the_hooks(measured):
    run, pairs = measured
    for cpu, true in pairs:
        shortest, longest = run.interrupt_bounds(true.interrupts)
        unseen = (sum(longest) - cpu["interrupt"]["total_ns"]) / len(longest)
        print(f"\ninterrupts of {sum(longest) / len(longest):.0f} ns read {unseen:.0f} ns short")
        assert_between(cpu["interrupt"], shortest, longest)


def test_disabled_time_is_within_the_cost_of_the_hooks(measured):
    run, pairs = measured
    for cpu, true in pairs:
        shortest, longest = run.interrupt_bounds(true.lone_interrupts)
        shortest += run.stretched(true.sections, SECTION_CYCLES, 0)
        longest += run.stretched(true.sections, 0, SECTION_CYCLES)
        true_max = max(run.stretched(true.sections, 0, 0))
        print(f"\nlongest section: {cpu['dispatch_disabled']['max_ns']} ns, truly {true_max}")
        assert_between(cpu["dispatch_disabled"], shortest, longest)


def test_interrupt_delay_is_within_the_cost_of_entry(measured):
    run, pairs = measured
    for cpu, true in pairs:
        delay, true_max = cpu["interrupt_delay"], max(run.stretched(true.delays, 0, 0))
        print(f"\nlongest delay: {delay['max_ns']} ns, truly {true_max}")
        assert delay["measured"]
        assert true_max <= delay["max_ns"] <= max(run.stretched(true.delays, 0, ENTRY_CYCLES))
