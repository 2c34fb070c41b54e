"""One face followed through a video. It lives in memory only, for as long as the face is near."""

import numpy as np

from .faces import SAME_FACE_OVERLAP, Faces
from .squares import cut_square
from .stillness import Stillness

LOOK_PX = 3
TINT_WEIGHT = 260
# Typical differences between two sightings of one face. A match may add up to `WORST_COST` of them.
PLACE_WIDTHS = 0.35
PLACE_WIDTHS_PER_S = 0.5
UNKNOWN_SPEED_WIDTHS_PER_S = 3.0
SIZE_RATIO = 0.3
LOOK_LEVEL = 7.5
LOST_LOOK_LEVEL = 6.0  # stricter, since the next visitor often appears where the last one left
WORST_COST = 4.2
LOST_COST = 0.6  # a face in view is likelier than a lost one
STOPPED_COST = 0.7  # and a lost face is likelier to have walked on than to have stopped
IN_VIEW_S = 0.5
HIDDEN_S = 8.0  # behind a pillar, another visitor or a hand
FIXTURE_HIDDEN_S = 120.0  # a crowd may stand before a poster for long
GONE_S = 1.0  # after walking out of the picture


def looks(picture: np.ndarray, faces: Faces) -> np.ndarray:
    """A few colours of each face: enough to tell neighbours apart, too few to recognise anyone."""
    cuts = [
        cut_square(picture, centre, size * 0.75, LOOK_PX * 4)
        for centre, size in zip(faces.centres, faces.sizes, strict=True)
    ]
    cells = np.array(cuts, np.float32).reshape(-1, LOOK_PX, 4, LOOK_PX, 4, 3).mean(axis=(2, 4))
    grey = cells.mean(axis=3, keepdims=True)
    brightness = grey.mean(axis=(1, 2), keepdims=True)
    # Walking into shade changes brightness but not tint, so tint counts for more.
    tint = (cells - grey) / (brightness + 20) * TINT_WEIGHT
    return np.concatenate([grey - brightness / 4, tint], axis=3).reshape(len(faces), -1)


class Track:
    def __init__(self, seconds: float, picture: np.ndarray, face: Faces, look: np.ndarray) -> None:
        self.number = 0  # given once this is surely a face
        self.face = self._at_rest = face
        self.first_s = self.last_s = seconds
        self.sightings, self.fair_sightings = 1, 0
        self.is_twin = False  # it turned out to follow the same face as an earlier track
        self._origin = face.centres[0]
        self._travelled = False
        self._velocity = np.zeros(2)
        self._look = self._last_look = look
        self._stillness = Stillness(seconds, picture, face.centres[0], face.sizes[0])

    @property
    def sure(self) -> bool:
        return self.number > 0

    @property
    def is_fixture(self) -> bool:
        """A poster or a statue: it has never moved, and for most of its time has not changed."""
        return not self._travelled and self._stillness.fixed_s > (self.last_s - self.first_s) / 2

    def in_view(self, seconds: float) -> bool:
        return seconds - self.last_s <= IN_VIEW_S

    def expected(self, seconds: float) -> Faces:
        return self.face.moved(self._velocity * (seconds - self.last_s))

    def repeats(self, still: "Track") -> bool:
        """Whether this began on an earlier track's face, while something half covered it."""
        return (
            not self._travelled
            and self.first_s > still.first_s
            and still.face.overlaps(self.face)[0, 0] > SAME_FACE_OVERLAP
        )

    def is_over(self, seconds: float, extent: np.ndarray) -> bool:
        lost_s = seconds - self.last_s
        if self.is_fixture:
            return lost_s > FIXTURE_HIDDEN_S
        place = self.expected(seconds - GONE_S / 2).centres[0]
        outside = (place < 0).any() or (place > extent).any()
        return lost_s > (GONE_S if outside or not self.sure else HIDDEN_S)

    def rescale(self, factor: float) -> None:
        self.face = self.face.warped(np.eye(2, 3) * factor)
        self._at_rest = self._at_rest.warped(np.eye(2, 3) * factor)
        self._origin, self._velocity = self._origin * factor, self._velocity * factor
        self._stillness.rescale(factor)

    def stays(self, seconds: float, picture: np.ndarray) -> bool:
        """Count a sighting without the detector, if the face's pixels are as they were."""
        if self._travelled or not self._stillness.unchanged(seconds, picture):
            return False
        self.face, self.last_s, self._velocity = self._at_rest, seconds, np.zeros(2)
        self.sightings += 1
        return True

    def costs(self, seconds: float, faces: Faces, face_looks: np.ndarray) -> np.ndarray:
        """How unlike this track each face is."""
        lost_s, size = seconds - self.last_s, self.face.sizes[0]
        growth = UNKNOWN_SPEED_WIDTHS_PER_S if self.sightings == 1 else PLACE_WIDTHS_PER_S
        spread = size * (PLACE_WIDTHS + growth * min(lost_s, 1.5) * (not self.is_fixture))
        walked_on = np.linalg.norm(faces.centres - self.expected(seconds).centres, axis=1)
        resized = np.abs(np.log(faces.sizes / size)) / SIZE_RATIO
        look = np.abs(face_looks[:, None] - [self._look, self._last_look]).mean(axis=2).min(axis=1)
        if self.in_view(seconds):
            return walked_on / spread + resized + (look / LOOK_LEVEL) ** 2
        stopped = np.linalg.norm(faces.centres - self.face.centres, axis=1)
        place = np.minimum(walked_on / spread, stopped / spread + STOPPED_COST)
        return place + resized + (look / LOST_LOOK_LEVEL) ** 2 + LOST_COST

    def see(self, seconds: float, picture: np.ndarray, face: Faces, look: np.ndarray) -> None:
        centre, size = face.centres[0], face.sizes[0]
        velocity = (centre - self.face.centres[0]) / (seconds - self.last_s)
        self._velocity += (velocity - self._velocity) * max(1 / self.sightings, 0.3)
        self._look = self._look + (look - self._look) * max(1 / (self.sightings + 1), 0.15)
        self._travelled |= bool(np.linalg.norm(centre - self._origin) > size)
        if not self._travelled and self._stillness.seen_changed(seconds, picture, centre, size):
            self._at_rest = face
        self.face, self.last_s, self._last_look = face, seconds, look
        self.sightings += 1
