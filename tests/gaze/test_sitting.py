import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import UserError
from core.gaze import tasks
from core.gaze.accuracy import bare_parts, errors_percent
from core.gaze.calibration import from_json, to_json
from core.gaze.classic import batch_size
from core.gaze.samples import FRAMES_PER_DOT, Look, count, split, steady
from core.gaze.sitting import Sitting


@pytest.fixture
def calibrated(look, grid):
    sitting = Sitting()
    sitting.calibrate([look(dot, 12) for dot in grid])
    return sitting


def test_samples_go_four_to_one_and_training_unlocks_at_twenty(look, grid):
    sitting = Sitting()
    for dot in grid:
        assert not sitting.can_train
        assert sitting.fitted is None
        sitting.sample(np.array(dot), look(dot).readings[0])
    assert list(map(count, split(sitting.looks))) == [16, 4]
    assert sitting.can_train
    assert sitting.fitted(look((0.2, 0.7)).readings[0]) == pytest.approx([0.2, 0.7], abs=0.03)


def test_the_error_shown_is_never_the_training_error(look, grid):
    sitting, random = Sitting(), np.random.default_rng(1)
    sitting.calibrate([look(dot, 6, gaze=random.random(2)) for dot in grid])
    assert sitting.fitted.accuracy.percent > 15
    assert not sitting.fitted.accuracy.fresh


def test_a_check_measures_fresh_dots_and_learns_nothing(calibrated, look):
    before = calibrated.fitted.model
    calibrated.screen_px = np.array([800, 600])
    calibrated.check([look((x, 0.5), 5, gaze=(x + 0.1, 0.5)) for x in (0.2, 0.4, 0.6)])
    accuracy = calibrated.fitted.accuracy
    assert accuracy.fresh
    assert (accuracy.pixels, accuracy.percent) == pytest.approx((80, 8), rel=0.1)
    assert calibrated.fitted.model is before


def test_recentring_cures_a_drift_however_often_it_is_done(calibrated, look):
    def drifted(dot):
        return look(dot, 5, gaze=np.add(dot, (0.15, -0.1)))

    for _ in range(2):
        calibrated.recentre([drifted(dot) for dot in [(0.5, 0.5), (0.3, 0.35), (0.7, 0.65)]])
        assert calibrated.fitted(drifted((0.2, 0.8)).readings[0]) == pytest.approx(
            [0.2, 0.8], abs=0.03
        )


@pytest.mark.parametrize("task", [Sitting.calibrate, Sitting.check, Sitting.recentre])
def test_a_task_done_out_of_view_changes_nothing(calibrated, look, grid, task):
    before = calibrated.fitted, count(calibrated.looks)
    with pytest.raises(UserError, match="only 5 of 20"):
        task(calibrated, [look(dot, 5 * (i < 5)) for i, dot in enumerate(grid)])
    assert calibrated.fitted is before[0]
    assert count(calibrated.looks) == before[1]


def test_frames_that_glance_away_are_dropped(look):
    good, glance = look((0.5, 0.5), 10).readings, look((0.5, 0.5), 3, gaze=(0.9, 0.5)).readings
    kept = steady([*glance, *good])
    assert len(kept) == FRAMES_PER_DOT
    assert set(kept) <= set(good)


def test_reset_forgets_everything(calibrated):
    calibrated.reset()
    assert (calibrated.looks, calibrated.calibration, calibrated.losses) == ([], {}, ())


def test_guided_calibration_takes_thirty_seconds_and_is_checked_on_other_dots():
    steps = tasks.calibration_steps()
    dots, fresh = ({s["dot"] for s in task if "dot" in s} for task in (steps, tasks.check_steps()))
    assert sum(step["seconds"] for step in steps) == 30
    assert len(dots) == 20
    assert min(np.hypot(*np.subtract(a, b)) for a in dots for b in fresh) > 0.09
    assert bare_parts([Look(np.array(dot), []) for dot in dots if dot[1] < 0.9]) == [6, 7, 8]


@pytest.mark.parametrize(("samples", "size"), [(16, 4), (49, 4), (120, 12), (640, 64), (5000, 64)])
def test_batches_are_a_tenth_within_limits(samples, size):
    assert batch_size(samples) == size


def test_errors_are_of_guesses_clipped_to_the_screen():
    assert errors_percent(np.array([5.0, 5.0]), np.zeros(2), np.array([40, 30])) == 100


def test_the_classic_network_learns_continues_and_survives_its_file(calibrated, look):
    for _ in range(2):
        calibrated.train()
        calibrated.training.wait()
        calibrated.finish_training()
    losses = calibrated.losses
    assert len(losses) == 40
    assert losses[20]["loss"] < losses[0]["loss"] / 3
    # NumPy's forward pass gives the loss that Keras reported for the same weights.
    classic, validation = calibrated.calibration["classic"], split(calibrated.looks)[1]
    misses = [2 * (classic(reading) - k.dot) for k in validation for reading in k.readings]
    assert np.mean(np.square(misses)) == pytest.approx(losses[-1]["val_loss"], rel=1e-3)
    loaded = from_json("a.json", to_json(calibrated.calibration).encode())["classic"]
    reading = look((0.8, 0.2)).readings[0]
    assert loaded(reading) == pytest.approx(classic(reading), abs=1e-3)


def test_a_saved_calibration_guesses_alike_and_holds_no_samples(calibrated, look):
    calibrated.recentre([look((0.5, 0.5), 5, gaze=(0.6, 0.5))])
    text = to_json(calibrated.calibration)
    loaded, reading = from_json("a.json", text.encode())["default"], look((0.3, 0.3)).readings[0]
    assert loaded(reading) == pytest.approx(calibrated.fitted(reading), abs=1e-4)
    assert loaded.accuracy.percent == pytest.approx(calibrated.fitted.accuracy.percent)
    weights = json.loads(text)["estimators"]["default"]["weights"]
    assert list(map(len, weights)) == [2 * len(reading.features), 2]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:-9],
        lambda text: "[" * 100_000,
        lambda text: text.replace("gaze-1", "gaze-0"),
        lambda text: text.replace("default", "classic"),
        lambda text: text.replace('"weights": [[', '"weights": [[1, '),
        lambda text: text.replace('"shift": [0.0', '"shift": [NaN'),
        lambda text: text.replace("1920.0", "0"),
    ],
)
def test_a_damaged_file_is_refused_by_name(calibrated, damage):
    with pytest.raises(UserError, match=r"a\.json is damaged"):
        from_json("a.json", damage(to_json(calibrated.calibration)).encode())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 900), st.binary(min_size=1, max_size=3))
def test_any_corruption_is_refused_or_gives_finite_guesses(calibrated, look, at, junk):
    content = to_json(calibrated.calibration).encode()
    try:
        loaded = from_json("a.json", content[:at] + junk + content[at + 1 :])
    except UserError:
        return
    assert np.isfinite(loaded["default"](look((0.5, 0.5)).readings[0])).all()
