"""Visits summed by spot, day, model and hour, so that a report never reads the visits themselves.

Only raw sums are kept. Correction and grouping are linear, so they are applied when reading, and
changing either needs no recount.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import sqlalchemy as sa
from tzlocal import get_localzone_name

from ..labels import EXPRESSIONS, LABELS
from . import schema

# Upper edges of the classes of dwell time; the last class is open.
DWELL_EDGES_S = (2, 5, 10, 30, 60)
TOTALS = np.dtype(
    [
        ("leading", "<f8", len(LABELS)),  # visits by leading expression
        ("products", "<f8", (7, 7)),  # outer products of the probabilities, for their variance
        ("dwell", "<f8", len(DWELL_EDGES_S) + 1),
        ("dwell_s", "<f8"),
    ]
)
HOURS = np.dtype(
    [
        ("hour", "<i4"),
        ("visits", "<i4"),
        ("readable", "<i4"),
        ("filmed_s", "<i4"),
        ("probabilities", "<f8", 7),
    ]
)
# Every zone's offset is a multiple of this, so no such step straddles two local hours.
_STEP_MS = 15 * 60_000
# Days counted at a time, which bounds the memory of a recount.
_BATCH_DAYS = 31


@dataclass(frozen=True)
class Tallies:
    """A row for each spot, day and model; `hours[i]` belongs to row `hour_rows[i]`."""

    spot_ids: np.ndarray
    days: np.ndarray
    models: np.ndarray
    totals: np.ndarray
    hours: np.ndarray
    hour_rows: np.ndarray


def zone_of(connection: sa.Connection) -> ZoneInfo:
    chosen = connection.scalar(sa.select(schema.site.c.zone))
    return ZoneInfo(chosen or get_localzone_name() or "UTC")


def midnight_ms(day: date, zone: ZoneInfo, days_later: int = 0) -> int:
    return int((datetime.combine(day, time(), zone) + timedelta(days_later)).timestamp() * 1000)


def is_current(connection: sa.Connection) -> bool:
    """False once the site's zone, or the computer's, is no longer the one that days were cut in."""
    return connection.scalar(sa.select(schema.site.c.tallied_zone)) in (
        None,
        zone_of(connection).key,
    )


def extent(connection: sa.Connection) -> tuple[date, date] | None:
    """The first and last day on which a spot outside the archive has data."""
    table = schema.tallies
    days = sa.select(table.c.day).join(schema.spots).where(~schema.spots.c.archived).limit(1)
    first, last = (connection.scalar(days.order_by(by)) for by in (table.c.day, table.c.day.desc()))
    return (first, last) if first and last else None


def read(connection: sa.Connection, first: date, last: date) -> Tallies:
    table = schema.tallies
    query = sa.select(table).where(table.c.day.between(first, last))
    rows = connection.execute(query.order_by(*table.primary_key)).all()
    days, spot_ids, models, totals, hours = zip(*rows, strict=True) if rows else [()] * 5
    return Tallies(
        np.array(spot_ids, int),
        np.array([day.toordinal() for day in days], int),
        np.array(models, object),
        np.frombuffer(b"".join(totals), TOTALS),
        np.frombuffer(b"".join(hours), HOURS),
        np.repeat(np.arange(len(rows)), [len(blob) // HOURS.itemsize for blob in hours]),
    )


def add(
    connection: sa.Connection, spot_id: int, visits: pd.DataFrame, filmed_ms: tuple[int, int] | None
) -> None:
    """Count visits that were just stored, and the days on which their camera ran, if one did."""
    if zone := _counting_zone(connection):
        filmed: Iterable[tuple[int, int]] = ()
        if filmed_ms:
            first, last = (_day(instant, zone) for instant in filmed_ms)
            span = midnight_ms(first, zone), midnight_ms(last, zone, days_later=1)
            filmed = _filmed(connection, spot_id, *span)
        store(connection, spot_id, visits, filmed, zone)


def recount(connection: sa.Connection, spot_id: int, first_ms: int, last_ms: int) -> None:
    """Count one spot's visits afresh, on the days from one instant to another."""
    if not (zone := _counting_zone(connection)):
        return
    first, last, table = _day(first_ms, zone), _day(last_ms, zone), schema.tallies
    connection.execute(
        table.delete().where(table.c.spot_id == spot_id, table.c.day.between(first, last))
    )
    while first <= last:
        after = min(first + timedelta(_BATCH_DAYS), last + timedelta(1))
        span = midnight_ms(first, zone), midnight_ms(after, zone)
        found = _visits(connection, spot_id, *span)
        store(connection, spot_id, found, _filmed(connection, spot_id, *span), zone)
        first = after


def recount_all(connection: sa.Connection) -> None:
    connection.execute(schema.tallies.delete())
    connection.execute(schema.site.update().values(tallied_zone=None))
    for spot_id in connection.scalars(sa.select(schema.spots.c.id)).all():
        recount_spot(connection, spot_id)


def recount_spot(connection: sa.Connection, spot_id: int) -> None:
    table = schema.recordings
    ends = sa.func.min(table.c.start_ms), sa.func.max(table.c.start_ms + table.c.seconds * 1000)
    first, last = connection.execute(sa.select(*ends).where(table.c.spot_id == spot_id)).one()
    if first is not None:
        recount(connection, spot_id, first, int(last))


def store(
    connection: sa.Connection,
    spot_id: int,
    visits: pd.DataFrame,
    filmed: Iterable[tuple[int, int]],
    zone: ZoneInfo,
) -> None:
    """Tally rows shaped like `schema.visits`, and the spans of time in which a camera ran."""
    step_ms, step_s = _steps(filmed)
    local = pd.to_datetime(np.r_[visits["start_ms"].to_numpy(int), step_ms], unit="ms", utc=True)
    local_hours = local.tz_convert(zone).tz_localize(None).to_numpy("datetime64[h]").astype(int)
    if not len(local_hours):
        return
    model_codes, models = pd.factorize(visits["model"])
    # A camera's time belongs to no model.
    models = list(dict.fromkeys([*models, schema.NO_MODEL]))
    model_codes = np.r_[model_codes, np.full(len(step_ms), models.index(schema.NO_MODEL))]
    keys, rows = np.unique(local_hours // 24 * len(models) + model_codes, return_inverse=True)
    cells = rows * 24 + local_hours % 24
    count = len(visits)

    def sums(groups: np.ndarray, width: int, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(groups, weights, len(keys) * width).reshape(-1, width)

    leading = pd.Index(LABELS).get_indexer(visits["expression"])
    probabilities = np.nan_to_num(visits[list(EXPRESSIONS)].to_numpy(float))
    seconds = visits["seconds"].to_numpy(float)
    hours = np.zeros((len(keys), 24), HOURS)
    hours["hour"] = np.arange(24)
    hours["visits"] = sums(cells[:count], 24)
    hours["readable"] = sums(cells[:count], 24, leading < len(EXPRESSIONS))
    hours["filmed_s"] = np.ceil(sums(cells[count:], 24, step_s))
    totals = np.zeros(len(keys), TOTALS)
    rows, classes = rows[:count], len(DWELL_EDGES_S) + 1
    totals["leading"] = sums(rows * len(LABELS) + leading, len(LABELS))
    # A face in a photo has no dwell time.
    dwell = np.searchsorted(DWELL_EDGES_S, seconds, side="right")
    totals["dwell"] = sums(rows * classes + dwell, classes, seconds > 0)
    totals["dwell_s"] = sums(rows, 1, seconds)[:, 0]
    for i, column in enumerate(probabilities.T):
        hours["probabilities"][..., i] = sums(cells[:count], 24, column)
        for j, other in enumerate(probabilities.T):
            totals["products"][:, i, j] = sums(rows, 1, column * other)[:, 0]

    epoch = date(1970, 1, 1)
    places = [(epoch + timedelta(k // len(models)), models[k % len(models)]) for k in keys.tolist()]
    _merge(connection, spot_id, places, totals, hours)


def _merge(
    connection: sa.Connection,
    spot_id: int,
    places: list[tuple[date, str]],
    totals: np.ndarray,
    hours: np.ndarray,
) -> None:
    """Add a row for each day and model to whatever is there already."""
    table, rows = schema.tallies, {place: row for row, place in enumerate(places)}
    # Naming the days lets the database go straight to this spot's rows.
    here = table.c.spot_id == spot_id, table.c.day.in_({day for day, _ in places})
    for old in connection.execute(sa.select(table).where(*here)).all():
        if (row := rows.get((old.day, old.model))) is None:
            continue
        totals.view("<f8").reshape(len(totals), -1)[row] += np.frombuffer(old.totals, "<f8")
        before = np.frombuffer(old.hours, HOURS)
        cells = row, before["hour"]
        for field in ("visits", "readable", "probabilities"):
            hours[field][cells] += before[field]
        # Filmed time is always given for whole days, so it is not to be added.
        hours["filmed_s"][cells] = np.maximum(hours["filmed_s"][cells], before["filmed_s"])
        connection.execute(table.delete().filter_by(spot_id=spot_id, day=old.day, model=old.model))
    used = (hours["visits"] > 0) | (hours["filmed_s"] > 0)
    connection.execute(
        table.insert(),
        [
            {"day": day, "spot_id": spot_id, "model": model}
            | {"totals": totals[row].tobytes(), "hours": hours[row, used[row]].tobytes()}
            for (day, model), row in rows.items()
        ],
    )


def _counting_zone(connection: sa.Connection) -> ZoneInfo | None:
    """The zone to cut days in; None if it had changed, so that everything was counted afresh."""
    if not is_current(connection):
        recount_all(connection)
        return None
    zone = zone_of(connection)
    connection.execute(schema.site.update().values(tallied_zone=zone.key))
    return zone


def _day(instant_ms: int, zone: ZoneInfo) -> date:
    return datetime.fromtimestamp(instant_ms / 1000, zone).date()


def _visits(connection: sa.Connection, spot_id: int, from_ms: int, until_ms: int) -> pd.DataFrame:
    table = schema.visits
    columns = ["start_ms", "seconds", "expression", "model", *EXPRESSIONS]
    query = sa.select(*table.c[tuple(columns)]).where(
        table.c.spot_id == spot_id, table.c.start_ms >= from_ms, table.c.start_ms < until_ms
    )
    rows = connection.execute(query).all()
    return pd.DataFrame.from_records(rows, columns=columns)


def _filmed(
    connection: sa.Connection, spot_id: int, from_ms: int, until_ms: int
) -> Iterator[tuple[int, int]]:
    """When a camera ran, in order. Time that two cameras share is given once."""
    table = schema.recordings
    end_ms = table.c.start_ms + table.c.seconds * 1000
    query = sa.select(table.c.start_ms, end_ms).where(
        table.c.spot_id == spot_id,
        table.c.kind.in_(["video", "webcam", "camera"]),
        table.c.start_ms < until_ms,
        end_ms > from_ms,
    )
    for start, end in connection.execute(query.order_by(table.c.start_ms)).all():
        start, end = max(start, from_ms), min(int(end), until_ms)
        if start < end:
            yield start, end
            from_ms = end


def _steps(spans: Iterable[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    """Cut spans into pieces that each lie in one local hour: their starts, and their seconds."""
    starts, lengths = [np.empty(0, int)], [np.empty(0)]
    for start, end in spans:
        edges = np.r_[start, np.arange((start // _STEP_MS + 1) * _STEP_MS, end, _STEP_MS), end]
        starts.append(edges[:-1])
        lengths.append(np.diff(edges) / 1000)
    return np.concatenate(starts), np.concatenate(lengths)
