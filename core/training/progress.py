"""A job's side of a run: it reports epochs, and is held, paced or stopped between them."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

Report = Callable[[str, Any], None]


class Stopped(BaseException):
    """Unwinds a job that was told to stop. No `except Exception` in a library can swallow it."""


class Progress:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._changed = threading.Condition()
        self._epochs_allowed = math.inf
        self._epoch_s = 0.0
        self._last_begun = -math.inf
        self._orders = 0
        self._stopped = False

    def begin_epoch(self) -> None:
        """Call before each epoch. Waits while the run is paused, or ahead of its pace."""
        with self._changed:
            while True:
                self.check()
                stepping = self._epochs_allowed < math.inf
                early_s = self._last_begun + self._epoch_s - time.monotonic()
                if not self._epochs_allowed:
                    self._report("held", self._orders)
                    self._changed.wait()
                elif early_s > 0 and not stepping:
                    self._changed.wait(early_s)
                else:
                    break
            self._epochs_allowed -= 1
            self._last_begun = time.monotonic()

    def end_epoch(self, metrics: Mapping[str, float], snapshot: Any = None) -> None:
        """Add `metrics` to the run's history. `snapshot` replaces the one before it."""
        self._report("epoch", ({name: float(value) for name, value in metrics.items()}, snapshot))

    def check(self) -> None:
        """Call within a long epoch, so that a stop need not wait for its end."""
        if self._stopped:
            raise Stopped

    def obey(self, order: str, value: Any) -> None:
        """For the worker, not for jobs."""
        with self._changed:
            self._orders += 1
            match order:
                case "pause":
                    self._epochs_allowed = 0
                case "step":
                    running = self._epochs_allowed == math.inf
                    self._epochs_allowed = 1 if running else self._epochs_allowed + 1
                case "resume":
                    self._epochs_allowed = math.inf
                case "pace":
                    self._epoch_s = 1 / value if value else 0
                case "stop":
                    self._stopped = True
            self._changed.notify()
