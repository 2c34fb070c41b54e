"""Reads files on a Dask cluster. Its workers open them by path, and send back only the visits."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Self

from ..errors import UserError
from ..expression.facts import current_profile
from ..language import _
from .files import Outcome
from .jobs import Job
from .readings import Reader
from .workers import died

CONNECT_S = 10
LOOK_EVERY_S = 2  # for workers that have joined

_thread = threading.local()


class Cluster:
    def __init__(self, address: str, say: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise UserError("--scheduler needs Dask: pip install distributed") from None
        for log in ("distributed", "distributed.client"):  # `_explained` says it in one line
            logging.getLogger(log).setLevel(logging.CRITICAL + 1)
        self._address, self._say = address, say
        with self._explained():
            self._client = distributed.Client(address, timeout=CONNECT_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        with contextlib.suppress(OSError):
            self._client.close()

    def read(
        self, jobs: Iterator[Job], _advance: Callable[[Job, float], None]
    ) -> Iterator[tuple[Job, Outcome | UserError]]:
        """Each job with its result, as they finish. Dask repeats those of a worker that dies."""
        from distributed import Future, KilledWorker, wait

        model, busy = current_profile().identity, dict[Future, Job]()
        waiting, before = next(jobs, None), None
        while waiting or busy:
            with self._explained():
                threads = sum(self._client.nthreads().values())
            if not threads and threads != before:
                self._say(_("The cluster has no workers. Waiting for one."))
            before = threads
            # No more than can run, so that none queues behind a long one while a worker is free.
            while waiting and len(busy) < max(threads, 1):
                with self._explained():
                    busy[self._client.submit(_read, waiting, model)] = waiting
                waiting = next(jobs, None)
            with self._explained(), contextlib.suppress(TimeoutError):
                wait(list(busy), LOOK_EVERY_S, return_when="FIRST_COMPLETED")
            for future in [future for future in busy if future.done()]:
                job = busy.pop(future)
                with self._explained():
                    try:
                        answer = future.result()
                    except KilledWorker:
                        answer = died(job)
                yield job, answer

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except CancelledError as error:
            raise UserError(
                "The cluster at {address} has gone away. Run this again to go on.",
                address=self._address,
            ) from error
        except Exception as error:
            raise UserError(
                "The cluster at {address} cannot be used: {cause}",
                address=self._address,
                cause=str(error).strip().partition("\n")[0] or repr(error),
            ) from error


def _read(job: Job, model: str) -> Outcome | UserError:
    if not hasattr(_thread, "reader"):
        _thread.reader = Reader()
    if _thread.reader.classifier.profile.identity != model:
        raise UserError("A worker has another expression model than this computer.")
    if not job.path.exists():
        return UserError(
            "A worker cannot see {file}. Share the folder with every worker under the same path.",
            file=str(job.path),
        )
    return job.attempt(_thread.reader, lambda _share: None)
