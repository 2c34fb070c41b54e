"""What every import does with its rows: name bad ones by line, and store each only once."""

from collections.abc import Iterator
from contextlib import contextmanager
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import sqlalchemy as sa

from ..errors import UserError
from ..tables import Table
from ..tables.dates import instants
from .database import digest, insert_plain
from .spots import clean_spot_name

# Well inside both databases' limits on the parameters of one statement.
_CHUNK_ROWS = 10_000


@contextmanager
def at_line(table: Table, line: object) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(
            "{file}, line {line}: {problem}", file=table.name, line=line, problem=error
        ) from error


def spot_names(table: Table) -> pd.Series:
    """Each row's spot, in the spelling that the file uses first."""
    spellings: dict[str, str] = {}
    names = {}
    for line, text in table.cells["spot"].drop_duplicates().items():
        with at_line(table, line):
            name = clean_spot_name(text)
        names[text] = spellings.setdefault(name.casefold(), name)
    return table.cells["spot"].map(names)


def days(table: Table, zone: ZoneInfo) -> pd.Series:
    return instants(table, "date", zone).dt.date


def amounts(table: Table, column: str, most: float) -> pd.Series:
    if table.missing(column).all():
        return pd.Series(np.nan, table.cells.index)
    values = table.numbers(column)
    if (wrong := (values < 0) | (values > most)).any():
        raise UserError(
            "{file}, line {line}: “{value}” in column “{column}” must lie between 0 and {most:,}.",
            most=most,
            **table.where(column, wrong),
        )
    return values


def milliseconds(table: Table, column: str, zone: ZoneInfo) -> pd.Series:
    return instants(table, column, zone).dt.as_unit("ms").astype("int64")


def row_ids(contents: pd.DataFrame) -> pd.Series:
    """Alike rows are numbered: within a file they all count, and a file that overlaps adds none."""
    columns = (contents[column].tolist() for column in contents)
    ids = pd.Series([digest(*row) for row in zip(*columns, strict=True)], contents.index, "int64")
    return ids + ids.groupby(ids).cumcount()


def new_rows(connection: sa.Connection, table: sa.Table, rows: pd.DataFrame) -> pd.DataFrame:
    ids = sorted(rows["id"].tolist())
    known: list[int] = []
    query = sa.select(table.c.id).where(table.c.id.in_(sa.bindparam("ids", expanding=True)))
    for at in range(0, len(ids), _CHUNK_ROWS):
        known += connection.scalars(query, {"ids": ids[at : at + _CHUNK_ROWS]}).all()
    return rows[~rows["id"].isin(known)]


def insert_rows(connection: sa.Connection, table: sa.Table, rows: pd.DataFrame) -> None:
    rows = rows.sort_values("id")
    for at in range(0, len(rows), _CHUNK_ROWS):
        chunk = rows.iloc[at : at + _CHUNK_ROWS][table.c.keys()].astype(object)
        insert_plain(connection, table, chunk.where(chunk.notna(), None).to_numpy().tolist())
