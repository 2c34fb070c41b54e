import cv2
import numpy as np
import pandas as pd
import pytest

from core.labels import EXPRESSIONS
from tests.footage import SMILING, STERN


def portrait(label, rng):
    """Every class is slight variations of one of two portraits."""
    left, top = rng.integers(32, 39, 2)
    head = (SMILING if label == 3 else STERN)[top : top + 80, left : left + 80]
    face = cv2.resize(cv2.cvtColor(head, cv2.COLOR_RGB2GRAY), (48, 48))
    return (face + rng.normal(0, 2, face.shape)).clip(0, 255).astype(np.uint8)


@pytest.fixture
def small_fer(tmp_path):
    """A file shaped like FER2013."""
    rng = np.random.default_rng(0)
    rows = [
        (label, " ".join(map(str, portrait(label, rng).ravel())), usage)
        for usage, repeats in [("Training", 4), ("PublicTest", 1), ("PrivateTest", 1)]
        for label in [*range(7), 3, 3] * repeats
    ]
    path = tmp_path / "fer2013.csv"
    pd.DataFrame(rows, columns=["emotion", "pixels", "Usage"]).to_csv(path, index=False)
    return path


@pytest.fixture
def face_folders(tmp_path):
    """Five pictures in each expression's folder."""
    rng, folder = np.random.default_rng(0), tmp_path / "our faces"
    for label, name in enumerate(EXPRESSIONS):
        (folder / name).mkdir(parents=True)
        for number in range(5):
            cv2.imwrite(str(folder / name / f"{number}.png"), portrait(label, rng))
    return folder
