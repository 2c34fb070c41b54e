"""The site and its spots."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo, available_timezones

import sqlalchemy as sa

from ..errors import UserError
from . import schema, tallies
from .database import reading, writing

# Happy is positive; angry, disgust, fear and sad are negative; surprise and neutral are neither.
DEFAULT_GROUPING = (-1, -1, -1, 1, -1, 0, 0)
# What still fits a line of the printed report.
LONGEST_NAME = 100


@dataclass(frozen=True)
class Spot:
    id: int
    name: str
    archived: bool
    grouping: tuple[int, ...]


def one_line(text: str) -> str:
    """Text without line breaks, runs of spaces, or the control codes that no file format takes."""
    kept = (" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


def clean_spot_name(text: str) -> str:
    name = one_line(text)
    if not name:
        raise UserError("A spot needs a name.")
    return short_name(name)


def spot_names(engine: sa.Engine) -> list[str]:
    return [spot.name for spot in all_spots(engine) if not spot.archived]


def all_spots(engine: sa.Engine) -> list[Spot]:
    with reading(engine) as connection:
        return spots_in(connection)


def spots_in(connection: sa.Connection) -> list[Spot]:
    rows = sorted(connection.execute(sa.select(schema.spots)), key=lambda row: row.folded_name)
    return [Spot(row.id, row.name, row.archived, tuple(row.grouping)) for row in rows]


def find_spot(connection: sa.Connection, name: str) -> int | None:
    """Names that differ only in letter case are one spot."""
    same = schema.spots.c.folded_name == clean_spot_name(name).casefold()
    return connection.scalar(sa.select(schema.spots.c.id).where(same))


def spot_for(
    connection: sa.Connection, name: str, grouping: Sequence[int] = DEFAULT_GROUPING
) -> int:
    """The spot that new visits go to. It is made, or brought out of the archive to be seen."""
    if (spot_id := find_spot(connection, name)) is not None:
        _update(connection, spot_id, archived=False)
        return spot_id
    insert = schema.spots.insert().values(archived=False, grouping=list(grouping), **_named(name))
    return connection.execute(insert.returning(schema.spots.c.id)).scalar_one()


def add_spot(engine: sa.Engine, name: str) -> None:
    with writing(engine) as connection:
        _refuse_taken(connection, name)
        spot_for(connection, name)


def change_spot(engine: sa.Engine, spot: Spot) -> None:
    """Store a spot's name, grouping and place in the archive."""
    if not any(spot.grouping):
        raise UserError("At least one expression must count as positive or negative.")
    with writing(engine) as connection:
        _refuse_taken(connection, spot.name, spot.id)
        values = {"archived": spot.archived, "grouping": list(spot.grouping), **_named(spot.name)}
        _update(connection, spot.id, **values)


def merge_spots(engine: sa.Engine, spot_id: int, into_id: int) -> None:
    """Hand everything of one spot to another, and delete it."""
    with writing(engine) as connection:
        if len({spot_id, into_id} & {spot.id for spot in spots_in(connection)}) < 2:
            raise UserError("Choose two different spots to merge.")
        owned = schema.recordings, schema.visits, schema.fixes, schema.ratings, schema.sources
        for table in owned:
            ours = table.update().where(table.c.spot_id == spot_id)
            connection.execute(ours.values(spot_id=into_id))
        connection.execute(schema.tallies.delete().where(schema.tallies.c.spot_id == spot_id))
        connection.execute(schema.spots.delete().where(schema.spots.c.id == spot_id))
        tallies.recount_spot(connection, into_id)


def site_name(engine: sa.Engine) -> str:
    with reading(engine) as connection:
        return connection.execute(sa.select(schema.site.c.name)).scalar_one()


def site_zone(engine: sa.Engine) -> ZoneInfo:
    with reading(engine) as connection:
        return tallies.zone_of(connection)


def change_site(engine: sa.Engine, name: str, zone: str) -> None:
    if zone not in available_timezones():
        raise UserError("{zone} is not a known time zone.", zone=zone)
    with writing(engine) as connection:
        connection.execute(schema.site.update().values(name=short_name(one_line(name)), zone=zone))
        if not tallies.is_current(connection):
            tallies.recount_all(connection)


def short_name(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise UserError("A name can have at most {limit} characters.", limit=LONGEST_NAME)
    return name


def _named(text: str) -> dict[str, str]:
    name = clean_spot_name(text)
    return {"name": name, "folded_name": name.casefold()}


def _refuse_taken(connection: sa.Connection, name: str, own_id: int | None = None) -> None:
    if find_spot(connection, name) not in (None, own_id):
        raise UserError("There is a spot named {name} already.", name=clean_spot_name(name))


def _update(connection: sa.Connection, spot_id: int, **values: object) -> None:
    connection.execute(schema.spots.update().where(schema.spots.c.id == spot_id).values(values))
