"""Visits and fixes as tables from which another site can rebuild the same report."""

import json
from collections.abc import Iterator
from datetime import date
from itertools import islice
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import sqlalchemy as sa

from ..labels import EXPRESSIONS
from . import schema, site_log, tallies
from .database import reading
from .import_recordings import SOURCE_COLUMNS
from .overview import overview_in
from .retention import apply_retention
from .spots import spots_in

VISIT_COLUMNS = (
    *("id", "spot", "start", "seconds", "expression", "model", *EXPRESSIONS),
    *("readable", "unreadable"),
)
SETTING_COLUMNS = ("site", "time_zone", "positive", "negative", "model_response", "site_log")
COLUMNS = (*VISIT_COLUMNS, *SOURCE_COLUMNS, *SETTING_COLUMNS)
HEADERS = {"visits": COLUMNS, "fixes": ("spot", "date", "description", "window_days")}
_CHUNK_ROWS = 20_000


def visit_tables(
    engine: sa.Engine, first: date | None = None, last: date | None = None
) -> Iterator[pd.DataFrame]:
    """By spot and time, in pieces that keep memory flat. A site with no visits gives no piece."""
    apply_retention(engine)
    visits, recordings = schema.visits, schema.recordings
    source = recordings.c["name", "kind", "fingerprint", "start_ms", "seconds"]
    query = (
        sa.select(visits, *(c.label(name) for c, name in zip(source, SOURCE_COLUMNS, strict=True)))
        .join_from(visits, recordings)
        .order_by(visits.c.spot_id, visits.c.start_ms, visits.c.id)
    )
    with reading(engine) as connection:
        site = overview_in(connection)
        zone = ZoneInfo(site.zone)
        span_ms = (
            tallies.midnight_ms(first, zone) if first else -(2**62),
            tallies.midnight_ms(last, zone, days_later=1) - 1 if last else 2**62,
        )
        inside = visits.c.start_ms.between(*span_ms)
        count = connection.execute(sa.select(sa.func.count()).where(inside)).scalar_one()
        log = site_log.cells(connection, first or date.min, last or date.max, span_ms, count)
        spots = {
            spot.id: {
                "spot": spot.name,
                "positive": _counted_as(spot.grouping, 1),
                "negative": _counted_as(spot.grouping, -1),
            }
            for spot in spots_in(connection)
        }
        result = connection.execute(
            query.where(inside), execution_options={"yield_per": _CHUNK_ROWS}
        )
        for rows in result.partitions():
            table = pd.DataFrame.from_records(rows, columns=list(result.keys()))
            table = table.join(pd.DataFrame.from_dict(spots, orient="index"), on="spot_id")
            # Forty-nine numbers on every row would double the file.
            first_of_source = table["model"].where(~table.duplicated(["recording_id", "model"]))
            yield table.assign(
                id=table["id"].map("v{:016x}".format),
                start=_iso(table["start_ms"], zone),
                source_start=_iso(table["source_start"], zone),
                site=site.name,
                time_zone=site.zone,
                site_log=pd.Series(islice(log, len(table)), dtype="str"),
                model_response=first_of_source.map(
                    {model: json.dumps(response) for model, response in site.responses.items()}
                ),
            )[list(COLUMNS)]


def fix_tables(engine: sa.Engine, first: date | None, last: date | None) -> Iterator[pd.DataFrame]:
    fixes = schema.fixes
    query = sa.select(schema.spots.c.name, *fixes.c["day", "description", "window_days"])
    query = query.join_from(fixes, schema.spots).order_by(fixes.c.day, fixes.c.id)
    with reading(engine) as connection:
        rows = connection.execute(
            query.where(fixes.c.day.between(first or date.min, last or date.max))
        )
        yield pd.DataFrame(rows.all(), columns=HEADERS["fixes"])


def _counted_as(grouping: tuple[int, ...], sign: int) -> str:
    return " ".join(name for name, own in zip(EXPRESSIONS, grouping, strict=True) if own == sign)


def _iso(milliseconds: pd.Series, zone: ZoneInfo) -> pd.Series:
    utc = pd.to_datetime(milliseconds, unit="ms", utc=True)
    local = utc.dt.tz_convert(zone).dt.tz_localize(None).to_numpy("datetime64[ms]")
    minutes = (local.astype(np.int64) - milliseconds) // 60_000
    offsets = {m: f"{'+-'[m < 0]}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in set(minutes.tolist())}
    return pd.Series(np.datetime_as_string(local), dtype="str") + minutes.map(offsets)
