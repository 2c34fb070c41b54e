"""Visits on their way to the database, on this computer's disk.

They are put here as they end, and stored in batches. So they outlast a kill or an absent database,
and a slow database never holds a camera up.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import sqlalchemy as sa
from pydantic import TypeAdapter

from ..errors import UserError
from ..store import schema
from ..store.recordings import extend_in, has_visits, milliseconds
from ..visits import Recording

BATCH = 2000


@dataclass(frozen=True)
class Piece:
    """A running recording's length, and its visits from number `earlier` on."""

    source_id: int
    spot_id: int
    earlier: int
    recording: Recording


_JSON = TypeAdapter(Piece)


class Outbox:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        with self._explained():
            self._file = sqlite3.connect(path, check_same_thread=False)
            self._file.executescript(
                """
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                PRAGMA secure_delete = ON;
                CREATE TABLE IF NOT EXISTS pieces (
                    number INTEGER PRIMARY KEY AUTOINCREMENT,
                    fingerprint TEXT, earlier INTEGER, piece BLOB, UNIQUE (fingerprint, earlier)
                );
                """
            )

    def put(self, pieces: list[Piece]) -> None:
        """A piece with no visits gives way to the next, so an idle camera takes no room."""
        rows = [(p.recording.fingerprint, p.earlier, _JSON.dump_json(p)) for p in pieces]
        with self._explained(), self._file:
            self._file.executemany("REPLACE INTO pieces VALUES (NULL, ?, ?, ?)", rows)

    def oldest(self) -> tuple[list[Piece], int]:
        """A batch, and the number by which to strike it off once it is stored."""
        with self._explained():
            query = "SELECT number, piece FROM pieces ORDER BY number LIMIT ?"
            rows = self._file.execute(query, [BATCH]).fetchall()
        return [_JSON.validate_json(piece) for _number, piece in rows], rows[-1][0] if rows else 0

    def strike_off(self, number: int) -> None:
        with self._explained(), self._file:
            self._file.execute("DELETE FROM pieces WHERE number <= ?", [number])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            raise UserError(
                "Nothing can be written to {file}: {cause}.", file=str(self._path), cause=str(error)
            ) from error


def store_pieces(connection: sa.Connection, holder: str, pieces: list[Piece]) -> set[str]:
    """Returns the fingerprints of recordings that were removed meanwhile, and must not go on."""
    removed = set()
    sources = {row.id: row for row in connection.execute(sa.select(schema.sources))}
    spot_ids = set(connection.scalars(sa.select(schema.spots.c.id)))
    for piece in _joined(pieces):
        recording, source = piece.recording, sources.get(piece.source_id)
        if not has_visits(connection, recording.fingerprint, piece.earlier):
            # By a manager or a restore. Made afresh, it would claim hours in which nobody came.
            removed.add(recording.fingerprint)
            continue
        if source and source.holder not in (None, holder):
            # Another machine took the camera over while this one was cut off.
            ours_s = (source.held_from_ms - milliseconds(recording.start_utc)) / 1000
            if ours_s <= 0:
                continue
            visits = tuple(visit for visit in recording.visits if visit.offset_s < ours_s)
            recording = replace(recording, seconds=min(recording.seconds, ours_s), visits=visits)
        # A spot that was merged away has handed its cameras on.
        if spot_id := piece.spot_id if piece.spot_id in spot_ids else source and source.spot_id:
            extend_in(connection, spot_id, recording, piece.earlier)
    return removed


def _joined(pieces: list[Piece]) -> list[Piece]:
    """One for each recording, since counting a piece costs the same whatever its size."""
    runs: dict[str, list[Piece]] = {}
    for piece in pieces:
        runs.setdefault(piece.recording.fingerprint, []).append(piece)
    return [
        replace(
            run[0],
            recording=replace(
                run[-1].recording, visits=tuple(v for p in run for v in p.recording.visits)
            ),
        )
        for run in runs.values()
    ]
