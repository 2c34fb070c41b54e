"""Sums up one face's readings as a visit, in constant memory."""

from collections import deque

import numpy as np

from ..labels import EXPRESSIONS, UNREADABLE
from ..visits import Visit

NEUTRAL = EXPRESSIONS.index("neutral")
# "Held for about a second", at five readings a second.
HELD_READINGS, OF_READINGS = 4, 5


class Tally:
    def __init__(self) -> None:
        self._readable = self._unreadable = 0
        self._sums = np.zeros(len(EXPRESSIONS))
        self._recent: deque[np.ndarray] = deque(maxlen=OF_READINGS)
        self._strongest_held = np.zeros(len(EXPRESSIONS))

    def add(self, probabilities: np.ndarray, readable: bool) -> None:
        if not readable:
            self._unreadable += 1
            return
        self._readable += 1
        self._sums += probabilities
        self._recent.append(probabilities)
        recent = np.array(self._recent)
        leads = np.bincount(recent.argmax(axis=1), minlength=len(EXPRESSIONS))
        held = leads >= HELD_READINGS
        held[NEUTRAL] = False
        self._strongest_held = np.maximum(self._strongest_held, recent.mean(axis=0) * held)

    def visit(self, offset_s: float, seconds: float) -> Visit:
        mean = tuple((self._sums / self._readable).tolist()) if self._readable else None
        return Visit(offset_s, seconds, self._readable, self._unreadable, mean, self._leading())

    def _leading(self) -> str:
        if not self._readable:
            return UNREADABLE
        if self._readable < HELD_READINGS:  # a photo or a glimpse: nothing could have been held
            return EXPRESSIONS[self._sums.argmax()]
        return EXPRESSIONS[self._strongest_held.argmax() if self._strongest_held.any() else NEUTRAL]
