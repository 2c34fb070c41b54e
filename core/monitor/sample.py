"""A short clip composed from two public-domain portraits that other packages ship."""

from functools import cache

import cv2
import numpy as np
from matplotlib.cbook import get_sample_data
from PIL import Image
from skimage.data import astronaut

from ..vision.squares import cut_square
from .preview import Clip

WIDTH, HEIGHT, FPS, SECONDS = 640, 360, 10, 8
HEAD_PX = 150


def portraits() -> tuple[np.ndarray, np.ndarray]:
    """The heads of Eileen Collins (NASA), who smiles, and Grace Hopper (US Navy), who does not."""
    hopper = np.asarray(Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False)))
    return (
        cut_square(astronaut(), np.array([225, 115]), 215, HEAD_PX),
        cut_square(hopper, np.array([263, 205]), 390, HEAD_PX),
    )


def landscape(width: int = WIDTH, height: int = HEIGHT) -> np.ndarray:
    rows, columns = np.mgrid[0:height, 0:width]
    picture = np.linspace((120, 175, 225), (225, 235, 240), height)[rows].astype(np.uint8)
    for level, wave, colour in ((0.5, 70, (125, 155, 165)), (0.68, 110, (80, 130, 100))):
        picture[rows > height * (level + 0.08 * np.sin(columns / wave + level * 9))] = colour
    return picture


def paste(picture: np.ndarray, head: np.ndarray, x: float, y: float) -> None:
    """Lay a head on a picture as a soft-edged oval whose middle is at x, y."""
    side = len(head)
    oval = cv2.ellipse(
        np.zeros((side, side), np.float32), ((side / 2,) * 2, (side * 0.78, side * 0.94), 0), 1, -1
    )
    shift = np.array([[1, 0, x - side / 2], [0, 1, y - side / 2]])
    size = picture.shape[1::-1]
    opacity = cv2.warpAffine(cv2.GaussianBlur(oval, (0, 0), side / 80), shift, size)
    picture[:] = cv2.blendLinear(cv2.warpAffine(head, shift, size), picture, opacity, 1 - opacity)


@cache
def sample_clip() -> bytes:
    """Two visitors, who cross the picture in opposite directions."""
    (first, second), backdrop, clip = portraits(), landscape(), Clip(FPS)
    for number in range(FPS * SECONDS):
        seconds, picture = number / FPS, backdrop.copy()
        bob = 4 * np.sin(seconds * 9)
        paste(picture, second, WIDTH + 200 - 115 * seconds, 120 - bob)
        paste(picture, first, -40 + 110 * seconds, 240 + bob)
        clip.add(picture)
    return clip.close()
