"""Starts workers, keeps them warm, and caps their number."""

import contextlib
import itertools
import logging
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from typing import Any

from ..errors import UserError
from .progress import Report

MAX_WORKERS = 3  # TensorFlow takes most of a gigabyte in each
MAX_RUNS = 32  # in one worker, paused ones included: a class of learners
IDLE_S = 30 * 60  # after this long without a run, a worker gives its memory back

_log = logging.getLogger(__name__)
_lock = threading.Lock()  # guards `_workers` and each worker's `listeners`
_workers: dict[str, "Worker"] = {}
_run_numbers = itertools.count()


class Worker:
    """One process, with a thread that writes orders to it and one that reads its events."""

    def __init__(self, module: str) -> None:
        self.module = module
        self.listeners: dict[int, Report] = {}
        self._orders: queue.SimpleQueue[tuple[int, str, Any] | None] = queue.SimpleQueue()
        self._printed = tempfile.TemporaryFile()  # noqa: SIM115 - closed when the process ends
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker_process", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._printed,
            env=os.environ
            | {
                "PYTHONPATH": os.pathsep.join(path or "." for path in sys.path),
                "KERAS_BACKEND": "tensorflow",
                "TF_CPP_MIN_LOG_LEVEL": "2",
            },
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        for target in (self._write_orders, self._read_events):
            threading.Thread(target=target, name=f"training {module}", daemon=True).start()

    def order(self, number: int, order: str, value: Any = None) -> None:
        """Takes no lock and never blocks, so that the garbage collector may call it too."""
        self._orders.put((number, order, value))

    def retire(self) -> None:
        """Call with the lock held."""
        if _workers.get(self.module) is self:
            del _workers[self.module]
        self._orders.put(None)

    def _write_orders(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as pipe:
            while message := self._next_order():
                pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
                pipe.flush()

    def _next_order(self) -> tuple[int, str, Any] | None:
        while True:
            with contextlib.suppress(queue.Empty):
                return self._orders.get(timeout=IDLE_S)
            with _lock:
                if not self.listeners:
                    self.retire()

    def _read_events(self) -> None:
        assert self.process.stdout
        try:
            with contextlib.suppress(EOFError, pickle.UnpicklingError), self.process.stdout as pipe:
                while True:
                    self._deliver(*pickle.load(pipe))
        finally:
            with _lock:
                self.retire()
                cut_short = list(self.listeners)
            code = self.process.wait()
            with self._printed as printed:
                printed.seek(0)
                last_words = printed.read()[-4000:].decode(errors="replace")
            for number in cut_short:
                self._deliver(number, "crashed", f"exit code {code}\n{last_words}")

    def _deliver(self, number: int, event: str, value: Any) -> None:
        ended = event in ("finished", "stopped", "refused", "crashed")
        with _lock:
            listener = self.listeners.pop(number) if ended else self.listeners[number]
        if event == "crashed":
            _log.error("Training with %s failed: %s", self.module, value)
        listener(event, value)


def warm(module: str) -> None:
    """Have a worker load `module` in the background, if there is room for one."""
    with _lock, contextlib.suppress(UserError):
        _worker_for(module)


def enlist(module: str, listener: Report) -> tuple[Worker, int]:
    """The worker for a new run, and the number that the run has there."""
    with _lock:
        worker = _worker_for(module)
        if len(worker.listeners) >= MAX_RUNS:
            raise _busy()
        number = next(_run_numbers)
        worker.listeners[number] = listener
    return worker, number


def _worker_for(module: str) -> Worker:
    if module not in _workers:
        if len(_workers) >= MAX_WORKERS:
            idle = next((worker for worker in _workers.values() if not worker.listeners), None)
            if idle is None:
                raise _busy()
            idle.retire()
        _workers[module] = Worker(module)
    return _workers[module]


def _busy() -> UserError:
    return UserError("Too many networks are training on this computer. Try again when one is done.")
