"""Would the gaze estimator's settings be chosen without the sitting that they are scored on?

`python -m benchmarks.gaze_settings` scores every mix of five design choices. For each sitting it
takes the mix that is best on the other sittings, and reports that mix's error on this one.
"""

from itertools import product
from unittest.mock import patch

import cv2
import numpy as np
import pandas as pd

from core.gaze import estimator, features
from core.gaze.eyes import EyeFinder

from .gaze_sittings import FOLDER, recorded, trial_errors

CHOICES = ["red", "focus", "iris", "head", "stretch"]


def main() -> None:
    finder, rows = EyeFinder(), []
    for name, trials in pd.read_csv(FOLDER / "draws.csv").groupby("sitting"):
        sitting = recorded(FOLDER / str(name))
        pictures = list(map(sitting.picture, range(len(sitting.files))))
        eyes = list(map(finder.find, pictures))
        greys = [np.dstack([cv2.cvtColor(p, cv2.COLOR_RGB2GRAY)] * 3) for p in pictures]
        for red, focus in product([True, False], repeat=2):
            with patch.object(features, "_FOCUS", features._FOCUS if focus else 1):
                described = np.array(list(map(features.describe, pictures if red else greys, eyes)))
            for iris, head, stretch in product([True, False], repeat=3):
                used = np.r_[np.ones(features.FEATURES - 6), [iris] * 4, [head] * 2]
                known = dict(enumerate(described * used))
                with patch.object(
                    estimator, "MAX_STRETCH", estimator.MAX_STRETCH if stretch else 1
                ):
                    errors = trial_errors(sitting, trials, known, known)
                mix = (red, focus, iris, head, stretch)
                rows += [(*mix, name, n, e) for n, e in zip(trials["n"], errors, strict=True)]
    table = pd.DataFrame(rows, columns=[*CHOICES, "sitting", "n", "error"])
    errors = table.pivot_table("error", CHOICES, ["sitting", "n"])
    means = errors.T.groupby("n").mean().T
    print("All five, and each left out:")
    print(means[[sum(mix) >= len(CHOICES) - 1 for mix in means.index]].round(1).to_string())
    held_out = {}
    for name in table["sitting"].unique():
        best = errors.drop(columns=name).mean(axis=1).idxmin()
        held_out[name] = errors.loc[best, name]
        print(f"Chosen without {name}:", *np.array(CHOICES)[list(best)])
    print("Error on the sitting left out:", pd.DataFrame(held_out).mean(axis=1).round(1).to_dict())


if __name__ == "__main__":
    main()
