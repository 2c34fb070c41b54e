"""Holds the dot still during a fixation, and lets it jump with the eyes."""

import math

import numpy as np

SETTLE_S = 0.3  # the time constant within a fixation, which lasts about this long
JUMP = 0.1  # in screens: about three times the scatter of single frames
STALE_S = 0.5  # after a longer gap the last place says nothing


class Smoother:
    """A far guess is believed when the next one is far too, so a jump costs one frame."""

    def __init__(self) -> None:
        self._place = np.zeros(2)
        self._time_s = -math.inf
        self._frames = 0
        self._far: np.ndarray | None = None

    def update(self, guess: np.ndarray, time_s: float) -> np.ndarray:
        elapsed_s, self._time_s = time_s - self._time_s, time_s
        step, far_before, self._far = guess - self._place, self._far, None
        if elapsed_s > STALE_S:
            self._place, self._frames = guess, 1
        elif np.linalg.norm(step) <= JUMP:
            # A plain mean at first, so that the frame it jumped to does not linger.
            self._frames += 1
            share = max(1 / self._frames, 1 - math.exp(-elapsed_s / SETTLE_S))
            self._place = self._place + share * step
        elif far_before is not None and far_before @ step > 0:
            self._place, self._frames = guess, 1
        else:
            self._far = step
        return self._place
