"""Visits from a table: what `exports` writes, or as little as a spot, a start and an expression."""

import json
from collections.abc import Callable
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
import sqlalchemy as sa

from ..errors import UserError
from ..labels import EXPRESSIONS, LABELS, UNREADABLE
from ..language import LANGUAGES, speaking, translate
from ..tables import Table
from ..visits import ModelProfile
from . import schema, tallies
from .database import digest
from .dates import instants, where
from .exports import COLUMNS, SOURCE_COLUMNS
from .import_rows import at_line, insert_rows, new_rows, row_ids, spot_names
from .logbook import DayNote, put_notes
from .recordings import find_recording, recount_recordings, remember_model
from .spots import DEFAULT_GROUPING, LONGEST_NAME, one_line, spot_for

# As FER+ and other expression libraries spell them.
_NOUNS = {"anger": "angry", "happiness": "happy", "sadness": "sad", "surprised": "surprise"}
# Seven probabilities rounded to two decimals can miss 1 by this much.
_ROUNDING = 0.04
# A year: longer than any camera runs, and short enough to recount.
_LONGEST_S = 366 * 86_400
_MOST_READINGS = 10**9
# A model whose response is nearer to singular than this tells two expressions apart by noise alone.
_WORST_CONDITION = 1000
_KINDS = ("photo", "video", "webcam", "camera", "import")


def import_visits(
    connection: sa.Connection, table: Table, own_model: Callable[[], ModelProfile]
) -> int:
    absent = [column for column in COLUMNS if column not in table.cells]
    table = Table(table.name, table.cells.assign(**dict.fromkeys(absent, "")), table.separator)
    fresh = not connection.execute(sa.select(schema.recordings).limit(1)).first()
    if fresh:
        _adopt_site(connection, table)
    zone = tallies.zone_of(connection)
    rows = _visits(table, zone)
    for model in _models(table):
        remember_model(connection, model)
    known = connection.scalars(sa.select(schema.models.c.identity))
    unknown = set(rows["model"].unique()) - {schema.NO_MODEL, *known}
    if unknown and (model := own_model()).identity in unknown:
        remember_model(connection, model)
    rows = new_rows(connection, schema.visits, rows)
    rows["spot_id"] = rows["spot"].map(_spot_ids(connection, table, rows))
    rows["recording_id"] = _recording_ids(connection, table, rows, zone)
    insert_rows(connection, schema.visits, rows)
    touched = set(rows["recording_id"].unique().tolist())
    stored = connection.execute(sa.select(schema.recordings))
    recount_recordings(connection, [row for row in stored if row.id in touched])
    if fresh:
        _adopt_notes_and_archive(connection, table, rows, zone)
    return len(rows)


def _visits(table: Table, zone: ZoneInfo) -> pd.DataFrame:
    expression = _expressions(table)
    readable = expression != UNREADABLE
    probabilities, given = _probabilities(table, expression)
    models = table.cells["model"].where(given | ~readable, schema.NO_MODEL)
    rows = pd.DataFrame(
        {
            "spot": spot_names(table),
            "start_ms": _milliseconds(table, "start", zone),
            "expression": expression,
            "seconds": _amounts(table, "seconds", _LONGEST_S).fillna(0),
            "readable": _amounts(table, "readable", _MOST_READINGS).fillna(readable * 1),
            "unreadable": _amounts(table, "unreadable", _MOST_READINGS).fillna(~readable * 1),
            # A bare label is not the model's output, so its correction does not apply.
            "model": models.map({model: one_line(model) for model in models.unique()}),
        }
    ).astype({"readable": "int64", "unreadable": "int64"})
    # Another program's ids may begin again at 1 in every file, so they only help tell rows apart.
    ids = table.cells["id"].str.lower()
    ours = ids.str.fullmatch("v[0-4][0-9a-f]{15}") & ~ids.duplicated()
    contents = rows.loc[~ours, ["start_ms", "expression"]]
    contents = contents.assign(spot=rows["spot"][~ours].str.casefold(), id=ids[~ours])
    own_ids = pd.Series([int(text[1:], 16) for text in ids[ours]], ids.index[ours], "int64")
    return rows.join(probabilities).assign(id=pd.concat([own_ids, row_ids(contents)]))


def _expressions(table: Table) -> pd.Series:
    spellings = dict(_NOUNS)
    for code in LANGUAGES:
        with speaking(code):
            spellings |= {translate(label): label for label in LABELS}
    found = table.cells["expression"].str.lower().map(spellings)
    if found.isna().any():
        raise UserError(
            "{file}, line {line}: “{value}” is not one of these expressions: {known}.",
            known=", ".join(LABELS),
            **where(table, "expression", found.isna()),
        )
    return found


def _probabilities(table: Table, expression: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Each readable visit's seven probabilities, and which visits gave their own."""
    stated = pd.DataFrame({name: _amounts(table, name, 1) for name in EXPRESSIONS})
    readable = expression != UNREADABLE
    given, total = stated.notna().any(axis=1) & readable, stated.sum(axis=1, skipna=False)
    if (wrong := given & ~((total - 1).abs() <= _ROUNDING)).any():
        raise UserError(
            "{file}, line {line}: give all seven probabilities, adding up to 1, or none.",
            file=table.name,
            line=wrong.idxmax(),
        )
    stated = stated.div(total.where((total - 1).abs() > 1e-4, 1), axis=0)
    certain = pd.DataFrame({name: (expression == name) * 1.0 for name in EXPRESSIONS})
    return stated.where(given, certain, axis=0).where(readable, axis=0), given


def _amounts(table: Table, column: str, most: float) -> pd.Series:
    if table.missing(column).all():
        return pd.Series(np.nan, table.cells.index)
    values = table.numbers(column)
    if (wrong := (values < 0) | (values > most)).any():
        raise UserError(
            "{file}, line {line}: “{value}” in column “{column}” must lie between 0 and {most:,}.",
            column=column,
            most=most,
            **where(table, column, wrong),
        )
    return values


def _milliseconds(table: Table, column: str, zone: ZoneInfo) -> pd.Series:
    return instants(table, column, zone).dt.as_unit("ms").astype("int64")


def _models(table: Table) -> list[ModelProfile]:
    models = []
    stated = table.cells.loc[table.cells["model_response"] != "", ["model", "model_response"]]
    for line, identity, text in stated.drop_duplicates("model").itertuples():
        try:
            response = np.array(json.loads(text), float).reshape(7, 7)
            usable = (abs(response) <= 1).all() and np.linalg.cond(response) < _WORST_CONDITION
        except (ValueError, TypeError):
            usable = False
        if not usable or not one_line(identity):
            raise UserError(
                "{file}, line {line}: model_response is not as it was exported.",
                file=table.name,
                line=line,
            )
        models.append(ModelProfile(one_line(identity), tuple(map(tuple, response))))
    return models


def _spot_ids(connection: sa.Connection, table: Table, rows: pd.DataFrame) -> dict[str, int]:
    """A spot that the import makes gets the file's grouping. The others keep theirs."""
    ids = {}
    for line, name in rows["spot"].drop_duplicates().items():
        good, bad = (
            table.cells.at[line, side].lower().split() for side in ("positive", "negative")
        )
        grouping = [(expression in good) - (expression in bad) for expression in EXPRESSIONS]
        ids[name] = spot_for(connection, name, grouping if any(grouping) else DEFAULT_GROUPING)
    return ids


def _recording_ids(
    connection: sa.Connection, table: Table, rows: pd.DataFrame, zone: ZoneInfo
) -> pd.Series:
    """Visits rejoin the recording that they name, unless they have been edited out of it."""
    ids = pd.Series(0, rows.index)
    cells = table.cells.loc[rows.index, list(SOURCE_COLUMNS)]
    cells = cells[(cells != "").all(axis=1) & cells["source_kind"].isin(_KINDS)]
    if len(cells):
        sources = Table(table.name, cells.drop_duplicates("source_id"), table.separator)
        starts = _milliseconds(sources, "source_start", zone)
        lengths = _amounts(sources, "source_seconds", 200 * _LONGEST_S).fillna(0)
        lines = cells.groupby("source_id").groups
        for line, name, kind, fingerprint, *_ in sources.cells.itertuples():
            own = rows.loc[lines[fingerprint], ["spot_id", "start_ms"]]
            spot_id, start_ms, seconds = (
                int(own["spot_id"].iat[0]),
                int(starts[line]),
                lengths[line],
            )
            inside = own["start_ms"].between(start_ms, start_ms + round(seconds * 1000))
            if (inside & (own["spot_id"] == spot_id)).all() and (
                kind == "import" or seconds <= _LONGEST_S
            ):
                source = one_line(fingerprint), one_line(name), kind, spot_id, start_ms, seconds
                ids[own.index] = _recording(connection, *source)
    for spot_id, own in rows[ids == 0].groupby("spot_id"):
        first, last = int(own["start_ms"].min()), int(own["start_ms"].max())
        fingerprint = f"import-{digest(sorted(own['id'].tolist())):016x}"
        source = (
            fingerprint,
            one_line(table.name),
            "import",
            int(spot_id),
            first,
            (last - first) / 1000,
        )
        ids[own.index] = _recording(connection, *source)
    return ids


def _recording(
    connection: sa.Connection,
    fingerprint: str,
    name: str,
    kind: str,
    spot_id: int,
    start_ms: int,
    seconds: float,
) -> int:
    """Its id; 0 if it is here already, but at another spot or time."""
    table = schema.recordings
    if stored := find_recording(connection, fingerprint):
        if (stored.spot_id, stored.start_ms) != (spot_id, start_ms):
            return 0
        longer = table.update().values(seconds=float(max(stored.seconds, seconds)))
        connection.execute(longer.where(table.c.id == stored.id))
        return stored.id
    values = {"fingerprint": fingerprint, "name": name, "kind": kind, "spot_id": spot_id}
    insert = table.insert().values(start_ms=start_ms, seconds=float(seconds), **values)
    return connection.execute(insert.returning(table.c.id)).scalar_one()


def _adopt_site(connection: sa.Connection, table: Table) -> None:
    """A site with no data takes the exporting site's name and zone, unless it has its own."""
    site, first = schema.site, table.cells.iloc[0]
    name = one_line(first["site"])[:LONGEST_NAME]
    connection.execute(site.update().where(site.c.name == "").values(name=name))
    if first["time_zone"] and first["time_zone"] in available_timezones():
        unset = site.update().where(site.c.zone.is_(None))
        connection.execute(unset.values(zone=first["time_zone"]))


def _adopt_notes_and_archive(
    connection: sa.Connection, table: Table, rows: pd.DataFrame, zone: ZoneInfo
) -> None:
    notes = table.cells[["day_note", "day_left_out"]]
    notes = notes[(notes != "").any(axis=1)]
    days = pd.to_datetime(rows["start_ms"][notes.index], unit="ms", utc=True).dt.tz_convert(zone)
    for line, day in days.dt.date.drop_duplicates().items():
        with at_line(table, line):
            note, left_out = notes.loc[line]
            put_notes(connection, [DayNote(day, note, left_out.lower() == "yes")])
    archived = rows["spot_id"][table.cells["archived"].str.lower() == "yes"].unique().tolist()
    spots = schema.spots
    connection.execute(spots.update().where(spots.c.id.in_(archived)).values(archived=True))
