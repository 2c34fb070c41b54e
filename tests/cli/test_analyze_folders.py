import os
import shutil
import time

import psutil
import pytest

from benchmarks.recorder import (
    analyze,
    exported,
    finish,
    kill_and_resume,
    kill_workers,
    loopback_cluster,
)
from core.monitor.folders import Tree
from tests.footage import SMILING, STERN, walk, write_video

FILES = 6


def aged(path):
    os.utime(path, (time.time() - 60,) * 2)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorder")
    for number in range(FILES):
        path = folder / f"第 {number % 2} 天/ch01_2026050{number % 2 + 1}1{number}0000.mp4"
        path.parent.mkdir(exist_ok=True)
        aged(write_video(path, walk([SMILING, STERN][number % 2], 3 + number / 5, 5), 5))
    aged(shutil.copy(path, folder / "a copy.mp4"))
    return folder


@pytest.fixture(scope="module")
def unbroken(folder, tmp_path_factory):
    home = tmp_path_factory.mktemp("unbroken")
    finish(analyze(home, folder))
    return exported(home)


def test_a_tree_is_stored_once_at_the_times_in_its_names(unbroken):
    starts = [row.split(b",")[2][:16].decode() for row in unbroken]
    assert starts == sorted(f"2026-05-0{n % 2 + 1}T1{n}:00" for n in range(FILES))


def test_the_run_ends_with_what_was_left_and_what_could_not_be_read(folder, tmp_path, home):
    tree = tmp_path / "tree"
    tree.mkdir()
    first, second = (found.path for found in Tree([folder], 0).look().finished[1:3])
    shutil.copy2(first, tree)
    shutil.copy2(second, tree / "no time.mp4")
    for name in ("ch02_20260501090000.mp4", "ch03_20260501090000.mp4"):
        (tree / name).write_text("junk")
    with (tree / "ch01_20260503090000.mp4").open("wb", buffering=0) as growing:
        run = analyze(home, tree)
        while run.poll() is None:
            growing.write(b"more")
            time.sleep(0.1)
    assert run.returncode == 1
    closing = run.communicate()[0].replace(f"{tree}{os.sep}", "").splitlines()[1:]
    assert [line[:46] for line in closing] == [
        "New files: 1, with visits: 1. Stored before: 0",
        "ch01_20260503090000.mp4 is still being written",
        "Could not be read: 3",
        "  ch02_20260501090000.mp4 is not a photo or a ",
        "  ch03_20260501090000.mp4 is the same as ch02_",
        "  no time.mp4 does not say when it was taken. ",
    ]


def test_a_killed_run_resumes_to_the_same_visits(folder, unbroken, home):
    assert kill_and_resume(home, folder, kills=2, longest_s=0.4) >= 1
    assert exported(home) == unbroken


def test_a_worker_that_dies_costs_only_its_own_file(folder, unbroken, home):
    run, workers = analyze(home, folder), []
    while not workers:
        time.sleep(0.02)
        children = psutil.Process(run.pid).children()
        workers = [child for child in children if "--multiprocessing-fork" in child.cmdline()]
    workers[0].kill()
    assert run.communicate()[0].count("died") == 1
    assert len(exported(home)) == FILES - 1
    assert "New files: 1," in finish(analyze(home, folder))
    assert exported(home) == unbroken


def test_a_cluster_gives_the_same_visits_though_a_worker_is_killed(folder, unbroken, home):
    with loopback_cluster() as cluster:
        kill_workers(home, folder, cluster, kills=1, longest_s=0)
    assert exported(home) == unbroken


def test_a_scheduler_that_goes_away_is_explained(folder, home):
    with loopback_cluster() as cluster:
        for worker in cluster.workers:
            worker.kill()
        run = analyze(home, folder, f"--scheduler={cluster.address}")
        assert "no workers" in run.stdout.readline()
    (message,) = run.communicate()[0].splitlines()
    assert message.startswith(f"The cluster at {cluster.address}")
    assert run.returncode == 1
