"""Recordings that are long enough for the shortcuts: chains of changes that fill a vector, evenly
spaced times, a clock that flips at each of them, and many frames of zstd."""

import random

import pytest
from readers.fst_writer import fst
from readers.recording import Recording
from readers.test_vcd import zstd

WIDTHS = [1, 1, 2, 4, 7, 8, 9, 12, 16, 17, 24, 40, 56, 72]


def clocked(steps, hiccups=(), seed=1):
    """Signal 0 is the clock. The others change in bursts, so that their codes have 1 to 3 bytes."""
    chance, time = random.Random(seed), 0
    due, made = dict.fromkeys(range(1, len(WIDTHS)), 0), []
    for step in range(steps):
        changes = {0: str(step % 2)}
        for signal in [signal for signal in due if due[signal] == step]:
            width = WIDTHS[signal]
            known = f"{chance.getrandbits(width):0{width}b}"
            changes[signal] = known if chance.random() < 0.99 else "x" * width
            due[signal] += chance.choices([1, 3, 40, 200, 9000], [400, 400, 90, 30, 1])[0]
        made.append((time, changes))
        time += 7 if step in hiccups else 5
    return Recording(WIDTHS, made)


@pytest.fixture(params=["fastest", "without AVX-512"])
def kernel(request, monkeypatch):
    if request.param != "fastest":
        monkeypatch.setenv("BUSMETER_NO_AVX512", "1")


@pytest.mark.parametrize("hiccups", [(), (32_767, 50_000)])
def test_a_steady_clock_over_several_blocks(read, kernel, hiccups):
    recording = clocked(70_000, hiccups)
    expected, data = recording.text(), fst(recording, steps_per_block=66_000)
    assert read(recording.vcd()) == expected
    assert read(data) == expected
    assert read(data, "known") == recording.text(unknown="0")


def test_times_that_repeat_among_many(read, kernel):
    merged = clocked(3000)
    steps = []
    for time, changes in merged.steps:
        if time % 35 == 0:
            steps.append((time, {signal: "1" * len(value) for signal, value in changes.items()}))
        steps.append((time, changes))
    assert read(fst(Recording(WIDTHS, steps), steps_per_block=1111)) == merged.text()


@pytest.mark.parametrize("steps_per_block", [4, 35_000])
def test_signals_that_share_a_chain_in_some_blocks_only(read, steps_per_block):
    """The third differs from the others at the last step of every other block."""
    steps = []
    for step in range(4 * steps_per_block):
        value = f"{step * 7 % 13:04b}"
        odd = "1111" if step % (2 * steps_per_block) == steps_per_block - 1 else value
        steps.append((5 * step, {0: value, 1: value, 2: odd}))
    recording = Recording([4, 4, 4], steps)
    assert read(fst(recording, steps_per_block=steps_per_block)) == recording.text()


@pytest.fixture(scope="module")
def frames():
    """A recording, and its frames. Each run of them for a thread has 64 KB or more."""
    recording = clocked(150_000)
    text = recording.vcd().encode()
    return recording, [zstd(text[at : at + 100_000]) for at in range(0, len(text), 100_000)]


def test_many_frames_with_text_between_two(read, frames):
    recording, packed = frames
    assert len(b"".join(packed)) > 8 << 16
    assert read(b"".join(packed)) == recording.text()
    assert read(b"".join([*packed[:-9], b"still going\n", *packed[-9:]])) == recording.text()


def test_a_late_frame_that_is_damaged_or_cut_reads_as_through_a_pipe(read, frames):
    _, packed = frames
    damaged = b"".join([*packed[:-5], packed[-5][:-1] + bytes([packed[-5][-1] ^ 1]), *packed[-4:]])
    assert "the compressed data is damaged" in read(damaged)
    cut = b"".join(packed)[:-50_000]
    assert read(cut).endswith("truncated\n")
    assert read(cut) == read(cut, piped=True)
