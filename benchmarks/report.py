"""How long a report takes to make, and to open in Chromium. Usage: python benchmarks/report.py"""

from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import sync_playwright
from tables import header, row
from timing import timed

import malmaze


def measure(browser, name, *arguments):
    with TemporaryDirectory() as folder:
        timed("solve", *arguments, "--out", "run", folder=folder)
        making, path = timed("report", "run", folder=folder).seconds, Path(folder, "run", "report.html")
        page, start = browser.new_context(offline=True).new_page(), perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector(".taken path", state="attached")
        row(name, f"{making:.1f}", f"{path.stat().st_size / 1e6:.1f}", f"{perf_counter() - start:.1f}")


if __name__ == "__main__":
    header("Training", "Seconds to make", "MB", "Seconds to open")
    with sync_playwright() as playwright, TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=which("chromium"), args=["--disable-quic"])
        (large := Path(scratch, "large.toml")).write_text(malmaze.generate(300))
        measure(browser, "level 5", "level5")
        measure(browser, "a million runs of `q` on level 3", "level3", "--agent", "q", "--runs", 1_000_000)
        measure(browser, "300 × 300", large)
