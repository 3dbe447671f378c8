"""Writes the seeds of fuzz_budget.c into the folder that the argument names."""

import shutil
import sys
from pathlib import Path

folder = Path(sys.argv[1])
shutil.copy(Path(__file__).parents[1] / "data/budget-v1.yaml", folder)
(folder / "short").write_text("rules: [{master: '0', max_wait: 1.5e1 ns, min_share: 20%}]")
