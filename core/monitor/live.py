"""One browser's webcam: reads it beside the video, and records its visits once it has a spot."""

import contextlib
import logging
import queue
import threading
import time
import uuid
from collections import Counter
from datetime import UTC, datetime

import numpy as np

from ..errors import UserError
from ..store.database import open_site
from ..store.recordings import extend_recording
from ..vision.media import Frame, reading_slot
from ..visits import Recording
from .drawing import annotate
from .pipeline import Pipeline
from .readings import Reader, Readings
from .timeline import Timeline

# A closed tab is noticed only half a minute later, and a stopped server never says so. Hence
# visits are ended and stored as soon as frames have stopped for this long.
SILENCE_S = 3.0
LONGEST_PAUSE_S = 15.0  # after a longer one, such as the computer's sleep, a new run begins
HEARTBEAT_S = 30.0  # how often a recording's length is stored while no visit ends


class Run:
    """What the camera saw from one start, or one choice of spot, to the next."""

    def __init__(self, reader: Reader, spot: str | None) -> None:
        self.spot = spot
        self.readings = Readings()
        self.failure: UserError | None = None
        self._model = reader.classifier.profile
        self._pipeline, self._timeline = Pipeline(reader), Timeline()
        self.summary = self._timeline.summary([], Counter())
        self._fingerprint, self._start_utc = uuid.uuid4().hex, datetime.now(UTC)
        self._began: float | None = None
        self._last_read = time.time()
        self._stored_visits, self._stored_s = 0, 0.0

    @property
    def lapsed(self) -> bool:
        """By the wall clock, since the steady one stands still while a computer sleeps."""
        return abs(time.time() - self._last_read) > LONGEST_PAUSE_S

    def read(self, clock_s: float, picture: np.ndarray) -> None:
        self._last_read = time.time()
        self._began = clock_s if self._began is None else self._began
        self.readings = self._pipeline.read_frame(Frame(clock_s - self._began, picture))
        self._timeline.add(self.readings)
        self.summary = self._timeline.summary(*self._pipeline.so_far())
        ended = len(self._pipeline.visits) > self._stored_visits and not self.failure
        if ended or self.readings.seconds - self._stored_s > HEARTBEAT_S:
            self.store()

    def finish(self) -> None:
        self._pipeline.finish()
        self.summary = self._timeline.summary(*self._pipeline.so_far())
        self.store()

    def store(self) -> None:
        """Store the visits that have ended. After a failure they are kept for the next try."""
        if self.spot is None:
            return
        visits = tuple(self._pipeline.visits[self._stored_visits :])
        seconds = self._stored_s = self.readings.seconds
        recording = Recording(
            self._fingerprint, "webcam", "webcam", self._start_utc, seconds, self._model, visits
        )
        try:
            extend_recording(open_site(), self.spot, recording, self._stored_visits)
        except UserError as error:
            self.failure = error
        else:
            self._stored_visits, self.failure = self._stored_visits + len(visits), None


class LiveMonitor:
    """The page sets `spot` and reads `run`; the camera's thread calls `show` and `end`."""

    def __init__(self) -> None:
        self.spot: str | None = None
        self.run: Run | None = None
        self.fault: UserError | None = None
        self._refused: set[Run] = set()
        self._reader = Reader()
        self._lock = threading.Lock()  # guards `_worker`, so that no frame is left without one
        self._worker: threading.Thread | None = None
        self._inbox: queue.Queue[tuple[float, np.ndarray] | None] = queue.Queue()
        self._slot = 0
        self._camera_ended = True

    @property
    def busy(self) -> bool:
        return self._worker is not None

    def show(self, picture: np.ndarray) -> np.ndarray:
        """Return the picture with the latest boxes on it, without waiting for a reading."""
        now = time.monotonic()
        if reading_slot(now) != self._slot and self._inbox.empty():
            self._slot = reading_slot(now)
            self._send((now, picture.copy()))
        if self.run and not self._camera_ended:
            annotate(picture, self.run.readings)
        return picture

    def end(self) -> None:
        self._send(None)

    def _send(self, message: tuple[float, np.ndarray] | None) -> None:
        with self._lock:
            self._inbox.put(message)
            if self._worker is None:
                # Not a daemon, so that a server that is told to stop stores its visits first.
                self._worker = threading.Thread(target=self._work, daemon=False)
                self._worker.start()

    def _work(self) -> None:
        while True:
            fault = None
            try:
                with contextlib.suppress(queue.Empty):
                    while message := self._inbox.get(timeout=SILENCE_S):
                        self._read(*message)
                    self._camera_ended = True
            except Exception as error:  # one bad frame must not end the recording unseen
                logging.getLogger(__name__).exception("Reading the camera failed")
                fault = UserError("Reading the camera failed: {cause}", cause=str(error))
            self._finish()
            self.fault = fault or self.fault
            with self._lock:
                if self._inbox.empty():
                    self._worker = None
                    return

    def _read(self, clock_s: float, picture: np.ndarray) -> None:
        run = self.run
        if run is None or self._camera_ended or run.lapsed or run.spot != self.spot:
            self._finish()
            run = self.run = Run(self._reader, self.spot)
            self._camera_ended, self.fault = False, None
        run.read(clock_s, picture)

    def _finish(self) -> None:
        """End the visits under way, and try again to store those that the database refused."""
        runs = {*self._refused, self.run} if self.run else set()
        for run in runs:
            run.finish()
        self._refused = {run for run in runs if run.failure}
