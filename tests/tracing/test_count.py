"""A unit's count of events, alone under Icarus."""

import subprocess
from pathlib import Path

HERE = Path(__file__).parent


def test_a_snapshot_never_catches_the_count_half_carried(tmp_path):
    model = tmp_path / "count.vvp"
    library = HERE.parents[1] / "rtl" / "trace"
    subprocess.run(["iverilog", "-y", library, "-o", model, HERE / "count_tb.v"], check=True)
    printed = subprocess.check_output(["vvp", model], text=True)
    assert printed.splitlines()[0] == f"0 wrong, {5000 * 9 * 31 // 2**16} carries"
