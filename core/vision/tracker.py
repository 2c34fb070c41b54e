"""Follows the faces of one video from frame to frame."""

import itertools

import numpy as np
from scipy.optimize import linear_sum_assignment

from .detector import windows_round
from .faces import SAME_FACE_OVERLAP, Faces
from .finder import CANDIDATE_SCORE, CLOSE_LOOK, SMALLEST_FACE_PX, FaceFinder, is_likely_face
from .search import Search
from .track import WORST_COST, Track, looks

NEW_SCORE = 0.35  # below this the mesh hardly ever agrees, so it is not asked
# Over many frames hair and collars pass for a face now and then, but never clearly for both models.
SURE_SCORE = 0.45
SURE_PRESENCE = 1.0
# The mesh is never sure of a profile or of dark glasses, but is sure that hair is no face. So a run
# of sightings that the detector likes and the mesh does not reject will do as well.
FAIR_SCORE = 0.55
FAIR_PRESENCE = -2.5
FAIR_SIGHTINGS = 4
FIRST_STEP_WINDOW = 3.0  # in face widths: wider, since the face's speed is not known yet


class Tracker:
    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self._numbers = itertools.count(1)
        self._extent = np.zeros(2, int)
        self._tracks: list[Track] = []

    def update(self, seconds: float, picture: np.ndarray) -> tuple[list[Track], list[Track]]:
        """Take the next frame. Returns the tracks seen in it, and those that have ended."""
        extent = np.array(picture.shape[1::-1])
        if extent.min() < SMALLEST_FACE_PX:
            return [], []
        if (extent != self._extent).any():
            self._rescale(extent)
        ended = [track for track in self._tracks if track.is_over(seconds, extent)]
        still = [t for t in self._tracks if t.sure and t not in ended and t.stays(seconds, picture)]
        for track in self._tracks:
            track.is_twin = any(track.repeats(other) for other in still)
        ended += [track for track in self._tracks if track.is_twin and track not in ended]
        self._tracks = [track for track in self._tracks if track not in ended]
        still = [track for track in still if not track.is_twin]
        moving = [track for track in self._tracks if track not in still]

        resting = sum((track.face for track in still), Faces())
        faces = self._detect(seconds, picture, [t for t in moving if t.in_view(seconds)], resting)
        self._assign(seconds, picture, moving, faces)
        seen = [track for track in self._tracks if track.sure and track.last_s == seconds]
        return seen, [track for track in ended if track.sure]

    def reset(self) -> list[Track]:
        """End all tracks, and return them."""
        ended, self._tracks = self._tracks, []
        return [track for track in ended if track.sure]

    def _rescale(self, extent: np.ndarray) -> None:
        """Browsers change a webcam's resolution as they go; the faces stay where they were."""
        for track in self._tracks:
            track.rescale(extent[0] / self._extent[0])
        self._extent, self._search = extent, Search(extent)

    def _detect(
        self, seconds: float, picture: np.ndarray, followed: list[Track], resting: Faces
    ) -> Faces:
        detector = self._finder.detector
        expected = sum((track.expected(seconds) for track in followed), Faces())
        tiles, spots = self._search.plan(seconds, picture, expected)
        if not (followed or len(tiles) or len(spots)):
            return Faces()
        scans = (detector.scan(picture, tile[:2], tile[2], CANDIDATE_SCORE) for tile in tiles)
        fresh = _apart_from(sum(scans, Faces()).merged(), expected + resting)

        widths = np.array([CLOSE_LOOK if t.sightings > 1 else FIRST_STEP_WINDOW for t in followed])
        windows = np.vstack(
            [windows_round(expected, widths), windows_round(fresh, CLOSE_LOOK), spots]
        )
        found = detector.scan_around(
            picture, windows, CANDIDATE_SCORE, 2 if len(windows) <= 4 else 3
        )
        faces = _apart_from(sum(found, fresh[fresh.scores > SURE_SCORE]).merged(), resting)
        inside = ((faces.centres > 0) & (faces.centres < self._extent)).all(axis=1)
        return faces[inside & (faces.sizes >= SMALLEST_FACE_PX)]

    def _assign(
        self, seconds: float, picture: np.ndarray, tracks: list[Track], faces: Faces
    ) -> None:
        if not faces:
            return
        face_looks = looks(picture, faces)
        costs = np.array([track.costs(seconds, faces, face_looks) for track in tracks])
        costs = costs.reshape(len(tracks), len(faces)).clip(max=WORST_COST)
        rows, columns = linear_sum_assignment(costs)
        owners = {
            c: tracks[r] for r, c in zip(rows, columns, strict=True) if costs[r, c] < WORST_COST
        }
        missed = [t for t in tracks if t.sure and t.in_view(seconds) and t not in owners.values()]
        # An odd sighting where a missed face should be is a bad look at that face, not a newcomer.
        doubtful = faces.overlaps(sum((t.expected(seconds) for t in missed), Faces()))
        doubtful = (doubtful > SAME_FACE_OVERLAP).any(axis=1) | (faces.scores < NEW_SCORE)
        for row, look in enumerate(face_looks):
            face, owner = faces[[row]], owners.get(row)
            if owner and owner.sure and owner.in_view(seconds):
                owner.see(seconds, picture, face, look)
                continue
            if doubtful[row] and not owner:
                continue
            score, presence = face.scores[0], self._finder.presence(picture, face)
            if not is_likely_face(2 * score, presence):
                continue
            if owner:
                owner.see(seconds, picture, face, look)
            else:
                owner = Track(seconds, picture, face, look)
                self._tracks.append(owner)
            owner.fair_sightings += score > FAIR_SCORE and presence > FAIR_PRESENCE
            is_clear = score > SURE_SCORE and presence > SURE_PRESENCE
            if not owner.sure and (is_clear or owner.fair_sightings >= FAIR_SIGHTINGS):
                owner.number = next(self._numbers)


def _apart_from(faces: Faces, others: Faces) -> Faces:
    if not faces or not others:
        return faces
    return faces[np.flatnonzero((faces.overlaps(others) <= SAME_FACE_OVERLAP).all(axis=1))]
