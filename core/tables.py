"""The one reader of the CSV and XLSX files that users bring.

table = read_table("survey.csv", upload.getvalue(), ["spot", "date", "rating"])
table.cells["spot"]         # text, indexed by each row's line in the file
table.numbers("rating")     # floats, NaN where missing; other text is a UserError
"""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from .csv_text import unguard
from .errors import UserError

# Years of a busy site's visits fit in these, and a laptop's memory holds them.
MAX_MEGABYTES = 300
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_CELLS = 40_000_000
PREVIEW_ROWS = 100  # the header and the separator are looked for in this many rows
CHUNK_ROWS = 20_000  # rows held as Python strings at a time, which take five times the room

MISSING = frozenset(
    {"", "?", "？", "-", "--", "—", "na", "n/a", "nan", "null", "#n/a", "#div/0!", "#value!"}
)
_LOOKS_NUMERIC = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*")
_PLAIN = r"[-+]?(?:\d+{mark}?\d*|{mark}\d+)(?:[eE][-+]?\d+)?"
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+(?:{mark}\d+)?"
_WITH_POINT = f"{_PLAIN}|{_GROUPED}".format(mark=r"\.", group=",")
_WITH_COMMA = f"{_PLAIN}|{_GROUPED}".format(mark=",", group=".")

Row = tuple[int, list[str]]  # its line in the file, and its cells


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` is all text, stripped, "" where empty. Its index is each row's line in the file.

    A workbook's dates arrive as `2026-05-01` or `2026-05-01 10:30:00`.
    """

    name: str
    cells: pd.DataFrame
    separator: str | None  # None for a workbook

    def missing(self, column: str) -> pd.Series:
        """Which cells say that there is no value: empty, `?`, `NA` and the like."""
        return self.cells[column].str.lower().isin(MISSING)

    def numeric(self, column: str) -> pd.Series:
        """Which cells hold a number."""
        return _plain_digits(self.cells[column]).str.fullmatch(f"{_WITH_POINT}|{_WITH_COMMA}")

    def numbers(self, column: str) -> pd.Series:
        """The column as floats, NaN where missing. Any other text is refused by its line."""
        text = _plain_digits(self.cells[column])
        point, comma = text.str.fullmatch(_WITH_POINT), text.str.fullmatch(_WITH_COMMA)
        two_ways = point & comma & text.str.contains("[.,]")
        if two_ways.any() and self._has_decimal_commas(column, two_ways.idxmax()):
            point &= ~two_ways
        comma &= ~point
        text = text.mask(comma, text[comma].str.replace(".", "").str.replace(",", "."))
        values = text.where(point | comma).str.replace("[, ']", "", regex=True).astype(float)
        unread = ~(values.abs() < float("inf")) & ~self.missing(column)
        if unread.any():
            raise UserError(
                "{file}, line {line}: “{value}” in column “{column}” is not a number.",
                **self._where(column, unread.idxmax()),
            )
        return values

    def _has_decimal_commas(self, column: str, line: int) -> bool:
        """Settles `1,234` and `1.234` by the column's other numbers, or else the table's."""
        for cells in (self.cells[column], self.cells.head(PREVIEW_ROWS).stack()):
            text = _plain_digits(cells)
            point, comma = text.str.fullmatch(_WITH_POINT), text.str.fullmatch(_WITH_COMMA)
            if (point != comma).any() and self.separator:
                return bool((comma & ~point).sum() > (point & ~comma).sum())
        if self.separator in (",", None) or not self.cells[column].str.contains(",").any():
            return False
        if self.separator == ";":
            return True
        raise UserError(
            "{file}, line {line}: the comma of “{value}” in column “{column}” may mark decimals "
            "or thousands. Save the table as XLSX.",
            **self._where(column, line),
        )

    def _where(self, column: str, line: int) -> dict[str, object]:
        value = self.cells.at[line, column][:60]
        return {"file": self.name, "line": line, "value": value, "column": column}


def read_table_file(
    path: Path,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> Table:
    """`read_table` for a file on disk."""
    try:
        _check_size(path.name, path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise UserError(
            "The table {file} cannot be opened: {reason}.", file=str(path), reason=error.strerror
        ) from error
    return read_table(path.name, content, required, optional, aliases)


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
    _check_size(name, len(content))
    wanted = {heading_key(column): column for column in (*required, *optional)}
    wanted |= {heading_key(other): column for other, column in (aliases or {}).items()}
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        separator, rows = None, _workbook_rows(name, content, required, wanted)
    else:
        separator, rows = _csv_rows(name, content)
    preview = list(islice(rows, PREVIEW_ROWS))
    if not preview:
        raise UserError("{file} is empty.", file=name)
    at = _wanted_header(preview, wanted) if required else _any_header(name, preview)
    header = [unguard(" ".join(cell.split())) for cell in preview[at][1]]
    _check_shape(name, 0, len(header))
    columns = _wanted_columns(name, header, required, wanted) if required else _all_columns(header)
    body: Iterator[Row] = chain(preview[at + 1 :], rows)
    if separator:
        body = _no_wider_than(name, len(header), body)
    cells = _gather(name, body, columns)
    if not required:
        cells = cells.drop(columns=[c for i, c in columns.items() if _blank(header[i], cells[c])])
    return Table(name, cells, separator)


def heading_key(heading: str) -> str:
    """What two spellings of one heading have in common."""
    return re.sub(r"[\s_-]+", "_", heading.strip()).casefold()


def _csv_rows(name: str, content: bytes) -> tuple[str, Iterator[Row]]:
    text = UnicodeDammit(content, user_encodings=["utf-8", "gb18030"]).unicode_markup or ""
    if "\0" in text:
        raise UserError("{file} is neither a CSV file nor an XLSX workbook.", file=name)
    _check_shape(name, text.count("\n") - PREVIEW_ROWS, 1)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    first = list(islice(lines, PREVIEW_ROWS))
    separator = max("\t;,", key=lambda candidate: _regularity(first, candidate))
    return separator, _parse(name, chain(first, lines), separator)


def _regularity(lines: list[str], separator: str) -> tuple[int, bool]:
    """The right separator gives rows of one width, and leaves the most numbers whole."""
    rows = [re.sub(r'"[^"]*"', "text", line).split(separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    even = max(widths.values(), default=0)
    numbers = sum(bool(_LOOKS_NUMERIC.fullmatch(c)) for row in rows if len(row) > 1 for c in row)
    return even + numbers, not widths and separator == ","


def _parse(name: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    # Strict, because a quotation mark left open would otherwise swallow the rows below it.
    trimmed = (line if '" ' not in line[-4:] else line.rstrip() + "\n" for line in lines)
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            "{file}, line {line}: a quotation mark is out of place, or a cell is far too long.",
            file=name,
            line=line,
        ) from error


def _no_wider_than(name: str, width: int, rows: Iterator[Row]) -> Iterator[Row]:
    """A separator inside an unquoted cell would shift the cells after it into other columns."""
    for line, cells in rows:
        if len(cells) > width and "".join(cells[width:]).strip():
            raise UserError(
                "{file}, line {line} has more cells than the header. Put quotation marks round "
                "text that holds the separator, or save the table as XLSX.",
                file=name,
                line=line,
            )
        yield line, cells


def _workbook_rows(
    name: str, content: bytes, required: Sequence[str], wanted: Mapping[str, str]
) -> Iterator[Row]:
    """The rows of the visible sheet that has the required columns, or else of the largest."""
    try:
        if content.startswith(b"PK"):
            _check_packed_sheets(name, content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise UserError(
            "{file} cannot be read as a workbook: it is damaged, or has a password.", file=name
        ) from error
    sheets = [sheet for sheet in sheets if sheet.height]
    fitting = [
        sheet
        for sheet in sheets
        if required
        and any(
            set(required) <= _recognised(cells, wanted)
            for _, cells in islice(_sheet_rows(sheet), PREVIEW_ROWS)
        )
    ]
    if len(fitting) > 1:
        raise UserError(
            "{file} has these columns on several sheets ({sheets}). Save each as its own file.",
            file=name,
            sheets=", ".join(sheet.name for sheet in fitting),
        )
    if not sheets:
        return iter(())
    return _sheet_rows(max(fitting or sheets, key=lambda sheet: sheet.height * sheet.width))


def _check_packed_sheets(name: str, content: bytes) -> None:
    """A small workbook can unpack to a huge one, and its reader makes room for every cell."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_size(name, sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            with archive.open(part) as xml:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml.read(4096))
            if corner:
                columns = sum((c - 64) * 26**place for place, c in enumerate(corner[1][::-1]))
                if int(corner[2]) * columns > MAX_CELLS:
                    _check_shape(name, int(corner[2]), columns)


def _sheet_rows(sheet: CalamineSheet) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows(), 1):
        cells = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]
        if "".join(cells).strip():
            yield line, cells


def _recognised(cells: list[str], wanted: Mapping[str, str]) -> set[str]:
    return {wanted[key] for key in map(heading_key, cells) if key in wanted}


def _wanted_header(preview: list[Row], wanted: Mapping[str, str]) -> int:
    def fit(at: int) -> tuple[int, int]:
        cells = preview[at][1]
        return len(_recognised(cells, wanted)), -at

    return max(range(len(preview)), key=fit)


def _any_header(name: str, preview: list[Row]) -> int:
    """The fullest row of words above the numbers. Titles and notes are shorter, or set apart."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in preview]
    numbers = [sum(bool(_LOOKS_NUMERIC.fullmatch(c)) for c in cells) for _, cells in preview]
    wide = [at for at, count in enumerate(filled) if count > max(filled) / 2]
    body = next((at for at in wide if all(numbers[at : at + 5])), wide[0])
    above = [at for at in wide if at < body]
    if not above:
        if numbers[body] == filled[body]:
            raise UserError("{file} has no header. Add a row that names the columns.", file=name)
        return body
    # Lines count the empty rows and positions do not, so their difference tells blocks apart.
    return max(above, key=lambda at: (not numbers[at], filled[at], preview[at][0] - at, -at))


def _wanted_columns(
    name: str, header: list[str], required: Sequence[str], wanted: Mapping[str, str]
) -> dict[int, str]:
    columns = {i: wanted[key] for i, key in enumerate(map(heading_key, header)) if key in wanted}
    found = Counter(columns.values())
    if absent := [column for column in required if column not in found]:
        raise UserError(
            "{file} lacks the columns {absent}. Its header reads: {header}",
            file=name,
            absent=", ".join(absent),
            header=", ".join(filter(None, header))[:200],
        )
    column, times = found.most_common(1)[0]
    if times > 1:
        raise UserError("{file} has two columns called “{column}”.", file=name, column=column)
    return columns


def _all_columns(header: list[str]) -> dict[int, str]:
    """Unnamed and repeated headings are told apart by their position."""
    columns: dict[int, str] = {}
    for i, heading in enumerate(header):
        columns[i] = heading
        while not columns[i] or list(columns.values()).count(columns[i]) > 1:
            columns[i] = f"{columns[i]} ({i + 1})".strip()
    return columns


def _blank(heading: str, cells: pd.Series) -> bool:
    return not heading and bool((cells == "").all())


def _gather(name: str, rows: Iterator[Row], columns: dict[int, str]) -> pd.DataFrame:
    chunks, count = [], 0
    while True:
        chunk = list(islice(rows, CHUNK_ROWS))
        count += len(chunk)
        _check_shape(name, count, len(columns))
        lines = pd.Index([line for line, _ in chunk], dtype="int64", name="line")
        texts = {
            column: [cells[i] if i < len(cells) else "" for _, cells in chunk]
            for i, column in columns.items()
        }
        chunks.append(pd.DataFrame(texts, index=lines, dtype="str"))
        if len(chunk) < CHUNK_ROWS:
            break
    cells = pd.concat(chunks)
    for column in cells:
        text = cells[column].str.strip()
        guarded = text.str.startswith("'")
        cells[column] = text.mask(guarded, text[guarded].map(unguard))
    return cells


def _plain_digits(cells: pd.Series) -> pd.Series:
    """Full-width digits, fixed spaces and the minus sign, as their ASCII twins."""
    odd = ~cells.str.isascii()
    return cells.mask(odd, cells[odd].str.normalize("NFKC").str.replace("\u2212", "-"))


def _check_size(name: str, size: int) -> None:
    if size > MAX_MEGABYTES * 1e6:
        raise UserError(
            "{file} holds more than {limit} MB. Split it into several files.",
            file=name,
            limit=MAX_MEGABYTES,
        )


def _check_shape(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise UserError(
            "{file} is too large: a table may have {rows:,} rows, {columns} columns and "
            "{cells:,} cells.",
            file=name,
            rows=MAX_ROWS,
            columns=MAX_COLUMNS,
            cells=MAX_CELLS,
        )
