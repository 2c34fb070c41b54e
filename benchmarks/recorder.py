"""Runs `vistapulse analyze` on a site of its own, here or on a cluster, and kills it at will."""

import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

VISTAPULSE = Path(sys.executable).with_name("vistapulse")
DASK = Path(sys.executable).with_name("dask")
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


def analyze(home: Path, folder: Path, *options: str) -> subprocess.Popen[str]:
    command = [VISTAPULSE, "analyze", folder, "--spot=Gate", *options]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, env=_at(home), encoding="utf-8", **output)


def finish(run: subprocess.Popen[str]) -> str:
    """Its output. This also waits for its workers, since they hold the same pipe."""
    output = run.communicate()[0]
    assert run.returncode == 0, output
    return output


def exported(home: Path) -> list[bytes]:
    command = [VISTAPULSE, "export", "visits"]
    return subprocess.check_output(command, env=_at(home)).splitlines()[1:]


def kill_and_resume(home: Path, folder: Path, kills: int, longest_s: float) -> int:
    """Kill `analyze` at random moments, then let it finish. Returns how many kills hit it.

    Half of them fall anywhere from its start, and half soon after it has stored a file.
    """
    chance, hits = random.Random(0), 0
    for kill in range(kills):
        run = analyze(home, folder)
        if kill % 2:
            next((line for line in run.stdout if "visits stored" in line), None)
        time.sleep(chance.uniform(0, longest_s / 4 if kill % 2 else longest_s))
        hits += run.poll() is None
        run.kill()
        assert "Traceback" not in run.communicate()[0]
    finish(analyze(home, folder))
    return hits


class LoopbackCluster:
    """A Dask scheduler and two workers, as processes."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self.workers = scratch, []
        record = scratch / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port=0", f"--scheduler-file={record}")
        self.address = ""
        while not self.address:
            assert self.scheduler.poll() is None, (scratch / "log").read_text()
            time.sleep(0.1)
            with contextlib.suppress(OSError, ValueError):
                self.address = json.loads(record.read_text())["address"]
        self.workers = [self._worker(), self._worker()]

    def replace_worker(self, number: int) -> None:
        self.workers[number].kill()
        self.workers[number].wait()
        self.workers[number] = self._worker()

    def close(self) -> None:
        for process in [*self.workers, self.scheduler]:
            process.kill()
            process.wait()

    def _worker(self) -> subprocess.Popen[bytes]:
        options = ["--nthreads=1", "--no-nanny", f"--local-directory={self._scratch}"]
        return self._dask("worker", self.address, *options)

    def _dask(self, *arguments: str) -> subprocess.Popen[bytes]:
        with (self._scratch / "log").open("ab") as log:
            # By default Dask tries for half a minute to fetch a result from a dead worker.
            env = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}
            command = [DASK, *arguments, *LOOPBACK]
            return subprocess.Popen(command, stderr=log, cwd=self._scratch, env=env)


@contextlib.contextmanager
def loopback_cluster() -> Iterator[LoopbackCluster]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.closing(LoopbackCluster(Path(scratch))) as cluster,
    ):
        yield cluster


def kill_workers(
    home: Path, folder: Path, cluster: LoopbackCluster, kills: int, longest_s: float
) -> int:
    """Kill a worker at random moments of one run, then resume. Returns how many fell within it."""
    chance, hits = random.Random(0), 0
    run = analyze(home, folder, f"--scheduler={cluster.address}")
    for _kill in range(kills):
        next((line for line in run.stdout if "visits stored" in line), None)
        time.sleep(chance.uniform(0, longest_s))
        hits += run.poll() is None
        cluster.replace_worker(chance.randrange(2))
    assert "Traceback" not in run.communicate()[0]
    finish(analyze(home, folder, f"--scheduler={cluster.address}"))
    return hits


def _at(home: Path) -> dict[str, str]:
    return os.environ | {"VISTAPULSE_HOME": str(home), "VISTAPULSE_DATABASE_URL": "", "LC_ALL": "C"}
