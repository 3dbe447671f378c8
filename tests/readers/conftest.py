import os
import subprocess

import pytest


@pytest.fixture
def read(tmp_path):
    """Gives print_wave's text for a file's content, which is str or bytes."""

    def run(content, mode="once", piped=False):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "wave").write_bytes(data)
        done = subprocess.run(
            [os.environ["PRINT_WAVE"], mode, "-" if piped else "wave"],
            input=data if piped else None,
            cwd=tmp_path,
            env=os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=4"},
            capture_output=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode()

    return run
