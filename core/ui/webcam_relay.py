"""Hands frames that came as JPEG to the same callbacks as those that come through WebRTC."""

import io
import struct
import threading
from collections.abc import Callable
from fractions import Fraction

import av
import numpy as np
from PIL import Image

from .webcam_routes import relays

LONGEST_SIDE_PX = 1280
QUALITY = 80
_STAMP = struct.Struct(">I")  # milliseconds by the browser's clock, before each JPEG


class Relay:
    def __init__(
        self, on_frame: Callable[[av.VideoFrame], av.VideoFrame], on_end: Callable[[], None]
    ) -> None:
        self.on_frame, self.on_end = on_frame, on_end
        self.socket: object = None
        self.token = relays.register(self)
        self._one_at_a_time = threading.Lock()

    def on_webrtc_end(self) -> None:
        """A failed attempt may be wound up after the socket has taken over."""
        if self.socket is None:
            self.on_end()

    def answer(self, message: bytes) -> bytes | None:
        """The picture to show as a JPEG, or None if the message is not a frame."""
        try:
            (stamp_ms,) = _STAMP.unpack_from(message)
            image = Image.open(io.BytesIO(message[_STAMP.size :]), formats=["JPEG"])
            if max(image.size) > LONGEST_SIDE_PX:
                return None
            frame = av.VideoFrame.from_ndarray(np.asarray(image.convert("RGB")), "rgb24")
        except (struct.error, OSError, Image.DecompressionBombError):
            return None
        frame.pts, frame.time_base = stamp_ms, Fraction(1, 1000)
        with self._one_at_a_time:
            picture = self.on_frame(frame).to_ndarray()
        shown = io.BytesIO()
        Image.fromarray(picture).save(shown, "JPEG", quality=QUALITY, subsampling=0)  # sharp labels
        return shown.getvalue()
