"""Counts a video once though it is met at several lengths: half written or copied, then whole."""

import sqlalchemy as sa

from ..visits import Recording
from .database import reading
from .recordings import milliseconds, remove_recordings, save_recording
from .schema import recordings
from .spots import find_spot


def save_longest(engine: sa.Engine, spot: str, recording: Recording) -> bool:
    """Store a recording in place of shorter ones. False if as much of it is there already."""
    _content, _dash, opening = recording.fingerprint.partition("-")
    if opening:
        with reading(engine) as connection:
            query = sa.select(recordings).where(
                recordings.c.spot_id == find_spot(connection, spot),
                recordings.c.start_ms == milliseconds(recording.start_utc),
                recordings.c.fingerprint.endswith(f"-{opening}", autoescape=True),
            )
            others = connection.execute(query).all()
        if any(other.seconds >= round(recording.seconds, 3) for other in others):
            return False
        # Removed first: if this is cut off in between, the next run finds the file still to do.
        if others:
            remove_recordings(engine, [other.id for other in others])
    return save_recording(engine, spot, recording)
