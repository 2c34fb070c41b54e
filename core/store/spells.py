"""The record of each source's state, and of which machine reads it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from ..errors import UserError
from .database import reading
from .schema import sources, spells
from .spots import one_line

State = Literal["starting", "live", "overloaded", "offline", "frozen", "dark", "closed", "unstored"]
# After this long without a word, another machine may read a source in its holder's place.
HOLD_MS = 60_000
KEPT_MS = 30 * 86_400_000


@dataclass(frozen=True)
class Spell:
    """A time in which a source stayed in one state."""

    source_id: int
    start_ms: int
    until_ms: int
    state: State
    remark: UserError | None = None


def latest_spells(engine: sa.Engine, source_id: int, limit: int) -> list[Spell]:
    """The newest first."""
    query = sa.select(spells).where(spells.c.source_id == source_id)
    with reading(engine) as connection:
        rows = connection.execute(query.order_by(spells.c.start_ms.desc()).limit(limit)).all()
    return [
        Spell(row.source_id, row.start_ms, row.until_ms, row.state, unpacked(row.remark))
        for row in rows
    ]


def is_held(engine: sa.Engine, source_id: int) -> bool:
    """False at once when its reader has stopped in good order."""
    query = sa.select(sources.c.held_until_ms).where(sources.c.id == source_id)
    with reading(engine) as connection:
        return bool(connection.scalar(query))


def put_spells(connection: sa.Connection, holder: str, news: Iterable[Spell]) -> None:
    """Each replaces what was known of it. Only a source's holder has a say."""
    held = set(connection.scalars(sa.select(sources.c.id).where(sources.c.holder == holder)))
    for spell in news:
        if spell.source_id in held:
            begun = spells.c.start_ms
            stale = (begun == spell.start_ms) | (begun < spell.start_ms - KEPT_MS)
            connection.execute(spells.delete().where(spells.c.source_id == spell.source_id, stale))
            connection.execute(spells.insert(), vars(spell) | {"remark": packed(spell.remark)})


def hold(connection: sa.Connection, holder: str, ids: Iterable[int], now_ms: int) -> set[int]:
    """Take or keep those of the sources that no other machine reads, and return their ids."""
    asked = sources.c.id.in_(list(ids))
    lapsed = (sources.c.holder != holder) & (sources.c.held_until_ms <= now_ms)
    taken = sources.update().where(asked, sources.c.holder.is_(None) | lapsed)
    connection.execute(taken.values(holder=holder, held_from_ms=now_ms))
    kept = sources.update().where(asked, sources.c.holder == holder)
    kept = kept.values(held_until_ms=now_ms + HOLD_MS)
    return set(connection.scalars(kept.returning(sources.c.id)))


def release(connection: sa.Connection, holder: str, ids: Iterable[int]) -> None:
    ours = sources.c.id.in_(list(ids)), sources.c.holder == holder
    connection.execute(sources.update().where(*ours).values(held_until_ms=0))


def packed(remark: UserError | None) -> list[Any] | None:
    """Untranslated, since its reader's language is not known yet."""
    if remark is None:
        return None
    values = {k: one_line(v) if isinstance(v, str) else v for k, v in remark.values.items()}
    return [remark.template, values]


def unpacked(stored: list[Any] | None) -> UserError | None:
    return None if stored is None else UserError(stored[0], **stored[1])
