"""Copies a whole site to one SQLite file and back, whichever database it runs on."""

import contextlib
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path, PurePath
from urllib.parse import quote

import sqlalchemy as sa

from ..errors import UserError
from . import schema
from .database import insert_plain, open_site, reading, site_in, site_url, writing

_MARK = b"VPbk"  # SQLite's application id, which tells a backup from files that must not be lost
_MARK_AT, _JOURNAL_AT, _WAL = 68, 18, 2  # from the header of SQLite's file format
_NAME = "vistapulse"
_CHUNK_ROWS = 10_000
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def back_up(engine: sa.Engine, file: Path, is_folder: bool = False) -> Path:
    """The site as it was at one instant. In a folder, the file is named after the time."""
    with reading(engine) as connection:
        return _save(connection, file / _dated(_NAME) if is_folder else file)


def restore(file: Path, keep_in: Path) -> Path | None:
    """Put a backup in the site's place, all of it or nothing. Gives where the old site is kept."""
    with _checked_copy(file) as backup, reading(backup) as source:
        kept = _set_aside_if_damaged()
        with writing(open_site()) as target:
            if target.scalar(sa.select(sa.func.count()).select_from(schema.spots)):
                kept = _save(target, keep_in / _dated("before-restore"))
            changes = target.scalar(sa.select(schema.site.c.changes))
            _copy(source, target)
            # Readers cache by this count, so it must never come round to a value it has had.
            target.execute(schema.site.update().values(changes=changes))
            if target.dialect.name == "postgresql":
                _move_sequences_on(target)
    return kept


def _save(source: sa.Connection, file: Path) -> Path:
    try:
        file = file / _dated(_NAME) if file.is_dir() else file
        if file.exists() and not (file.is_file() and _may_be_replaced(file)):
            raise UserError("{file} is there already, and is no backup to replace.", file=str(file))
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as scratch:
            draft = Path(scratch, "draft")
            draft.touch(0o600)  # it holds the cameras' passwords
            with site_in(draft) as backup, writing(backup) as target:
                _copy(source, target)
                target.exec_driver_sql(f"PRAGMA application_id = {int.from_bytes(_MARK)}")
            return draft.replace(file)
    except OSError as error:
        raise UserError(
            "The backup cannot be saved as {file}: {cause}.", file=str(file), cause=error.strerror
        ) from error


def _copy(source: sa.Connection, target: sa.Connection) -> None:
    for table in reversed(schema.metadata.sorted_tables):
        target.execute(table.delete())
    for table in schema.metadata.sorted_tables:
        rows = source.execute(table.select(), execution_options={"yield_per": _CHUNK_ROWS})
        for chunk in rows.partitions():
            if table is schema.visits:
                insert_plain(target, table, chunk)
            else:
                target.execute(table.insert(), [row._asdict() for row in chunk])


@contextlib.contextmanager
def _checked_copy(file: Path) -> Iterator[sa.Engine]:
    """A copy, because an older release's backup has to be migrated."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy")
        try:
            with _read_only(file) as original, contextlib.closing(sqlite3.connect(copy)) as own:
                original.backup(own)
                own.execute("SELECT * FROM alembic_version, site, visits LIMIT 1")
                _check(own)
        except sqlite3.Error as error:
            raise UserError(
                "{file} cannot be used as a backup: {cause}", file=str(file), cause=str(error)
            ) from error
        with site_in(copy) as engine:
            yield engine


def _set_aside_if_damaged() -> Path | None:
    """A ruined SQLite file is the likeliest reason to restore, and cannot be written to."""
    url = site_url()
    if url.get_backend_name() != "sqlite" or not (file := Path(url.database or "")).is_file():
        return None
    try:
        with _read_only(file) as connection:
            _check(connection)
    except sqlite3.Error as error:
        if error.sqlite_errorname.startswith(_DAMAGE):
            return _set_aside(file)
    return None


def _set_aside(file: Path) -> Path:
    kept = file.with_name(_dated("damaged"))
    try:
        for ending in ("-wal", "-shm", ""):
            with contextlib.suppress(FileNotFoundError):
                Path(f"{file}{ending}").rename(f"{kept}{ending}")
    except OSError as error:  # Windows moves no file that is open
        raise UserError(
            "The damaged {file} cannot be moved away: {cause}. Stop the dashboard and `watch`, "
            "and restore again.",
            file=str(file),
            cause=error.strerror,
        ) from error
    return kept


def _check(connection: sqlite3.Connection) -> None:
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        damage = sqlite3.DatabaseError("database disk image is malformed")
        damage.sqlite_errorname = _DAMAGE[0]
        raise damage


def _move_sequences_on(connection: sa.Connection) -> None:
    """Never back, since a sequence keeps its change even if the restore then fails."""
    for table in schema.metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
            highest = sa.func.greatest(sa.func.max(column), sa.func.nextval(sequence))
            connection.execute(sa.select(sa.func.setval(sequence, highest)))


def _read_only(file: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(_read_only_uri(file.absolute()), uri=True))


def _read_only_uri(file: PurePath) -> str:
    """Not `as_uri`, which makes a host of a Windows share's server. SQLite refuses hosts."""
    return f"file:///{quote(os.fsencode(file.as_posix().removeprefix('/')), '/:')}?mode=ro"


def _may_be_replaced(file: Path) -> bool:
    with file.open("rb") as opened:
        head = opened.read(_MARK_AT + len(_MARK))
    # A backup that was copied into the data folder has become the live site, and runs in WAL mode.
    return not head or (head[_MARK_AT:] == _MARK and head[_JOURNAL_AT] != _WAL)


def _dated(name: str) -> str:
    return f"{name}-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3] + ".db"
