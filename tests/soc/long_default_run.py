"""The run of `make soc`."""

from soc.agreement import assert_same_windows, run_both


def test_the_default_run_carries_everything_and_loses_nothing(tmp_path):
    chip, simulated = run_both(tmp_path, "firmware")
    assert_same_windows(chip, simulated, 20)
    assert chip["warnings"] == []
    assert chip["cpu"] and chip["trace"]
