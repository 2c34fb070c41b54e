"""How well a classifier reads labelled faces."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from ..labels import EXPRESSIONS
from .classifier import Classifier
from .data import LabelledFaces

CONFIDENCE_BINS = 15


@dataclass(frozen=True)
class Scores:
    faces: int
    accuracy: float
    accuracy_low: float  # Wilson's 95% interval
    accuracy_high: float
    mean_recall: float
    recall: dict[str, float]
    calibration_error: float
    called_unreadable: float


def score(classifier: Classifier, faces: LabelledFaces) -> Scores:
    """Every face is scored on its likeliest expression, even one called unreadable."""
    probabilities, unreadable = classifier.read(faces.pixels)
    right = probabilities.argmax(axis=1) == faces.labels
    interval = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    recall = {
        EXPRESSIONS[label]: float(right[faces.labels == label].mean())
        for label in np.unique(faces.labels)
    }
    confidence = probabilities.max(axis=1)
    gaps = np.bincount((confidence * CONFIDENCE_BINS).astype(int), right - confidence)
    return Scores(
        faces=len(faces),
        accuracy=float(right.mean()),
        accuracy_low=float(interval.low),
        accuracy_high=float(interval.high),
        mean_recall=float(np.mean(list(recall.values()))),
        recall=recall,
        calibration_error=float(np.abs(gaps).sum() / len(faces)),
        called_unreadable=float(unreadable.mean()),
    )
