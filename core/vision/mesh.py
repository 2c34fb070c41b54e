"""Fits MediaPipe's 468-point mesh to a face whose place is known."""

from dataclasses import dataclass

import numpy as np

from .models import MESH, face_model
from .squares import cut_square, square_warp

INPUT_PX = 192
MARGIN = 1.5  # the model was trained on the face's box enlarged this much


@dataclass(frozen=True)
class Landmarks:
    points: np.ndarray  # (468, 3): x and y in the picture, and depth, all in pixels
    presence: float  # logit that a face is there


class FaceMesh:
    def __init__(self) -> None:
        self._network = face_model(MESH)

    def fit(
        self, picture: np.ndarray, centre: np.ndarray, size_px: float, roll_deg: float
    ) -> Landmarks:
        side = size_px * MARGIN
        window = cut_square(picture, centre, side, INPUT_PX, roll_deg)
        raw, presence = self._network(window.astype(np.float32) / 255)
        raw = raw.reshape(-1, 3)
        warp = square_warp(centre, side, INPUT_PX, roll_deg)
        places = raw[:, :2] @ warp[:, :2].T + warp[:, 2]
        return Landmarks(np.column_stack([places, raw[:, 2] * side / INPUT_PX]), presence.item())
