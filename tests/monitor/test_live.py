import time

import pytest

from core.monitor import live
from core.monitor.live import LiveMonitor
from tests.footage import SMILING, STERN, scene


def show(monitor, head):
    """Keep a face before the camera until it has been counted, and return the last picture."""
    before = monitor.run
    for _ in range(1200):
        shown = monitor.show(scene((head, 320, 180)))
        if monitor.run is not before and monitor.run.summary.seconds.sum() > 1:
            return shown
        time.sleep(0.05)
    raise AssertionError("the face was never counted")


def settle(monitor):
    while monitor.busy:
        time.sleep(0.05)


def test_trying_draws_a_box_and_stores_nothing_until_asked(stored_visits):
    monitor = LiveMonitor()
    assert (show(monitor, SMILING) != scene((SMILING, 320, 180))).any()
    monitor.end()
    settle(monitor)
    assert stored_visits().empty
    monitor.run.spot = "Gate"
    monitor.run.store()
    monitor.run.store()
    assert list(stored_visits().expression) == ["happy"]


@pytest.mark.parametrize("told", [True, False], ids=["stopped", "tab closed"])
def test_a_visit_under_way_is_stored_when_the_camera_goes(stored_visits, monkeypatch, told):
    monkeypatch.setattr(live, "SILENCE_S", 1.5)
    monitor = LiveMonitor()
    monitor.spot = "Gate"
    show(monitor, SMILING)
    if told:
        monitor.end()
    settle(monitor)
    assert stored_visits()[["spot", "expression"]].to_numpy().tolist() == [["Gate", "happy"]]


def test_visits_stay_with_the_spot_that_was_chosen_at_the_time(stored_visits):
    monitor = LiveMonitor()
    for monitor.spot, head in [("Gate", SMILING), ("Lake", STERN)]:
        show(monitor, head)
    monitor.end()
    settle(monitor)
    assert stored_visits().spot.tolist() == ["Gate", "Lake"]
    assert stored_visits().expression.tolist() == ["happy", "neutral"]


def test_a_long_pause_is_a_gap_between_two_recordings(stored_visits, monkeypatch):
    monitor = LiveMonitor()
    monitor.spot = "Gate"
    show(monitor, SMILING)
    settle(monitor)
    awake = time.time
    monkeypatch.setattr(time, "time", lambda: awake() + 3600)
    show(monitor, STERN)
    monitor.end()
    settle(monitor)
    assert stored_visits().source_id.nunique() == 2


def test_visits_that_the_database_refused_are_stored_when_it_is_back(stored_visits, monkeypatch):
    monitor = LiveMonitor()
    monitor.spot = "Gate"
    with monkeypatch.context() as broken:
        broken.setenv("VISTAPULSE_DATABASE_URL", "nonsense")
        for head in (SMILING, STERN):
            show(monitor, head)
            monitor.end()
            settle(monitor)
        assert monitor.run.failure
    monitor.end()
    settle(monitor)
    assert stored_visits().expression.tolist() == ["happy", "neutral"]


def test_a_frame_that_cannot_be_read_is_reported_and_loses_no_visit(stored_visits):
    monitor = LiveMonitor()
    monitor.spot = "Gate"
    show(monitor, SMILING)
    while not monitor.fault:
        monitor._send((time.monotonic(), scene()[..., 0]))
        time.sleep(0.1)
    monitor.end()
    settle(monitor)
    assert stored_visits().expression.tolist() == ["happy"]
