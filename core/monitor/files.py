"""Runs a photo or a video through the pipeline."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

import numpy as np

from ..errors import UserError
from ..expression.classifier import Classifier
from ..expression.crop import whole_face
from ..language import _, translate
from ..vision.media import Frame, Photo, Video, open_path
from ..visits import ModelProfile, Recording, Visit
from .pipeline import Pipeline
from .readings import Reader, Readings


@dataclass(frozen=True)
class Outcome:
    """What one file held. It has no place or time until it becomes a `Recording`."""

    name: str
    is_photo: bool
    seconds: float
    damaged: bool
    model: ModelProfile
    visits: tuple[Visit, ...]
    set_aside: Counter[str]

    def recording(self, fingerprint: str, start_utc: datetime) -> Recording:
        kind: Literal["photo", "video"] = "photo" if self.is_photo else "video"
        name = Path(self.name).name
        return Recording(fingerprint, name, kind, start_utc, self.seconds, self.model, self.visits)

    def remarks(self) -> list[str]:
        """What a user should know beyond the count."""
        remarks = [] if self.visits else [_("No visitor's face was found.")]
        if self.damaged:
            remarks.append(str(cut_short(self.seconds)))
        return remarks + set_aside_remarks(self.set_aside)


def cut_short(seconds: float) -> UserError:
    return UserError(
        "The file is damaged or cut short. What could be read, to {end}, counts.",
        end=str(timedelta(seconds=round(seconds))),
    )


def failure(name: str, error: Exception) -> UserError:
    """Whatever one file does to a decoder, the others must still get their turn."""
    if isinstance(error, UserError):
        return error
    return UserError("Reading {file} failed: {cause}", file=name, cause=repr(error))


def set_aside_remarks(set_aside: Counter[str]) -> list[str]:
    return [
        _("Faces set aside because they {reason}: {count}.", reason=translate(reason), count=count)
        for reason, count in set_aside.items()
    ]


class Analysis:
    """Iterate over `steps` for each frame and its readings; `outcome` then sums them up."""

    def __init__(self, media: Photo | Video, name: str, reader: Reader) -> None:
        self._media, self._name, self._reader = media, name, reader
        self._pipeline = Pipeline(reader)

    @property
    def progress(self) -> float:
        declared_s = self._media.declared_s
        return min(self._media.read_s / declared_s, 1) if declared_s else 0

    def steps(self) -> Iterator[tuple[Frame, Readings]]:
        is_photo = isinstance(self._media, Photo)
        read = self._pipeline.read_photo if is_photo else self._pipeline.read_frame
        for frame in self._media.frames():
            yield frame, read(frame)

    def outcome(self) -> Outcome:
        self._pipeline.finish()
        return Outcome(
            self._name,
            isinstance(self._media, Photo),
            self._media.read_s,
            self._media.damaged,
            self._reader.classifier.profile,
            tuple(sorted(self._pipeline.visits, key=lambda visit: visit.offset_s)),
            self._pipeline.set_aside,
        )


def read_cropped(path: Path, classifier: Classifier) -> Iterator[Readings]:
    """Read pictures that are one face each, already cut out. Each gets one of the seven."""
    with open_path(path) as media:
        for frame in media.frames():
            probabilities = classifier.read(whole_face(frame.picture)[None])[0]
            box = np.rint(np.array([[0, 0, *frame.picture.shape[1::-1]]]) * frame.scale)
            yield Readings(
                frame.seconds, np.ones(1, int), box.astype(int), probabilities, np.ones(1, bool)
            )


@contextlib.contextmanager
def analyse_path(path: Path, reader: Reader) -> Iterator[Analysis]:
    with open_path(path) as media:
        yield Analysis(media, str(path), reader)
