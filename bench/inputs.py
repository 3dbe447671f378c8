"""The benchmark's inputs, made once and then kept."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Input:
    name: str
    path: Path

    @property
    def form(self) -> str:
        with self.path.open("rb") as file:
            start = file.read(2)
        if start in (b"\x1f\x8b", b"\x28\xb5"):
            return "packed"
        return "fst" if start[:1] in (b"\x00", b"\xfe") else "vcd"


def made(path: Path, command: list[str | Path]) -> Path:
    """Keeps the command's output at `path`, unless it is there already."""
    if not path.exists():
        partial = path.with_name("partial")
        with partial.open("wb") as out:
            subprocess.run(command, stdout=out, check=True)
        partial.rename(path)
    return path


def as_fst(vcd: Path) -> Path:
    path, partial = vcd.with_suffix(".fst"), vcd.with_name("partial")
    if not path.exists():
        subprocess.run(["vcd2fst", vcd, partial], check=True)
        partial.rename(path)
    return path


def generated(generator: Path, folder: Path, tenths: int) -> Iterator[Input]:
    """Ten tenths is the full size."""

    def vcd(name: str, design: str, *sizes: int) -> Path:
        return made(folder / f"{name}-{tenths}.vcd", [generator, design, *map(str, sizes)])

    size = "" if tenths == 10 else ", a tenth"
    crossbar = vcd("crossbar", "crossbar", 75_000 * tenths)
    yield Input(f"crossbar VCD{size}", crossbar)
    yield Input(f"crossbar FST{size}", as_fst(crossbar))
    packed = made(crossbar.with_suffix(".vcd.zst"), ["zstd", "-c", crossbar])
    yield Input(f"crossbar zstd{size}", packed)
    yield Input(f"large design{size}", vcd("chip", "chip", 1_750 * tenths))
    yield Input(f"mostly idle{size}", vcd("idle", "idle", 1_000_000 * tenths))
    yield Input(f"million signals{size}", vcd("header", "crossbar", 100, 100_000 * tenths))
