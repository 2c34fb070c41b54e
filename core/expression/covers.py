"""Draws things on training faces: those that hide an expression, and those that do not."""

import cv2
import numpy as np
from numpy.random import Generator

from .crop import FACE_PX

_ROWS, _COLUMNS = np.mgrid[0:FACE_PX, 0:FACE_PX].astype(np.float32) / FACE_PX - 0.5


def cover(face: np.ndarray, rng: Generator) -> np.ndarray:
    """The face behind a mask, sunglasses or a hand."""
    draw = (_mask, _sunglasses, _hand)[rng.integers(3)]
    return draw(face.astype(np.float32), rng).clip(0, 255).astype(np.uint8)


def smear(face: np.ndarray, rng: Generator) -> np.ndarray:
    """The face blurred so far that nobody could read it."""
    return cv2.GaussianBlur(face, (0, 0), rng.uniform(3, 5.5))


def clear_glasses(picture: np.ndarray, rng: Generator) -> np.ndarray:
    lenses = _lenses(rng)
    thickness = int(rng.integers(2, 4))
    rims = lenses - cv2.erode(lenses, np.ones((thickness, thickness), np.uint8))
    return _paint(picture, rims * rng.uniform(0.5, 1), rng, grey=rng.uniform(0, 120))


def speck(picture: np.ndarray, rng: Generator) -> np.ndarray:
    """A patch too small to hide the expression, so that no one feature is relied on."""
    return _paint(picture, _slab(rng.uniform(0, FACE_PX, 2), rng.uniform(2, 6.5, 2), rng), rng)


def slope(rng: Generator, spread: float) -> np.ndarray:
    """Light that falls off across the picture, as factors round one."""
    return 1 + rng.normal(0, spread) * _ROWS + rng.normal(0, spread) * _COLUMNS


def _slab(centre: np.ndarray, radii: np.ndarray, rng: Generator, degrees: float = 0) -> np.ndarray:
    """A shape somewhere between an oval and a rectangle."""
    places = (_COLUMNS + 1j * _ROWS + 0.5 + 0.5j) * FACE_PX - complex(*centre)
    places *= np.exp(-1j * np.radians(degrees))
    power = 2 ** rng.uniform(0.9, 2.8)
    reach = np.abs(places.real / radii[0]) ** power + np.abs(places.imag / radii[1]) ** power
    return (reach <= 1).astype(np.float32)


def _paint(
    picture: np.ndarray, shape: np.ndarray, rng: Generator, grey: float | None = None
) -> np.ndarray:
    """Fill a shape with a shaded surface, which may be smooth, pleated or patterned."""
    grain = rng.normal(0, rng.exponential(7), rng.integers(1, 24, 2)).astype(np.float32)
    surface = (rng.uniform(10, 245) if grey is None else grey) * slope(rng, 0.3)
    surface = surface + cv2.resize(grain, (FACE_PX, FACE_PX), interpolation=cv2.INTER_CUBIC)
    opacity = cv2.GaussianBlur(shape.astype(np.float32), (0, 0), rng.uniform(0.35, 0.9))
    return (picture * (1 - opacity) + surface * opacity).astype(np.float32)


def _mask(picture: np.ndarray, rng: Generator) -> np.ndarray:
    centre = rng.normal((24, 40), 1.4)
    shape = _slab(centre, rng.uniform((15, 10), (24, 16)), rng, rng.normal(0, 5))
    if rng.random() < 0.5:  # the peak over the nose
        shape = np.maximum(shape, _slab(centre - (0, 10), np.array([6, 6]), rng, 45))
    return _paint(picture, shape, rng)


def _lenses(rng: Generator) -> np.ndarray:
    middle, radii = rng.normal((24, 19), 1.2), rng.uniform((6.5, 4), (9, 7.5))
    apart = np.array([9.5, rng.normal(0, 0.7)])
    shape = _slab(middle - apart, radii, rng) + _slab(middle + apart, radii, rng)
    return (shape + _slab(middle - (0, 2), np.array([20, 0.8]), rng)).clip(0, 1)


def _sunglasses(picture: np.ndarray, rng: Generator) -> np.ndarray:
    grey = rng.uniform(0, 55) if rng.random() < 0.85 else None  # mirrored lenses can be any grey
    return _paint(picture, _lenses(rng) * rng.uniform(0.85, 1), rng, grey)


def _hand(picture: np.ndarray, rng: Generator) -> np.ndarray:
    skin = float(np.median(picture[22:32, 10:38])) * rng.uniform(0.8, 1.25)
    centre, degrees = rng.normal((24, 38), (2.5, 1.5)), rng.uniform(0, 180)
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    across = along[::-1] * (-1, 1)
    if rng.random() < 0.6:
        palm = _slab(
            centre + along * rng.uniform(0, 12), rng.uniform((12, 8), (18, 11)), rng, degrees
        )
        picture = _paint(picture, palm, rng, skin)
    for offset in np.array([-1.5, -0.5, 0.5, 1.5]) * rng.uniform(4, 5.6):
        finger = _slab(centre + offset * across, rng.uniform((12, 2.4), (19, 3.3)), rng, degrees)
        shadow = cv2.GaussianBlur(finger, (0, 0), 1) * rng.uniform(0, 0.6)
        picture = _paint(picture * (1 - shadow), finger, rng, skin * rng.uniform(0.92, 1.08))
    return picture
