import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from benchmarks.gaze_sittings import mouth_covered, recorded, tight_crop, trial_errors
from core.gaze.estimator import RIDGE, _ridge, fit
from core.gaze.features import describe
from core.gaze.samples import dots_of, features_of


@given(st.integers(0, 1000), st.integers(3, 8), st.integers(1, 4), st.integers(2, 30))
def test_leaving_a_dot_out_matches_refitting_without_it(seed, dot_count, frames, width):
    random = np.random.default_rng(seed)
    dots = random.random((dot_count, 2)).repeat(frames, axis=0)
    features = random.normal(size=(len(dots), width))
    reference = Ridge(RIDGE * features.var(axis=0).sum()).fit(features[frames:], dots[frames:])
    unseen = _ridge(features, dots)[1]
    assert unseen[:frames] == pytest.approx(reference.predict(features[:frames]), abs=1e-4)


def test_a_dot_spent_looking_elsewhere_does_no_harm(look, grid):
    looks = [look(dot, 3) for dot in grid[1:]] + [look(grid[0], 3, gaze=(1, 1))]
    estimator = fit(features_of(looks), dots_of(looks))
    corners = [look(dot) for dot in [(0.1, 0.1), (0.9, 0.9)]]
    assert estimator(features_of(corners)) == pytest.approx(dots_of(corners), abs=0.03)


@pytest.mark.parametrize("dots", [[(0.3, 0.6)] * 20, [(x, 0.6) for x in np.linspace(0, 1, 20)]])
def test_an_axis_that_never_varied_is_guessed_as_it_was(look, dots):
    looks = [look(dot) for dot in dots]
    guess = fit(features_of(looks), dots_of(looks))(features_of([look((0.9, 0.1))]))
    assert guess[0, 1] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("name", "version", "most"),
    [("s01", "plain", 10), ("s02", "cropped", 13), ("s03", "covered", 12), ("s04", "plain", 27)],
)
def test_real_sittings_are_read_better_than_by_any_peer(shared, finder, name, version, most):
    sitting = recorded(shared / "gaze" / name)
    draws = pd.read_csv(shared / "gaze" / "draws.csv")
    trials = draws[(draws["sitting"] == name) & (draws["n"] == 20)].head(2)
    features = {}
    for frame in set(map(int, " ".join([*trials["calibration"], *trials["test"]]).split())):
        picture = sitting.picture(frame)
        eyes = finder.find(picture)
        if version != "plain":
            covered = mouth_covered(picture, eyes.mesh, frame)
            picture = covered if version == "covered" else tight_crop(picture, eyes.mesh)
            eyes = finder.find(picture)
        features[frame] = describe(picture, eyes)
    error = np.mean(trial_errors(sitting, trials, features, features))
    assert error < min(most, *trials[["cnn", "webgazer", "eyetrax"]].mean())
