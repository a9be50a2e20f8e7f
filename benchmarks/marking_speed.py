"""How soon the local page answers a mark in a table of 1,000 rows by 10 columns, against loading that table.

    python benchmarks/marking_speed.py

It needs Chromium. The model is the tests' scripted endpoint.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from table_growth import measure, write_folder

IN_A_ROW = 20


@contextmanager
def timed(what: str, times: dict[str, float]) -> Iterator[None]:
    started = time.perf_counter()
    yield
    times[what] = time.perf_counter() - started


def work_through(page: Page, link: str) -> dict[str, float]:
    viewer, times = page.frame_locator("iframe"), dict[str, float]()
    summary, accept = viewer.locator("header"), viewer.locator("[name=accept]")
    page.set_default_timeout(600_000)
    page.goto(link)
    page.locator("#threads a").wait_for()
    with timed("Loading the table", times):
        page.locator("#threads a").click()
        viewer.locator("[aria-selected]").wait_for()
    with timed("One Accept, until it is stored and counted", times):
        with timed("One Accept, until its cell shows it", times):
            accept.click()
            viewer.locator("[aria-selected]", has_text="accepted").wait_for()
        summary.get_by_text("1 accepted").wait_for()
    with timed(f"{IN_A_ROW} in a row, until all are stored and counted", times):
        for _ in range(IN_A_ROW):
            page.keyboard.press("ArrowDown")
            accept.click()
        summary.get_by_text(f"{IN_A_ROW + 1} accepted").wait_for()
    return times


def report(docs: Path, home: Path) -> None:
    command = [sys.executable, "-m", "chapterverse.main", "ui", "--no-browser", "--port", "0", "--docs", docs]
    settings = os.environ | {"CHAPTERVERSE_HOME": str(home)}
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                times = work_through(browser.new_page(), next(iter(server.stdout or ())).strip())
        finally:
            server.kill()
    for what, seconds in times.items():
        print(f"{what}: {seconds:.1f} s, {seconds / times['Loading the table']:.2f} times the loading")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        write_folder(root / "1000", 1000)
        measure(root, 1000)
        report(root / "1000", next(root.glob("*/threads")).parent)


if __name__ == "__main__":
    main()
