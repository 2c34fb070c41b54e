"""Scores on the labelled photos, and frames composed from their faces."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from core.monitor.pipeline import Pipeline
from core.monitor.readings import Reader
from core.vision.media import READINGS_PER_S, Frame
from core.vision.squares import cut_square

DATA = Path(__file__).parents[2] / "shared" / "data"
MATCH_IOU = 0.3
COUNTED_PX = 48


def load(path: Path) -> np.ndarray:
    return cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)


def backdrops(data: Path, size: tuple[int, int]) -> list[np.ndarray]:
    return [cv2.resize(load(path), size) for path in sorted(data.glob("scenes/noface/scenery*"))]


def labelled_photos(data: Path) -> dict[Path, pd.DataFrame]:
    labels = pd.read_csv(data / "scenes/faces.csv")
    return {data / "scenes" / name: truth for name, truth in labels.groupby("file")}


def photo_scores(reader: Reader, data: Path, which: slice = slice(None)) -> tuple[float, float]:
    paths, truths = zip(*list(labelled_photos(data).items())[which], strict=True)
    boxes = (Pipeline(reader).read_photo(Frame(0, load(path))).boxes for path in paths)
    return box_scores(boxes, truths)


def box_scores(boxes: Iterable[np.ndarray], truths: Iterable[pd.DataFrame]) -> tuple[float, float]:
    """Recall over valid faces of 48 px and more, and precision against all boxes."""
    hits = wanted = matched = found = 0
    for in_photo, truth in zip(boxes, truths, strict=True):
        ours = in_photo[:, None]
        theirs = truth[["x", "y", "w", "h"]].to_numpy()[None]
        far = np.minimum(ours[..., :2] + ours[..., 2:], theirs[..., :2] + theirs[..., 2:])
        common = (far - np.maximum(ours[..., :2], theirs[..., :2])).clip(0).prod(axis=2)
        iou = common / (ours[..., 2:].prod(axis=2) + theirs[..., 2:].prod(axis=2) - common)
        rows, columns = linear_sum_assignment(iou * (iou >= MATCH_IOU), maximize=True)
        columns = columns[iou[rows, columns] >= MATCH_IOU]
        counted = ((truth[["w", "h"]].min(axis=1) >= COUNTED_PX) & (truth.invalid == 0)).to_numpy()
        hits, wanted = hits + counted[columns].sum(), wanted + counted.sum()
        matched, found = matched + len(columns), found + len(ours)
    return hits / wanted, matched / found


def pasted_scores(
    reader: Reader, data: Path, pixels: np.ndarray, labels: np.ndarray
) -> tuple[float, float]:
    """The share of faces read, and accuracy on those, when enlarged and pasted over scenery."""
    rng, scenery, right = np.random.default_rng(0), backdrops(data, (448, 336)), []
    for face, label in zip(pixels, labels, strict=True):
        picture, side = scenery[rng.integers(len(scenery))].copy(), int(rng.integers(96, 193))
        x, y = rng.integers(0, np.array(picture.shape[1::-1]) - side)
        enlarged = cv2.resize(face, (side, side), interpolation=cv2.INTER_CUBIC)
        picture[y : y + side, x : x + side] = enlarged[..., None]
        readings = Pipeline(reader).read_photo(Frame(0, picture))
        right += list(readings.codes[readings.readable][:1] == label)
    return len(right) / len(labels), float(np.mean(right))


def entering_share(
    reader: Reader, data: Path, size: tuple[int, int], trials: int, after_s: int = 0
) -> float:
    """How often a 48 px face that appears anywhere and walks on is tracked within a second.

    In every other trial the whole scene drifts, so that its movement gives the face no help.
    `after_s` of empty scene give the search time to get used to that.
    """
    rng, scenery = np.random.default_rng(0), backdrops(data, size)
    clear = "w >= 48 and invalid == 0 and occlusion == 0 and pose == 0"
    heads = pd.read_csv(data / "scenes/faces.csv").query(clear).sample(trials, random_state=0)
    oval = cv2.ellipse(np.zeros((80, 80, 1), np.uint8), ((40, 40), (62, 78), 0), 1, -1) > 0
    tracked = 0
    for trial, row in enumerate(heads.itertuples()):
        middle = np.array([row.x + row.w / 2, row.y + row.h / 2])
        head = cut_square(load(data / "scenes" / row.file), middle, row.w * 80 / 48, 80)
        start, step = rng.integers(60, np.array(size) - 140), rng.integers(-10, 11, 2)
        pipeline, appears = Pipeline(reader), int(rng.integers(1, 4)) + after_s * READINGS_PER_S
        for number in range(appears + READINGS_PER_S + 1):
            picture = np.roll(scenery[trial % len(scenery)], 6 * number * (trial % 2), axis=1)
            x, y = start + step * (number - appears)
            if number >= appears:
                np.copyto(picture[y : y + 80, x : x + 80], head, where=oval)
            boxes = pipeline.read_frame(Frame(number / READINGS_PER_S, picture)).boxes
            if (np.abs(boxes[:, :2] + boxes[:, 2:] / 2 - (x + 40, y + 40)) < 24).all(axis=1).any():
                tracked += 1
                break
    return tracked / trials
