import io

import numpy as np
import pytest
from PIL import Image

from core.errors import UserError
from core.gaze.accuracy import Accuracy
from core.gaze.attention import attend
from core.gaze.calibration import Fitted
from core.gaze.estimator import Estimator
from core.gaze.poster import LONGEST_PX, Poster, encoded, read_poster
from core.gaze.samples import Reading

SCREEN_PX = np.array([1600, 1200])
AREA = np.array([[0.25, 0], [0.75, 1]])  # an upright poster in the middle of the screen


def attention(gazes, error_percent=3.0, seconds=1):
    accuracy = Accuracy(
        np.zeros((1, 2)), np.zeros((1, 2)), np.array([error_percent]), SCREEN_PX, True
    )
    fitted = Fitted(Estimator(np.eye(2), np.zeros(2)), accuracy)
    readings = [Reading(5 + i / 25, np.array(gaze), None) for i, gaze in enumerate(gazes)]
    poster = Poster(np.full((600, 400, 3), 200, np.uint8))
    return attend(poster, AREA, readings, (5, 5 + seconds), fitted)


def test_gaze_is_given_on_the_picture_not_the_screen():
    result = attention([(0.35, 0.8)] * 15 + [(0.1, 0.5)] * 5)
    assert result.gaze.iloc[[0, -1]].to_numpy().tolist() == [
        [0, 0.2, 0.8, True],
        [0.76, -0.3, 0.5, False],
    ]
    assert result.shares().tolist() == [0] * 6 + [0.75, 0, 0]
    brightness = np.asarray(Image.open(io.BytesIO(result.heat_map.png)).convert("L"))
    assert np.argwhere(brightness == brightness.max()).mean(axis=0) == pytest.approx(
        [480, 80], abs=4
    )


@pytest.mark.parametrize("error_percent", [2, 4])
def test_the_blur_is_round_and_as_wide_as_the_measured_error(error_percent):
    heat = attention([(0.5, 0.5)] * 25, error_percent).heat()
    down, across = np.indices(heat.shape) - np.array([300, 200])[:, None, None]
    mean_distance_px = 2 * np.average(np.hypot(down, across), weights=heat)
    assert mean_distance_px == pytest.approx(error_percent / 100 * 2000, rel=0.03)
    assert heat[300, 230] == pytest.approx(heat[330, 200], abs=0.01)


def test_a_picture_that_was_not_looked_at_stays_cold():
    assert attention([(0.0, 0.5)] * 25).heat().max() < 0.01


def test_a_test_spent_out_of_view_draws_nothing():
    with pytest.raises(UserError, match="out of view"):
        attention([(0.5, 0.5)] * 75, seconds=8)


def test_a_large_poster_is_reduced_and_other_files_are_refused():
    wide = encoded(np.zeros((1000, 4000, 3), np.uint8), "PNG")
    assert read_poster("a.png", wide).picture.shape == (LONGEST_PX // 4, LONGEST_PX, 3)
    with pytest.raises(UserError, match=r"a\.png"):
        read_poster("a.png", b"not a picture")
