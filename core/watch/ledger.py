"""Cuts what one camera has watched into recordings: one for each unbroken run within a day."""

import math
import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from ..store.sources import Source
from ..store.tallies import midnight_ms
from ..visits import Recording
from .news import Watched
from .outbox import Piece


@dataclass
class _Stretch:
    start_s: float
    midnight_s: float
    fingerprint: str
    visits: int = 0


class Ledger:
    def __init__(self) -> None:
        self._since_s = self._gap_until_s = -math.inf
        self._stretches: list[_Stretch] = []

    def pieces(self, source: Source, watched: Watched, zone: ZoneInfo) -> list[Piece]:
        if watched.since_s != self._since_s or not self._stretches:
            self._since_s = watched.since_s
            self._stretches = [_stretch(max(watched.since_s, self._gap_until_s), zone)]
        running = len(self._stretches) - 1
        while self._stretches[-1].midnight_s <= watched.until_s:
            self._stretches.append(_stretch(self._stretches[-1].midnight_s, zone))
        pieces = []
        for number, stretch in enumerate(self._stretches):
            # A visit belongs to the day on which it began.
            shift_s = watched.since_s - stretch.start_s
            visits = tuple(
                replace(visit, offset_s=visit.offset_s + shift_s)
                for visit in watched.visits
                if stretch.start_s <= watched.since_s + visit.offset_s < stretch.midnight_s
            )
            seconds = min(watched.until_s, stretch.midnight_s) - stretch.start_s
            if visits or (number >= running and seconds > 0):
                start = datetime.fromtimestamp(stretch.start_s, UTC)
                recording = Recording(
                    stretch.fingerprint,
                    source.name,
                    "camera",
                    start,
                    seconds,
                    watched.model,
                    visits,
                )
                pieces.append(Piece(source.id, source.spot_id, stretch.visits, recording))
                stretch.visits += len(visits)
        del self._stretches[:-2]
        return pieces

    def is_writing(self, fingerprints: set[str]) -> bool:
        return any(stretch.fingerprint in fingerprints for stretch in self._stretches[-1:])

    def break_off(self, until_s: float) -> None:
        """The last pieces could not be kept, so their time must stay a gap."""
        self._stretches, self._gap_until_s = [], until_s


def _stretch(start_s: float, zone: ZoneInfo) -> _Stretch:
    day = datetime.fromtimestamp(start_s, zone).date()
    return _Stretch(start_s, midnight_ms(day, zone, days_later=1) / 1000, uuid.uuid4().hex)
