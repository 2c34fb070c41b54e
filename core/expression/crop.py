"""The one face crop, used in training, evaluation and live reading."""

import numpy as np

FACE_PX = 48


def standardise(faces: np.ndarray) -> np.ndarray:
    """Grey faces (n, 48, 48) as network input, with brightness and contrast taken out."""
    pixels = faces.astype(np.float32)[..., None]
    pixels -= pixels.mean(axis=(1, 2), keepdims=True)
    # The constant stops a flat picture's noise from being stretched into features.
    return (pixels / (pixels.std(axis=(1, 2), keepdims=True) + 4)).clip(-4, 4)
