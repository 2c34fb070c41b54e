"""Makes clean training faces look like what cameras deliver."""

import cv2
import numpy as np
from numpy.random import Generator

from .crop import FACE_PX

COVERED_SHARE = 0.06
SMEARED_SHARE = 0.02
_ROWS, _COLUMNS = np.mgrid[0:FACE_PX, 0:FACE_PX].astype(np.float32) / FACE_PX - 0.5


def vary(face: np.ndarray, rng: Generator) -> np.ndarray:
    """The same expression in other framing, light and sharpness."""
    picture = _reframe(face, rng).astype(np.float32)
    if rng.random() < 0.5:
        picture = _relight(picture, rng)
    if rng.random() < 0.3:
        picture = _soften(picture, rng)
    if rng.random() < 0.15:
        # Small patches keep the readability output from firing on any drawn edge.
        picture = _paint(picture, _oval(rng.uniform(0, 48, 2), rng.uniform(2, 6, 2)), rng)
    if rng.random() < 0.15:
        picture = picture + rng.normal(0, rng.uniform(1, 7), picture.shape)
    varied = picture.clip(0, 255).astype(np.uint8)
    if rng.random() < 0.15:
        _, encoded = cv2.imencode(".jpg", varied, [cv2.IMWRITE_JPEG_QUALITY, rng.integers(15, 70)])
        varied = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))
    return varied


def spoil(face: np.ndarray, rng: Generator) -> np.ndarray:
    """The face covered or blurred so far that nobody could read its expression."""
    picture = face.astype(np.float32)
    if rng.random() < SMEARED_SHARE / (SMEARED_SHARE + COVERED_SHARE):
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(2.6, 5))
    else:
        cover = (_mask, _sunglasses, _hand)[rng.integers(3)]
        picture = cover(picture, rng)
    return vary(picture.clip(0, 255).astype(np.uint8), rng)


def _reframe(face: np.ndarray, rng: Generator) -> np.ndarray:
    middle = (FACE_PX - 1) / 2
    warp = cv2.getRotationMatrix2D((middle, middle), rng.normal(0, 7), rng.uniform(0.88, 1.18))
    warp[:, 2] += rng.normal(0, 1.6, 2)
    face = face[:, ::-1] if rng.random() < 0.5 else face
    return cv2.warpAffine(
        face, warp, (FACE_PX, FACE_PX), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def _slope(rng: Generator, spread: float) -> np.ndarray:
    return 1 + rng.normal(0, spread) * _ROWS + rng.normal(0, spread) * _COLUMNS


def _relight(picture: np.ndarray, rng: Generator) -> np.ndarray:
    lit = 255 * (picture / 255) ** np.exp(rng.normal(0, 0.3)) * _slope(rng, 0.35)
    return lit.astype(np.float32)


def _soften(picture: np.ndarray, rng: Generator) -> np.ndarray:
    kind = rng.integers(3)
    if kind == 0:
        return cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 1.3))
    if kind == 1:
        side = int(rng.integers(22, 40))
        small = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
        return cv2.resize(small, (FACE_PX, FACE_PX))
    streak = np.zeros((7, 7), np.float32)
    dx, dy = rng.integers(-2, 3, 2).tolist()
    cv2.line(streak, (3 - dx, 3 - dy), (3 + dx, 3 + dy), 1)
    return cv2.filter2D(picture, -1, streak / streak.sum())


def _oval(centre: np.ndarray, radii: np.ndarray, degrees: float = 0) -> np.ndarray:
    shape = np.zeros((FACE_PX, FACE_PX), np.float32)
    cv2.ellipse(shape, (centre.tolist(), (2 * radii).tolist(), degrees), 1, -1)
    return shape


def _paint(
    picture: np.ndarray, shape: np.ndarray, rng: Generator, grey: float | None = None
) -> np.ndarray:
    """Fill a shape with a shaded, softly textured surface."""
    grain = rng.normal(0, rng.uniform(2, 14), rng.integers(3, 16, 2)).astype(np.float32)
    surface = (rng.uniform(10, 245) if grey is None else grey) * _slope(rng, 0.3)
    surface = surface + cv2.resize(grain, (FACE_PX, FACE_PX), interpolation=cv2.INTER_CUBIC)
    opacity = cv2.GaussianBlur(shape, (0, 0), 0.6)
    return (picture * (1 - opacity) + surface * opacity).astype(np.float32)


def _mask(picture: np.ndarray, rng: Generator) -> np.ndarray:
    shape = _oval(rng.normal((24, 39), 1.2), rng.uniform((16, 12), (23, 16)), rng.normal(0, 5))
    return _paint(picture, shape, rng)


def _sunglasses(picture: np.ndarray, rng: Generator) -> np.ndarray:
    middle, radii = rng.normal((24, 19), 1.2), rng.uniform((7, 4.5), (9.5, 7.5))
    apart = np.array([9.5, rng.normal(0, 0.7)])
    shape = _oval(middle - apart, radii) + _oval(middle + apart, radii)
    shape += _oval(middle - (0, 2), np.array([20, 0.8]))
    return _paint(picture, shape.clip(0, 1), rng, grey=rng.uniform(5, 50))


def _hand(picture: np.ndarray, rng: Generator) -> np.ndarray:
    skin, degrees = float(np.median(picture[22:32, 10:38])), rng.uniform(-90, 90)
    centre = rng.normal((24, 38), (2.5, 1.5))
    across = np.array([-np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])
    for offset in (-7.5, -2.5, 2.5, 7.5):
        finger = _oval(centre + offset * across, rng.uniform((13, 2.8), (20, 3.6)), degrees)
        picture = _paint(picture, finger, rng, grey=skin * rng.uniform(0.8, 1.15))
    return picture
