"""How well a classifier reads labelled faces."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from ..labels import EXPRESSIONS

CONFIDENCE_BINS = 15


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Scores:
    faces: int
    accuracy: Estimate
    mean_recall: Estimate  # over the expressions that have faces
    recall: dict[str, Estimate]
    calibration_error: float
    called_unreadable: float
    confusion: list[list[int]]  # a row for each true expression


def score(labels: np.ndarray, probabilities: np.ndarray, unreadable: np.ndarray) -> Scores:
    """Every face is scored on its likeliest expression, even one called unreadable."""
    right = probabilities.argmax(axis=1) == labels
    confusion = np.zeros((len(EXPRESSIONS), len(EXPRESSIONS)), int)
    np.add.at(confusion, (labels, probabilities.argmax(axis=1)), 1)
    recall = {EXPRESSIONS[label]: share(right[labels == label]) for label in np.unique(labels)}
    confidence = probabilities.max(axis=1)
    gaps = np.bincount((confidence * CONFIDENCE_BINS).astype(int), right - confidence)
    return Scores(
        faces=len(labels),
        accuracy=share(right),
        mean_recall=_mean(list(recall.values())),
        recall=recall,
        calibration_error=round(float(np.abs(gaps).sum() / len(labels)), 4),
        called_unreadable=share(unreadable).value,
        confusion=confusion.tolist(),
    )


def share(flags: np.ndarray) -> Estimate:
    """The share that is true, with Wilson's interval."""
    interval = binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
    return _rounded(flags.mean(), interval.low, interval.high)


def paired_gain(right: np.ndarray, other_right: np.ndarray) -> Estimate:
    """How much more often one model is right than another on the same faces.

    The interval is Agresti and Min's (2005), which holds even when they seldom disagree.
    """
    wins, losses = (right & ~other_right).sum() + 0.5, (other_right & ~right).sum() + 0.5
    faces = len(right) + 2
    middle = (wins - losses) / faces
    reach = 1.96 * np.sqrt(wins + losses - (wins - losses) ** 2 / faces) / faces
    return _rounded(right.mean() - other_right.mean(), middle - reach, middle + reach)


def _mean(estimates: list[Estimate]) -> Estimate:
    """Of independent estimates, whose margins add in squares on each side."""
    values, lows, highs = np.array([(e.value, e.low, e.high) for e in estimates]).T
    below, above = (np.linalg.norm(values - ends) / len(values) for ends in (lows, highs))
    return _rounded(values.mean(), values.mean() - below, values.mean() + above)


def _rounded(*figures: float) -> Estimate:
    return Estimate(*(round(float(figure), 4) for figure in figures))
