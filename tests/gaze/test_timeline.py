import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.gaze.samples import Reading
from core.gaze.timeline import KEPT_S, Clock, Timeline


def reading(time_s):
    return Reading(time_s, np.zeros(1), np.zeros(1))


@given(st.floats(-1e6, 1e6), st.lists(st.floats(0, 3), max_size=50))
def test_late_deliveries_do_not_move_the_clock(offset_s, delays_s):
    clock = Clock()
    for i, delay_s in enumerate([0, *delays_s]):
        clock.hear(i / 25 + offset_s, i / 25 + delay_s)
        assert clock.ours(i / 25 + offset_s) == pytest.approx(i / 25, abs=1e-6)


def test_the_clock_recovers_after_the_other_machine_slept():
    clock = Clock()
    clock.hear(10, 10)
    clock.hear(11, 611)
    assert clock.ours(11) == 611


def test_a_key_press_waits_for_its_own_frame_and_takes_no_later_one():
    timeline = Timeline()
    timeline.add(9.9, reading(9.9))
    late = threading.Timer(0.05, lambda: [timeline.add(t, reading(t)) for t in (9.98, 10.02)])
    late.start()
    assert timeline.at(10).time_s == 9.98
    late.join()


def test_a_press_in_a_blink_takes_the_open_eyes_before_it_but_nothing_stale():
    timeline = Timeline()
    timeline.add(10, reading(10))
    timeline.add(12, None)
    assert timeline.at(10.2).time_s == 10
    assert timeline.at(11) is None


def test_old_frames_are_forgotten():
    timeline = Timeline()
    for time_s in range(1, 200):
        timeline.add(time_s, reading(time_s))
    assert len(timeline.between(0, 199)) == KEPT_S + 1
    timeline.clear()
    assert timeline.between(0, 199) == []
