"""Finds one person's eyes in a still picture, or follows them through a video."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..vision.detector import Detector
from ..vision.faces import Faces
from ..vision.mesh import FaceMesh
from ..vision.models import IRIS, face_model
from ..vision.squares import cut_square, square_warp

# Outer and inner corners in the mesh. The first eye is the one on the picture's left.
MESH_CORNERS = np.array([[33, 133], [263, 362]])
IRIS_INPUT_PX = 64
IRIS_MARGIN = 2.3  # the iris model was trained on squares this many eye widths across
IRIS_CENTRE = 71  # its row among that model's points
OUTLINE_POINTS = 16

# A covered mouth lowers the scores of both models, and clouds can pass either one's floor. So a
# face has to pass both floors, and one of the two models has to be sure.
DETECTOR_FLOOR, SURE_DETECTION = 0.3, 0.55
PRESENCE_FLOOR, SURE_PRESENCE = 1.0, 8.0
WIDER_SCAN = 2.0  # in a tight crop that is not padded, the detector sees half a face or none
REFIT_MOVE = 0.08  # of the face's size; after a larger move the mesh was cut off-centre
SCAN_EVERY_S = 1.0  # the detector costs as much as everything else in a frame
LOYAL_S = 2.0  # a face that was hidden for a moment is not exchanged for a bystander's
NEARER = 1.3  # a face this much larger than the followed one belongs to the real user


@dataclass(frozen=True)
class Eyes:
    """In the picture's pixels."""

    mesh: np.ndarray  # (468, 3)
    outlines: np.ndarray  # (2, 16, 2): outer corner, lower lid, inner corner (8), upper lid
    irises: np.ndarray  # (2, 2)
    presence: float

    @cached_property
    def centres(self) -> np.ndarray:
        """Midway between each eye's corners, averaged over the two models.

        The mesh is steadier under glare, and the iris model does not care about the mouth.
        """
        return (self.mesh[MESH_CORNERS, :2] + self.outlines[:, [0, 8]]).mean(axis=1) / 2

    @cached_property
    def across(self) -> np.ndarray:
        """From the first eye to the second."""
        return self.centres[1] - self.centres[0]


class EyeFinder:
    """Give each thread its own."""

    def __init__(self) -> None:
        self._detector, self._mesh, self._iris = Detector(), FaceMesh(), face_model(IRIS)

    def find(self, picture: np.ndarray) -> Eyes | None:
        """The eyes of the largest face, in a whole frame or a tight crop."""
        extent = np.array(picture.shape[1::-1])
        padded = self._detector.scan(picture, extent / 2, extent.max() * WIDER_SCAN, DETECTOR_FLOOR)
        if eyes := self.largest_of(picture, self.faces(picture) + padded):
            return eyes
        eyes = self._fit(picture, extent / 2, extent.min(), 0)
        return eyes if eyes and eyes.presence > SURE_PRESENCE else None

    def faces(self, picture: np.ndarray) -> Faces:
        return self._detector.scan_whole(picture, DETECTOR_FLOOR)

    def largest_of(self, picture: np.ndarray, faces: Faces) -> Eyes | None:
        for i in np.argsort(-faces.sizes * faces.scores):
            eyes = self._fit(picture, faces.centres[i], faces.sizes[i], faces.rolls_deg[i])
            if eyes and (faces.scores[i] > SURE_DETECTION or eyes.presence > SURE_PRESENCE):
                return eyes
        return None

    def again(self, picture: np.ndarray, before: Eyes) -> Eyes | None:
        return self._fit(picture, *_place(before.mesh), rough=False)

    def _fit(
        self,
        picture: np.ndarray,
        centre: np.ndarray,
        size: float,
        roll_deg: float,
        rough: bool = True,
    ) -> Eyes | None:
        landmarks = self._mesh.fit(picture, centre, size, roll_deg)
        found_centre, found_size, found_roll = _place(landmarks.points)
        moved = np.linalg.norm(found_centre - centre) + abs(found_size - size)
        if rough or moved > REFIT_MOVE * size:
            landmarks = self._mesh.fit(picture, found_centre, found_size, found_roll)
        if landmarks.presence < PRESENCE_FLOOR:
            return None
        mesh = landmarks.points
        points = np.array([self._eye(picture, mesh, side) for side in (0, 1)])
        return Eyes(mesh, points[:, :OUTLINE_POINTS], points[:, IRIS_CENTRE], landmarks.presence)

    def _eye(self, picture: np.ndarray, mesh: np.ndarray, side: int) -> np.ndarray:
        outer, inner = mesh[MESH_CORNERS[side], :2]
        width = IRIS_MARGIN * float(np.linalg.norm(outer - inner))
        square = ((outer + inner) / 2, width, IRIS_INPUT_PX, _roll_deg(mesh))
        window = cut_square(picture, *square)
        # The model knows one eye only; the other is shown to it in a mirror.
        outputs = self._iris((cv2.flip(window, 1) if side else window).astype(np.float32) / 255)
        points = np.concatenate(outputs).reshape(-1, 3)[:, :2]
        if side:
            points[:, 0] = IRIS_INPUT_PX - points[:, 0]
        warp = square_warp(*square)
        return points @ warp[:, :2].T + warp[:, 2]


class EyeFollower:
    """Stays with one person from frame to frame, and notices others."""

    def __init__(self) -> None:
        self.company = False
        self._finder = EyeFinder()
        self._eyes: Eyes | None = None
        self._seen_s = self._scanned_s = -np.inf
        self._shape: tuple[int, ...] = ()

    def follow(self, picture: np.ndarray, time_s: float) -> Eyes | None:
        # Browsers change the size of the picture when the computer is busy.
        if picture.shape != self._shape or time_s - self._seen_s > LOYAL_S:
            self._eyes, self._shape = None, picture.shape
        eyes = self._finder.again(picture, self._eyes) if self._eyes else None
        if eyes is None or time_s - self._scanned_s > SCAN_EVERY_S:
            self._scanned_s = time_s
            eyes = self._choose(picture, eyes)
        if eyes:
            self._eyes, self._seen_s = eyes, time_s
        return eyes

    def _choose(self, picture: np.ndarray, followed: Eyes | None) -> Eyes | None:
        faces = self._finder.faces(picture)
        self.company = bool((faces.scores > SURE_DETECTION).sum() > 1)
        if self._eyes is None:
            return self._finder.largest_of(picture, faces)
        centre, size, _ = _place((followed or self._eyes).mesh)
        same = np.linalg.norm(faces.centres - centre, axis=1) < size * 0.75
        nearer = ~same & (faces.sizes > NEARER * size) & (faces.scores > SURE_DETECTION)
        if eyes := self._finder.largest_of(picture, faces[nearer]):
            return eyes
        if followed and (same.any() or followed.presence > SURE_PRESENCE):
            return followed
        return self._finder.largest_of(picture, faces[same])


def _place(mesh: np.ndarray) -> tuple[np.ndarray, float, float]:
    low, high = mesh[:, :2].min(axis=0), mesh[:, :2].max(axis=0)
    return (low + high) / 2, float((high - low).max()), _roll_deg(mesh)


def _roll_deg(mesh: np.ndarray) -> float:
    right, down = np.diff(mesh[MESH_CORNERS[:, 0], :2], axis=0)[0]
    return float(np.degrees(np.arctan2(down, right)))
