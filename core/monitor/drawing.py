"""Draws boxes and labels on pictures."""

from functools import cache

import cv2
import numpy as np
import pylopdf_fonts_zh_cn
from PIL import Image, ImageColor, ImageDraw, ImageFont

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
    # OpenCV's own font has no Chinese.
    font = ImageFont.truetype(pylopdf_fonts_zh_cn.sans_path(), TEXT_PX)
    tag = Image.new("RGB", (round(font.getlength(text)) + 8, TEXT_PX + 6), colour)
    ink = "black" if np.dot(colour, (0.3, 0.59, 0.11)) > 130 else "white"
    ImageDraw.Draw(tag).text((4, TEXT_PX + 1), text, ink, font, anchor="ls")
    return np.asarray(tag)
