"""What a table may be, and how large."""

from ..errors import UserError

# Years of a busy site's visits fit in these, as does FER2013, and a laptop's memory holds them.
MAX_MEGABYTES = 320
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_CELLS = 40_000_000
MAX_ROW_CHARACTERS = 10_000_000  # an export of few visits keeps all its ratings in a few cells
PREVIEW_ROWS = 100  # the header and the separator are looked for in this many rows
CHUNK_CELLS = 200_000  # held as Python strings at a time, which take five times the room


def check_size(name: str, size: int) -> None:
    if size > MAX_MEGABYTES * 1e6:
        raise UserError(
            "{file} holds more than {limit} MB. Split it into several files.",
            file=name,
            limit=MAX_MEGABYTES,
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise UserError(
            "{file} is too large: a table may have {rows:,} rows, {columns} columns and "
            "{cells:,} cells.",
            file=name,
            rows=MAX_ROWS,
            columns=MAX_COLUMNS,
            cells=MAX_CELLS,
        )


def no_table(name: str) -> UserError:
    return UserError("{file} is neither a CSV file nor an XLSX workbook.", file=name)
