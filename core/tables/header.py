"""Finds the header among the first rows, and the columns in it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ..errors import UserError

LOOKS_NUMERIC = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*")

Row = tuple[int, list[str]]  # its line in the file, and its cells


def heading_key(heading: str) -> str:
    """What two spellings of one heading have in common."""
    return re.sub(r"[\s_-]+", "_", heading.strip()).casefold()


def recognised(cells: list[str], wanted: Mapping[str, str]) -> set[str]:
    return {wanted[key] for key in map(heading_key, cells) if key in wanted}


def wanted_header(preview: list[Row], wanted: Mapping[str, str]) -> int:
    def fit(at: int) -> tuple[int, int]:
        cells = preview[at][1]
        return len(recognised(cells, wanted)), -at

    return max(range(len(preview)), key=fit)


def any_header(name: str, preview: list[Row]) -> int:
    """The fullest row of words above the numbers. Titles and notes are shorter, or set apart."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in preview]
    numbers = [sum(bool(LOOKS_NUMERIC.fullmatch(c)) for c in cells) for _, cells in preview]
    wide = [at for at, count in enumerate(filled) if count > max(filled) / 2]
    body = next((at for at in wide if all(numbers[at : at + 5])), wide[0])
    above = [at for at in wide if at < body]
    if not above:
        figures = [cell.strip() for cell in preview[body][1] if LOOKS_NUMERIC.fullmatch(cell)]
        # Years may head columns. Measurements with decimals are a first row of data.
        if len(figures) == filled[body] or not all(map(str.isdigit, figures)):
            raise UserError("{file} has no header. Add a row that names the columns.", file=name)
        return body
    # Lines count the empty rows and positions do not, so their difference tells blocks apart.
    return max(above, key=lambda at: (not numbers[at], filled[at], preview[at][0] - at, -at))


def wanted_columns(
    name: str, header: list[str], required: Sequence[str], wanted: Mapping[str, str]
) -> dict[int, str]:
    columns = {i: wanted[key] for i, key in enumerate(map(heading_key, header)) if key in wanted}
    # Beside a column called "date", one called "day" is something else.
    exact = {i: c for i, c in columns.items() if heading_key(header[i]) == heading_key(c)}
    columns = {i: c for i, c in columns.items() if i in exact or c not in exact.values()}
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


def all_columns(header: list[str]) -> dict[int, str]:
    """Unnamed and repeated headings are told apart by their position."""
    columns: dict[int, str] = {}
    for i, heading in enumerate(header):
        columns[i] = heading
        while not columns[i] or list(columns.values()).count(columns[i]) > 1:
            columns[i] = f"{columns[i]} ({i + 1})".strip()
    return columns
