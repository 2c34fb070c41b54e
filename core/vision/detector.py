"""Finds faces in square windows of an RGB picture, with MediaPipe's full-range detector."""

import cv2
import numpy as np

from .faces import Faces
from .models import DETECTOR, face_model
from .squares import cut_square, square_warp

INPUT_PX = 192
EASY_ROLL_DEG = 8
_GRID = 48
_ANCHORS = (np.indices((_GRID, _GRID))[::-1].reshape(2, -1).T + 0.5) * INPUT_PX / _GRID


def tile_centres(extent: np.ndarray, side: float, overlap: float) -> np.ndarray:
    """The fewest square windows that cover a picture and overlap by at least so many pixels."""
    counts = np.ceil((extent - overlap) / (side - overlap)).clip(1).astype(int)
    axes = [
        np.linspace(side / 2, length - side / 2, count) if count > 1 else [length / 2]
        for length, count in zip(extent, counts, strict=True)
    ]
    return np.array(np.meshgrid(*axes)).reshape(2, -1).T


def windows_round(faces: Faces, widths: float | np.ndarray) -> np.ndarray:
    """A window so many face widths wide round each face. The detector is best on upright ones."""
    rolls = faces.rolls_deg - faces.rolls_deg.clip(-EASY_ROLL_DEG, EASY_ROLL_DEG)
    return np.column_stack([faces.centres, faces.sizes * widths, rolls.clip(-45, 45)])


class Detector:
    def __init__(self) -> None:
        self._network = face_model(DETECTOR)

    def scan(self, picture: np.ndarray, centre: np.ndarray, side: float, floor: float) -> Faces:
        """The faces in one window that score above `floor`."""
        window = cut_square(picture, centre, side, INPUT_PX, border=cv2.BORDER_CONSTANT)
        return self._detect(window, floor).warped(square_warp(centre, side, INPUT_PX))

    def scan_whole(self, picture: np.ndarray, floor: float) -> Faces:
        """The larger faces of a picture, from one pass."""
        extent = np.array(picture.shape[1::-1])
        return self.scan(picture, extent / 2, extent.max(), floor)

    def scan_around(
        self, picture: np.ndarray, windows: np.ndarray, floor: float, across: int
    ) -> list[Faces]:
        """The faces in each of many small windows, packed `across` x `across` into one pass.

        A window is a row of x, y, side, and the roll in degrees that is to be made upright.
        """
        cell_px, found = INPUT_PX // across, []
        corners = np.indices((across, across))[::-1].reshape(2, -1).T * cell_px
        for first in range(0, len(windows), across**2):
            squares = [(row[:2], row[2], cell_px, row[3]) for row in windows[first:][: across**2]]
            mosaic = np.zeros((INPUT_PX, INPUT_PX, 3), np.uint8)
            for (x, y), square in zip(corners, squares, strict=False):
                mosaic[y : y + cell_px, x : x + cell_px] = cut_square(picture, *square)
            faces = self._detect(mosaic, floor)
            for corner, square in zip(corners, squares, strict=False):
                inside = (np.abs(faces.centres - corner - cell_px / 2) < cell_px / 2).all(axis=1)
                found.append(faces[inside].moved(-corner).warped(square_warp(*square)))
        return found

    def _detect(self, window: np.ndarray, floor: float) -> Faces:
        shapes, logits = self._network(window.astype(np.float32) / 127.5 - 1)
        keep = (logits[:, 0] > np.log(floor / (1 - floor))) & (shapes[:, 2] > 1)
        shapes, anchors = shapes[keep], _ANCHORS[keep]
        return Faces(
            shapes[:, :2] + anchors,
            shapes[:, 2].astype(float),
            shapes[:, 4:].reshape(-1, 6, 2) + anchors[:, None],
            1 / (1 + np.exp(-logits[keep, 0])),
        ).merged()
