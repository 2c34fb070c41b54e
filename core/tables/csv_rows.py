"""The rows of a CSV file, whatever its separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from bs4 import UnicodeDammit

from ..errors import UserError
from .header import LOOKS_NUMERIC, Row
from .limits import MAX_COLUMNS, MAX_ROW_CHARACTERS, PREVIEW_ROWS, check_shape, no_table

SAMPLE_CHARACTERS = 20_000  # of a line, which is enough to tell its separator by

csv.field_size_limit(MAX_ROW_CHARACTERS)


def csv_rows(name: str, content: bytes) -> tuple[str, int, Iterator[Row]]:
    """The separator, about how many rows there are, and the rows."""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "gb18030"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise no_table(name)
    end = len(text.rstrip(',;\t\r\n "'))  # a spreadsheet may write a million empty rows below
    count = (text.count("\n", 0, end) or text.count("\r", 0, end)) - PREVIEW_ROWS
    check_shape(name, count, 1)
    file = io.TextIOWrapper(
        io.BytesIO(decoded.detector.markup), decoded.original_encoding, "replace", newline=""
    )
    next_line = partial(file.readline, MAX_ROW_CHARACTERS + 1)
    first = [line[:SAMPLE_CHARACTERS] for line in islice(iter(next_line, ""), PREVIEW_ROWS)]
    separator = max("\t;,", key=lambda candidate: _regularity(first, candidate))
    file.seek(0)
    return separator, count, _parse(name, iter(next_line, ""), separator)


def _regularity(lines: list[str], separator: str) -> tuple[int, bool]:
    """The right separator gives rows of one width, and leaves the most numbers whole."""
    rows = [re.sub(r'"[^"]*"', "text", line).split(separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    even = max(widths.values(), default=0)
    numbers = sum(bool(LOOKS_NUMERIC.fullmatch(c)) for row in rows if len(row) > 1 for c in row)
    return even + numbers, not widths and separator == ","


def _parse(name: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    line, length = 1, 0  # of the row being read, which may run over many lines

    def checked() -> Iterator[str]:
        nonlocal length
        for text in lines:
            if (length := length + len(text)) > MAX_ROW_CHARACTERS:
                raise UserError(
                    "{file}, line {line} does not end within {limit:,} characters. A quotation "
                    "mark may be left open.",
                    file=name,
                    line=line,
                    limit=MAX_ROW_CHARACTERS,
                )
            # Spaces after a closing quotation mark at the end of a line are forgiven.
            yield text if '" ' not in text[-4:] else text.rstrip() + "\n"

    # Strict, because a quotation mark left open would otherwise swallow the rows below it.
    reader = csv.reader(checked(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                # Spreadsheets write a separator for every cell that has a colour or a border.
                check_shape(name, 0, len(cells) if any(cells[MAX_COLUMNS:]) else 0)
                cells = cells[:MAX_COLUMNS]
            if "".join(cells).strip():
                yield line, cells
            line, length = reader.line_num + 1, 0
    except csv.Error as error:
        raise UserError(
            "{file}, line {line}: a quotation mark is out of place.",
            file=name,
            line=line,
        ) from error


def no_wider_than(name: str, width: int, rows: Iterator[Row]) -> Iterator[Row]:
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
