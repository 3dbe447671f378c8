"""`busmeter record`, with a pseudo-terminal for the serial port."""

import os
import pty
import re
import select
import signal
import subprocess
import termios
import time

import pytest
from wire import LONGEST_WAIT, WAITS, Chip

BUSMETER = os.environ["BUSMETER"]
PATIENCE_S = 30


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def busy_window(chip):
    return chip.window(1000, {0: (250, 100, 17), 1: (500, 0, 0)}, flags=WAITS | LONGEST_WAIT)


def short_capture():
    chip = Chip()
    return chip.describe() + busy_window(chip) + busy_window(chip)


def row(view, name):
    """The figures in the last row for `name`."""
    line = [line for line in view.splitlines() if line.split()[:1] == [name]][-1]
    return re.findall(r"[\d.]+%?", line.replace(name, ""))


class Recording:
    """`busmeter record` at one end of a serial line, and the test as the chip at the other."""

    def __init__(self, saved, *options, stdout=subprocess.PIPE):
        self.chip_end, self.port = pty.openpty()
        self.saved, self.sent = saved, b""
        command = [BUSMETER, "record", os.ttyname(self.port), "-o", saved, *options]
        self.process = subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, text=True)
        wait_until(lambda: not self.is_cooked())

    def is_cooked(self):
        return bool(termios.tcgetattr(self.port)[3] & termios.ICANON)

    def send(self, data):
        os.write(self.chip_end, data)
        self.sent += data
        wait_until(lambda: self.saved.exists() and self.saved.read_bytes() == self.sent)

    def finish(self):
        self.view, self.messages = self.process.communicate(timeout=PATIENCE_S)
        return self.process.returncode


@pytest.fixture
def record(tmp_path):
    started = []

    def start(*options, **keywords):
        started.append(Recording(tmp_path / "run.bmc", *options, **keywords))
        return started[-1]

    yield start
    for recording in started:
        recording.process.kill()
        recording.process.wait()


def run(*arguments, **keywords):
    command = [BUSMETER, "record", *arguments]
    return subprocess.run(command, capture_output=True, timeout=PATIENCE_S, **keywords)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_it_cleanly(record, ending):
    recording = record("--baud", "921600")
    assert termios.tcgetattr(recording.port)[4] == termios.B921600
    # A port that was not raw would change or swallow some of these.
    recording.send(bytes(range(256)) + short_capture())
    recording.process.send_signal(ending)
    assert recording.finish() == 0
    assert recording.saved.read_bytes() == recording.sent
    assert row(recording.view, "cpu") == ["25%", "10%", "25%", "10%", "17"]
    assert row(recording.view, "any") == ["75%", "75%"]
    assert "\x1b" not in recording.view
    assert recording.is_cooked()


def test_a_pulled_cable_keeps_what_came(record):
    recording = record()
    recording.send(short_capture()[:-10])
    os.close(recording.chip_end)
    assert recording.finish() == 0
    assert "disconnected" in recording.messages
    assert "1 window," in recording.view
    assert recording.saved.read_bytes() == recording.sent


def test_a_kill_keeps_what_came(record):
    recording = record()
    recording.send(short_capture())
    recording.process.kill()
    recording.finish()
    assert recording.saved.read_bytes() == short_capture()


def test_a_terminal_shows_the_latest_windows_beside_the_run(record):
    screen, terminal = pty.openpty()
    shown = bytearray()

    def shows(words):
        if select.select([screen], [], [], 0.05)[0]:
            shown.extend(os.read(screen, 65536))
        return words.encode() in shown

    recording = record(stdout=terminal)
    wait_until(lambda: shows("No byte yet"))
    chip = Chip(masters=("cpu", b"\x1b]0;title\x07"))
    recording.send(chip.describe() + chip.window(1000, {0: 100, 1: 0}))
    wait_until(lambda: shows("1 window, 0 missing"))
    chip.window(1000, {0: 0, 1: 0})
    recording.send(b"hello\n" + chip.window(1000, {0: 700, 1: 0}, ticks=4000))
    wait_until(lambda: shows("2 windows, 1 missing; 3 frames, 1 lost; 6 other bytes"))
    recording.process.send_signal(signal.SIGINT)
    assert recording.finish() == 0

    assert b"\x1b]" not in shown
    view = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", shown.decode(errors="replace"))
    assert row(view, "cpu") == ["70%", "40%"]
    assert "bus at 25 MHz" in view


def test_duration_stops_it_and_silence_replaces_no_file(record, tmp_path):
    (tmp_path / "run.bmc").write_bytes(b"yesterday")
    recording = record("--duration", "1s")
    assert recording.finish() == 2
    assert "nothing arrived" in recording.messages
    assert recording.saved.read_bytes() == b"yesterday"


def test_standard_input_goes_to_a_new_file(tmp_path):
    assert run("-", input=short_capture(), cwd=tmp_path).returncode == 0
    [saved] = tmp_path.glob("capture-*.bmc")
    assert saved.read_bytes() == short_capture()


def test_a_named_pipe_is_waited_for(tmp_path):
    pipe, saved = tmp_path / "pipe", tmp_path / "run.bmc"
    os.mkfifo(pipe)
    saved.write_bytes(b"a longer, older capture" * 100)
    with subprocess.Popen([BUSMETER, "record", pipe, "-o", saved]) as process:
        pipe.write_bytes(short_capture())
    assert process.returncode == 0
    assert saved.read_bytes() == short_capture()


@pytest.mark.parametrize(
    "stream, message",
    [
        (b"\xfe\x00" * 100, "--baud"),
        (Chip().record(1, b"", version=2) + b"more" * 50_000, "format version 2"),
    ],
    ids=["noise", "newer"],
)
def test_what_cannot_be_read_is_still_saved(tmp_path, stream, message):
    done = run("-", "-o", tmp_path / "run.bmc", input=stream)
    assert done.returncode == 2
    assert message in done.stderr.decode()
    assert (tmp_path / "run.bmc").read_bytes() == stream


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["missing"], "missing: cannot open"),
        (["old.bmc", "-o", "old.bmc"], "also the input"),
        (["old.bmc", "-o", "nowhere/new.bmc"], "nowhere/new.bmc: cannot write"),
        (["old.bmc", "-o", "/dev/full"], "No space left"),
        (["old.bmc", "--baud", "9600"], "not one"),
        (["old.bmc", "--duration", "5cycles"], "--duration"),
        (["."], "cannot read"),
    ],
)
def test_refusals_lose_nothing(tmp_path, arguments, message):
    (tmp_path / "old.bmc").write_bytes(short_capture())
    done = run(*arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr.decode()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [short_capture()]


def test_an_odd_speed_gets_the_nearest(tmp_path):
    _, port = pty.openpty()
    done = run(os.ttyname(port), "--baud", "115000", cwd=tmp_path)
    assert done.returncode == 2
    assert "the nearest is 115200" in done.stderr.decode()
