"""What a report needs that no visit's row can say, carried in an export's `site_log` column.

The entries are dealt out over the first rows, so that the file still has one row for each visit.
"""

from collections.abc import Iterator
from datetime import date
from math import ceil
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import pandas as pd
import sqlalchemy as sa
from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter, ValidationError

from ..errors import UserError
from ..tables import Table
from ..tables.dates import FIRST_YEAR, LAST_YEAR
from . import logbook, schema, tallies
from .import_recordings import KINDS, LONGEST_S, ImportedRecording, store_imported
from .import_rows import at_line, insert_rows, new_rows
from .spots import Spot, find_spot, spot_for, spots_in

_Day = Annotated[date, Field(ge=date(FIRST_YEAR, 1, 1), le=date(LAST_YEAR, 12, 31))]
_LAST_MS = tallies.midnight_ms(date(LAST_YEAR, 12, 31), ZoneInfo("UTC"))


class _Spot(BaseModel):
    entry: Literal["spot"] = "spot"
    spot: str
    grouping: Annotated[tuple[Literal[-1, 0, 1], ...], Field(min_length=7, max_length=7)]
    archived: bool


class _Fix(BaseModel):
    entry: Literal["fix"] = "fix"
    spot: str
    day: _Day
    description: str
    window_days: Literal[logbook.WINDOWS_DAYS]  # type: ignore[valid-type]


class _Note(BaseModel):
    entry: Literal["note"] = "note"
    day: _Day
    note: str
    left_out: bool


class _Rating(BaseModel):
    entry: Literal["rating"] = "rating"
    id: str = Field(pattern="^[0-9]{1,18}$|^[0-8][0-9]{18}$", coerce_numbers_to_str=True)
    spot: str
    day: _Day
    rating: FiniteFloat


class _Watch(BaseModel):
    """A recording in which nobody passed. Without it, that time would be a gap."""

    entry: Literal["recording"] = "recording"
    spot: str
    fingerprint: str
    name: str
    kind: Literal[KINDS]  # type: ignore[valid-type]
    start_ms: int = Field(ge=-86_400_000, le=_LAST_MS)
    seconds: float = Field(ge=0, le=LONGEST_S)


Entry = Annotated[_Spot | _Fix | _Note | _Rating | _Watch, Field(discriminator="entry")]
_CELL = TypeAdapter(list[Entry])


def cells(
    connection: sa.Connection, first: date, last: date, span_ms: tuple[int, int], rows: int
) -> Iterator[str]:
    """The log of those days, in at most `rows` cells."""
    recordings, visits = schema.recordings, schema.visits

    def of_spots(table: sa.Table, *conditions: sa.ColumnElement[bool]) -> sa.MappingResult:
        query = sa.select(table, schema.spots.c.name.label("spot")).join_from(table, schema.spots)
        return connection.execute(query.where(*conditions).order_by(table.c.id)).mappings()

    unvisited = ~sa.exists().where(visits.c.recording_id == recordings.c.id)
    entries: list[Entry] = [
        *(_Spot(spot=spot.name, **vars(spot)) for spot in spots_in(connection)),
        *(_Fix(**row) for row in of_spots(schema.fixes, schema.fixes.c.day.between(first, last))),
        *(
            _Note(**vars(note))
            for note in logbook.notes_in(connection)
            if first <= note.day <= last
        ),
        *(
            _Rating(**row)
            for row in of_spots(schema.ratings, schema.ratings.c.day.between(first, last))
        ),
        *(
            _Watch(**row)
            for row in of_spots(recordings, unvisited, recordings.c.start_ms.between(*span_ms))
        ),
    ]
    each = ceil(len(entries) / max(rows, 1)) or 1
    return (
        _CELL.dump_json(entries[at : at + each]).decode() for at in range(0, len(entries), each)
    )


def adopt(
    connection: sa.Connection, table: Table, spots_before: list[Spot], days_before: set[date]
) -> list[int]:
    """Add the table's log to the site, and give the recordings that came with it.

    What the site had before stays as it was: its spots' settings, and the notes of its days.
    """
    kept_days = days_before | {note.day for note in logbook.notes_in(connection)}
    in_use = {spot.id for spot in spots_before if not spot.archived}
    archived, ratings, recording_ids = [], [], []
    spot_ids: dict[str, int] = {}

    def spot_id(name: str) -> int:
        if name not in spot_ids:
            spot_ids[name] = find_spot(connection, name) or spot_for(connection, name)
        return spot_ids[name]

    for line, text in table.cells["site_log"][table.cells["site_log"] != ""].items():
        with at_line(table, line):
            for entry in _entries(text):
                match entry:
                    case _Spot():
                        found = find_spot(connection, entry.spot)
                        found = found or spot_for(connection, entry.spot, entry.grouping)
                        archived += [found] * (entry.archived and found not in in_use)
                    case _Fix():
                        logbook.add_fix(connection, **entry.model_dump(exclude={"entry"}))
                    case _Note() if entry.day not in kept_days:
                        note = logbook.DayNote(entry.day, entry.note, entry.left_out)
                        logbook.put_notes(connection, [note])
                    case _Rating():
                        day = entry.day.isoformat()
                        ratings.append((int(entry.id), spot_id(entry.spot), day, entry.rating))
                    case _Watch():
                        fields = entry.model_dump(exclude={"entry", "spot"})
                        source = ImportedRecording(spot_id=spot_id(entry.spot), **fields)
                        recording_ids.append(store_imported(connection, source))
    rated = pd.DataFrame(ratings, columns=["id", "spot_id", "day", "rating"]).drop_duplicates("id")
    insert_rows(connection, schema.ratings, new_rows(connection, schema.ratings, rated))
    spots = schema.spots
    connection.execute(spots.update().where(spots.c.id.in_(archived)).values(archived=True))
    return recording_ids


def _entries(text: str) -> list[Entry]:
    try:
        return _CELL.validate_json(text)
    except ValidationError as error:
        raise UserError("{column} is not as it was exported.", column="site_log") from error
