"""Stores each file that a recorder finishes in a folder, as `analyze` would."""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import get_args

import sqlalchemy as sa

from ..errors import UserError
from ..monitor.files import Analysis, cut_short, failure
from ..monitor.fingerprints import fingerprint_at
from ..monitor.folders import Tree
from ..monitor.readings import Reader
from ..monitor.start_time import start_of
from ..store.database import open_site
from ..store.lengths import save_longest
from ..store.recordings import has_recording
from ..store.source_files import FileState, SourceFile, files_of, forget_files, put_file
from ..store.sources import Source
from ..store.spots import site_zone
from ..vision.disk import Found, open_file
from ..vision.media import READINGS_PER_S, Photo, open_media
from ..visits import Recording
from .link import Link
from .news import News
from .zones import blanked

LOOK_EVERY_S = 5.0
QUIET_S = 30.0  # recorders write in bursts; a file that grows after all replaces its shorter self
RETRY_FAILED_S = 3600.0
NICENESS = 10  # files can wait, and cameras cannot


def watch_folder(source: Source, link: Link) -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    folder = Folder(open_site(), source, Reader(), link.tell)
    while True:
        began = time.process_time()
        try:
            folder.catch_up()
        except UserError as error:
            link.tell(News("unstored", error))
        # A tree of many thousand files is looked at less often.
        time.sleep(min(max(LOOK_EVERY_S, 10 * (time.process_time() - began)), 60))


class Folder:
    def __init__(
        self, engine: sa.Engine, source: Source, reader: Reader, tell: Callable[[News], None]
    ) -> None:
        self._engine, self._source, self._reader, self._tell = engine, source, reader, tell
        self._root = Path(source.address.place)
        self._tree = Tree([self._root], QUIET_S)
        self._retry_s = self._told_s = 0.0
        self._news = News("live")

    def catch_up(self) -> None:
        """Deal with every file that is finished now. Only the database's faults are raised."""
        if not os.path.isdir(self._root):  # noqa: PTH112 - Path's raises without permission
            self._tell(News("offline", UserError("The folder is not there, or cannot be opened.")))
            return
        listing = self._tree.look()
        present = {self._name(found): found for found in listing.finished + listing.unfinished}
        failure = next(iter(listing.failures), None)
        self._news = News("offline" if failure and not present else "live", failure)
        # Asked anew at each look, since a manager or a restore may have changed it.
        noted = {f.path: f for f in files_of(self._engine, self._source.id, get_args(FileState))}
        if present and not failure:  # or it may be a drive that is away
            forget_files(self._engine, self._source.id, noted.keys() - present.keys())
        elif noted and not failure:
            gone = UserError("The folder's recordings are gone. Its drive may not be connected.")
            self._news = News("offline", gone)
        settled = {"done", "needs_time"} | (
            {"failed"} if time.monotonic() < self._retry_s else set()
        )
        if "failed" not in settled:
            self._retry_s = time.monotonic() + RETRY_FAILED_S
        waiting = []
        for found in listing.finished:
            name, version = self._name(found), f"{found.size} {found.modified_ns}"
            known = noted.get(name)
            if not known or known.version != version:
                waiting.append((found, SourceFile(name, version, "timed")))
            elif known.state not in settled:
                waiting.append((found, known))
        # One that was being read before may be what killed the process, and must not block others.
        for found, file in sorted(waiting, key=lambda pair: pair[1].state == "reading"):
            self._put(replace(file, state="reading", remark=None))
            self._beat()
            self._put(self._store(found, file))
        self._tell(self._news)

    def _store(self, found: Found, file: SourceFile) -> SourceFile:
        zone = site_zone(self._engine)
        try:
            identity = fingerprint_at(found.path)
        except UserError as error:
            return replace(file, state="failed", remark=error)
        if has_recording(self._engine, identity):
            return replace(file, state="done")
        try:
            with open_file(found.path) as opened, open_media(opened, file.path) as media:
                if file.start_ms is not None:
                    start: datetime | None = datetime.fromtimestamp(file.start_ms / 1000, UTC)
                else:
                    start = start_of(str(found.path), media.created, zone)
                if start is None:
                    return replace(file, state="needs_time")
                analysis = _Watched(media, file.path, self._reader)
                recording = analysis.recording(
                    self._source, identity, start.astimezone(zone), self._beat
                )
                damage = cut_short(media.read_s) if media.damaged else None
            if Found.at(found.path) != found:
                return replace(file, state="reading")
        except Exception as error:
            return replace(file, state="failed", remark=failure(file.path, error))
        if recording:
            save_longest(self._engine, self._source.spot, recording)
        return replace(file, state="done", remark=damage)

    def _put(self, file: SourceFile) -> None:
        put_file(self._engine, self._source.id, file)

    def _name(self, found: Found) -> str:
        """Fit for a database, in whatever encoding the recorder wrote it."""
        inside = found.path.relative_to(self._root).as_posix()
        return os.fsencode(inside).decode(errors="backslashreplace")

    def _beat(self) -> None:
        if time.monotonic() - self._told_s > LOOK_EVERY_S:
            self._told_s = time.monotonic()
            self._tell(self._news)


class _Watched(Analysis):
    """A file read as its source's settings ask: without the zones, and in opening hours only."""

    def recording(
        self, source: Source, identity: str, start: datetime, beat: Callable[[], None]
    ) -> Recording | None:
        read = (
            self._pipeline.read_photo
            if isinstance(self._media, Photo)
            else self._pipeline.read_frame
        )
        start_utc, first_s, last_s, is_open = start.astimezone(UTC), None, 0.0, False
        for frame in self._media.frames():
            beat()
            moment = (start_utc + timedelta(seconds=frame.seconds)).astimezone(start.tzinfo)
            if is_open := source.hours.include(moment):
                first_s, last_s = frame.seconds if first_s is None else first_s, frame.seconds
                read(blanked(frame, source.zones))
        if first_s is None:
            return None
        whole = self.outcome().recording(identity, start_utc + timedelta(seconds=first_s))
        return replace(
            whole,
            seconds=(whole.seconds if is_open else last_s + 1 / READINGS_PER_S) - first_s,
            visits=tuple(replace(v, offset_s=v.offset_s - first_s) for v in whole.visits),
        )
