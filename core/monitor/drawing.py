"""Draws boxes and labels on pictures."""

from functools import cache

import cv2
import numpy as np
from PIL import ImageColor

from ..labels import COLOURS, LABELS
from ..language import translate
from .readings import Readings

TEXT_PX = 16


def annotate(picture: np.ndarray, readings: Readings, scale: float = 1) -> None:
    """Draw in place, in this thread's language. `scale` takes the boxes to this picture's size."""
    for box, code in zip(readings.boxes * scale, readings.codes, strict=True):
        x, y, width, height = box.round().astype(int).tolist()
        colour = ImageColor.getrgb(COLOURS[LABELS[code]])
        cv2.rectangle(picture, (x, y), (x + width, y + height), colour, 2)
        tag = _tag(translate(LABELS[code]), colour)
        top, left = max(y - len(tag), 0), max(min(x - 1, picture.shape[1] - tag.shape[1]), 0)
        place = picture[top : top + len(tag), left : left + tag.shape[1]]
        place[:] = tag[: place.shape[0], : place.shape[1]]


@cache
def _tag(text: str, colour: tuple[int, ...]) -> np.ndarray:
    font = cv2.FontFace("uni")  # built into OpenCV, with Chinese
    width = cv2.getTextSize((0, 0), text, (0, 0), font, TEXT_PX)[2]
    tag = np.full((TEXT_PX + 6, width + 8, 3), colour, np.uint8)
    ink = (0, 0, 0) if np.dot(colour, (0.3, 0.59, 0.11)) > 130 else (255, 255, 255)
    cv2.putText(tag, text, (4, TEXT_PX), ink, font, TEXT_PX)
    return tag
