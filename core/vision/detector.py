"""Finds faces in square windows of an RGB picture, with MediaPipe's full-range detector."""

import cv2
import numpy as np

from .faces import Faces
from .models import DETECTOR, face_model
from .squares import cut_square

INPUT_PX = 192
_GRID = 48
_ANCHORS = (np.indices((_GRID, _GRID))[::-1].reshape(2, -1).T + 0.5) * INPUT_PX / _GRID


class Detector:
    def __init__(self) -> None:
        self._network = face_model(DETECTOR)

    def scan(self, picture: np.ndarray, centre: np.ndarray, side: float, floor: float) -> Faces:
        """The faces in one window that score above `floor`."""
        window = cut_square(picture, centre, side, INPUT_PX, border=cv2.BORDER_CONSTANT)
        return self._detect(window, floor).moved(side / INPUT_PX, centre - side / 2)

    def scan_whole(self, picture: np.ndarray, floor: float) -> Faces:
        """The larger faces of a picture, from one pass."""
        extent = np.array(picture.shape[1::-1])
        return self.scan(picture, extent / 2, extent.max(), floor)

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
