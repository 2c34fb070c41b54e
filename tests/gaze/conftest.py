import numpy as np
import pytest
from skimage.data import astronaut

from benchmarks.gaze_sittings import recorded
from core.gaze.eyes import EyeFinder
from core.gaze.features import FEATURES
from core.gaze.samples import Look, Reading


@pytest.fixture(scope="session")
def finder():
    return EyeFinder()


@pytest.fixture(scope="session")
def portrait():
    """A real face, from scikit-image, the size it has in a webcam's picture."""
    return np.ascontiguousarray(astronaut()[:260, 60:400].repeat(2, axis=0).repeat(2, axis=1))


@pytest.fixture(scope="session")
def s01(shared):
    return recorded(shared / "gaze" / "s01")


@pytest.fixture
def look():
    """Simulated looks at a dot: features that are linear in the gaze, plus noise."""
    random = np.random.default_rng(0)
    mixing = random.normal(0, 0.03, (2, FEATURES))

    def simulate(dot, frames=1, gaze=None):
        gaze = np.array(dot if gaze is None else gaze)
        crop = np.zeros((25, 50, 3), np.uint8)
        column, row = np.rint(gaze.clip(0, 1) * [38, 13]).astype(int)
        crop[row : row + 12, column : column + 12] = 255
        readings = [
            Reading(frame / 25, gaze @ mixing + random.normal(0, 0.003, FEATURES), crop)
            for frame in range(frames)
        ]
        return Look(np.array(dot), readings)

    return simulate


@pytest.fixture
def grid():
    return [(x, y) for y in np.linspace(0.05, 0.95, 4) for x in np.linspace(0.05, 0.95, 5)]
