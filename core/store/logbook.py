"""What a manager writes down: fixes, and notes on days."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

import sqlalchemy as sa

from ..errors import UserError
from . import schema
from .database import digest, writing
from .spots import clean_spot_name, one_line, spot_for

# Whole weeks, so that both sides of a fix hold the same weekdays. Quiet spots need the longer ones.
WINDOWS_DAYS = (14, 28, 56)
# A sentence or two, which is what a table's cell can show.
LONGEST_TEXT = 300


@dataclass(frozen=True)
class Fix:
    id: int
    spot_id: int
    day: date  # the first on which visitors met the change
    description: str
    window_days: int


@dataclass(frozen=True)
class DayNote:
    day: date
    note: str
    left_out: bool


def clean_text(text: str) -> str:
    if len(text := one_line(text)) > LONGEST_TEXT:
        raise UserError("A description can have at most {limit} characters.", limit=LONGEST_TEXT)
    return text


def log_fix(engine: sa.Engine, spot: str, day: date, description: str, window_days: int) -> None:
    if not one_line(description):
        raise UserError("Say what was done.")
    with writing(engine) as connection:
        add_fix(connection, spot, day, description, window_days)


def add_fix(
    connection: sa.Connection, spot: str, day: date, description: str, window_days: int
) -> bool:
    """False if it is there already, under this name of its spot or an earlier one."""
    table, description = schema.fixes, clean_text(description)
    fix_id = digest(clean_spot_name(spot).casefold(), day, description)
    if connection.execute(sa.select(table).where(table.c.id == fix_id)).first():
        return False
    values = {"spot_id": spot_for(connection, spot), "day": day, "description": description}
    if connection.execute(sa.select(table).filter_by(**values)).first():
        return False
    connection.execute(table.insert().values(id=fix_id, window_days=window_days, **values))
    return True


def remove_fix(engine: sa.Engine, fix_id: int) -> None:
    with writing(engine) as connection:
        connection.execute(schema.fixes.delete().where(schema.fixes.c.id == fix_id))


def fixes_in(connection: sa.Connection) -> list[Fix]:
    """The newest first."""
    query = sa.select(schema.fixes).order_by(schema.fixes.c.day.desc(), schema.fixes.c.id)
    return [Fix(*row) for row in connection.execute(query)]


def note_days(engine: sa.Engine, notes: Iterable[DayNote]) -> None:
    with writing(engine) as connection:
        put_notes(connection, notes)


def put_notes(connection: sa.Connection, notes: Iterable[DayNote]) -> None:
    """Each replaces its day's note."""
    table = schema.day_notes
    for note in notes:
        connection.execute(table.delete().where(table.c.day == note.day))
        connection.execute(table.insert().values((note.day, clean_text(note.note), note.left_out)))


def remove_notes(engine: sa.Engine, first: date, last: date) -> None:
    table = schema.day_notes
    with writing(engine) as connection:
        connection.execute(table.delete().where(table.c.day.between(first, last)))


def runs(notes: Iterable[DayNote]) -> list[tuple[date, date, DayNote]]:
    """The first day, last day and note of each run of days that were noted alike."""
    found: list[tuple[date, date, DayNote]] = []
    for note in notes:
        joins = found and replace(note, day=note.day - timedelta(1)) == found[-1][2]
        found.append((found.pop()[0] if joins else note.day, note.day, note))
    return found


def notes_in(connection: sa.Connection) -> list[DayNote]:
    query = sa.select(schema.day_notes).order_by(schema.day_notes.c.day)
    return [DayNote(*row) for row in connection.execute(query)]


def mean_ratings(connection: sa.Connection, first: date, last: date) -> list[sa.Row]:
    """Rows of spot_id, day, the mean rating and the number of answers."""
    table = schema.ratings
    query = sa.select(table.c.spot_id, table.c.day, sa.func.avg(table.c.rating), sa.func.count())
    keys = table.c.spot_id, table.c.day
    query = query.where(table.c.day.between(first, last)).group_by(*keys).order_by(*keys)
    return list(connection.execute(query))


def remove_ratings(engine: sa.Engine, first: date, last: date) -> None:
    with writing(engine) as connection:
        connection.execute(schema.ratings.delete().where(schema.ratings.c.day.between(first, last)))
