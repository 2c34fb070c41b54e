"""Visits from a table: what `exports` writes, or as little as a spot, a start and an expression."""

import json
from collections.abc import Callable
from unicodedata import normalize
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
import sqlalchemy as sa

from ..errors import UserError
from ..labels import EXPRESSIONS, LABELS, UNREADABLE
from ..language import LANGUAGES, speaking, translate
from ..tables import Table
from ..visits import ModelProfile
from . import schema, site_log, tallies
from .exports import COLUMNS
from .import_recordings import LONGEST_S, recording_ids
from .import_rows import amounts, at_line, insert_rows, milliseconds, new_rows, row_ids, spot_names
from .recordings import recount_recordings, remember_model
from .spots import DEFAULT_GROUPING, LONGEST_NAME, one_line, spot_for, spots_in

# As FER+ and other expression libraries spell them.
_NOUNS = {"anger": "angry", "happiness": "happy", "sadness": "sad", "surprised": "surprise"}
# Seven probabilities rounded to two decimals can miss 1 by this much.
_ROUNDING = 0.04
_MOST_READINGS = 10**9
# A model whose response is nearer to singular than this tells two expressions apart by noise alone.
_WORST_CONDITION = 1000


def import_visits(
    connection: sa.Connection, table: Table, own_model: Callable[[], ModelProfile]
) -> int:
    absent = [column for column in COLUMNS if column not in table.cells]
    table = Table(table.name, table.cells.assign(**dict.fromkeys(absent, "")), table.separator)
    spots_before = spots_in(connection)
    days_before = set(connection.scalars(sa.select(schema.tallies.c.day).distinct()))
    if not days_before:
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
    rows["recording_id"] = recording_ids(connection, table, rows, zone)
    insert_rows(connection, schema.visits, rows)
    touched = set(rows["recording_id"].unique().tolist())
    if len(rows):
        touched.update(site_log.adopt(connection, table, spots_before, days_before))
    stored = connection.execute(sa.select(schema.recordings))
    recount_recordings(connection, [row for row in stored if row.id in touched])
    return len(rows)


def _visits(table: Table, zone: ZoneInfo) -> pd.DataFrame:
    expression = _expressions(table)
    readable = expression != UNREADABLE
    probabilities, given = _probabilities(table, expression)
    models = table.cells["model"].where(given | ~readable, schema.NO_MODEL)
    rows = pd.DataFrame(
        {
            "spot": spot_names(table),
            "start_ms": milliseconds(table, "start", zone),
            "expression": expression,
            "seconds": amounts(table, "seconds", LONGEST_S).fillna(0),
            "readable": amounts(table, "readable", _MOST_READINGS).fillna(readable * 1),
            "unreadable": amounts(table, "unreadable", _MOST_READINGS).fillna(~readable * 1),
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
    table.require("expression")
    spellings = dict(_NOUNS)
    for code in LANGUAGES:
        with speaking(code):
            spellings |= {translate(label): label for label in LABELS}
    typed = table.cells["expression"]
    plain = {text: normalize("NFKC", text).lower().rstrip(".。") for text in typed.unique()}
    found = typed.map(plain).map(spellings)
    if found.isna().any():
        raise UserError(
            "{file}, line {line}: “{value}” is not one of these expressions: {known}.",
            known=", ".join(LABELS),
            **table.where("expression", found.isna()),
        )
    return found


def _probabilities(table: Table, expression: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Each readable visit's seven probabilities, and which visits gave their own."""
    stated = pd.DataFrame({name: amounts(table, name, 1) for name in EXPRESSIONS})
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
            with at_line(table, line):
                raise UserError("{column} is not as it was exported.", column="model_response")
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


def _adopt_site(connection: sa.Connection, table: Table) -> None:
    """A site with no data takes the exporting site's name and zone, unless it has its own."""
    site, first = schema.site, table.cells.iloc[0]
    name = one_line(first["site"])[:LONGEST_NAME]
    connection.execute(site.update().where(site.c.name == "").values(name=name))
    if first["time_zone"] and first["time_zone"] in available_timezones():
        unset = site.update().where(site.c.zone.is_(None))
        connection.execute(unset.values(zone=first["time_zone"]))
