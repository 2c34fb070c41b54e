"""Every page's first load and main actions in Chromium, on usual inputs and on ten times as much.

An action has two times: to its result or a sign of progress, which should be a second at most, and
to its result. Streamlit's own small "running" figure does not count as progress.
"""

import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from .browser import browsers, serve
from .inputs import SCALES, SPOTS, write_inputs
from .report_speed import build

IDLE = "!!document.querySelector('[data-test-script-state=notRunning]')"
PROGRESS = """(!!document.querySelector('[data-testid^=stSpinner], [data-testid=stProgress]')
  || document.getAnimations().some((bar) => bar.animationName == "working"
                                     && bar.effect.getComputedTiming().progress > 0))"""
POINTS = "document.querySelector('.st-key-regression_mse .live-chart')?.data?.[0].x.length"


def shows(text: str) -> str:
    return f"document.querySelector('[data-testid=stMain]')?.textContent.includes({text!r})"


def until(page: Page, condition: str) -> None:
    page.wait_for_function(condition, polling=25, timeout=120_000)


def timed(page: Page, name: str, action: Callable[[], object], done: str) -> None:
    page.wait_for_timeout(1000)
    began = time.perf_counter()
    action()
    until(page, f"{PROGRESS} || ({done})")
    answered = time.perf_counter() - began
    until(page, done)
    print(f"  {name:36}{answered:6.2f} s{time.perf_counter() - began:8.2f} s", flush=True)


def click(page: Page, role: str, name: str, done: str) -> None:
    target = page.get_by_role(role, name=name).last  # type: ignore[arg-type]
    target.hover()
    timed(page, f"{role} {name}", partial(target.click, force=True), done)


def upload(page: Page, *paths: Path) -> None:
    page.locator("input[type=file]").set_input_files(paths)
    page.get_by_test_id("stFileChip").first.wait_for()
    page.get_by_test_id("stFileChipIconSpinner").first.wait_for(state="detached")


def report(page: Page, address: str, folder: Path) -> None:
    figures = shows("Readable visits:")
    timed(page, "Report, first load", partial(page.goto, address), figures)
    until(page, IDLE)
    click(page, "tab", "One spot", shows("weekday and hour"))
    click(page, "tab", "Fixes", shows("Log this fix"))
    page.get_by_label("What was done").fill("Simulated repair")
    click(page, "button", "Log this fix", f"{shows('Simulated repair')} && {IDLE}")
    page.get_by_role("button", name="Download").first.click()
    page.on("download", lambda _: page.evaluate("window.downloads = (window.downloads ?? 0) + 1"))
    for count, name in enumerate(["PDF for a director", "Excel workbook"], 1):
        click(page, "button", name, f"window.downloads == {count}")
    page.keyboard.press("Escape")
    click(page, "tab", "Import", shows("Import this file"))
    upload(page, folder / "visits.csv")
    click(page, "button", "Import this file", "document.body.textContent.includes('Rows added')")


def monitor(page: Page, folder: Path) -> None:
    click(page, "link", "Expression monitor", shows("Run the sample"))
    click(page, "button", "Run the sample", shows("a clip composed"))
    upload(page, folder / "video.mkv")
    click(page, "button", "Analyse", shows("Save the visits"))


def lab(page: Page, folder: Path) -> None:
    click(page, "link", "Model lab", f"{shows('Deeper is better')} && {IDLE}")
    click(page, "tab", "Your own data", shows("Train one of the five"))
    page.get_by_label("Labelled faces").fill(str(folder / "faces"))
    page.keyboard.press("Enter")
    click(page, "button", "Score", "document.body.innerText.includes('faces rightly')")


def playground(page: Page, folder: Path) -> None:
    click(page, "link", "Regression playground", f"{POINTS} == 0")
    start = page.locator(".st-key-regression_main button")
    timed(page, "Train, while TensorFlow loads", start.click, f"{POINTS} > 0")
    page.get_by_text("Your own table").click()
    send = partial(page.locator("input[type=file]").set_input_files, folder / "table.csv")
    timed(page, "Your own table", send, shows(",000 training rows"))
    timed(page, "Train on it", start.click, f"{POINTS} > 0")


def tour(page: Page, address: str, folder: Path) -> None:
    report(page, address, folder)
    monitor(page, folder)
    click(page, "link", "Spots", shows("Add spot"))
    page.get_by_label("New spot").fill("Simulated gate")
    click(page, "button", "Add spot", f"{shows('Simulated gate')} && {IDLE}")
    lab(page, folder)
    playground(page, folder)
    click(page, "link", "Gaze calibration", f"{shows('Calibrate')} && {IDLE}")
    click(page, "link", "Report", shows("Readable visits:"))


if __name__ == "__main__":
    for scale in SCALES:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            os.environ["VISTAPULSE_HOME"] = str(folder / "home")
            write_inputs(folder, scale)
            build(SPOTS * scale)
            print(f"{f'x{scale}':38}{'answer':>8}{'result':>10}")
            with serve(folder / "log") as (address, _server), browsers(folder) as launch:
                tour(launch(), address, folder)
