"""Real RTSP cameras on loopback and a running `watch`, for the benchmarks and the tests."""

import contextlib
import pickle
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Self, TypeVar

import av
import numpy as np
import psutil

from core.monitor.sample import landscape, paste, portraits
from core.store.addresses import Address, parse_address

SYSTEM_PYTHON = "/usr/bin/python3"
PASSWORD = "p#ss@w%rd"
VISITOR_EVERY_S = 6
T = TypeVar("T")


def has_rtsp_server() -> bool:
    check = [SYSTEM_PYTHON, "-c", "import gi; gi.require_version('GstRtspServer', '1.0')"]
    return (
        Path(SYSTEM_PYTHON).exists() and not subprocess.run(check, capture_output=True).returncode
    )


def crossing() -> list[np.ndarray]:
    """At ten frames a second: one visitor crosses a small picture, which then stays empty."""
    noise = np.random.default_rng(0).integers(0, 6, (10 * VISITOR_EVERY_S, 360, 640, 1), np.uint8)
    pictures, head = list(landscape() + noise), portraits()[0]
    for number, picture in enumerate(pictures[:35]):
        paste(picture, head, 100 + 20 * number, 180)
    return pictures


def write_clip(
    path: Path, pictures: Iterable[np.ndarray], fps: int, codec: str = "h264", kbit: int = 500
) -> Path:
    """Encoded as cameras do: a steady bit rate, no B-frames, and a keyframe every two seconds."""
    encoder, packets = av.CodecContext.create(f"libx{codec[1:]}", "w"), []
    for number, picture in enumerate(pictures):
        if number == 0:
            encoder.height, encoder.width = picture.shape[:2]
            encoder.pix_fmt, encoder.bit_rate, encoder.gop_size = "yuv420p", kbit * 1000, 2 * fps
            encoder.time_base, encoder.framerate = Fraction(1, fps), Fraction(fps)
            encoder.options = {"preset": "veryfast", "tune": "zerolatency"}
            encoder.options |= {"x265-params": "log-level=0"} if codec == "h265" else {}
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
        frame.pts = number
        packets += encoder.encode(frame)
    path.write_bytes(pickle.dumps((codec, fps, list(map(bytes, packets + encoder.encode())))))
    return path


class Camera:
    """A server of clips, which can be made to fail as cameras do."""

    def __init__(self, *clips: Path, password: str = PASSWORD) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.clips, self._password = clips, password

    def __enter__(self) -> Self:
        self.switch_on()
        return self

    def __exit__(self, *_error: object) -> None:
        self.switch_off()

    @property
    def process(self) -> psutil.Process:
        return psutil.Process(self._server.pid)

    def url(self, name: str) -> str:
        return f"rtsp://admin:{self._password}@127.0.0.1:{self.port}/{name}"

    def address(self, name: str) -> Address:
        return parse_address("network", self.url(name))

    def switch_on(self) -> None:
        script = Path(__file__).with_name("rtsp_server.py")
        command = [SYSTEM_PYTHON, "-I", script, str(self.port), self._password, *self.clips]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE)
        with self._server.stdout as said:
            assert said.readline() == b"ready\n"

    def switch_off(self) -> None:
        self._server.kill()
        self._server.wait()

    def stall(self) -> None:
        """Its connections stay open, and nothing comes through them."""
        self._server.send_signal(signal.SIGSTOP)

    def recover(self) -> None:
        self._server.send_signal(signal.SIGCONT)


@contextlib.contextmanager
def watching(log: Path, *options: str) -> Iterator[psutil.Popen]:
    command = [Path(sys.executable).with_name("vistapulse"), "watch", *options]
    with log.open("a") as out:
        process = psutil.Popen(command, stdout=out, stderr=out)
    try:
        yield process
    finally:
        if process.poll() is None:
            process.terminate()
            try:
                process.wait(30)
            except psutil.TimeoutExpired:
                process.kill()
                raise


def until(condition: Callable[[], T], timeout_s: float = 180) -> T:
    """What the condition gives, once that is true."""
    deadline = time.monotonic() + timeout_s
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(condition)
        time.sleep(0.25)
    return found
