"""Writes the seeds of fuzz_result.c into the folder that the argument names."""

import json
import sys
from pathlib import Path

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for sample in (Path(__file__).parents[1] / "data").glob("result-*.json"):
    compact = json.dumps(json.loads(sample.read_text()), separators=(",", ":"))
    (folder / sample.name).write_text(compact)
