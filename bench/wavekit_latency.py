"""Prints the count and mean latency of one AXI port's reads, worked out with wavekit.

usage: wavekit_latency.py vcd|fst WAVE CLOCK ARVALID ARREADY RVALID RREADY [RLAST]
"""

import sys

import wavekit  # type: ignore[import-not-found]

form, path, clock, *names = sys.argv[1:]
with (wavekit.FstReader if form == "fst" else wavekit.VcdReader)(path) as reader:
    arvalid, arready, *response = (reader.load_waveform(name, clock).value for name in names)

last_beat = response[0]
for line in response[1:]:
    last_beat = last_beat & line
starts, ends = (arvalid & arready).nonzero()[0], last_beat.nonzero()[0]
count = min(len(starts), len(ends))
print(count, (ends[:count] - starts[:count]).mean())
