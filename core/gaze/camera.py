"""Turns a webcam's frames into readings, hints and the preview."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from .classic import eye_box, eye_crop
from .eyes import EyeFollower, Eyes
from .features import describe, openness
from .hints import Hint, hints
from .samples import BLINK_S, Reading, is_blink
from .timeline import Clock

PREVIEW_PX = 400  # its width; encoding a full-size preview would cost as much as reading the eyes
GREEN, RED = (0, 220, 60), (255, 30, 30)
# fmt: off
FACE_CONTOUR = [
    10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377,
    152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
]
# fmt: on


@dataclass(frozen=True)
class Sight:
    time_s: float
    eyes: Eyes | None
    crop: np.ndarray | None
    reading: Reading | None  # None during a blink too
    hints: list[Hint]


class Camera:
    """One run of one webcam."""

    def __init__(self) -> None:
        self._follower = EyeFollower()
        self._clock = Clock()
        self._lids: deque[tuple[float, float]] = deque(maxlen=60)

    def see(self, picture: np.ndarray, stamp_s: float, arrived_s: float) -> Sight:
        """`stamp_s` is the frame's time by the camera's own clock."""
        self._clock.hear(stamp_s, arrived_s)
        time_s = self._clock.ours(stamp_s)
        eyes = self._follower.follow(picture, time_s)
        crop = reading = None
        if eyes:
            crop, gap = eye_crop(picture, eyes), openness(eyes)
            if not is_blink(gap, [old for at_s, old in self._lids if at_s > time_s - BLINK_S]):
                reading = Reading(time_s, describe(picture, eyes), crop)
            self._lids.append((time_s, gap))
        advice = hints(picture.shape, eyes, crop, self._follower.company)
        return Sight(time_s, eyes, crop, reading, advice)


def preview(picture: np.ndarray, eyes: Eyes | None) -> np.ndarray:
    scale = PREVIEW_PX / picture.shape[1]
    height = 2 * round(picture.shape[0] * scale / 2)  # video codecs want even sizes
    shown = cv2.resize(picture, (PREVIEW_PX, height))
    if eyes:
        contour = np.rint(eyes.mesh[FACE_CONTOUR, :2] * scale).astype(np.int32)
        cv2.polylines(shown, [contour], True, GREEN, 2, cv2.LINE_AA)
        low, high = np.rint(eye_box(eyes) * scale).astype(int).tolist()
        cv2.rectangle(shown, low, high, RED, 2)
    return cv2.flip(shown, 1)
