import cv2
import numpy as np
import pandas as pd
import pytest

from core.expression.augment import vary
from tests.footage import SMILING, STERN


@pytest.fixture
def small_fer(tmp_path):
    """A file shaped like FER2013, in which every class is variations of one of two portraits."""
    rng = np.random.default_rng(0)
    smiling, stern = (
        cv2.resize(cv2.cvtColor(head[35:115, 35:115], cv2.COLOR_RGB2GRAY), (48, 48))
        for head in (SMILING, STERN)
    )
    rows = [
        (label, " ".join(map(str, vary(smiling if label == 3 else stern, rng).ravel())), usage)
        for usage, repeats in [("Training", 4), ("PublicTest", 1), ("PrivateTest", 1)]
        for label in [*range(7), 3, 3] * repeats
    ]
    path = tmp_path / "fer2013.csv"
    pd.DataFrame(rows, columns=["emotion", "pixels", "Usage"]).to_csv(path, index=False)
    return path
