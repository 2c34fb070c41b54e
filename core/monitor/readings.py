"""Reads the faces of one frame."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..expression.classifier import Classifier
from ..expression.crop import crop_faces
from ..labels import EXPRESSIONS, LABELS, UNREADABLE
from ..vision.faces import Faces
from ..vision.finder import FaceFinder
from ..vision.media import Frame

# Blur and cover are judged by the classifier itself.
SMALLEST_READABLE_PX = 23  # the detector's box round a face that is 26 px from brow to chin
MOST_TURN = 1.25  # beyond this the face is in profile and the far eye is hidden
LEAST_IN_FRAME = 0.75
BOX_COLUMNS = ["x", "y", "width", "height"]


@dataclass(frozen=True)
class Readings:
    """The faces of one frame. `Readings()` is the empty value."""

    seconds: float = 0.0
    tracks: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    boxes: np.ndarray = field(default_factory=lambda: np.zeros((0, 4), int))  # in the file's pixels
    probabilities: np.ndarray = field(default_factory=lambda: np.zeros((0, len(EXPRESSIONS))))
    readable: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))

    @property
    def codes(self) -> np.ndarray:
        """Each face's index into `LABELS`."""
        return np.where(self.readable, self.probabilities.argmax(axis=1), LABELS.index(UNREADABLE))


class Reader:
    """The loaded models. One thread at a time may use them."""

    def __init__(self) -> None:
        self.finder = FaceFinder()
        self.classifier = Classifier()

    def read(self, frame: Frame, faces: Faces, tracks: np.ndarray) -> Readings:
        extent = frame.picture.shape[1::-1]
        near = faces.boxes[:, :2].clip(0, extent)
        inside = (faces.boxes[:, :2] + faces.boxes[:, 2:]).clip(0, extent) - near
        readable = (
            (faces.sizes >= SMALLEST_READABLE_PX)
            & (faces.turns <= MOST_TURN)
            & (inside.prod(axis=1) >= LEAST_IN_FRAME * faces.sizes**2)
        )
        crops = crop_faces(frame.picture, faces[readable], self.classifier.framing)
        probabilities = np.zeros((len(faces), len(EXPRESSIONS)))
        probabilities[readable], spoilt = self.classifier.read(crops)
        readable[readable] = ~spoilt
        boxes = np.rint(np.hstack([near, inside]) * frame.scale).astype(int)
        return Readings(frame.seconds, tracks, boxes, probabilities, readable)


def readings_table(frames: list[tuple[str, Readings]]) -> pd.DataFrame:
    """A row per face for each file's name and frame. An unreadable face has no probabilities."""
    files, readings = zip(*frames or [("", Readings())], strict=True)
    faces = [len(frame.tracks) for frame in readings]

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(frame, name) for frame in readings])

    seconds = np.repeat([frame.seconds for frame in readings], faces).round(3)
    probabilities = np.where(joined("readable")[:, None], joined("probabilities").round(4), np.nan)
    return pd.DataFrame(
        {"file": np.repeat(files, faces), "seconds": seconds, "track": joined("tracks")}
        | dict(zip(BOX_COLUMNS, joined("boxes").T, strict=True))
        | {"expression": np.array(LABELS)[joined("codes")]}
        | dict(zip(EXPRESSIONS, probabilities.T, strict=True))
    )
