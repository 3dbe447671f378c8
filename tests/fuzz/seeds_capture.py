"""Writes seeds for fuzz_capture into the directory given."""

import shutil
import sys
from pathlib import Path

for sample in (Path(__file__).parent.parent / "data").glob("*.bmc"):
    shutil.copy(sample, sys.argv[1])
