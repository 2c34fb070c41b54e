"""The playground's targets in a real browser, on a freshly started server."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from .browser import browsers, serve
from .regression_speed import simulated_table

_POINTS = "(document.querySelector('.st-key-regression_mse .live-chart')?.data?.[0].x.length ?? -1)"


def main(scratch: Path) -> None:
    os.environ["VISTAPULSE_HOME"] = str(scratch / "home")
    with serve(scratch / "log") as (address, _server), browsers(scratch) as launch:
        page = launch()
        page.set_default_timeout(120_000)
        start = time.perf_counter()
        page.goto(f"{address}/regression")
        page.wait_for_function(f"{_POINTS} == 0")
        drawn = time.perf_counter() - start
        loaded = drawn + _click_until(page, "main", f"{_POINTS} > 0")
        print(f"The page draws after {drawn:.1f} s; TensorFlow is ready after {loaded:.1f} s")
        waits = []
        for units in range(30, 35):
            _click_until(page, "reset", f"{_POINTS} == 0")
            page.get_by_label("Neurons, layer 1").fill(str(units))
            page.keyboard.press("Enter")
            page.wait_for_url(f"**layers={units}-*")
            page.wait_for_timeout(1000)
            waits.append(_click_until(page, "main", f"{_POINTS} > 0"))
        print(
            f"First point after Train, new architecture: median {median(waits):.2f} s, "
            f"slowest {max(waits):.2f} s (target 1)"
        )
        _large_table(page)


def _large_table(page: Page) -> None:
    page.get_by_text("Your own table").click()
    upload = {"name": "big.csv", "mimeType": "text/csv", "buffer": simulated_table(100_000)}
    page.locator("input[type=file]").wait_for(state="attached")
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(upload)
    page.get_by_text("80,000 training rows").wait_for()
    print(f"100,000 simulated rows: uploaded and drawn in {time.perf_counter() - start:.1f} s")
    page.wait_for_timeout(1000)
    first = _click_until(page, "main", f"{_POINTS} > 0")
    label = "document.querySelector('.st-key-regression_main').innerText"
    waits = []
    for word in ("Continue", "Pause") * 3:
        page.wait_for_timeout(1000)
        waits.append(_click_until(page, "main", f"{label}.includes('{word}')"))
    print(
        f"  first point after {first:.2f} s; Pause and Continue answer in {median(waits):.2f} s, "
        f"at worst {max(waits):.2f} s"
    )


def _click_until(page: Page, button: str, condition: str) -> float:
    """Seconds from the click to the first frame in which the condition holds, by the browser."""
    return page.evaluate(f"""async () => {{
        const start = performance.now();
        document.querySelector('.st-key-regression_{button} button').click();
        do await new Promise(requestAnimationFrame); while (!({condition}));
        return (performance.now() - start) / 1000;
    }}""")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
