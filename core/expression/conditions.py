"""Hard conditions, put on a grey face of 96 px to see how a model bears them.

They are drawn apart from the training's variations, so that a model cannot know them by heart.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from ..language import N_

SIDE_PX = 96
Condition = Callable[[np.ndarray, Generator], np.ndarray]


def under(condition: Condition, faces: np.ndarray, side_px: int) -> np.ndarray:
    """The faces under one condition, the same on every call."""
    rng, changed = np.random.default_rng(0), np.zeros((len(faces), side_px, side_px), np.uint8)
    for row, face in enumerate(faces):
        enlarged = cv2.resize(face, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_CUBIC)
        picture = condition(enlarged, rng).clip(0, 255).astype(np.uint8)
        changed[row] = cv2.resize(picture, (side_px, side_px), interpolation=cv2.INTER_AREA)
    return changed


def _motion_blur(face: np.ndarray, rng: Generator) -> np.ndarray:
    level = np.zeros((9, 9), np.float32)
    level[4] = 1
    streak = cv2.warpAffine(level, cv2.getRotationMatrix2D((4, 4), rng.uniform(0, 180), 1), (9, 9))
    return cv2.filter2D(face, -1, streak / streak.sum())


def _defocus(face: np.ndarray, _rng: Generator) -> np.ndarray:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))
    return cv2.filter2D(face, -1, disc / disc.sum())


def _small(face: np.ndarray, _rng: Generator) -> np.ndarray:
    return cv2.resize(cv2.resize(face, (32, 32), interpolation=cv2.INTER_AREA), face.shape)


def _dusk(face: np.ndarray, rng: Generator) -> np.ndarray:
    return 70 * (face / 255) ** 1.3 + rng.normal(0, 4, face.shape)


def _back_light(face: np.ndarray, _rng: Generator) -> np.ndarray:
    head = cv2.ellipse(np.zeros(face.shape), ((48, 52), (92, 116), 0), 1, -1)
    sky = 1 - cv2.GaussianBlur(head, (0, 0), 4)
    return (0.3 * face + 35) * (1 - sky) + 250 * sky


def _heavy_jpeg(face: np.ndarray, _rng: Generator) -> np.ndarray:
    _, encoded = cv2.imencode(".jpg", face, [cv2.IMWRITE_JPEG_QUALITY, 10])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))


def _roll(face: np.ndarray, rng: Generator) -> np.ndarray:
    turn = cv2.getRotationMatrix2D((47.5, 47.5), 25.0 * rng.choice((-1, 1)), 1)
    return cv2.warpAffine(face, turn, face.shape, borderMode=cv2.BORDER_REPLICATE)


def _tight_crop(face: np.ndarray, _rng: Generator) -> np.ndarray:
    return cv2.resize(face[14:92, 10:86], face.shape)


def _clear_glasses(face: np.ndarray, rng: Generator) -> np.ndarray:
    grey = rng.uniform(10, 90)
    for x in (29, 67):
        cv2.ellipse(face, ((x, 38), (31, 22), 0), grey, 1, cv2.LINE_AA)
    return cv2.line(face, (44, 35), (52, 35), grey, 2)


def _mask(face: np.ndarray, rng: Generator) -> np.ndarray:
    grey = rng.choice((30, 170, 200, 230)) + rng.uniform(-15, 15)
    outline = np.array([(8, 58), (48, 48), (88, 58), (80, 86), (60, 96), (36, 96), (16, 86)])
    cv2.fillPoly(face, [outline + rng.integers(-2, 3, outline.shape)], grey, cv2.LINE_AA)
    for y in (66, 75, 84):
        cv2.line(face, (20, y), (76, y), grey * 0.85, 1, cv2.LINE_AA)
    return face


def _sunglasses(face: np.ndarray, rng: Generator) -> np.ndarray:
    grey = rng.uniform(5, 45)
    lens = np.array([(4, -10), (35, -11), (34, 4), (27, 12), (12, 12), (5, 3)])
    for side in (-1, 1):
        cv2.fillPoly(face, [lens * (side, 1) + (48, 38)], grey, cv2.LINE_AA)
        cv2.circle(face, (44 + 20 * side, 33), 2, grey + 90, -1, cv2.LINE_AA)
    return cv2.line(face, (42, 32), (54, 32), grey, 3)


def _hand(face: np.ndarray, rng: Generator) -> np.ndarray:
    skin, rise = float(face[46:58, 20:76].mean()) * rng.uniform(0.9, 1.15), int(rng.integers(12))
    for y, tip in [(64, 28), (73, 22), (82, 24), (91, 32)]:
        for grey, width in [(skin * 0.65, 11), (skin, 8)]:
            cv2.line(face, (tip, y), (100, y + rise), grey, width, cv2.LINE_AA)
    return face[:, :: rng.choice((-1, 1))]


CLEAN = N_("Clean")
# A face should still be read under these, and about as well.
HARD: dict[str, Condition] = {
    CLEAN: lambda face, _rng: face,
    N_("Motion blur"): _motion_blur,
    N_("Defocus"): _defocus,
    N_("32 px face"): _small,
    N_("Dusk"): _dusk,
    N_("Back-light"): _back_light,
    N_("Heavy JPEG"): _heavy_jpeg,
    N_("25° of roll"): _roll,
    N_("Tight crop"): _tight_crop,
    N_("Clear glasses"): _clear_glasses,
}
# Under these it should be read rightly, or called unreadable.
COVERED: dict[str, Condition] = {
    N_("Mask"): _mask,
    N_("Sunglasses"): _sunglasses,
    N_("Hand over the mouth"): _hand,
}
