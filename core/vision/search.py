"""Chooses where in a video frame to look for new faces: only where something has changed."""

import itertools
import math

import cv2
import numpy as np

from .detector import tile_centres
from .faces import Faces

CELL_PX = 8
CHANGE_LEVEL = 10  # grey levels in a cell's mean; noise and compression stay below it
SMALLEST_CHANGE_CELLS = 6  # about the area of the smallest face
TILE_PX = 720  # the widest window in which the detector still sees a 48 px face
TILE_OVERLAP = 0.16
ROUNDS = 3  # a changed tile waits no more than this many frames for its turn
SWEEP_S = 4.0  # an unchanged tile is still scanned this often, for faces missed before
# A small change gets a window of its own, which is cheaper than a tile and sees smaller faces.
SPOT_PX = (110, 260)
SPOT_MARGIN = 1.3
MOST_SPOTS = 4
SPOT_ROLLS_DEG = (0, 25, 0, -25)  # taken in turn, so that a tilted head is found too
# Leaves and water change all the time. While nobody is about, a cell must change by this many times
# its usual (median) change, which is learnt by so many grey levels a frame.
RESTLESS_FACTOR = 3
RESTLESS_STEP = 1
NOBODY_ABOUT_S = 5.0
FACE_REACH = 1.0  # change within this many face widths of a followed face is that face's own


class Search:
    def __init__(self, extent: np.ndarray) -> None:
        side = min(extent.min(), TILE_PX)
        centres = tile_centres(extent, side, side * TILE_OVERLAP)
        self._tiles = np.column_stack([centres, np.full(len(centres), side)])
        if len(centres) > 2:  # for faces so near that no tile holds them
            self._tiles = np.vstack([self._tiles, [*extent / 2, extent.max()]])
        self._scanned_s = np.full(len(self._tiles), -np.inf)
        self._changed = np.zeros(len(self._tiles), bool)
        self._before: np.ndarray | None = None
        self._usual_change = np.zeros((), np.float32)
        self._followed, self._followed_s = Faces(), -np.inf
        self._rolls = itertools.cycle(SPOT_ROLLS_DEG)

    def plan(
        self, seconds: float, picture: np.ndarray, followed: Faces
    ) -> tuple[np.ndarray, np.ndarray]:
        """The tiles (x, y, side) and the small windows (x, y, side, roll) to scan now."""
        if followed:
            self._followed_s = seconds
        regions = self._changes(picture, followed, seconds - self._followed_s > NOBODY_ABOUT_S)
        sides = np.maximum(regions[:, 2:].max(axis=1) * SPOT_MARGIN, SPOT_PX[0])
        small = sides <= SPOT_PX[1]
        small &= small.sum() <= MOST_SPOTS
        for region in regions[~small]:
            gaps = np.abs(self._tiles[:, :2] - region[:2]) - self._tiles[:, 2:] / 2
            self._changed |= (gaps < region[2:] / 2).all(axis=1)

        due = np.flatnonzero(self._changed | (seconds - self._scanned_s >= SWEEP_S))
        if np.isfinite(self._scanned_s).all():
            due = due[np.argsort(self._scanned_s[due])][: math.ceil(len(self._tiles) / ROUNDS)]
        self._scanned_s[due], self._changed[due] = seconds, False
        rolls = np.full(len(sides), next(self._rolls))
        return self._tiles[due], np.column_stack([regions[:, :2], sides, rolls])[small]

    def _changes(self, picture: np.ndarray, followed: Faces, is_empty: bool) -> np.ndarray:
        """Centre, width and height of each changed region that no followed face explains."""
        half = CELL_PX // 2
        coarse = cv2.cvtColor(
            cv2.resize(picture, None, fx=1 / half, fy=1 / half), cv2.COLOR_RGB2GRAY
        )
        now = cv2.resize(coarse, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        before, self._before = self._before, now
        known, self._followed = followed + self._followed, followed
        if before is None:
            return np.zeros((0, 4))
        change, usual = cv2.absdiff(now, before), self._usual_change
        self._usual_change = usual + (change - usual).clip(-RESTLESS_STEP, RESTLESS_STEP)
        changed = (change > CHANGE_LEVEL + RESTLESS_FACTOR * is_empty * usual).astype(np.uint8)
        if changed.sum() < SMALLEST_CHANGE_CELLS:
            return np.zeros((0, 4))
        for centre, size in zip(known.centres / CELL_PX, known.sizes / CELL_PX, strict=True):
            corners = np.rint([centre - size * FACE_REACH, centre + size * FACE_REACH])
            cv2.rectangle(changed, *corners.astype(int).tolist(), 0, cv2.FILLED)  # type: ignore[call-overload]
        joined = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        stats = cv2.connectedComponentsWithStats(joined)[2][1:]
        stats = stats[(stats[:, 4] >= SMALLEST_CHANGE_CELLS) & (stats[:, 2:4].min(axis=1) > 1)]
        return np.column_stack([stats[:, :2] + stats[:, 2:4] / 2, stats[:, 2:4]]) * float(CELL_PX)
