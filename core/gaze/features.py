"""Describes a pair of eyes in numbers that change with the gaze, and little with anything else.

Nothing here depends on where the face is in the picture or how large it is, so tight crops and
whole frames can be mixed. docs/gaze.md says how the settings were chosen.
"""

import cv2
import numpy as np

from .eyes import Eyes

PATCH_PX = np.array([50, 30])
PATCH_WIDTH = 0.64  # of the distance between the eyes: one eye and a little skin
CELL_PX = 5
DIRECTIONS = 8  # round the whole circle, since dark-to-light tells an iris's two edges apart
FOCUS = 0.6  # spread of the weight on the patch's middle, away from brows and spectacle rims
# These give the few measurements about a tenth of the histograms' variance.
IRIS_WEIGHT = 5.0
HEAD_WEIGHT = 0.9

UPPER_LID, LOWER_LID = slice(11, 14), slice(3, 6)
FOREHEAD, UNDER_NOSE = [10, 109, 338], [2, 98, 327]

_CELLS = PATCH_PX // CELL_PX
FEATURES = int(2 * DIRECTIONS * _CELLS.prod()) + 6


def describe(picture: np.ndarray, eyes: Eyes) -> np.ndarray:
    histograms = [_histograms(_patch(picture, centre, eyes.across)) for centre in eyes.centres]
    outlines = _levelled(eyes.outlines, eyes)
    lids = [outlines[:, lid, 1].mean() for lid in (UPPER_LID, LOWER_LID)]
    iris = _levelled(eyes.irises[:, None], eyes).mean(axis=(0, 1))
    measured = [IRIS_WEIGHT * np.array([*iris, *lids]), HEAD_WEIGHT * head_turn(eyes)]
    return np.concatenate(histograms + measured, dtype=np.float32)


def head_turn(eyes: Eyes) -> np.ndarray:
    """The sines of the turn and the nod, from points that a covered mouth leaves in sight."""
    mesh = eyes.mesh
    axes = np.array([mesh[263] - mesh[33], (mesh[UNDER_NOSE] - mesh[FOREHEAD]).mean(axis=0)])
    return axes[:, 2] / np.linalg.norm(axes, axis=1)


def openness(eyes: Eyes) -> float:
    """The gap between the lids, as a share of the distance between the eyes."""
    heights = _levelled(eyes.outlines, eyes)[..., 1]
    return float((heights[:, LOWER_LID] - heights[:, UPPER_LID]).mean())


def _levelled(points: np.ndarray, eyes: Eyes) -> np.ndarray:
    """Each eye's points from its centre, along and across the line of the eyes, in its lengths."""
    right, down = eyes.across
    turn = np.array([[right, -down], [down, right]]) / (right**2 + down**2)
    return (points - eyes.centres[:, None]) @ turn


def _patch(picture: np.ndarray, centre: np.ndarray, across: np.ndarray) -> np.ndarray:
    step = across * PATCH_WIDTH / PATCH_PX[0]
    # Warping only samples, so a large eye is cut at a multiple of the size and averaged down.
    fine = int(np.clip(np.linalg.norm(step), 1, 8))
    turn = np.array([[step[0], -step[1]], [step[1], step[0]]]) / fine
    corner = centre - turn @ (PATCH_PX * fine - 1) / 2 - 0.5
    cut = cv2.warpAffine(
        picture,
        np.column_stack([turn, corner]),
        (PATCH_PX * fine).tolist(),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    # The red channel alone: coated lenses reflect the screen in blue and green.
    red = cut[..., 0].astype(np.float32)
    return cv2.resize(red, PATCH_PX.tolist(), interpolation=cv2.INTER_AREA)


def _pooling(cells: int) -> np.ndarray:
    """Shares each pixel between its two nearest cells, so that a small shift changes little."""
    pixels = (np.arange(cells * CELL_PX) + 0.5) / CELL_PX
    middles = np.arange(cells)[:, None] + 0.5
    return np.maximum(0, 1 - np.abs(pixels - middles)).astype(np.float32)


def _focus(cells: int) -> np.ndarray:
    return np.exp(-((((np.arange(cells) + 0.5) / cells * 2 - 1) / FOCUS) ** 2) / 2)


_POOL_X, _POOL_Y = map(_pooling, _CELLS)
_FOCUS = np.outer(_focus(_CELLS[1]), _focus(_CELLS[0]))
_BINS = np.arange(DIRECTIONS, dtype=np.float32)[:, None, None]


def _histograms(patch: np.ndarray) -> np.ndarray:
    down, right = np.gradient(cv2.GaussianBlur(patch, (0, 0), 0.8))
    strength = np.hypot(right, down)
    strength /= cv2.GaussianBlur(strength, (0, 0), 6) + strength.mean() / 2 + 1e-6
    apart = np.abs(np.arctan2(down, right) * (DIRECTIONS / 2 / np.pi) % DIRECTIONS - _BINS)
    votes = np.maximum(0, 1 - np.minimum(apart, DIRECTIONS - apart)) * strength
    cells = np.sqrt(_POOL_Y @ votes @ _POOL_X.T) * _FOCUS
    return cells.ravel() / (np.linalg.norm(cells) + 1e-9)
