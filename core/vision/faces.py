"""The faces found in one picture."""

from dataclasses import dataclass, field

import numpy as np

# Rows of `Faces.points`. Left and right are the picture's.
LEFT_EYE, RIGHT_EYE, NOSE, MOUTH, LEFT_EAR, RIGHT_EAR = range(6)
SAME_FACE_OVERLAP = 0.5  # of the smaller box, so that a face cut by a tile's edge is merged too


@dataclass(frozen=True)
class Faces:
    """Square boxes and six key points, in pixels. `Faces()` is the empty value."""

    centres: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)))
    sizes: np.ndarray = field(default_factory=lambda: np.zeros(0))
    points: np.ndarray = field(default_factory=lambda: np.zeros((0, 6, 2)))
    scores: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: np.ndarray | list[int] | slice) -> "Faces":
        return Faces(self.centres[rows], self.sizes[rows], self.points[rows], self.scores[rows])

    def __add__(self, other: "Faces") -> "Faces":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Faces(*(np.concatenate(pair) for pair in pairs))

    def moved(self, offset: np.ndarray) -> "Faces":
        return Faces(self.centres + offset, self.sizes, self.points + offset, self.scores)

    def warped(self, warp: np.ndarray) -> "Faces":
        """Turned, scaled and shifted by a 2 x 3 matrix."""
        turn, offset = warp[:, :2].T, warp[:, 2]
        sizes = self.sizes * np.hypot(*turn[0])
        return Faces(self.centres @ turn + offset, sizes, self.points @ turn + offset, self.scores)

    @property
    def boxes(self) -> np.ndarray:
        """Left, top, width and height."""
        return np.column_stack([self.centres - self.sizes[:, None] / 2, self.sizes, self.sizes])

    @property
    def rolls_deg(self) -> np.ndarray:
        """Tilt of the line of the eyes; clockwise is positive."""
        across = self.points[:, RIGHT_EYE] - self.points[:, LEFT_EYE]
        return np.degrees(np.arctan2(across[:, 1], across[:, 0]))

    @property
    def turns(self) -> np.ndarray:
        """The nose's distance from midway between the ears: 0 frontal, 1 level with an ear."""
        across = self.points[:, RIGHT_EAR] - self.points[:, LEFT_EAR]
        nose = self.points[:, NOSE] - self.points[:, LEFT_EAR]
        along = (nose * across).sum(axis=1) / np.maximum((across**2).sum(axis=1), 1e-6)
        return np.abs(2 * along - 1)

    def overlaps(self, other: "Faces") -> np.ndarray:
        """For every pair, the share of the smaller box that lies in the larger."""
        smaller = np.minimum.outer(self.sizes, other.sizes)[..., None]
        reach = np.add.outer(self.sizes, other.sizes)[..., None] / 2
        apart = np.abs(self.centres[:, None] - other.centres[None])
        return ((reach - apart) / smaller).clip(0, 1).prod(axis=2)

    def merged(self) -> "Faces":
        """One row per face, best first: sightings of a face are averaged, weighted by score."""
        if len(self) < 2:
            return self
        overlaps, free, groups = self.overlaps(self), np.ones(len(self), bool), []
        for best in np.argsort(-self.scores):
            if free[best]:
                same = free & (overlaps[best] > SAME_FACE_OVERLAP)
                free &= ~same
                alike = np.abs(np.log(self.sizes / self.sizes[best])) < 0.3
                groups.append(self.scores * (same & alike))
        scores = np.max(groups, axis=1)
        weights = np.array(groups) ** 2
        weights /= weights.sum(axis=1, keepdims=True)
        points = np.tensordot(weights, self.points, 1)
        return Faces(weights @ self.centres, weights @ self.sizes, points, scores)
