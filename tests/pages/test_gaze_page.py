from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core.gaze.features import FEATURES
from core.gaze.samples import Reading


@pytest.fixture
def page(monkeypatch):
    monkeypatch.setattr("core.ui.webcam.webcam", lambda *_: True)
    return AppTest.from_file(Path(__file__).parents[2] / "pages/gaze.py", default_timeout=120).run()


def sample(page, dots, follow=True):
    random = np.random.default_rng(0)
    for dot in dots:
        features = np.resize(dot if follow else random.random(2), FEATURES)
        page.session_state["gaze_link"].sitting.sample(np.array(dot), Reading(0, features, None))
    return page.run()


def button(page, label):
    return next(button for button in page.button if button.label == label)


GRID = [(x, y) for y in np.linspace(0.1, 0.9, 4) for x in np.linspace(0.1, 0.9, 5)]


def test_the_page_counts_down_to_training_and_reset_starts_over(page):
    assert "1 to go" in sample(page, GRID[:19]).info[0].value
    assert button(page, "Train the classic network").disabled
    assert "follows your eyes" in sample(page, GRID[19:]).success[0].value
    assert not button(page, "Train the classic network").disabled
    assert [metric.value for metric in page.metric][:2] == ["16", "4"]
    page.session_state["gaze_method"] = "classic"
    assert "Train the classic network" in page.run().info[0].value
    button(page, "Reset").click().run()
    assert [metric.value for metric in page.metric] == ["0", "0", "—", "—"]
    assert page.session_state["gaze_link"].sitting.method == "default"


def test_the_page_names_the_parts_of_the_screen_that_lack_samples(page):
    warning = sample(page, [dot for dot in GRID if dot[1] < 0.8] * 2).warning[0].value
    assert warning.endswith("screen: bottom left, bottom middle, bottom right.")


def test_the_page_asks_for_more_when_the_error_is_large(page):
    assert "still rough" in sample(page, GRID, follow=False).warning[0].value
