"""The rows of a CSV file, whatever its separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from bs4 import UnicodeDammit

from ..errors import UserError
from .header import LOOKS_NUMERIC, Row
from .limits import MAX_MEGABYTES, PREVIEW_ROWS, check_shape

# An export of few visits and many ratings has cells beyond the reader's usual limit.
csv.field_size_limit(MAX_MEGABYTES * 10**6)


def csv_rows(name: str, content: bytes) -> tuple[str, Iterator[Row]]:
    text = UnicodeDammit(content, user_encodings=["utf-8", "gb18030"]).unicode_markup or ""
    if "\0" in text:
        raise UserError("{file} is neither a CSV file nor an XLSX workbook.", file=name)
    check_shape(name, text.count("\n") - PREVIEW_ROWS, 1)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    first = list(islice(lines, PREVIEW_ROWS))
    separator = max("\t;,", key=lambda candidate: _regularity(first, candidate))
    return separator, _parse(name, chain(first, lines), separator)


def _regularity(lines: list[str], separator: str) -> tuple[int, bool]:
    """The right separator gives rows of one width, and leaves the most numbers whole."""
    rows = [re.sub(r'"[^"]*"', "text", line).split(separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    even = max(widths.values(), default=0)
    numbers = sum(bool(LOOKS_NUMERIC.fullmatch(c)) for row in rows if len(row) > 1 for c in row)
    return even + numbers, not widths and separator == ","


def _parse(name: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    # Strict, because a quotation mark left open would otherwise swallow the rows below it.
    # Spaces after a closing one at the end of a line are forgiven.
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
