"""The example system's own parts, and its harness."""

import subprocess

import pytest
from soc.simulator import BUILD, elf, simulate


def test_cores_lock_dma_divider_display_and_uart(tmp_path):
    simulate("selftest", "--capture", tmp_path / "uart")
    assert (tmp_path / "uart").read_bytes() == b"ok\n"


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([elf("selftest"), "--max-ticks", "500"], "still running"),
        ([elf("selftest"), "--monitor", "nobody=report"], "no monitor named 'nobody'"),
        ([elf("selftest"), "--argument", "seven"], "'seven' is not a number"),
        ([__file__], "not an ELF file"),
    ],
)
def test_harness_refuses(arguments, message):
    done = subprocess.run([BUILD / "soc_sim", *arguments], capture_output=True, text=True)
    assert done.returncode == 2
    assert message in done.stderr
