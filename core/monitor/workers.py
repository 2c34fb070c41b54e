"""Reads files on every core of this computer, each in a process that may crash alone.

It imports little, so that the workers can start before their parent has loaded its libraries.
"""

import contextlib
import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from typing import TYPE_CHECKING, Self

from loky import cpu_count

from ..errors import UserError

if TYPE_CHECKING:
    from .files import Outcome
    from .jobs import Job

PROGRESS_EVERY_S = 0.5


class Workers:
    def __init__(self, most: int) -> None:
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}
        for _worker in range(min(cpu_count(), max(most, 1))):
            self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        for pipe in list(self._processes):
            self._end(pipe)

    def read(
        self, jobs: Iterator["Job"], advance: Callable[["Job", float], None]
    ) -> Iterator[tuple["Job", "Outcome | UserError"]]:
        """Each job with its result, as they finish."""
        busy: dict[Connection, Job] = {}
        finished: list[tuple[Job, Outcome | UserError]] = []
        waiting = next(jobs, None)
        while waiting or busy or finished:
            for pipe in self._processes.keys() - busy.keys():
                if waiting:
                    with contextlib.suppress(OSError):  # its death shows when its answer is due
                        pipe.send(waiting)
                    busy[pipe], waiting = waiting, next(jobs, None)
            # Handed over only now, so that no worker waits while a result is stored.
            yield from finished
            finished = []
            ready = wait(list(busy)) if busy else []
            for pipe in [pipe for pipe in busy if pipe in ready]:
                answer = self._answer(pipe, busy[pipe])
                if isinstance(answer, float):
                    advance(busy[pipe], answer)
                else:
                    finished.append((busy.pop(pipe), answer))

    def _answer(self, pipe: Connection, job: "Job") -> "float | Outcome | UserError":
        try:
            return pipe.recv()
        except (EOFError, OSError):
            self._end(pipe)
            self._start()
            return died(job)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self._processes[ours] = process = context.Process(target=_serve, args=(theirs,))
        process.start()
        theirs.close()

    def _end(self, pipe: Connection) -> None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()


def died(job: "Job") -> UserError:
    return UserError("The process that was reading {file} died. Try again.", file=job.name)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to answer
    from .readings import Reader

    told = time.monotonic()

    def advance(share: float) -> None:
        nonlocal told
        if time.monotonic() - told > PROGRESS_EVERY_S:
            told = time.monotonic()
            pipe.send(float(share))

    # The pipe breaks however the parent ends. It loads the same models, and says if it cannot.
    with contextlib.suppress(EOFError, OSError, UserError):
        reader = Reader()
        while True:
            pipe.send(pipe.recv().attempt(reader, advance))
