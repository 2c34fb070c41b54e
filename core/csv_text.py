"""Writes CSV that a spreadsheet opens as it was meant."""

import re

import pandas as pd

# A leading apostrophe keeps such a cell from running as a formula. Cells that already begin with
# one get another, so that reading can undo it exactly.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_text(table: pd.DataFrame, header: bool = True) -> str:
    guarded = table.rename(columns=_guard)
    for column in guarded.select_dtypes(["object", "string", "category"]):
        guarded[column] = guarded[column].map(_guard)
    return guarded.to_csv(index=False, header=header, lineterminator="\n")


def csv_file(table: pd.DataFrame) -> bytes:
    """For files and downloads: the byte-order mark is what makes Excel read Chinese rightly."""
    return csv_text(table).encode("utf-8-sig")


def unguard(cell: str) -> str:
    """The text that was in a cell before it was written."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
