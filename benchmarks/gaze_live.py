"""The gaze dot's rate and delay in Chromium: `python -m benchmarks.gaze_live`.

A recorded sitting plays as a 30 Hz webcam.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from .browser import browsers, serve
from .gaze_sittings import FOLDER, recorded, sample_by_hand, sit_down

FPS, JUMPS = 30, 20
LEFT, RIGHT = 36, 39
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


def measure(webrtc: bool) -> None:
    sitting = recorded(FOLDER / "s01")
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["VISTAPULSE_HOME"] = str(scratch / "home")
        with serve(scratch / "server.log") as (address, _), browsers(scratch) as launch:
            page = launch([sitting.picture(0)], webrtc=webrtc)
            sit_down(page, address, sitting, range(40), FPS)
            sample_by_hand(page, sitting, range(20))
            page.evaluate(f"webcam.frame = {LEFT}")
            page.wait_for_timeout(20_000)  # TensorFlow is loading in the background
            drawn_ms, updates = page.evaluate(_LOOK_ABOUT, [RIGHT, LEFT] * (JUMPS // 2))
            print("WebSocket" if page.locator(".relay").is_visible() else "WebRTC")
    times_ms, xs = np.array(updates).T
    crossed = [
        np.argmax((times_ms > at_ms) & ((xs > 0.5) == (jump % 2 == 0)))
        for jump, at_ms in enumerate(drawn_ms)
    ]
    # The dot jumps on the second frame that shows the new gaze, so the first is the one before.
    first_ms, jump_ms = (times_ms[np.subtract(crossed, back)] - drawn_ms for back in (1, 0))
    print(f"updates a second: {1000 * (len(xs) - 1) / np.ptp(times_ms):.1f} (target 25)")
    print(
        f"frame to dot: median {np.median(first_ms):.0f} ms, most {first_ms.max():.0f} (target 100)"
    )
    print(f"eyes to a completed jump: median {np.median(jump_ms):.0f} ms")


if __name__ == "__main__":
    for webrtc in (True, False):
        measure(webrtc)
