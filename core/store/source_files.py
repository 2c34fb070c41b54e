"""What became of each file in a watched folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from ..errors import UserError
from .database import reading, writing
from .recordings import milliseconds
from .schema import source_files as files
from .spells import packed, unpacked

FileState = Literal["reading", "done", "failed", "needs_time", "timed"]


@dataclass(frozen=True)
class SourceFile:
    path: str  # within its folder
    version: str
    state: FileState
    remark: UserError | None = None
    start_ms: int | None = None


def files_of(
    engine: sa.Engine, source_id: int, states: Iterable[FileState], limit: int | None = None
) -> list[SourceFile]:
    query = sa.select(files).where(files.c.source_id == source_id, files.c.state.in_(list(states)))
    with reading(engine) as connection:
        rows = connection.execute(query.order_by(files.c.path).limit(limit)).all()
    return [SourceFile(r.path, r.version, r.state, unpacked(r.remark), r.start_ms) for r in rows]


def count_files(engine: sa.Engine, source_id: int) -> dict[str, int]:
    """By state."""
    query = sa.select(files.c.state, sa.func.count()).where(files.c.source_id == source_id)
    with reading(engine) as connection:
        return dict(connection.execute(query.group_by(files.c.state)).all())


def put_file(engine: sa.Engine, source_id: int, file: SourceFile) -> None:
    with writing(engine) as connection:
        connection.execute(files.delete().filter_by(source_id=source_id, path=file.path))
        values = vars(file) | {"source_id": source_id, "remark": packed(file.remark)}
        connection.execute(files.insert(), values)


def forget_files(engine: sa.Engine, source_id: int, paths: Iterable[str]) -> None:
    if gone := [{"gone": path} for path in paths]:
        ours = files.c.source_id == source_id, files.c.path == sa.bindparam("gone")
        with writing(engine) as connection:
            connection.execute(files.delete().where(*ours), gone)


def give_time(engine: sa.Engine, source_id: int, path: str, start: datetime) -> None:
    waiting = files.update().filter_by(source_id=source_id, path=path, state="needs_time")
    with writing(engine) as connection:
        connection.execute(waiting.values(state="timed", start_ms=milliseconds(start)))
