"""How long each expression was seen, and when."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..labels import LABELS
from ..vision.media import READINGS_PER_S
from ..visits import Visit
from .readings import Readings

MOST_BARS = 120


@dataclass(frozen=True)
class Summary:
    """Arrays have one column for each of `LABELS`."""

    visits: np.ndarray
    seconds: np.ndarray  # added up over faces
    bar_s: int
    faces_in_view: np.ndarray  # a row for each `bar_s` seconds: the mean number of faces
    set_aside: Counter[str]


class Timeline:
    """Its bars double in length as time goes by, so it takes no more room after ten hours."""

    def __init__(self) -> None:
        self._bar_s = 1
        self._faces = np.zeros((MOST_BARS, len(LABELS)))
        self._frames = np.zeros(MOST_BARS)
        self._seconds = np.zeros(len(LABELS))
        self._last_s = -1 / READINGS_PER_S

    def add(self, readings: Readings) -> None:
        while readings.seconds >= self._bar_s * MOST_BARS:
            self._bar_s *= 2
            self._faces, self._frames = _halved(self._faces), _halved(self._frames)
        counts = np.bincount(readings.codes, minlength=len(LABELS))
        bar = int(readings.seconds // self._bar_s)
        self._faces[bar] += counts
        self._frames[bar] += 1
        # A reading stands for the time since the last one, but not for a gap in the recording.
        self._seconds += counts * min(readings.seconds - self._last_s, 1)
        self._last_s = readings.seconds

    def summary(self, visits: Iterable[Visit], set_aside: Counter[str]) -> Summary:
        bars = int(self._last_s // self._bar_s) + 1
        in_view = self._faces[:bars] / np.maximum(self._frames[:bars, None], 1)
        codes = np.array([LABELS.index(visit.expression) for visit in visits], int)
        counts = np.bincount(codes, minlength=len(LABELS))
        return Summary(counts, self._seconds.copy(), self._bar_s, in_view, set_aside)


def _halved(bars: np.ndarray) -> np.ndarray:
    pairs = bars[0::2] + bars[1::2]
    return np.concatenate([pairs, np.zeros_like(pairs)])
