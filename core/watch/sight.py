"""One camera's frames as news: its state, the time that it watched, and its visits."""

import math
import time
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from ..errors import UserError
from ..monitor.pipeline import Pipeline
from ..monitor.readings import Reader
from ..store.sources import Zone
from ..store.spells import State
from ..vision.media import READINGS_PER_S, Frame
from .news import News, Watched
from .zones import blanked

# Longer than it takes to know a poster, so that a face in a frozen picture is no visit.
FROZEN_S = 12.0
REMEMBERED = 300  # pictures: an encoder turns one frozen picture into a cycle of several
MOVED_LEVEL = 25  # more than the pictures of such a cycle differ by
DARK_S = 3.0  # longer than a hand or a switch to infrared takes
DARK_LEVEL, DARK_SHARE = 25, 0.95  # the rest allows for a lamp, and the clock that cameras draw
LONGEST_BREAK_S = 8.0  # without a reading; tracks do not outlast this either
NEWS_EVERY_S = 1.0
LOAD_WINDOW_S, MOST_MISSED = 10.0, 0.1
CLOCK_STEP_S = 2.0


def is_dark(picture: np.ndarray) -> bool:
    return bool((picture[::16, ::16, 1] < DARK_LEVEL).mean() > DARK_SHARE)


class Sight:
    def __init__(self, reader: Reader, zones: Sequence[Zone], tell: Callable[[News], None]) -> None:
        self.state: State = "starting"
        self._pipeline, self._model = Pipeline(reader), reader.classifier.profile
        self._zones, self._tell = zones, tell
        self._epoch_s = time.time() - time.monotonic()
        self._checksums: deque[int] = deque(maxlen=REMEMBERED)
        self._rows = np.zeros(0, np.uint8)
        self._run: tuple[float, float] | None = None
        self._seen_s = self._new_s = self._lit_s = self._told_s = -math.inf
        self._window_s, self._read, self._missed = math.inf, 0, 0
        self._overload: UserError | None = None

    def see(self, frame: Frame | None) -> None:
        if frame is None:
            self._missed += 1
            return
        if (seconds := frame.seconds) <= self._seen_s:
            return
        epoch_s = time.time() - time.monotonic()  # moves when the computer sleeps or is set
        if seconds - self._seen_s > LONGEST_BREAK_S or abs(epoch_s - self._epoch_s) > CLOCK_STEP_S:
            self.end()
            self._epoch_s = epoch_s
        self._seen_s = seconds
        self._weigh_load(seconds)
        state = self._judge(frame)
        if state in ("frozen", "dark") and state != self.state:
            self.end()
        if state != self.state or self._pipeline.visits or seconds - self._told_s >= NEWS_EVERY_S:
            self.state, self._told_s = state, seconds
            self._report(self._overload if state == "overloaded" else None)

    def lose(self, cause: UserError) -> None:
        self.end()
        self.state, self._lit_s = "offline", -math.inf
        self._window_s, self._overload = math.inf, None
        self._report(cause)

    def end(self) -> None:
        """End the run, and the visits under way."""
        self._pipeline.finish()
        if self._run:
            self._report(self._overload if self.state == "overloaded" else None)
        self._pipeline.visits.clear()
        self._run = None

    def _judge(self, frame: Frame) -> State:
        seconds, dark = frame.seconds, is_dark(frame.picture)
        if is_new := self._is_new(frame.picture):
            self._new_s = seconds
        if seconds - self._new_s > FROZEN_S:
            return "dark" if dark else "frozen"
        faces = self._pipeline.read_frame(blanked(frame, self._zones)).tracks
        if len(faces) or not dark:  # a lit face in a cave is all that is needed
            self._lit_s = seconds
            # Repeats count once a new picture follows them: until then they may be a freeze.
            if is_new or not self._run:
                self._run = self._run[0] if self._run else seconds, seconds + 1 / READINGS_PER_S
        if seconds - self._lit_s > DARK_S:
            return "dark"
        return "overloaded" if self._overload else "live"

    def _is_new(self, picture: np.ndarray) -> bool:
        """A live sensor's noise, or the clock drawn on its picture, changes some pixel."""
        before, self._rows = self._rows, picture[::8].copy()
        if (checksum := zlib.crc32(self._rows.data)) not in self._checksums:
            self._checksums.append(checksum)
            return True
        if before.shape != self._rows.shape:
            return True
        # A clip played in a loop, as people try a set-up out with, repeats itself but moves.
        return bool(cv2.blur(cv2.absdiff(before, self._rows), (16, 2)).max() > MOVED_LEVEL)

    def _weigh_load(self, seconds: float) -> None:
        if (elapsed_s := seconds - self._window_s) >= LOAD_WINDOW_S:
            remark = UserError(
                "The computer cannot keep up: {rate} readings a second in place of {usual}, so "
                "short visits are missed. Use the camera's smaller stream, or another computer.",
                rate=round(self._read / elapsed_s, 1),
                usual=READINGS_PER_S,
            )
            too_many = self._missed > MOST_MISSED * (self._read + self._missed)
            self._overload = remark if too_many else None
        if not 0 <= elapsed_s < LOAD_WINDOW_S:
            self._window_s, self._read, self._missed = seconds, 0, 0
        self._read += 1

    def _report(self, remark: UserError | None) -> None:
        watched = None
        if self._run:
            since_s, until_s = self._run
            visits = tuple(
                replace(visit, offset_s=min(max(visit.offset_s, since_s), until_s) - since_s)
                for visit in self._pipeline.visits
            )
            watched = Watched(since_s + self._epoch_s, until_s + self._epoch_s, self._model, visits)
        self._pipeline.visits.clear()
        self._pipeline.set_aside.clear()
        self._tell(News(self.state, remark, watched))
