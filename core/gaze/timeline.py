"""Pairs what happens in the browser with the frames of that moment, however late either comes."""

import threading
from collections import deque

from .samples import Reading

KEPT_S = 45  # the longest task is sent when it ends, and needs the frames from its start
CLOCK_MEMORY_S = 30  # long enough to hold a prompt delivery, short enough to follow a clock's drift
LONGEST_WAIT_S = 3.0  # for the frames of a moment that has passed; then the camera has stopped
SAME_LOOK_S = 0.4  # the eyes rest on the pointer at least this long before a key is pressed


class Clock:
    """Turns another machine's times into ours, by the promptest of its recent deliveries."""

    def __init__(self) -> None:
        self._lags: deque[tuple[float, float]] = deque()  # rising, so that the first is the least

    def hear(self, sent_s: float, arrived_s: float) -> None:
        lag_s = arrived_s - sent_s
        while self._lags and self._lags[-1][1] >= lag_s:
            self._lags.pop()
        self._lags.append((arrived_s, lag_s))
        while self._lags[0][0] < arrived_s - CLOCK_MEMORY_S:
            self._lags.popleft()

    def ours(self, theirs_s: float) -> float:
        return theirs_s + self._lags[0][1]


class Timeline:
    """The latest readings. One thread adds to them while others ask."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._readings: deque[Reading] = deque()
        self._until_s = 0.0

    def add(self, time_s: float, reading: Reading | None) -> None:
        with self._changed:
            self._until_s = time_s
            if reading:
                self._readings.append(reading)
            while self._readings and self._readings[0].time_s < time_s - KEPT_S:
                self._readings.popleft()
            self._changed.notify_all()

    def between(self, start_s: float, end_s: float) -> list[Reading]:
        """Waits for frames that are still on their way."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._until_s >= end_s or not self._until_s, LONGEST_WAIT_S
            )
            return [reading for reading in self._readings if start_s <= reading.time_s <= end_s]

    def at(self, time_s: float) -> Reading | None:
        """The last open eyes before that moment. Just after it, they are on their way elsewhere."""
        readings = self.between(time_s - SAME_LOOK_S, time_s)
        return readings[-1] if readings else None

    def clear(self) -> None:
        with self._changed:
            self._readings.clear()
            self._until_s = 0.0
            self._changed.notify_all()
