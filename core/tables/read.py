"""From a file's bytes to a table."""

import codecs
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from ..csv_text import unguard
from ..errors import UserError
from .csv_rows import csv_rows, no_wider_than
from .dates import with_plain_dates
from .files import content_of
from .header import (
    Row,
    all_columns,
    any_header,
    heading_key,
    wanted_columns,
    wanted_header,
)
from .limits import CHUNK_CELLS, PREVIEW_ROWS, check_shape, check_size
from .table import Table
from .workbook_rows import workbook_rows


def read_table_file(
    path: Path,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> Table:
    """`read_table` for a file on disk, which may be packed."""
    return read_table(path.name, content_of(path), required, optional, aliases)


def read_table(
    name: str,
    content: bytes,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> Table:
    """Read a CSV or workbook, whatever its separator, title rows or empty rows.

    With `required`, the table has those columns and such of `optional` as the file has, matched
    whatever their case and named as asked. `aliases` maps other headings to those names, such as
    `{"景点": "spot"}`. Without `required`, it has every column. A header alone gives no rows.
    """
    check_size(name, len(content))
    if content in (b"", codecs.BOM_UTF8):
        raise UserError("{file} is empty.", file=name)
    wanted = {heading_key(column): column for column in (*required, *optional)}
    wanted |= {heading_key(other): column for other, column in (aliases or {}).items()}
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        separator, count, rows = None, 0, workbook_rows(name, content, required, wanted)
    else:
        separator, count, rows = csv_rows(name, content)
    preview = list(islice(rows, PREVIEW_ROWS))
    if not preview:
        raise UserError("{file} is empty.", file=name)
    at = wanted_header(preview, wanted) if required else any_header(name, preview)
    header = [unguard(" ".join(cell.split())) for cell in preview[at][1]]
    check_shape(name, 0, len(header))
    columns = wanted_columns(name, header, required, wanted) if required else all_columns(header)
    check_shape(name, count, len(columns))
    body: Iterator[Row] = chain(preview[at + 1 :], rows)
    if separator:
        body = no_wider_than(name, len(header), body)
    cells = _gather(name, body, columns, CHUNK_CELLS // len(header))
    if required:
        return Table(name, cells, separator)
    cells = cells.drop(columns=[c for i, c in columns.items() if _blank(header[i], cells[c])])
    return with_plain_dates(Table(name, cells, separator))


def _blank(heading: str, cells: pd.Series) -> bool:
    return not heading and bool((cells == "").all())


def _gather(
    name: str, rows: Iterator[Row], columns: dict[int, str], chunk_rows: int
) -> pd.DataFrame:
    chunks, count = [], 0
    while True:
        chunk = list(islice(rows, chunk_rows))
        count += len(chunk)
        check_shape(name, count, len(columns))
        lines = pd.Index([line for line, _ in chunk], dtype="int64", name="line")
        texts = {
            column: [cells[i] if i < len(cells) else "" for _, cells in chunk]
            for i, column in columns.items()
        }
        chunks.append(pd.DataFrame(texts, index=lines, dtype="str"))
        if len(chunk) < chunk_rows:
            break
    cells = pd.concat(chunks)
    for column in cells:
        text = cells[column].str.strip()
        guarded = text.str.startswith("'")
        cells[column] = text.mask(guarded, text[guarded].map(unguard))
    return cells
