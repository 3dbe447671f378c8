"""The events that the example system's waveform shows, read with GTKWave's fst2vcd."""

import subprocess
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, field

from soc.simulator import FIRST_TICK_NS
from tracing.checks import TICK_PS

MASTERS = ("cpu0", "cpu1", "dma", "display")
BUS_CLOCK, PIXEL_CLOCK = "soc.bus.clk_i", "soc.trace.clk_pixel_i"


def read_names(lines):
    scope, names = [], {}
    for words in map(str.split, lines):
        if words[:1] == ["$scope"]:
            scope.append(words[2])
        elif words[:1] == ["$upscope"]:
            scope.pop()
        elif words[:1] == ["$var"]:
            names[".".join([*scope, words[4]])] = words[3]
        elif words[:1] == ["$enddefinitions"]:
            return names
    raise ValueError("the waveform has no end of definitions")


def rising_edges(path, until_ps):
    """Yields (clock, time since tick 0, a function from a name to its value before the edge)."""
    with subprocess.Popen(["fst2vcd", path], stdout=subprocess.PIPE, text=True) as reader:
        codes = read_names(reader.stdout)
        values, changes, time_ps = {}, {}, 0
        for line in reader.stdout:
            if line[0] in "01":
                changes[line[1:-1]] = line[0]
            elif line[0] == "b":
                value, code = line[1:].split()
                changes[code] = value
            elif line[0] == "#":
                for clock in (BUS_CLOCK, PIXEL_CLOCK):
                    if time_ps > 0 and changes.get(codes[clock]) == "1":
                        yield clock, time_ps, lambda name: int(values[codes[name]], 2)
                values.update(changes)
                changes.clear()
                time_ps = int(line[1:]) - (FIRST_TICK_NS * 1000 - TICK_PS)
                if time_ps > until_ps:
                    break
        reader.terminate()


@dataclass
class Waveform:
    events: list = field(default_factory=list)
    bus: list = field(default_factory=list)  # (time_ps, waiting, granted) at each edge
    starved: bool = False

    def note(self, time_ps, component, kind, **data):
        self.events.append({"time_ps": time_ps, "component": component, "kind": kind, **data})

    def sample_core(self, time_ps, value, core):
        name, scope = MASTERS[core], f"soc.trace.g_core[{core}]"
        if value(f"{scope}.u_unit.write_i"):
            kind = ("mark", "begin", "end")[value(f"{scope}.u_unit.address_i")]
            self.note(time_ps, name, kind, value=value(f"{scope}.u_unit.value_i"))
        if value(f"{scope}.u_unit.interrupt_i"):
            self.note(time_ps, name, "interrupt", interrupt=value(f"{scope}.u_unit.number_i"))
        if value(f"{scope}.u_unit.return_i"):
            self.note(time_ps, name, "return")
        for kind in ("start", "stop"):
            if value(f"{scope}.u_trigger.is_{kind}"):
                self.note(time_ps, "program", kind)

    def sample_arbiter(self, time_ps, value):
        _, was_waiting, was_granted = self.bus[-1] if self.bus else (0, 0, 0)
        granted = value("soc.bus.grant")
        waiting = value("soc.bus.request") & ~granted
        self.bus.append((time_ps, waiting, granted))
        changes = {
            "release": was_granted & ~granted,
            "withdraw": was_waiting & ~waiting & ~granted,
            "request": waiting & ~was_waiting,
            "grant": granted & ~was_granted,
        }
        for kind, lines in changes.items():
            for line in bits(lines):
                self.note(time_ps, "bus", kind, master=MASTERS[line])

    def sample_dma(self, time_ps, value):
        if value("soc.trace.dma_done_i"):
            self.note(time_ps, "dma", "done")
        if value("soc.trace.dma_start_i"):
            address, length = value("soc.trace.dma_address_i"), value("soc.trace.dma_bytes_i")
            self.note(time_ps, "dma", "transfer", address=address, length=length)

    def sample_display(self, time_ps, value):
        if value("soc.trace.frame_i"):
            self.note(time_ps, "display", "frame")
        if value("soc.trace.underrun_i") and not self.starved:
            self.note(time_ps, "display", "underrun")
        self.starved = value("soc.trace.underrun_i")

    def usage(self, master, from_ps, to_ps):
        """A master's nanoseconds between two edges of the bus clock: under "bus", "wait", and the
        name of each master that it waited behind."""
        line, sums = MASTERS.index(master), Counter()
        edges = self.bus[bisect(self.bus, (from_ps,)) : bisect(self.bus, (to_ps + 1,))]
        for (time_ps, waiting, granted), (next_ps, _, _) in zip(edges, edges[1:], strict=False):
            keys = ["bus"] if line in bits(granted) else []
            if line in bits(waiting):
                keys += ["wait", *(MASTERS[holder] for holder in bits(granted))]
            sums.update(dict.fromkeys(keys, (next_ps - time_ps) // 1000))
        return sums


def bits(word):
    return [line for line in range(len(MASTERS)) if word >> line & 1]


def read(path, until_ps):
    waveform = Waveform()
    for clock, time_ps, value in rising_edges(path, until_ps):
        if clock == PIXEL_CLOCK:
            waveform.sample_display(time_ps, value)
            continue
        waveform.sample_core(time_ps, value, 0)
        waveform.sample_core(time_ps, value, 1)
        waveform.sample_arbiter(time_ps, value)
        waveform.sample_dma(time_ps, value)
    return waveform
