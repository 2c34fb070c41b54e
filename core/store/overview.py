"""What a report needs to know of a site, besides its tallies."""

from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from . import schema, tallies
from .database import reading, writing
from .logbook import DayNote, Fix, fixes_in, notes_in
from .retention import apply_retention
from .spots import Spot, spots_in


@dataclass(frozen=True)
class Overview:
    name: str
    zone: str
    changes: int  # differs after every write
    extent: tuple[date, date] | None  # the first and last day with data
    spots: list[Spot]  # those outside the archive
    fixes: list[Fix]
    notes: list[DayNote]
    responses: dict[str, list[list[float]]]  # by the model's identity


def overview(engine: sa.Engine) -> Overview:
    """Also cuts the days afresh, if the site follows a computer whose time zone has changed."""
    apply_retention(engine)
    with reading(engine) as connection:
        if tallies.is_current(connection):
            return overview_in(connection)
    with writing(engine) as connection:
        tallies.recount_all(connection)
        return overview_in(connection)


def overview_in(connection: sa.Connection) -> Overview:
    site = connection.execute(sa.select(schema.site)).one()
    return Overview(
        site.name,
        tallies.zone_of(connection).key,
        site.changes,
        tallies.extent(connection),
        [spot for spot in spots_in(connection) if not spot.archived],
        fixes_in(connection),
        notes_in(connection),
        {row.identity: row.response for row in connection.execute(sa.select(schema.models))},
    )
