"""The cameras and folders that `watch` reads."""

import uuid
from dataclasses import dataclass, field
from datetime import time

import sqlalchemy as sa

from ..errors import UserError
from . import schema
from .addresses import Address
from .database import digest, reading, writing
from .hours import Hours
from .schema import sources
from .spots import one_line, short_name, spot_for

# Left, top, right and bottom, each from 0 to 1.
Zone = tuple[float, float, float, float]


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    spot_id: int
    spot: str
    address: Address
    hours: Hours = field(default_factory=Hours)
    zones: tuple[Zone, ...] = ()  # parts of the picture that are never read
    paused: bool = False
    archived: bool = False  # its spot is

    @property
    def wanted(self) -> bool:
        return not (self.paused or self.archived)


def all_sources(engine: sa.Engine) -> list[Source]:
    spots = schema.spots
    query = sa.select(sources, spots.c.name.label("spot"), spots.c.archived).join(spots)
    with reading(engine) as connection:
        rows = connection.execute(query).all()
    return sorted(map(_source, rows), key=lambda source: source.name.casefold())


def add_source(
    engine: sa.Engine,
    name: str,
    spot: str,
    address: Address,
    hours: Hours = Hours(),  # noqa: B008 - it is frozen
    paused: bool = False,
) -> int:
    # Never a removed source's id, whose last visits may still be on their way.
    source_id = digest(uuid.uuid4())
    with writing(engine) as connection:
        values = _checked(connection, source_id, name, spot, address, hours)
        connection.execute(sources.insert().values(id=source_id, paused=paused, zones=[], **values))
    return source_id


def change_source(
    engine: sa.Engine, source_id: int, name: str, spot: str, address: Address, hours: Hours
) -> None:
    with writing(engine) as connection:
        _update(
            connection, source_id, **_checked(connection, source_id, name, spot, address, hours)
        )


def pause_source(engine: sa.Engine, source_id: int, paused: bool) -> None:
    with writing(engine) as connection:
        _update(connection, source_id, paused=paused)


def set_zones(engine: sa.Engine, source_id: int, zones: list[Zone]) -> None:
    inside = [[round(min(max(float(edge), 0), 1), 4) for edge in zone] for zone in zones]
    kept = [zone for zone in inside if zone[0] < zone[2] and zone[1] < zone[3]]
    with writing(engine) as connection:
        _update(connection, source_id, zones=kept)


def remove_source(engine: sa.Engine, source_id: int) -> None:
    """Its visits stay."""
    with writing(engine) as connection:
        for table in (schema.spells, schema.source_files):
            connection.execute(table.delete().where(table.c.source_id == source_id))
        connection.execute(sources.delete().where(sources.c.id == source_id))


def _source(row: sa.Row) -> Source:
    opens, closes, weekdays = row.hours
    return Source(
        row.id,
        row.name,
        row.spot_id,
        row.spot,
        Address(row.kind, row.address, row.login, row.password),
        Hours(time.fromisoformat(opens), time.fromisoformat(closes), tuple(weekdays)),
        tuple(map(tuple, row.zones)),
        row.paused,
        row.archived,
    )


def _checked(
    connection: sa.Connection, source_id: int, name: str, spot: str, address: Address, hours: Hours
) -> dict[str, object]:
    if not (name := short_name(one_line(name))):
        raise UserError("A camera or folder needs a name.")
    if not hours.weekdays:
        raise UserError("Choose at least one day of the week.")
    for other in connection.execute(sa.select(sources).where(sources.c.id != source_id)).all():
        if other.name.casefold() == name.casefold():
            raise UserError("There is a camera or folder named {name} already.", name=other.name)
        # Each machine has a USB camera 0 and paths of its own.
        if address.same_camera(other.address):
            raise UserError("{name} reads that camera already.", name=other.name)
    return {
        "name": name,
        "spot_id": spot_for(connection, spot),
        "kind": address.kind,
        "address": address.place,
        "login": address.login,
        "password": address.password,
        "hours": [hours.opens.isoformat(), hours.closes.isoformat(), sorted(hours.weekdays)],
    }


def _update(connection: sa.Connection, source_id: int, **values: object) -> None:
    update = sources.update().where(sources.c.id == source_id).values(values)
    if not connection.execute(update).rowcount:
        raise UserError("That camera or folder is no longer there.")
