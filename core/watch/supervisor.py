"""Keeps a process running for each source that is to be read now, and takes down its news."""

import logging
import threading
import time
from collections import defaultdict
from datetime import datetime
from multiprocessing.connection import wait

from ..errors import UserError
from ..language import translate
from ..store.sources import Source
from ..store.spells import State
from .clerk import Clerk, Duty
from .ledger import Ledger
from .news import News, Watched
from .status import STATES
from .worker import Worker

TICK_S = 0.5
RESTART_S = 5.0
# A full disk takes a write now and then. Only this long without a failure is a recovery.
WRITABLE_S = 5.0

log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, clerk: Clerk) -> None:
        self._clerk = clerk
        self._workers: dict[int, Worker] = {}
        self._ledgers: dict[int, Ledger] = defaultdict(Ledger)
        self._restart_s: dict[int, float] = {}
        self._noted: dict[int, State] = {}
        self._unwritable: tuple[float, UserError] | None = None

    def run(self, stop: threading.Event) -> None:
        try:
            while not stop.is_set() and self._clerk.working:
                self._tick(self._clerk.duty)
            failed = not self._clerk.working
            while self._workers:
                self._tick(Duty({}, self._clerk.duty.zone))
            self._arrange(Duty({}, self._clerk.duty.zone))
        finally:
            for worker in self._workers.values():
                worker.end()
            self._clerk.finish()
        if failed:
            raise UserError("Storing has failed, so `watch` has stopped.")

    def _tick(self, duty: Duty) -> None:
        self._arrange(duty)
        by_pipe = {worker.pipe: worker for worker in self._workers.values()}
        if not by_pipe:
            time.sleep(TICK_S)
            return
        for pipe in wait(by_pipe, TICK_S):
            worker = by_pipe[pipe]  # type: ignore[index]
            if news := worker.listen():
                self._take(worker.source, news)
            else:
                self._bury(worker)

    def _arrange(self, duty: Duty) -> None:
        now = datetime.now(duty.zone)
        for key, worker in list(self._workers.items()):
            if duty.sources.get(key) != worker.source or not _is_due(worker.source, now):
                worker.ask_to_stop()
            if worker.overdue:
                self._bury(worker)
        for key in self._noted.keys() - duty.sources.keys() - self._workers.keys():
            self._clerk.note(key, None)
            del self._noted[key]
        for key, source in duty.sources.items():
            if key in self._workers:
                continue
            if not _is_due(source, now):
                self._note(source, "closed")
            elif time.monotonic() > self._restart_s.get(key, 0):
                self._start(source)

    def _start(self, source: Source) -> None:
        if self._noted.get(source.id) != "offline":
            self._note(source, "starting")
        try:
            self._workers[source.id] = Worker(source)
        except (OSError, EOFError) as error:  # the computer is out of memory or processes
            self._restart_s[source.id] = time.monotonic() + RESTART_S
            self._note(source, "offline", UserError("Reading failed: {cause}", cause=str(error)))

    def _bury(self, worker: Worker) -> None:
        source = worker.source
        self._workers.pop(source.id).end()
        if not worker.stopping:
            self._restart_s[source.id] = time.monotonic() + RESTART_S
            if self._noted.get(source.id) != "offline":
                self._note(
                    source, "offline", UserError("Its process hung or died, and is restarted.")
                )

    def _take(self, source: Source, news: News) -> None:
        if news.watched:
            self._keep(source, news.watched)
        if news.watched and self._unwritable and time.monotonic() < self._unwritable[0]:
            self._note(source, "unstored", self._unwritable[1])
        else:
            self._note(source, news.state, news.remark)

    def _keep(self, source: Source, watched: Watched) -> None:
        ledger = self._ledgers[source.id]
        if ledger.is_writing(self._clerk.removed):
            ledger.break_off(watched.until_s)
        try:
            self._clerk.outbox.put(ledger.pieces(source, watched, self._clerk.duty.zone))
        except UserError as error:
            ledger.break_off(watched.until_s)
            self._unwritable = time.monotonic() + WRITABLE_S, error

    def _note(self, source: Source, state: State, remark: UserError | None = None) -> None:
        self._noted[source.id] = state
        if self._clerk.note(source.id, state, remark):
            log.info(f"{source.name}: {translate(STATES[state])}. {remark or ''}".strip())


def _is_due(source: Source, now: datetime) -> bool:
    """A folder is read at any hour; its opening hours apply to the times of its visits."""
    return source.address.kind == "folder" or source.hours.include(now)
