"""Judges an exported model on faces that it has not seen, clean and under hard conditions."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import UserError
from .classifier import Classifier
from .conditions import CLEAN, COVERED, HARD, under
from .crop import FACE_PX
from .data import DataSet
from .facts import SEEN_FILE
from .scores import Scores, score, share

CONDITIONS = HARD | COVERED
EVALUATION_FILE = "evaluation.json"


@dataclass(frozen=True)
class Bearing:
    """Shares of the faces under one condition."""

    read: float
    accuracy: float | None  # of those read
    wrong: float  # read and given a wrong label, of all


@dataclass(frozen=True)
class Evaluation:
    model: str
    data: str
    missing: list[str]  # expressions with no face to score
    left_out: tuple[str, ...]
    test: Scores
    conditions: dict[str, Bearing]


def evaluate(folder: Path, data: DataSet, on_condition: Callable[[], None]) -> Evaluation:
    """Score on the data's own test part or else on all of it, less what the model learnt from."""
    classifier, faces = Classifier(folder), data.test
    if not data.has_own_test:
        faces = data.training + data.validation + data.test
    if (folder / SEEN_FILE).exists():
        faces = faces.without(np.load(folder / SEEN_FILE))
    if not faces:
        raise UserError("{data} has no faces that are new to this model.", data=data.name)
    conditions = {}
    for name, condition in CONDITIONS.items():
        pixels = faces.pixels if name == CLEAN else under(condition, faces.pixels, FACE_PX)
        probabilities, unreadable = classifier.read(pixels)
        conditions[name] = bearing(~unreadable, probabilities.argmax(axis=1) == faces.labels)
        if name == CLEAN:
            scores = score(faces.labels, probabilities, unreadable)
        on_condition()
    identity = classifier.profile.identity
    return Evaluation(identity, data.name, faces.missing, data.left_out, scores, conditions)


def bearing(read: np.ndarray, right: np.ndarray) -> Bearing:
    accuracy = share(right[read]).value if read.any() else None
    return Bearing(share(read).value, accuracy, share(read & ~right).value)
