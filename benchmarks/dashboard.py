"""The time to the first report, and the webcam's frame rate, in a real browser."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import av
import cv2

from .browser import browsers, serve
from .scenes import DATA

STARTS = 3
WATCH_S = 15
COUNT_RELAYED = """
window.relayed = 0;
const context = ImageBitmapRenderingContext.prototype, draw = context.transferFromImageBitmap;
context.transferFromImageBitmap = function (picture) { relayed++; draw.call(this, picture); };
"""
SHOWN = """() => {
  const now = performance.now();
  if (relayed) return [relayed, now, document.querySelector(".relay canvas").width, "WebSocket"];
  const video = document.querySelector("iframe").contentDocument.querySelector("video");
  return [video.getVideoPlaybackQuality().totalVideoFrames, now, video.videoWidth, "WebRTC"];
}"""


def main(scratch: Path) -> None:
    with av.open(DATA / "scenes/videos/two_head_tilt.mp4") as video:
        pictures = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    with browsers(scratch) as launch:
        times = []
        for start in range(STARTS):
            os.environ["VISTAPULSE_HOME"] = str(scratch / f"home{start}")
            page, began = launch(), time.perf_counter()
            with serve(scratch / "log") as (address, server):
                page.goto(address, wait_until="commit")
                page.get_by_test_id("stMetricValue").first.wait_for()
                times.append(time.perf_counter() - began)
                loaded = "tensorflow" in Path(f"/proc/{server.pid}/maps").read_text()
                page.context.browser.close()
        print(f"first report (5 s): {statistics.median(times):.1f} s; TensorFlow loaded: {loaded}")

        pictures = [cv2.resize(picture[:, 60:420], (640, 480)) for picture in pictures]
        for webrtc in (True, False):
            page = launch(pictures, fps=30, webrtc=webrtc)
            page.add_init_script(COUNT_RELAYED)
            with serve(scratch / "log") as (address, _server):
                page.goto(f"{address}/monitor?source=camera")
                page.frame_locator("iframe").get_by_role("button", name="Start camera").click()
                page.locator(".main-svg .bars").first.wait_for()
                page.wait_for_timeout(5000)
                before = page.evaluate(SHOWN)
                page.wait_for_timeout(WATCH_S * 1000)
                frames, now_ms, width_px, way = page.evaluate(SHOWN)
                rate = 1000 * (frames - before[0]) / (now_ms - before[1])
                print(f"{way}, charts updating (25 a second): {rate:.1f}, {width_px} px wide")
                page.context.browser.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
