"""Stores the visits of files on disk."""

import contextlib
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from sqlalchemy import Engine

from ..errors import UserError
from ..store.recordings import has_recording, save_recording
from ..store.spots import site_zone
from ..vision.media import Video, open_media
from .files import Analysis, Outcome, fingerprint, open_file
from .readings import Reader
from .start_time import start_of


def store_path(
    engine: Engine,
    spot: str,
    path: Path,
    start_utc: datetime | None,
    reader: Reader,
    advance: Callable[[float], None],
) -> tuple[Outcome, datetime] | None:
    """Analyse a file and store all of it or nothing. Gives its start too; None if known."""
    with open_file(path) as file:
        identity = fingerprint(file)
        if has_recording(engine, identity):
            return None
        with open_media(file, str(path)) as media:
            start_utc = start_utc or start_of(
                str(path.absolute()), media.created, site_zone(engine)
            )
            if start_utc is None:
                raise UserError(
                    "{file} does not say when it was taken. Give the time with --start.",
                    file=str(path),
                )
            analysis = Analysis(media, str(path), reader)
            for _step in analysis.steps():
                advance(analysis.progress)
            outcome = analysis.outcome()
    is_new = save_recording(engine, spot, outcome.recording(identity, start_utc))
    return (outcome, start_utc) if is_new else None


def check_one_start_fits(paths: list[Path]) -> None:
    """Two videos cannot have begun at the same moment at one camera."""
    videos = set()
    for path in paths if len(paths) > 1 else []:
        # A file that cannot be read is reported when its turn comes.
        with (
            contextlib.suppress(UserError),
            open_file(path) as file,
            open_media(file, str(path)) as media,
        ):
            if isinstance(media, Video):
                videos.add(fingerprint(file))
        if len(videos) > 1:
            raise UserError("--start is for one video, or for any number of photos.")
