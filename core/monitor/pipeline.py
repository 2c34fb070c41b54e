"""The one pipeline from timestamped frames to visits, whatever their source."""

from collections import Counter, defaultdict

import numpy as np

from ..language import N_
from ..vision.faces import Faces
from ..vision.media import READINGS_PER_S, Frame
from ..vision.track import Track
from ..vision.tracker import Tracker
from ..visits import Visit
from .readings import Reader, Readings
from .tally import Tally

FEWEST_SIGHTINGS = 3  # fewer is mostly a scrap of a face that another track has counted
FIXTURE = N_("never moved or changed (a poster or a statue)")
GLIMPSE = N_("were in view for under half a second")


class Pipeline:
    def __init__(self, reader: Reader) -> None:
        self.visits: list[Visit] = []  # those that have ended
        self.set_aside: Counter[str] = Counter()  # faces that are no visit, by reason
        self._reader = reader
        self._tracker = Tracker(reader.finder)
        self._tallies: dict[Track, Tally] = defaultdict(Tally)
        self._frames = 0

    def read_photo(self, frame: Frame) -> Readings:
        faces = self._reader.finder.in_photo(frame.picture)
        readings = self._reader.read(frame, faces, np.arange(1, len(faces) + 1))
        for probabilities, readable in zip(readings.probabilities, readings.readable, strict=True):
            tally = Tally()
            tally.add(probabilities, readable)
            self.visits.append(tally.visit(0, 0))
        return readings

    def read_frame(self, frame: Frame) -> Readings:
        self._frames += 1
        seen, ended = self._tracker.update(frame.seconds, frame.picture)
        self._close(ended)
        seen = [track for track in seen if not track.is_fixture]
        faces = sum((track.face for track in seen), Faces())
        readings = self._reader.read(frame, faces, np.array([t.number for t in seen], int))
        for row, track in enumerate(seen):
            self._tallies[track].add(readings.probabilities[row], readings.readable[row])
        return readings

    def finish(self) -> None:
        """End the visits that are still going on."""
        self._close(self._tracker.reset())

    def so_far(self) -> tuple[list[Visit], Counter[str]]:
        """The visits and the faces set aside, were the recording to end now."""
        reasons = {track: self._why_no_visit(track) for track in self._tallies}
        ongoing = [self._visit(track) for track, reason in reasons.items() if not reason]
        fixtures = Counter(reason for reason in reasons.values() if reason == FIXTURE)
        return self.visits + ongoing, self.set_aside + fixtures

    def _close(self, tracks: list[Track]) -> None:
        for track in tracks:
            if track.is_twin:
                pass
            elif reason := self._why_no_visit(track):
                self.set_aside[reason] += 1
            else:
                self.visits.append(self._visit(track))
            self._tallies.pop(track, None)

    def _why_no_visit(self, track: Track) -> str | None:
        if track.is_fixture:
            return FIXTURE
        return GLIMPSE if track.sightings < min(FEWEST_SIGHTINGS, self._frames) else None

    def _visit(self, track: Track) -> Visit:
        seconds = track.last_s - track.first_s + 1 / READINGS_PER_S
        return self._tallies[track].visit(track.first_s, round(seconds, 3))
