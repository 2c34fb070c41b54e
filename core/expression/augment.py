"""Makes clean training faces look like what cameras and other collections deliver."""

import cv2
import numpy as np
from numpy.random import Generator

from .covers import clear_glasses, slope, speck
from .crop import FACE_PX


def vary(face: np.ndarray, rng: Generator) -> np.ndarray:
    """The same expression in other framing, light and sharpness."""
    picture = face.astype(np.float32)
    steps = [(0.05, clear_glasses), (1, _reframe), (0.3, speck), (0.5, _relight)]
    # One of these at a time, since together they often leave nothing to read.
    steps.append((0.5, (_refocus, _refocus, _refocus, _dim, _compress)[rng.integers(5)]))
    for chance, step in steps:
        if rng.random() < chance:
            picture = step(picture, rng).clip(0, 255).astype(np.float32)
    return picture.round().astype(np.uint8)


def _reframe(picture: np.ndarray, rng: Generator) -> np.ndarray:
    """Mostly a slight change; now and then a strong lean or a much tighter or looser crop."""
    lean = rng.uniform(-32, 32) if rng.random() < 0.2 else rng.normal(0, 6)
    zoom = rng.uniform(0.78, 1.38) if rng.random() < 0.35 else rng.uniform(0.92, 1.12)
    stretch = np.exp(rng.normal(0, 0.045))
    middle = np.full(2, (FACE_PX - 1) / 2)
    turn = cv2.getRotationMatrix2D((0, 0), lean, zoom)[:, :2]
    turn *= (stretch * rng.choice((-1, 1)), 1 / stretch)
    warp = np.column_stack([turn, middle - turn @ middle + rng.normal(0, 1.7, 2)])
    border = (cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT, cv2.BORDER_CONSTANT)[rng.integers(3)]
    return cv2.warpAffine(
        picture,
        warp,
        (FACE_PX, FACE_PX),
        flags=cv2.INTER_CUBIC,
        borderMode=border,
        borderValue=max(rng.uniform(-200, 255), 0),
    )


def _relight(picture: np.ndarray, rng: Generator) -> np.ndarray:
    lit = 255 * (picture / 255) ** np.exp(rng.normal(0, 0.35)) * slope(rng, 0.35)
    kind = rng.random()
    if kind < 0.12:  # dappled shade
        patches = cv2.resize(rng.normal(0, 0.25, (4, 4)), lit.shape, interpolation=cv2.INTER_CUBIC)
        return lit * np.exp(patches)
    if kind < 0.26:  # a bright sky behind the head
        reach = np.hypot(*(np.indices(lit.shape).T - rng.normal((26, 24), 2.5)).T)
        sky = ((reach - rng.uniform(21, 29)) / rng.uniform(2, 12)).clip(0, 1)
        return (lit * rng.uniform(0.25, 0.7) + rng.uniform(0, 60)) * (1 - sky) + 255 * sky
    return lit


def _refocus(picture: np.ndarray, rng: Generator) -> np.ndarray:
    match rng.integers(7):
        case 0:
            return picture + rng.uniform(0.4, 1.5) * (picture - cv2.blur(picture, (3, 3)))
        case 1 | 2:
            return cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 1.7))
        case 3 | 4:
            side = int(rng.integers(20, 40))
            small = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
            return cv2.resize(small, (FACE_PX, FACE_PX))
    streak = np.zeros((7, 7), np.float32)
    dx, dy = rng.integers(-3, 4, 2).tolist()
    cv2.line(streak, (3 - dx, 3 - dy), (3 + dx, 3 + dy), 1)
    return cv2.filter2D(picture, -1, streak / streak.sum())


def _dim(picture: np.ndarray, rng: Generator) -> np.ndarray:
    return picture * rng.uniform(0.2, 1) + rng.normal(0, rng.uniform(0.5, 5), picture.shape)


def _compress(picture: np.ndarray, rng: Generator) -> np.ndarray:
    side = int(rng.choice((FACE_PX, int(rng.integers(FACE_PX, 2 * FACE_PX)))))
    enlarged = cv2.resize(picture, (side, side)).astype(np.uint8)
    quality = int(rng.integers(8, 50))
    _, encoded = cv2.imencode(".jpg", enlarged, [cv2.IMWRITE_JPEG_QUALITY, quality])
    decoded = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))
    return cv2.resize(decoded, (FACE_PX, FACE_PX), interpolation=cv2.INTER_AREA)
