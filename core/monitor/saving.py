"""Stores the visits of files on disk."""

import contextlib
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from sqlalchemy import Engine

from ..errors import UserError
from ..store.lengths import save_longest
from ..store.recordings import has_recording
from ..store.spots import site_zone
from ..vision.media import Video, open_media
from .files import Outcome, content_digest, fingerprint, open_file
from .jobs import Job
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
    identity = fingerprint_at(path)
    if has_recording(engine, identity):
        return None
    job = job_for(path, identity, start_utc, site_zone(engine))
    outcome = job.read(reader, advance)
    is_new = save_longest(engine, spot, outcome.recording(identity, job.start_utc))
    return (outcome, job.start_utc) if is_new else None


def fingerprint_at(path: Path) -> str:
    with open_file(path) as file:
        return fingerprint(file)


def job_for(path: Path, identity: str, start_utc: datetime | None, zone: ZoneInfo) -> Job:
    start_utc = start_utc or start_of(str(path.absolute()), None, zone)
    if start_utc is None:
        with open_file(path) as file, open_media(file, str(path)) as media:
            start_utc = start_of("", media.created, zone)
    if start_utc is None:
        raise UserError(
            "{file} does not say when it was taken. Give the time with --start.", file=str(path)
        )
    return Job(str(path), path.absolute(), identity, start_utc)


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
                videos.add(content_digest(file))
        if len(videos) > 1:
            raise UserError("--start is for one video, or for any number of photos.")
