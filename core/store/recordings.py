"""What was analysed, and the visits read from it."""

from dataclasses import replace
from datetime import datetime

import pandas as pd
import sqlalchemy as sa

from ..errors import UserError
from ..labels import EXPRESSIONS
from ..visits import ModelProfile, Recording
from . import schema, tallies
from .database import digest, reading, writing
from .schema import recordings, visits
from .spots import one_line, spot_for


def has_recording(engine: sa.Engine, fingerprint: str) -> bool:
    with reading(engine) as connection:
        return find_recording(connection, fingerprint) is not None


def save_recording(engine: sa.Engine, spot: str, recording: Recording) -> bool:
    """Store a recording with its visits. False, and nothing changes, if it is there already."""
    with writing(engine) as connection:
        if find_recording(connection, recording.fingerprint):
            return False
        _append(connection, _begin(connection, spot_for(connection, spot), recording), recording, 0)
        return True


def extend_recording(engine: sa.Engine, spot: str, recording: Recording, earlier: int) -> None:
    with writing(engine) as connection:
        stored = find_recording(connection, recording.fingerprint)
        extend_in(
            connection, stored.spot_id if stored else spot_for(connection, spot), recording, earlier
        )


def extend_in(connection: sa.Connection, spot_id: int, recording: Recording, earlier: int) -> None:
    """For a running camera: add these visits to its recording, which the first call makes.

    They are numbered on from the `earlier` ones, so a call can be repeated without doubling any:
    a writer whose connection broke cannot know whether its last call was stored.
    """
    stored = find_recording(connection, recording.fingerprint)
    first_id = digest(recording.fingerprint) + earlier
    ours = visits.c.id.between(first_id, first_id + len(recording.visits) - 1)
    known = connection.execute(sa.select(sa.func.count()).where(ours)).scalar_one()
    fresh = replace(recording, visits=recording.visits[known:])
    _append(connection, stored or _begin(connection, spot_id, recording), fresh, earlier + known)


def has_visits(connection: sa.Connection, fingerprint: str, count: int) -> bool:
    """Whether so many of a running recording's visits are stored."""
    last = sa.exists().where(visits.c.id == digest(fingerprint) + count - 1)
    return not count or bool(connection.scalar(sa.select(last)))


def list_recordings(engine: sa.Engine, spot_id: int | None, name: str, limit: int) -> pd.DataFrame:
    """The last ones stored that match: id, name, kind, spot, start, seconds and visits."""
    count = sa.select(sa.func.count()).where(visits.c.recording_id == recordings.c.id)
    query = (
        sa.select(
            *recordings.c["id", "name", "kind"],
            schema.spots.c.name.label("spot"),
            recordings.c.start_ms.label("start"),
            recordings.c.seconds,
            count.scalar_subquery().label("visits"),
        )
        .join_from(recordings, schema.spots)
        .where(recordings.c.name.icontains(one_line(name), autoescape=True))
        .where(sa.true() if spot_id is None else recordings.c.spot_id == spot_id)
        .order_by(recordings.c.id.desc())
        .limit(limit)
    )
    with reading(engine) as connection:
        table = pd.read_sql(query, connection)
        start = pd.to_datetime(table["start"], unit="ms", utc=True)
        return table.assign(start=start.dt.tz_convert(tallies.zone_of(connection)))


def remove_recordings(engine: sa.Engine, ids: list[int]) -> None:
    with writing(engine) as connection:
        stored = _with_ids(connection, ids)
        connection.execute(visits.delete().where(visits.c.recording_id.in_(ids)))
        connection.execute(recordings.delete().where(recordings.c.id.in_(ids)))
        recount_recordings(connection, stored)


def move_recordings(
    engine: sa.Engine, ids: list[int], spot: str | None, start: datetime | None
) -> None:
    """To another spot, or in time: the earliest then begins at `start`, and the rest keep step."""
    with writing(engine) as connection:
        before = _with_ids(connection, ids)
        shift_ms = milliseconds(start) - min(row.start_ms for row in before) if start else 0
        moved = {} if spot is None else {"spot_id": spot_for(connection, spot)}
        for table, key in ((recordings, recordings.c.id), (visits, visits.c.recording_id)):
            update = table.update().where(key.in_(ids))
            connection.execute(update.values(start_ms=table.c.start_ms + shift_ms, **moved))
        recount_recordings(connection, before)
        recount_recordings(connection, _with_ids(connection, ids))


def find_recording(connection: sa.Connection, fingerprint: str) -> sa.Row | None:
    query = sa.select(recordings).where(recordings.c.fingerprint == fingerprint)
    return connection.execute(query).first()


def remember_model(connection: sa.Connection, model: ModelProfile) -> None:
    known = sa.select(schema.models).where(schema.models.c.identity == model.identity)
    if not connection.execute(known).first():
        response = [[float(share) for share in row] for row in model.response]
        connection.execute(
            schema.models.insert().values(identity=model.identity, response=response)
        )


def milliseconds(instant: datetime) -> int:
    return round(instant.timestamp() * 1000)


def _begin(connection: sa.Connection, spot_id: int, recording: Recording) -> sa.Row:
    insert = recordings.insert().values(
        fingerprint=recording.fingerprint,
        spot_id=spot_id,
        name=one_line(recording.name),
        kind=recording.kind,
        start_ms=milliseconds(recording.start_utc),
        seconds=0,
    )
    return connection.execute(insert.returning(recordings)).one()


def _append(connection: sa.Connection, stored: sa.Row, recording: Recording, earlier: int) -> None:
    remember_model(connection, recording.model)
    first_id = digest(recording.fingerprint) + earlier
    rows: list[dict] = [
        {
            "id": first_id + number,
            "recording_id": stored.id,
            "spot_id": stored.spot_id,
            "start_ms": stored.start_ms + round(visit.offset_s * 1000),
            "seconds": round(float(visit.seconds), 3),
            "readable": int(visit.readable),
            "unreadable": int(visit.unreadable),
            "expression": visit.expression,
            "model": recording.model.identity,
            **_probabilities(visit.probabilities),
        }
        for number, visit in enumerate(recording.visits)
    ]
    if rows:
        connection.execute(visits.insert(), rows)
    offsets = [visit.offset_s for visit in recording.visits]
    seconds = round(float(max(stored.seconds, recording.seconds, *offsets)), 3)
    connection.execute(
        recordings.update().where(recordings.c.id == stored.id).values(seconds=seconds)
    )
    from_ms, until_ms = (stored.start_ms + round(s * 1000) for s in (stored.seconds, seconds))
    added = pd.DataFrame(rows, columns=visits.c.keys())
    tallies.add(connection, stored.spot_id, added, (from_ms, until_ms) if seconds else None)


def _probabilities(values: tuple[float, ...] | None) -> dict[str, float | None]:
    """Six decimals say more than any model knows, and come back from a CSV unchanged."""
    if values is None:
        return dict.fromkeys(EXPRESSIONS)
    return {name: round(float(value), 6) for name, value in zip(EXPRESSIONS, values, strict=True)}


def _with_ids(connection: sa.Connection, ids: list[int]) -> list[sa.Row]:
    rows = connection.execute(sa.select(recordings).where(recordings.c.id.in_(ids))).all()
    if not rows:
        raise UserError("That recording is no longer there.")
    return list(rows)


def recount_recordings(connection: sa.Connection, rows: list[sa.Row]) -> None:
    for spot_id in {row.spot_id for row in rows}:
        here = [row for row in rows if row.spot_id == spot_id]
        last_ms = max(row.start_ms + round(row.seconds * 1000) for row in here)
        tallies.recount(connection, spot_id, min(row.start_ms for row in here), last_ms)
