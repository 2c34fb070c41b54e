"""A file to be read, in whichever process or on whichever machine."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from ..errors import UserError
from ..language import N_
from ..vision.disk import open_file
from ..vision.media import Video, open_media, open_path
from .files import Analysis, Outcome, failure
from .fingerprints import content_digest
from .readings import Reader
from .start_time import start_of

CHANGED = N_("{file} is still being written, and is left for later.")


class UnfinishedError(UserError):
    """The file is worth trying again."""


@dataclass(frozen=True)
class Job:
    name: str  # as the user gave it
    path: Path  # absolute
    fingerprint: str
    start_utc: datetime

    def _read(self, reader: Reader, advance: Callable[[float], None]) -> Outcome:
        with open_file(self.path) as file:
            try:
                with open_media(file, self.name) as media:
                    analysis = Analysis(media, self.name, reader)
                    for _step in analysis.steps():
                        advance(analysis.progress)
                    return analysis.outcome()
            finally:
                if not self.fingerprint.startswith(content_digest(file)):
                    raise UnfinishedError(CHANGED, file=self.name)

    def attempt(self, reader: Reader, advance: Callable[[float], None]) -> Outcome | UserError:
        try:
            return self._read(reader, advance)
        except Exception as error:
            return failure(self.name, error)


def job_for(path: Path, identity: str, start_utc: datetime | None, zone: ZoneInfo) -> Job:
    start_utc = start_utc or start_of(str(path.absolute()), None, zone)
    if start_utc is None:
        with open_path(path) as media:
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
