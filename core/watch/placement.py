"""Looks through a source for a moment, and says whether faces there can be read. Keeps nothing."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..errors import UserError
from ..language import N_, _, translate
from ..monitor.readings import MOST_TURN, Reader
from ..store.sources import Source, Zone
from ..vision.disk import Found, walk
from ..vision.media import READINGS_PER_S, Frame, open_path
from .sight import is_dark
from .stream import camera_frames

CAMERA_S, FILE_S = 5, 30  # a file can be searched further without keeping anyone waiting
MOST_FILES = 5
GOOD_PX = 42  # the detector's box round a face of 48 px, below which walking faces are missed
ENOUGH = 0.7  # of the faces; some always look away
SHOWN_PX = 1280
ADVICE = {
    "small": N_("Faces are too small. Zoom in or move closer, until they are 48 px wide or more."),
    "turned": N_(
        "Faces are turned away. Mount the camera at face height, facing the way people come."
    ),
    "blurred": N_("Faces are blurred or covered. Check the focus, the lens and the light."),
}


@dataclass(frozen=True)
class Sighting:
    box: tuple[float, ...]  # left, top, right and bottom, each from 0 to 1
    width_px: int
    fault: str | None  # a key of `ADVICE`


@dataclass(frozen=True)
class Placement:
    jpeg: bytes
    dark: bool
    shown: list[Sighting]  # in the snapshot
    sightings: list[Sighting]  # in every picture that was looked at

    def verdict(self, zones: Sequence[Zone]) -> tuple[bool | None, str]:
        """Whether the place is good, with the reason; None if that cannot be told."""
        faults = Counter(seen.fault for seen in self.sightings if not _within(seen, zones))
        if not faults:
            if self.dark:
                return False, _("The picture is too dark for faces to be seen.")
            return None, _(
                "No face was in view. Check again while someone stands where visitors do."
            )
        if faults[None] >= ENOUGH * faults.total():
            return True, _("Faces here are large, sharp and frontal enough.")
        return False, translate(ADVICE[max(ADVICE, key=faults.__getitem__)])


def check_placement(source: Source, reader: Reader) -> Placement:
    """The snapshot is the picture with the most faces outside the zones."""
    best, sightings = None, []
    for frame in _frames(source):
        seen = _sightings(frame, reader)
        count = sum(not _within(one, source.zones) for one in seen)
        best = (count, frame.picture, seen) if best is None or count >= best[0] else best
        sightings += seen
    if best is None:
        raise UserError("There is no photo or video to show yet.")
    _count, picture, seen = best
    scale = min(SHOWN_PX / max(picture.shape), 1)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR))[1].tobytes()
    return Placement(jpeg, is_dark(picture), seen, sightings)


def _frames(source: Source) -> list[Frame]:
    """Gathered before any is read, since a camera does not wait."""
    if source.address.kind != "folder":
        with contextlib.closing(camera_frames(source.address)) as frames:
            count = CAMERA_S * READINGS_PER_S
            return list(itertools.islice(filter(None, frames), 0, count, READINGS_PER_S))
    files = [found for found in walk([Path(source.address.place)]) if isinstance(found, Found)]
    for found in sorted(files, key=lambda found: -found.modified_ns)[:MOST_FILES]:
        # The newest may still be being written.
        with contextlib.suppress(UserError), open_path(found.path) as media:
            first = itertools.islice(media.frames(), 0, FILE_S * READINGS_PER_S, 3 * READINGS_PER_S)
            return list(first)
    return []


def _sightings(frame: Frame, reader: Reader) -> list[Sighting]:
    faces = reader.finder.in_photo(frame.picture)
    readable = reader.read(frame, faces, np.arange(len(faces))).readable
    corners = np.hstack([faces.boxes[:, :2], faces.boxes[:, :2] + faces.boxes[:, 2:]])
    corners = corners / np.tile(frame.picture.shape[1::-1], 2)
    whole = ((corners > 0) & (corners < 1)).all(axis=1)
    faults = np.select(
        [faces.sizes < GOOD_PX, faces.turns > MOST_TURN, ~readable], list(ADVICE), default=""
    )
    return [
        Sighting(tuple(box.tolist()), round(size * 48 / GOOD_PX), str(fault) or None)
        # Someone half out of the picture says nothing of the camera.
        for box, size, fault, kept in zip(
            corners, faces.sizes, faults, whole | readable, strict=True
        )
        if kept
    ]


def _within(seen: Sighting, zones: Sequence[Zone]) -> bool:
    x, y = (seen.box[0] + seen.box[2]) / 2, (seen.box[1] + seen.box[3]) / 2
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in zones)
