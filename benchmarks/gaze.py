"""The default gaze estimator on the recorded trials: `python -m benchmarks.gaze`."""

import time

import numpy as np
import pandas as pd

from core.gaze.estimator import fit
from core.gaze.eyes import EyeFinder
from core.gaze.features import describe
from core.gaze.samples import MAX_SAMPLES

from .gaze_sittings import FOLDER, Recorded, mouth_covered, recorded, tight_crop, trial_errors

TARGETS = {20: 12.5, 50: 10.5}
PEERS = {"cnn": "classic", "webgazer": "WebGazer", "eyetrax": "EyeTrax"}
# What the calibration's frames are like, and the test's.
CASES = {
    "ours": ("plain", "plain"),
    "covered later": ("plain", "covered"),
    "covered always": ("covered", "covered"),
    "tight crops": ("cropped", "cropped"),
}


def read(sitting: Recorded, finder: EyeFinder) -> dict[str, dict[int, np.ndarray]]:
    """Each version's features by frame, without the frames in which no face is found."""
    features: dict[str, dict[int, np.ndarray]] = {"plain": {}, "covered": {}, "cropped": {}}
    for frame in range(len(sitting.files)):
        picture = sitting.picture(frame)
        if not (eyes := finder.find(picture)):
            continue
        features["plain"][frame] = describe(picture, eyes)
        versions = {
            "covered": mouth_covered(picture, eyes.mesh, frame),
            "cropped": tight_crop(picture, eyes.mesh),
        }
        for name, version in versions.items():
            if found := finder.find(version):
                features[name][frame] = describe(version, found)
    return features


def trials(cases: list[str]) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Mean errors by frames and sitting; and the last sitting's features and dots."""
    draws, finder = pd.read_csv(FOLDER / "draws.csv"), EyeFinder()
    for name, drawn in draws.groupby("sitting"):
        sitting = recorded(FOLDER / str(name))
        features = read(sitting, finder)
        for case in cases:
            first, later = (features[version] for version in CASES[case])
            draws.loc[drawn.index, case] = trial_errors(sitting, drawn, first, later)
    table = draws.groupby(["n", "sitting"])[[*cases, *PEERS]].mean()
    return table, np.array(list(features["plain"].values())), sitting.dots


def main() -> None:
    table, plain, dots = trials(list(CASES))
    means = table.groupby("n").mean()
    print(table.round(1).to_string(), means.round(1).to_string(), sep="\n")
    for frames, target in TARGETS.items():
        row = means.loc[frames]
        covered = row[["covered later", "covered always"]].max() - row["ours"]
        print(f"error from {frames} frames: {row['ours']:.1f}% (target {target})")
        print(f"  more with the mouth covered: {covered:.1f} points (target 2)")
    print("beats every peer on every sitting:", (table["ours"] < table[[*PEERS]].min(axis=1)).all())

    for samples in (50, 120, MAX_SAMPLES):
        rows = np.arange(samples) % len(plain)
        start = time.perf_counter()
        fit(plain[rows], dots[rows])
        print(f"fit on {samples} samples: {time.perf_counter() - start:.3f} s (target 0.2)")


if __name__ == "__main__":
    main()
