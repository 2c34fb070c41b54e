"""Decides what is a face, from two looks by the detector and one by the mesh."""

import numpy as np

from .detector import Detector, tile_centres, windows_round
from .faces import SAME_FACE_OVERLAP, Faces
from .mesh import FaceMesh

CANDIDATE_SCORE = 0.2  # far below the usual 0.6, since every candidate is checked again
CLOSE_LOOK = 2.4  # side of the window of a second look, in face widths
# In a photo, a large candidate gets a third look, which finds faces that are tightly framed.
CLOSER_LOOK, CLOSER_LOOK_PX = 1.6, 56
SMALLEST_FACE_PX = 20  # below this, stones and leaves pass for faces
# The two scores plus the weighted presence logit must reach this. Both values were chosen for
# recall at 97% precision on every other photo of the benchmark.
ENOUGH_EVIDENCE = 0.86
PRESENCE_WEIGHT = 0.02
# Badges, buttons and collars pass for small faces. Nobody farther off can be seen through a chest,
# so one under half its owner's size counts only if the mesh is sure, as of a baby in arms.
CHEST_CENTRE, CHEST_REACH = np.array([0, 1.75]), np.array([1, 1.25])  # in the owner's face widths
PLAIN_PRESENCE = 5.0
SMALLEST_TILE_PX = 360
MOST_TILES_ACROSS = 6  # every tile is a chance of a false face, so large photos get larger tiles
WIDEST_WINDOW = 1.7  # the detector wants room round a face, even one that fills the picture


class FaceFinder:
    def __init__(self) -> None:
        self.detector = Detector()
        self._mesh = FaceMesh()

    def in_photo(self, picture: np.ndarray) -> Faces:
        """Every face in a photo, from windows that halve in size until small faces show."""
        extent = np.array(picture.shape[1::-1])
        longest = extent.max()
        seen = self.detector.scan(picture, extent / 2, longest * WIDEST_WINDOW, CANDIDATE_SCORE)
        seen += self.detector.scan_whole(picture, CANDIDATE_SCORE)
        side = max(SMALLEST_TILE_PX, longest / MOST_TILES_ACROSS)
        smallest_px = SMALLEST_FACE_PX * side / SMALLEST_TILE_PX
        while side < longest * 0.8:
            for centre in tile_centres(extent, side, side / 4):
                seen += self.detector.scan(picture, centre, side, CANDIDATE_SCORE)
            side *= 2
        seen = seen.merged()
        seen = seen[seen.sizes >= smallest_px]
        faces = self.confirm(picture, seen)
        doubted = seen.overlaps(faces).max(axis=1, initial=0) <= SAME_FACE_OVERLAP
        large = seen[doubted & (seen.sizes >= CLOSER_LOOK_PX)]
        late = self.confirm(picture, large, CLOSER_LOOK)
        sure = [row for row in range(len(late)) if self.presence(picture, late[[row]]) > 0]
        faces = (faces + late[sure]).merged()
        real = faces.sizes >= SMALLEST_FACE_PX
        for row in np.flatnonzero(_on_a_chest(faces)).tolist():
            real[row] &= self.presence(picture, faces[[row]]) > PLAIN_PRESENCE
        return faces[real]

    def confirm(self, picture: np.ndarray, candidates: Faces, widths: float = CLOSE_LOOK) -> Faces:
        """Look closely at each candidate, and return the real ones as that look placed them."""
        windows = windows_round(candidates, widths)
        looks = self.detector.scan_around(picture, windows, CANDIDATE_SCORE / 2, across=2)
        faces = Faces()
        for row, look in enumerate(looks):
            first = candidates[[row]]
            second = look[look.overlaps(first)[:, 0] > SAME_FACE_OVERLAP][:1]
            face = second or first
            scores = first.scores[0] + second.scores.sum()
            if is_likely_face(scores, self.presence(picture, face)):
                faces += face
        return faces.merged()

    def presence(self, picture: np.ndarray, face: Faces) -> float:
        return self._mesh.fit(picture, face.centres[0], face.sizes[0], face.rolls_deg[0]).presence


def _on_a_chest(faces: Faces) -> np.ndarray:
    offsets = (faces.centres[:, None] - faces.centres) / faces.sizes[:, None]
    inside = (np.abs(offsets - CHEST_CENTRE) < CHEST_REACH).all(axis=2)
    return (inside & (2 * faces.sizes[:, None] < faces.sizes)).any(axis=1)


def is_likely_face(two_scores: float, presence: float) -> bool:
    return two_scores + PRESENCE_WEIGHT * presence > ENOUGH_EVIDENCE
