"""The default estimator: a ridge regression from eye features to the screen."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

MIN_DOTS = 3  # fewer cannot span both axes
RIDGE = 0.03  # of the features' variance; anything from 0.01 to 0.1 does as well
MAX_STRETCH = 1.5  # more would only magnify the noise of a poor calibration
# A dot is taken for a glance away when the other dots put it this far off, in screens, and also
# this many times further than is usual.
GLANCE, GLANCE_RATIO = 0.5, 4.0
DOTS_TO_SPOT_GLANCES = 12  # with fewer, a lone corner looks like one


@dataclass(frozen=True)
class Estimator:
    weights: np.ndarray  # (features, 2)
    origin: np.ndarray  # (2,)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weights + self.origin


# Beside live video, BLAS's threads spend longer waiting for each other than they save.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def fit(features: np.ndarray, dots: np.ndarray) -> Estimator:
    """Learn from frames and the dots that were looked at. A dot may have many frames."""
    features = features.astype(float)
    weights, unseen = _ridge(features, dots)
    misses = np.linalg.norm(unseen - dots, axis=1)
    kept = misses <= max(GLANCE, GLANCE_RATIO * np.median(misses))
    if not kept.all() and len(np.unique(dots[kept], axis=0)) >= DOTS_TO_SPOT_GLANCES:
        features, dots = features[kept], dots[kept]
        weights, unseen = _ridge(features, dots)
    # On new frames a regression falls short of the edges. Dots left out show by how much.
    middle = dots.mean(axis=0)
    reached = ((unseen - middle) * (dots - middle)).mean(axis=0)
    weights *= (dots.var(axis=0) / np.maximum(reached, 1e-9)).clip(1, MAX_STRETCH)
    return Estimator(weights, middle - features.mean(axis=0) @ weights)


def _ridge(features: np.ndarray, dots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and each frame's place as guessed without any frame of its dot."""
    x, y = features - features.mean(axis=0), dots - dots.mean(axis=0)
    frames, width = x.shape
    penalty = RIDGE * x.var(axis=0).sum() + 1e-9
    if frames < width:
        solver = x.T @ np.linalg.inv(x @ x.T + penalty * np.eye(frames))
    else:
        solver = np.linalg.solve(x.T @ x + penalty * np.eye(width), x.T)
    weights = solver @ y
    misses = y - x @ weights
    dot_of = np.unique(dots, axis=0, return_inverse=True)[1]
    for dot in range(dot_of.max() + 1):
        own = np.flatnonzero(dot_of == dot)
        leverage = x[own] @ solver[:, own] + 1 / frames
        misses[own] = np.linalg.solve((1 + 1e-9) * np.eye(len(own)) - leverage, misses[own])
    return weights, dots - misses
