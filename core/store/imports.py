"""Visits, fixes and survey ratings from users' tables. A file is stored whole or not at all."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import pandas as pd
import sqlalchemy as sa

from ..errors import UserError
from ..language import _
from ..tables import Table
from ..visits import ModelProfile
from . import schema, tallies
from .database import writing
from .exports import HEADERS
from .import_rows import at_line, days, insert_rows, new_rows, row_ids, spot_names
from .import_visits import import_visits
from .logbook import WINDOWS_DAYS, add_fix
from .spots import one_line, spot_for

Kind = Literal["visits", "fixes", "survey"]

REQUIRED: dict[Kind, tuple[str, ...]] = {
    "visits": ("spot", "start", "expression"),
    "fixes": ("spot", "date", "description"),
    "survey": ("spot", "date", "rating"),
}
_HEADINGS = {
    "spot": ("景点", "景点名称", "点位", "地点", "location"),
    "start": ("开始时间", "时间", "time", "timestamp"),
    "expression": ("表情", "情绪", "emotion"),
    "date": ("日期", "day"),
    "description": ("改进措施", "措施", "说明", "描述", "what was done"),
    "rating": ("评分", "满意度", "score"),
}


@dataclass(frozen=True)
class Imported:
    added: int
    known: int  # rows that were there already

    def __str__(self) -> str:
        return _(
            "Rows added: {added:,}. Already there: {known:,}.", added=self.added, known=self.known
        )


def import_table(
    engine: sa.Engine, kind: Kind, read: Callable[..., Table], own_model: Callable[[], ModelProfile]
) -> Imported:
    """`read` is one of the table readers, given its file. `own_model` is asked only if rows name a
    model without giving its response, since they may have been read by this installation."""
    aliases = {other: column for column in REQUIRED[kind] for other in _HEADINGS[column]}
    table = read(REQUIRED[kind], HEADERS.get(kind, ()), aliases)
    if table.cells.empty:
        return Imported(0, 0)
    importers: dict[Kind, Callable[[sa.Connection, Table], int]] = {
        "visits": partial(import_visits, own_model=own_model),
        "fixes": _fixes,
        "survey": _survey,
    }
    with writing(engine) as connection:
        added = importers[kind](connection, table)
    return Imported(added, len(table.cells) - added)


def _fixes(connection: sa.Connection, table: Table) -> int:
    spots, dates = spot_names(table), days(table, tallies.zone_of(connection))
    windows = table.numbers("window_days").dropna() if "window_days" in table.cells else {}
    added = 0
    for line, description in table.cells["description"].items():
        with at_line(table, line):
            if not one_line(description):
                raise UserError("Say what was done.")
            window = windows.get(line, WINDOWS_DAYS[0])
            if window not in WINDOWS_DAYS:
                raise UserError("window_days must be one of {allowed}.", allowed=WINDOWS_DAYS)
            added += add_fix(connection, spots[line], dates[line], description, int(window))
    return added


def _survey(connection: sa.Connection, table: Table) -> int:
    table.require("rating")
    rows = pd.DataFrame(
        {
            "spot": spot_names(table),
            "day": days(table, tallies.zone_of(connection)),
            "rating": table.numbers("rating"),
        }
    )
    rows["id"] = row_ids(rows.assign(spot=rows["spot"].str.casefold()))
    rows = new_rows(connection, schema.ratings, rows)
    rows["spot_id"] = rows["spot"].map({n: spot_for(connection, n) for n in rows["spot"].unique()})
    insert_rows(connection, schema.ratings, rows.astype({"day": str}))
    return len(rows)
