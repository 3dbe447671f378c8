"""Writes VCD files from tables of per-cycle values."""

from collections import defaultdict
from itertools import groupby

PERIOD_PS = 10_000


def edge_ps(cycle, period_ps=PERIOD_PS):
    """The time of the rising edge that samples `cycle`, counted from 0."""
    return (cycle + 1) * period_ps


def parse_table(text):
    """Reads a timing diagram into {"name" or "name:width": [a value for each cycle]}.

    A row is a signal and a column a cycle. Values are hexadecimal, `.` is 0, and a letter of
    `xzuwhl-` stands for itself. A short row holds its last value. `#` starts a comment.

        valid   . 1 1 .
        len:8   . f
    """
    rows = [line.partition("#")[0].split() for line in text.splitlines()]
    return {row[0]: [parse_value(word) for word in row[1:]] for row in rows if row}


def parse_value(word):
    if word == ".":
        return 0
    return word if word in "xzuwhl-" else int(word, 16)


class Wave:
    """A recording under construction. Signals are named by their dotted paths."""

    def __init__(self):
        self.signals = {}
        self.end_ps = 0

    def add(self, name, changes):
        """Adds "path" or "path:width" with its (time in ps, value) changes."""
        path, _, width = name.partition(":")
        self.signals[path] = (int(width or 1), list(changes))
        self.end_ps = max(self.end_ps, self.signals[path][1][-1][0])
        return self

    def clock(self, path, cycles, period_ps=PERIOD_PS):
        """Adds a clock that starts low and rises `cycles` times."""
        changes = [(0, 0)]
        for cycle in range(cycles):
            rise = edge_ps(cycle, period_ps)
            changes += [(rise, 1), (rise + period_ps // 2, 0)]
        return self.add(path, changes)

    def drive(self, prefix, table, period_ps=PERIOD_PS):
        """Adds a table's signals, as text or parsed. They change at rising edges, as flops do."""
        for name, values in as_table(table).items():
            changes = [
                (cycle * period_ps, value)
                for cycle, value in enumerate(values)
                if cycle == 0 or value != values[cycle - 1]
            ]
            self.add(prefix + name, changes)
        return self

    def text(self):
        codes = {path: f"s{number}" for number, path in enumerate(self.signals)}
        lines = ["$timescale 1ps $end", *self.declarations(list(codes), codes)]
        lines.append("$enddefinitions $end")
        moments = defaultdict(list)
        for path, (width, changes) in self.signals.items():
            for time, value in changes:
                moments[time].append(change(width, value, codes[path]))
        for time in sorted(moments):
            lines += [f"#{time}", *moments[time]]
        return "\n".join(lines) + "\n"

    def declarations(self, paths, codes, depth=0):
        def scope_of(path):
            parts = path.split(".")
            return parts[depth] if len(parts) > depth + 1 else ""

        for scope, members in groupby(sorted(paths, key=scope_of), key=scope_of):
            if scope:
                yield f"$scope module {scope} $end"
                yield from self.declarations(list(members), codes, depth + 1)
                yield "$upscope $end"
            else:
                yield from (self.variable(path, codes[path]) for path in members)

    def variable(self, path, code):
        width = self.signals[path][0]
        bits = f" [{width - 1}:0]" if width > 1 else ""
        return f"$var wire {width} {code} {path.rpartition('.')[2]}{bits} $end"


def as_table(table):
    return parse_table(table) if isinstance(table, str) else table


def length_of(table):
    return max(len(values) for values in as_table(table).values())


def change(width, value, code):
    if isinstance(value, str):
        digits = value * width
    else:
        assert value < 1 << width, f"{value:#x} does not fit in {width} bits"
        digits = f"{value:b}"
    return f"{digits}{code}" if width == 1 else f"b{digits} {code}"


def clocked(table, prefix="", period_ps=PERIOD_PS):
    """A table's signals as tb.PREFIXname, on a clock tb.clk that is as long as its longest row."""
    wave = Wave().clock("tb.clk", length_of(table), period_ps)
    return wave.drive("tb." + prefix, table, period_ps)
