import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from core.errors import UserError
from core.training import Run, State, warm, workers

JOBS = "tests.training.jobs"
PATIENCE_S = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def no_workers(monkeypatch):
    monkeypatch.setattr(workers, "_workers", {})
    yield
    for worker in list(workers._workers.values()):
        worker.retire()


def test_orders_leave_standard_input_free_for_libraries():
    assert Run(JOBS, "read_standard_input").wait(PATIENCE_S).result == b""


def test_a_run_reports_every_epoch_and_its_result():
    view = Run(JOBS, "count", 4).wait()
    assert [epoch["loss"] for epoch in view.history] == [1, 1 / 2, 1 / 3, 1 / 4]
    assert (view.state, view.active, view.snapshot) == (State.FINISHED, False, 4)


def test_the_worker_stays_warm_and_yields_to_its_parent():
    first, second = (Run(JOBS, "count", 1).wait().result for _ in range(2))
    assert first == second
    assert psutil.Process(first).nice() > psutil.Process().nice()


def test_each_step_is_one_epoch_and_resuming_finishes():
    run = Run(JOBS, "count", 10, paused=True)
    assert run.wait().history == ()
    for _ in range(3):
        run.step()
    view = run.wait()
    assert (view.state, view.snapshot) == (State.PAUSED, 3)
    run.resume()
    assert run.wait().snapshot == 10


def test_a_step_onto_the_last_epoch_finishes():
    run = Run(JOBS, "count", 1, paused=True)
    run.step()
    assert run.wait().state is State.FINISHED


def test_a_paused_run_keeps_its_place_and_holds_nobody_up():
    run = Run(JOBS, "count", 10**6, pace=100)
    run.wait_for_epochs(2, PATIENCE_S)
    run.pause()
    reached = run.wait().snapshot
    assert Run(JOBS, "count", 50).wait().snapshot == 50
    assert run.view().snapshot == reached >= 2


def test_epochs_come_no_faster_than_the_pace_which_can_be_lifted():
    times = [epoch["time"] for epoch in Run(JOBS, "count", 9, pace=20).wait().history]
    assert np.ptp(times) > 0.2
    crawling = Run(JOBS, "count", 5, pace=1e-3)
    crawling.set_pace(None)
    assert crawling.wait(PATIENCE_S).state is State.FINISHED


def test_stopping_ends_the_job_within_an_epoch_and_keeps_the_history(tmp_path):
    run = Run(JOBS, "endless_epoch", tmp_path / "unwound")
    run.wait_for_epochs(1, PATIENCE_S)
    run.stop()
    assert (run.view().state, len(run.view().history)) == (State.STOPPED, 1)
    assert eventually((tmp_path / "unwound").exists)


def test_a_run_that_nobody_holds_is_stopped(tmp_path):
    run = Run(JOBS, "endless_epoch", tmp_path / "unwound")
    run.wait_for_epochs(1, PATIENCE_S)
    del run
    assert eventually((tmp_path / "unwound").exists)


def test_runs_at_the_same_time_keep_their_own_histories():
    runs = [Run(JOBS, "count", 200, 1000 * user) for user in range(5)]
    for user, run in enumerate(runs):
        expected = [1 / (1000 * user + epoch) for epoch in range(1, 201)]
        assert [epoch["loss"] for epoch in run.wait().history] == expected


def test_a_jobs_user_error_arrives_with_the_history_so_far():
    run = Run(JOBS, "refuse")
    with pytest.raises(UserError, match="x is empty"):
        run.wait()
    assert (run.view().state, len(run.view().history)) == (State.FAILED, 1)


@pytest.mark.parametrize(
    ("module", "job", "logged"),
    [
        (JOBS, "divide", "ZeroDivisionError"),
        (JOBS, "die", "exit code 9"),
        (JOBS, "return_a_model", "would import TensorFlow"),
        ("no_such_module", "count", "ModuleNotFoundError"),
    ],
)
def test_a_crash_is_logged_and_explained_and_the_next_run_works(module, job, logged, caplog):
    with pytest.raises(UserError, match="stopped unexpectedly"):
        Run(module, job).wait()
    assert logged in caplog.text
    assert Run(JOBS, "count", 1).wait().state is State.FINISHED


def test_workers_and_runs_are_capped_and_an_idle_worker_makes_room(no_workers, monkeypatch):
    monkeypatch.setattr(workers, "MAX_WORKERS", 1)
    monkeypatch.setattr(workers, "MAX_RUNS", 1)
    run = Run(JOBS, "count", 1, paused=True)
    for module in (JOBS, "json"):
        with pytest.raises(UserError, match="Too many networks"):
            Run(module, "count", 1)
    run.resume()
    pid = run.wait().result
    warm("json")
    assert eventually(lambda: gone(pid))


def test_an_idle_worker_ends(no_workers, monkeypatch):
    monkeypatch.setattr(workers, "IDLE_S", 0.5)
    pid = Run(JOBS, "count", 1).wait().result
    assert eventually(lambda: gone(pid))


def test_a_killed_server_leaves_no_worker_behind():
    script = f"""
from core.training import Run
busy = Run({JOBS!r}, "count", 10**9, pace=10)
print(Run({JOBS!r}, "count", 1).wait().result, flush=True)
busy.wait()
"""
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=root, stdout=subprocess.PIPE
    ) as server:
        pid = int(server.stdout.readline())
        server.kill()
    assert eventually(lambda: gone(pid))
