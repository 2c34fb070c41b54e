"""The time to the first report, and the webcam's frame rate, in a real browser."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np
import psutil
from playwright.sync_api import Page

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


def webcam_pictures() -> list[np.ndarray]:
    with av.open(DATA / "scenes/videos/two_head_tilt.mp4") as video:
        pictures = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    return [cv2.resize(picture[:, 60:420], (640, 480)) for picture in pictures]


def start_webcam(page: Page, address: str) -> None:
    page.add_init_script(COUNT_RELAYED)
    page.goto(f"{address}/monitor?source=camera")
    page.frame_locator("iframe").get_by_role("button", name="Start camera").click()
    page.locator(".main-svg .bars").first.wait_for()
    page.wait_for_timeout(5000)


def frame_rate(page: Page, meanwhile: Callable[[], object]) -> str:
    before = page.evaluate(SHOWN)
    meanwhile()
    frames, now_ms, width_px, way = page.evaluate(SHOWN)
    rate = 1000 * (frames - before[0]) / (now_ms - before[1])
    return f"{way}, charts updating (25 a second): {rate:.1f}, {width_px} px wide"


def main(scratch: Path) -> None:
    with browsers(scratch) as launch:
        times = []
        for start in range(STARTS):
            os.environ["VISTAPULSE_HOME"] = str(scratch / f"home{start}")
            page, began = launch(), time.perf_counter()
            with serve(scratch / "log") as (address, server):
                page.goto(address, wait_until="commit")
                page.get_by_test_id("stMetricValue").first.wait_for()
                times.append(time.perf_counter() - began)
                loaded = "tensorflow" in str(psutil.Process(server.pid).memory_maps())
                page.context.browser.close()
        print(f"first report (5 s): {statistics.median(times):.1f} s; TensorFlow loaded: {loaded}")

        for webrtc in (True, False):
            page = launch(webcam_pictures(), fps=30, webrtc=webrtc)
            with serve(scratch / "log") as (address, _server):
                start_webcam(page, address)
                print(frame_rate(page, partial(page.wait_for_timeout, WATCH_S * 1000)))
                page.context.browser.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
