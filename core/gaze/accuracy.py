"""How far an estimator is from dots that it did not learn from, and where it lacks samples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .samples import Look, Reading

GOOD_PERCENT = 12.0  # about enough to tell the nine parts of a screen apart


@dataclass(frozen=True)
class Accuracy:
    dots: np.ndarray  # (dots, 2)
    guesses: np.ndarray  # (dots, 2): the mean over each dot's frames
    errors: np.ndarray  # (dots,): the mean error of single frames, in percent
    screen_px: np.ndarray
    fresh: bool  # measured in a check after calibrating, rather than on validation samples

    @property
    def percent(self) -> float:
        return float(self.errors.mean())

    @property
    def pixels(self) -> float:
        return self.percent / 100 * float(np.hypot(*self.screen_px))


def errors_percent(guesses: np.ndarray, dots: np.ndarray, screen_px: np.ndarray) -> np.ndarray:
    """Distances on the screen, as percentages of its diagonal."""
    misses_px = (guesses.clip(0, 1) - dots) * screen_px
    return 100 * np.linalg.norm(misses_px, axis=-1) / np.hypot(*screen_px)


def measure(
    guess: Callable[[Reading], np.ndarray],
    looks: Sequence[Look],
    screen_px: np.ndarray,
    fresh: bool,
) -> Accuracy:
    guesses = [np.clip([guess(reading) for reading in look.readings], 0, 1) for look in looks]
    dots = np.array([look.dot for look in looks])
    errors = [errors_percent(*pair, screen_px).mean() for pair in zip(guesses, dots, strict=True)]
    means = np.array([frames.mean(axis=0) for frames in guesses])
    return Accuracy(dots, means, np.array(errors), screen_px, fresh)


def bare_parts(looks: Sequence[Look]) -> list[int]:
    """The ninths of the screen, in reading order, in which no sample lies."""
    cells = [(look.dot * 3).clip(0, 2).astype(int) for look in looks]
    return sorted(set(range(9)) - {3 * row + column for column, row in cells})
