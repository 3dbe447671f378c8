"""Prints the size of the report that the argument names, and how long it takes to open."""

import sys
from pathlib import Path
from statistics import median

from report.chromium import LAPTOP, chromium

RUNS = 5
AFTER_A_FRAME = """new Promise(done =>
    requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"""


def seconds_to_open(browser, path):
    page = browser.new_page(viewport=LAPTOP)
    page.goto(path.as_uri())
    milliseconds = page.evaluate(AFTER_A_FRAME)
    page.close()
    return milliseconds / 1000


report = Path(sys.argv[1]).resolve()
with chromium() as opened:
    seconds = median(seconds_to_open(opened, report) for _ in range(RUNS))
print(f"{report.stat().st_size / 1e6:.2f} MB, drawn after {seconds:.2f} s (median of {RUNS})")
