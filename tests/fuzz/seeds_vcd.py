"""Writes the seeds of fuzz_vcd.c into the folder that the argument names."""

import sys
from pathlib import Path

from readers.bus_recordings import SIGNALS, bus_recording
from readers.dialects import SAME

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for number, text in enumerate(SAME.values()):
    (folder / f"dialect-{number}").write_text(text)
for protocol in SIGNALS:
    text = bus_recording(protocol).vcd()
    (folder / protocol).write_text(text)
    gap = text.replace("#50\n", "#50\n$dumpoff $end\n").replace("#70\n", "#70\n$dumpon $end\n")
    (folder / f"{protocol}-gap").write_text(gap.replace("#5\n", "#2.5\n"))
