"""All of `watch`'s dealings with the database, on a thread that may wait for it at no cost."""

import logging
import socket
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from filelock import BaseFileLock, FileLock, Timeout

from ..errors import UserError
from ..language import _, language, set_language
from ..settings import Settings
from ..store.database import digest, writing
from ..store.retention import apply_retention
from ..store.sources import Source, all_sources
from ..store.spells import Spell, State, hold, put_spells, release
from ..store.spots import site_zone
from .outbox import BATCH, Outbox, store_pieces

SETTINGS_EVERY_S = 2.0
STORE_EVERY_S = 10.0  # and at once when a source's state changes
MOST_UNSTORED_SPELLS = 10_000
LAST_WAIT_S = 10.0  # for the database, when stopping; what is left waits in the outbox

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Duty:
    sources: dict[int, Source]  # those that this process is to read, in their opening hours
    zone: ZoneInfo


class Clerk:
    def __init__(self, engine: sa.Engine, only: Collection[int]) -> None:
        self._engine, self._only = engine, only
        self._folder = Settings().home.expanduser().absolute() / "watch"
        # One outbox for each database, whatever its password is today.
        place = engine.url.host, engine.url.port, engine.url.database
        name = "outbox.db" if Settings().database_url is None else f"outbox-{digest(*place):x}.db"
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise self._unwritable(error) from error
        self.outbox = Outbox(self._folder / name)
        self.duty = Duty({}, site_zone(engine))
        self.removed: set[str] = set()
        # The same after a restart, which therefore need not wait for its own hold to lapse.
        self._holder = f"{socket.gethostname()} {digest(self._folder):x}"
        self._locks: dict[int, BaseFileLock] = {}  # against another `watch` on this computer
        self._asked: set[int] = set()
        self._held: set[int] = set()
        self._others: set[int] = set()
        self._guard = threading.Lock()  # of the next two
        self._current: dict[int, Spell] = {}
        self._ended: list[Spell] = []
        self._urgent, self._stopping = threading.Event(), False
        self._stored_s = 0.0
        self._failure: str | None = None
        self._thread = threading.Thread(target=self._work, args=[language()], daemon=True)
        self._thread.start()

    @property
    def working(self) -> bool:
        return self._thread.is_alive()

    def note(self, source_id: int, state: State | None, remark: UserError | None = None) -> bool:
        """Take down a source's state, or with None that it is read no more. True if it changed."""
        now_ms = round(time.time() * 1000)
        with self._guard:
            spell = self._current.pop(source_id, None)
            if spell and state == spell.state:
                self._current[source_id] = replace(spell, remark=remark)
                return False
            if spell:
                now_ms = max(now_ms, spell.start_ms + 1)
                self._ended.append(replace(spell, until_ms=now_ms))
                del self._ended[:-MOST_UNSTORED_SPELLS]
            if state:
                self._current[source_id] = Spell(source_id, now_ms, now_ms, state, remark)
        if changed := bool(spell or state):
            self._urgent.set()
        return changed

    def finish(self) -> None:
        self._stopping = True
        self._urgent.set()
        self._thread.join(LAST_WAIT_S)

    def _work(self, tag: str) -> None:
        set_language(tag)
        while True:
            last, urgent = self._stopping, self._urgent.is_set()
            self._urgent.clear()
            try:
                self._round(last, urgent or last or self._failure is not None)
            except UserError as error:
                self._failed(str(error))
            except sa.exc.SQLAlchemyError as error:  # whose message would quote what was sent
                self._failed(_("The database cannot be used: {cause}", cause=type(error).__name__))
            else:
                if self._failure:
                    log.info(_("Storing has resumed."))
                self._failure = None
            if last:
                return
            self._urgent.wait(SETTINGS_EVERY_S)

    def _round(self, last: bool, urgent: bool) -> None:
        sources = {
            source.id: source
            for source in all_sources(self._engine)
            if source.wanted and (not self._only or source.id in self._only)
        }
        zone = site_zone(self._engine)
        # Before any write, so that a pause or a new zone is obeyed even while the disk is full.
        self.duty = Duty({key: sources[key] for key in self._held & sources.keys()}, zone)
        if urgent or sources.keys() != self._asked or time.monotonic() > self._stored_s:
            self._store(set() if last else set(sources))
            self.duty = Duty({key: sources[key] for key in self._held}, zone)
            for key in self._asked - self._held - self._others:
                log.info(_("{name} is read by another `watch`.", name=sources[key].name))
            self._others = self._asked - self._held
            apply_retention(self._engine)

    def _store(self, asked: set[int]) -> None:
        locked = {key for key in asked if self._lock(key)}
        pieces, number = self.outbox.oldest()
        if pieces or self._ended or asked or self._held:
            with writing(self._engine) as connection:
                now_ms = round(time.time() * 1000)  # not before, since the wait may have been long
                with self._guard:
                    ended = list(self._ended)
                    current = [replace(spell, until_ms=now_ms) for spell in self._current.values()]
                self.removed = store_pieces(connection, self._holder, pieces)
                put_spells(connection, self._holder, ended + current)
                release(connection, self._holder, self._held - asked)
                held = hold(connection, self._holder, locked, now_ms)
            self._held = held
            with self._guard:
                del self._ended[: len(ended)]
            self.outbox.strike_off(number)
        for key in self._locks.keys() - asked:
            self._locks.pop(key).release()
        self._asked, self._stored_s = asked, time.monotonic() + STORE_EVERY_S
        if len(pieces) == BATCH:
            self._urgent.set()

    def _lock(self, source_id: int) -> bool:
        if source_id not in self._locks:
            lock = FileLock(self._folder / f"{source_id:x}.lock", blocking=False)
            try:
                lock.acquire()
            except Timeout:
                return False
            except OSError as error:
                raise self._unwritable(error) from error
            self._locks[source_id] = lock
        return True

    def _unwritable(self, error: OSError) -> UserError:
        return UserError(
            "Nothing can be written to {file}: {cause}.",
            file=str(self._folder),
            cause=error.strerror,
        )

    def _failed(self, message: str) -> None:
        if message != self._failure:
            log.error(message)
        self._failure = message
