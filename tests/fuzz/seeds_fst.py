"""Writes the seeds of fuzz_fst.c into the folder that the argument names."""

import sys
from itertools import cycle
from pathlib import Path

from readers import fst_writer as writer
from readers.bus_recordings import SIGNALS, bus_recording
from readers.recording import random_recording

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
recordings = [random_recording(1, [1, 1, 4, 40], 20), *map(bus_recording, SIGNALS)]
recordings[-1].gaps = [(50, 70)]
kinds = cycle([writer.CHANGES, writer.CHANGES_SHARED, writer.CHANGES_SIGNED])
for number, recording in enumerate(recordings):
    for packer in writer.PACKERS:
        layout = {"kind": next(kinds), "packer": packer, "steps_per_block": 20}
        data = writer.fst(recording, writer.NAMES_LZ4, **layout)
        (folder / f"{number}-{packer}").write_bytes(data)
(folder / "wrapped").write_bytes(writer.wrapped(writer.fst(recordings[0])))
(folder / "names-twice").write_bytes(writer.fst(recordings[0], writer.NAMES_LZ4_TWICE))
