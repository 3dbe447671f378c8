"""A recording as plain data, with its VCD and the text that a right reading of it gives."""

import random
from dataclasses import dataclass, field, replace

LEVELS = str.maketrans("lhzuw-", "01xxxx")


@dataclass
class Recording:
    widths: list
    steps: list  # of (time, {signal: digits}); the first has every signal
    gaps: list = field(default_factory=list)  # of (off, on)
    names: list = field(default_factory=list)  # in the scope `top`; by default s000, s001...

    def name(self, signal):
        return self.names[signal] if self.names else f"s{signal:03}"

    def until(self, count):
        return replace(self, steps=self.steps[:count])

    def text(self, unknown="x"):
        lines = [f"top.{self.name(signal)} {width}" for signal, width in enumerate(self.widths)]
        shown = {}
        for time, changes in self.steps:
            levels = {s: v.translate(LEVELS).replace("x", unknown) for s, v in changes.items()}
            new = sorted(signal for signal in levels if levels[signal] != shown.get(signal))
            shown.update(levels)
            lines += [f"#{time}"] * bool(new) + [f"top.{self.name(s)} {shown[s]}" for s in new]
        lines += [f"off {off} {on}" for off, on in self.gaps]
        return "\n".join(lines) + f"\nend {self.steps[-1][0] if self.steps else 0}\n"

    def vcd(self):
        lines = ["$timescale 1ps $end", "$scope module top $end"]
        for signal, width in enumerate(self.widths):
            lines.append(f"$var wire {width} {code(signal)} {self.name(signal)} $end")
        lines += ["$upscope $end", "$enddefinitions $end"]
        for time, changes in self.steps:
            lines.append(f"#{time}")
            for signal, digits in changes.items():
                value = digits if len(digits) == 1 else f"b{shortened(digits)} "
                lines.append(value + code(signal))
        return "\n".join(lines) + "\n"


def code(number):
    rest, digit = divmod(number, 94)
    return chr(33 + digit) + (code(rest - 1) if rest else "")


def shortened(digits):
    """Without the leading zeros that IEEE 1364 18.2.1 lets a writer leave out."""
    rest = digits.lstrip("0")
    return rest if rest.startswith("1") else digits[-len(rest) - 1 :]


def random_recording(seed, widths, step_count, states="xz"):
    """The last three signals are copies of the first, as a signal on several ports is."""
    chance = random.Random(seed)

    def value(width):
        if chance.random() < 0.1:
            return "".join(chance.choices("01" + states, k=width))
        return f"{chance.getrandbits(chance.choice([1, width])):0{width}b}"

    steps, time = [], 0
    for _ in range(step_count):
        share = chance.choice([0.1, 0.6]) if steps else 1
        changes = {s: value(width) for s, width in enumerate(widths) if chance.random() < share}
        if 0 in changes:
            changes.update({len(widths) + copy: changes[0] for copy in range(3)})
        steps.append((time, changes or {1: value(widths[1])}))
        time += chance.choice([1, 5, 5, 5, 1000, 10**9])
    return Recording([*widths, *[widths[0]] * 3], steps)


WIDTHS = [1, 1, 1, 2, 4, 5, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130]
