"""The gaze dot's rate and delay in Chromium: `python -m benchmarks.gaze_live ADDRESS`.

ADDRESS is that of a running dashboard. A recorded sitting plays as a 30 Hz webcam.
"""

import shutil
import sys

import numpy as np
from playwright.sync_api import Page, sync_playwright

from .gaze_sittings import FOLDER, Recorded, recorded, sit_down

FPS, JUMPS = 30, 20
LEFT, RIGHT = 36, 39
FLAGS = [
    "--allow-loopback-in-peer-connection",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]
_RECORD_UPDATES = """
window.updates = [];
window.WebSocket = class extends WebSocket {
  constructor(address, protocols) {
    super(address, protocols);
    if (!String(address).includes("gaze-link")) return;
    this.addEventListener("message", ({ data }) => {
      const { gaze } = JSON.parse(data);
      if (gaze) updates.push([performance.now(), gaze[0]]);
    });
  }
};
"""
_LOOK_ABOUT = """async (frames) => {
  const drawnAt = [];
  updates.length = 0;
  for (const frame of frames) {
    webcam.frame = frame;
    await new Promise((resolve) => setTimeout(resolve, 1000));
    drawnAt.push(webcam.drawnAt);
  }
  return [drawnAt, updates];
}"""


def calibrate(page: Page, sitting: Recorded, size_px: np.ndarray) -> None:
    for frame in range(20):
        page.evaluate(f"webcam.frame = {frame}")
        page.mouse.move(*(sitting.dots[frame] * size_px))
        page.wait_for_timeout(500)
        page.keyboard.press("Space")
    page.evaluate(f"webcam.frame = {LEFT}")
    page.get_by_text("validation dots").wait_for()


def main() -> None:
    sitting = recorded(FOLDER / "s01")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(60_000)
        page.add_init_script(_RECORD_UPDATES)
        sit_down(page, sys.argv[1], sitting, range(40), FPS)
        calibrate(page, sitting, np.array([1280, 720]))
        page.wait_for_timeout(20_000)  # TensorFlow is loading in the background
        drawn_ms, updates = page.evaluate(_LOOK_ABOUT, [RIGHT, LEFT] * (JUMPS // 2))
    times_ms, xs = np.array(updates).T
    crossed = [
        np.argmax((times_ms > at_ms) & ((xs > 0.5) == (jump % 2 == 0)))
        for jump, at_ms in enumerate(drawn_ms)
    ]
    # The dot jumps on the second frame that shows the new gaze, so the first is the one before.
    first_ms, jump_ms = (times_ms[np.subtract(crossed, back)] - drawn_ms for back in (1, 0))
    print(f"updates a second: {1000 * (len(xs) - 1) / np.ptp(times_ms):.1f} (target 25)")
    print(
        f"frame to update: median {np.median(first_ms):.0f} ms, most {first_ms.max():.0f} (target 100)"
    )
    print(f"eyes to a completed jump: median {np.median(jump_ms):.0f} ms")


if __name__ == "__main__":
    main()
