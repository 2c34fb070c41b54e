"""How long visits are kept: for good, unless a manager sets a period."""

from datetime import date, datetime, timedelta

import sqlalchemy as sa

from ..errors import UserError
from . import schema, tallies
from .database import reading, writing
from .schema import recordings, visits

# A report compares weeks, so less than one would leave it nothing to say.
SHORTEST_DAYS, LONGEST_DAYS = 7, 3650


def retention_days(engine: sa.Engine) -> int | None:
    with reading(engine) as connection:
        return connection.scalar(sa.select(schema.site.c.retention_days))


def set_retention(engine: sa.Engine, days: int | None) -> None:
    if days is not None and not SHORTEST_DAYS <= days <= LONGEST_DAYS:
        raise UserError(
            "Visits can be kept for {least} to {most:,} days.",
            least=SHORTEST_DAYS,
            most=LONGEST_DAYS,
        )
    with writing(engine) as connection:
        connection.execute(schema.site.update().values(retention_days=days))
    apply_retention(engine)


def visits_older_than(engine: sa.Engine, days: int) -> int:
    with reading(engine) as connection:
        old = visits.c.start_ms < _first_kept(connection, days)[1]
        return connection.execute(sa.select(sa.func.count()).where(old)).scalar_one()


def apply_retention(engine: sa.Engine) -> None:
    """Delete the days that are past the period. It writes nothing when there are none."""
    with reading(engine) as connection:
        if not _overdue(connection):
            return
    with writing(engine) as connection:
        if not (first_kept := _overdue(connection)):
            return
        day, day_ms = first_kept
        if engine.dialect.name == "sqlite":  # which otherwise leaves the rows' bytes in the file
            connection.exec_driver_sql("PRAGMA secure_delete = ON")
        # Naming the spots lets the database use its index.
        anywhere = visits.c.spot_id.in_(sa.select(schema.spots.c.id))
        connection.execute(visits.delete().where(anywhere, visits.c.start_ms < day_ms))
        ended = recordings.c.start_ms + recordings.c.seconds * 1000 < day_ms
        emptied = ~sa.exists().where(visits.c.recording_id == recordings.c.id)
        connection.execute(recordings.delete().where(ended, emptied))
        connection.execute(schema.tallies.delete().where(schema.tallies.c.day < day))


def _overdue(connection: sa.Connection) -> tuple[date, int] | None:
    """The first day to keep, if there is an earlier one."""
    if (days := connection.scalar(sa.select(schema.site.c.retention_days))) is None:
        return None
    first_kept = _first_kept(connection, days)
    earlier = sa.exists().where(schema.tallies.c.day < first_kept[0])
    return first_kept if connection.scalar(sa.select(earlier)) else None


def _first_kept(connection: sa.Connection, days: int) -> tuple[date, int]:
    zone = tallies.zone_of(connection)
    day = datetime.now(zone).date() - timedelta(days)
    return day, tallies.midnight_ms(day, zone)
