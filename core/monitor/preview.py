"""Annotated previews, held in memory for the browser that asked for them."""

import io

import av
import cv2
import numpy as np

from ..vision.media import READINGS_PER_S, Frame
from .drawing import annotate
from .readings import Readings

PHOTO_PX = 1280
VIDEO_PX = 720
MOST_FRAMES = 60 * READINGS_PER_S


def annotated(frame: Frame, readings: Readings, longest_px: int) -> np.ndarray:
    shrink = min(longest_px / max(frame.picture.shape), 1)
    picture = cv2.resize(
        frame.picture, [max(round(n * shrink), 1) for n in frame.picture.shape[1::-1]]
    )
    annotate(picture, readings, shrink / frame.scale)
    return picture


def jpeg(picture: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


class Clip:
    """Encodes RGB pictures as an MP4 that browsers play."""

    def __init__(self, fps: int) -> None:
        self.frames = 0
        self._file = io.BytesIO()
        self._container = av.open(self._file, "w", "mp4")
        self._stream = self._container.add_stream("libx264", fps, {"preset": "ultrafast"})

    def add(self, picture: np.ndarray) -> None:
        if not self.frames:  # H.264 needs even sides
            codec = self._stream.codec_context
            codec.height, codec.width = (n + n % 2 for n in picture.shape[:2])
        self._container.mux(self._stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        self.frames += 1

    def close(self) -> bytes:
        if self.frames:
            self._container.mux(self._stream.encode())
        self._container.close()
        return self._file.getvalue()
