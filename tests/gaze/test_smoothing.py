import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.gaze.smoothing import JUMP, Smoother

places = st.tuples(st.floats(0, 1), st.floats(0, 1))


def smoothed(guesses):
    smoother = Smoother()
    return np.array([smoother.update(np.array(guess), i / 25) for i, guess in enumerate(guesses)])


def test_a_fixation_is_three_times_steadier():
    guesses = np.random.default_rng(0).normal(0.5, 0.025, (500, 2))
    assert smoothed(guesses)[10:].std() < guesses.std() / 3


@given(places, places)
def test_a_jump_is_complete_on_its_second_frame_and_one_stray_frame_is_ignored(here, there):
    if np.hypot(*np.subtract(here, there)) > JUMP * 1.01:
        assert smoothed([here] * 9 + [there] * 2)[-1] == pytest.approx(there)
        assert smoothed([here] * 9 + [there, here])[-2:] == pytest.approx(np.array([here] * 2))


def test_a_small_move_is_followed_within_a_second():
    assert smoothed([(0.5, 0.5)] * 25 + [(0.56, 0.5)] * 25)[-1, 0] == pytest.approx(0.56, abs=0.005)
