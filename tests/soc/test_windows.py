"""The chip and the analyser count the same cycles, and must agree exactly."""

import pytest
from host.tool import only
from soc.agreement import assert_same_windows, run_both

WINDOWS = 12


@pytest.mark.parametrize("period", [9000, 0], ids=["interrupt", "polled"])
def test_every_window_equals_the_waveform(tmp_path, period):
    chip, simulated = run_both(tmp_path, "windows", "--argument", period)
    assert_same_windows(chip, simulated, WINDOWS)
    assert chip["warnings"] == []

    lengths = {window["cycles"] for window in only(chip["arbiters"])["windows"]}
    assert lengths == {period} if period else len(lengths) == WINDOWS
    clocks = [change["hz"] for change in chip["capture"]["clock_changes"]]
    assert clocks == pytest.approx([100e6, 50e6, 100e6 * 256 / 333, 100e6], rel=1e-5)
