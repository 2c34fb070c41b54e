"""Analyses uploaded files in the background. It stores nothing by itself."""

import threading
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO

import pandas as pd

from ..errors import UserError
from ..language import language, set_language
from ..vision.media import READINGS_PER_S, Frame, Photo, open_media
from . import preview
from .files import Analysis, Outcome, failure
from .fingerprints import fingerprint
from .readings import Reader, Readings, readings_table
from .timeline import Summary, Timeline


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    fingerprint: str
    created: datetime | None
    readings: pd.DataFrame
    summary: Summary
    preview: bytes  # a JPEG of a photo; an MP4 of a video's first minute of faces, if it has any


class Batch:
    """The page reads these attributes while the thread adds to them."""

    def __init__(self, files: list[tuple[str, bytes]], is_sample: bool = False) -> None:
        self.is_sample = is_sample
        self.results: list[Result] = []
        self.failures: list[UserError] = []
        self.unfinished = [name for name, _content in files]
        self.progress = 0.0
        self._latest: tuple[Frame, Readings] | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(files, language()), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """Finished files are kept; the one under way is dropped."""
        self._stop.set()
        self._thread.join()

    def current_picture(self) -> bytes | None:
        latest = self._latest
        return preview.jpeg(preview.annotated(*latest, preview.VIDEO_PX)) if latest else None

    def readings(self) -> pd.DataFrame:
        return pd.concat([result.readings for result in self.results])

    def _run(self, files: list[tuple[str, bytes]], language_code: str) -> None:
        set_language(language_code)
        try:
            reader = Reader()
        except UserError as error:
            self.failures.append(error)
            return
        for name, content in files:
            try:
                if not self._analyse(name, BytesIO(content), reader, len(files)):
                    break
            except Exception as error:
                self.failures.append(failure(name, error))
            self.unfinished = self.unfinished[1:]
        self._latest = None

    def _analyse(self, name: str, file: BytesIO, reader: Reader, total: int) -> bool:
        identity = fingerprint(file)
        if twin := next((r for r in self.results if r.fingerprint == identity), None):
            raise UserError(
                "{file} is a copy of {other}, and counts once.", file=name, other=twin.outcome.name
            )
        timeline, clip, frames, picture = Timeline(), preview.Clip(READINGS_PER_S), [], b""
        with open_media(file, name) as media:
            created, analysis = media.created, Analysis(media, name, reader)
            for frame, readings in analysis.steps():
                if self._stop.is_set():
                    return False
                self._latest = frame, readings
                self.progress = (total - len(self.unfinished) + analysis.progress) / total
                timeline.add(readings)
                if len(readings.tracks):
                    frames.append((name, readings))
                if isinstance(media, Photo):
                    picture = preview.jpeg(preview.annotated(frame, readings, preview.PHOTO_PX))
                elif len(readings.tracks) and clip.frames < preview.MOST_FRAMES:
                    clip.add(preview.annotated(frame, readings, preview.VIDEO_PX))
            outcome = analysis.outcome()
        summary = timeline.summary(outcome.visits, outcome.set_aside)
        table = readings_table(frames)
        self.results.append(
            Result(outcome, identity, created, table, summary, picture or clip.close())
        )
        return True
