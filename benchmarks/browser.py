"""A real server and a real Chromium, for the benchmarks and the tests."""

import contextlib
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np
from playwright.sync_api import Page, sync_playwright

from core.access.passes import cookie_name, issue_pass

ROOT = Path(__file__).parents[1]


def find_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextlib.contextmanager
def serve(log: Path, headless: bool = True) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    """Start the dashboard on a free port, and give its address and process once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.headless={headless}"]
    with log.open("w") as out:
        server = subprocess.Popen(
            [*command, f"--server.port={port}"], cwd=ROOT, stdout=out, stderr=out
        )
    address = f"http://localhost:{port}"
    try:
        for _ in range(1200):
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{address}/_stcore/health"):
                break
            time.sleep(0.05)
        yield address, server
    finally:
        server.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(10)
        server.kill()


@contextlib.contextmanager
def browsers(scratch: Path) -> Iterator[Callable[..., Page]]:
    """Gives a function that opens a tab in a new Chromium, whose webcam loops the RGB frames.

    The browser is signed in to the site that `VISTAPULSE_HOME` names at that moment.
    """
    with sync_playwright() as playwright, contextlib.ExitStack() as opened:

        def launch(
            webcam: Iterable[np.ndarray] | None = None,
            fps: int = 25,
            signed_in: bool = True,
            webrtc: bool = True,
            **context: Any,
        ) -> Page:
            flags = ["--allow-loopback-in-peer-connection", "--disable-background-networking"]
            flags += ["--host-resolver-rules=MAP *.test 127.0.0.1"]  # as if on another computer
            if not webrtc:  # the policy of offices that send everything through a proxy
                flags += ["--webrtc-ip-handling-policy=disable_non_proxied_udp"]
            if webcam is not None:
                clip = scratch / f"webcam{time.monotonic_ns()}.y4m"
                _write_y4m(clip, webcam, fps)
                flags += [
                    "--use-fake-device-for-media-stream",
                    "--use-fake-ui-for-media-stream",
                    f"--use-file-for-fake-video-capture={clip}",
                ]
            browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
            opened.callback(browser.close)
            tabs = browser.new_context(**{"viewport": {"width": 1366, "height": 900}} | context)
            tabs.set_default_timeout(60_000)
            page = tabs.new_page()
            if signed_in:
                sign_in(page)
            return page

        yield launch


def sign_in(page: Page) -> None:
    cookie = {"name": cookie_name(), "value": issue_pass(1), "domain": "localhost", "path": "/"}
    page.context.add_cookies([cookie])


def _write_y4m(path: Path, pictures: Iterable[np.ndarray], fps: int) -> None:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("rawvideo", fps)
        stream.cctx.pix_fmt = "yuv420p"
        for number, picture in enumerate(pictures):
            if number == 0:
                stream.cctx.height, stream.cctx.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
