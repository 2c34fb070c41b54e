"""The Lookie Lookie experiment: its crop of both eyes, and its network without TensorFlow."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .eyes import Eyes

CROP_PX = (50, 25)
MARGIN_PX = 5
FILTERS, KERNEL_PX = 20, 5
EPOCHS = 20
_POOLED = [(side - KERNEL_PX + 1) // 2 for side in CROP_PX[::-1]]
WEIGHT_SHAPES = [
    (KERNEL_PX, KERNEL_PX, 3, FILTERS),
    (FILTERS,),
    (_POOLED[0] * _POOLED[1] * FILTERS, 2),
    (2,),
]


def eye_box(eyes: Eyes) -> np.ndarray:
    """The top left and bottom right corners of the rectangle round both eyes."""
    points = eyes.outlines.reshape(-1, 2)
    return np.rint([points.min(axis=0) - MARGIN_PX, points.max(axis=0) + MARGIN_PX]).astype(int)


def eye_crop(picture: np.ndarray, eyes: Eyes) -> np.ndarray:
    """That rectangle at 50 x 25, mirrored as the preview is."""
    low, high = eye_box(eyes)
    middle = ((low + high - 1) / 2).clip(0, np.array(picture.shape[1::-1]) - 1)
    cut = cv2.getRectSubPix(picture, (high - low).tolist(), middle.tolist())
    return cv2.flip(cv2.resize(cut, CROP_PX, interpolation=cv2.INTER_AREA), 1)


def scaled(crops: np.ndarray) -> np.ndarray:
    return crops.astype(np.float32) / 127.5 - 1


def batch_size(training_samples: int) -> int:
    return min(max(training_samples // 10, 4), 64)


@dataclass(frozen=True)
class Network:
    weights: list[np.ndarray]  # in Keras's order

    def __call__(self, crop: np.ndarray) -> np.ndarray:
        kernel, bias, dense, dense_bias = self.weights
        windows = sliding_window_view(scaled(crop), kernel.shape[:3])[:, :, 0]
        rows, columns = _POOLED
        maps = np.tensordot(windows[: 2 * rows, : 2 * columns], kernel, 3) + bias
        pooled = maps.reshape(rows, 2, columns, 2, FILTERS).max(axis=(1, 3)).clip(0)
        return (np.tanh(pooled.ravel() @ dense + dense_bias) + 1) / 2
