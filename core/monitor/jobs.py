"""A file to be read, in whichever process or on whichever machine."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ..errors import UserError
from ..language import N_
from ..vision.media import open_media
from .files import Analysis, Outcome, content_digest, open_file
from .readings import Reader

CHANGED = N_("{file} is still being written, and is left for later.")


class UnfinishedError(UserError):
    """The file is worth trying again."""


@dataclass(frozen=True)
class Job:
    name: str  # as the user gave it
    path: Path  # absolute
    fingerprint: str
    start_utc: datetime

    def read(self, reader: Reader, advance: Callable[[float], None]) -> Outcome:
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
        """Whatever one file does to a decoder, the others must still get their turn."""
        try:
            return self.read(reader, advance)
        except UserError as error:
            return error
        except Exception as error:
            return UserError("Reading {file} failed: {cause}", file=self.name, cause=repr(error))
