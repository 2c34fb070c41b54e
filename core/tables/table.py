"""A table's cells, and the numbers that they spell."""

from dataclasses import dataclass

import pandas as pd

from ..errors import UserError
from .limits import PREVIEW_ROWS

MISSING = frozenset(
    {"", "?", "？", "-", "--", "—", "na", "n/a", "nan", "null", "#n/a", "#div/0!", "#value!"}
)
_PLAIN = r"[-+]?(?:\d+{mark}?\d*|{mark}\d+)(?:[eE][-+]?\d+)?"
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+(?:{mark}\d+)?"
_WITH_POINT = f"{_PLAIN}|{_GROUPED}".format(mark=r"\.", group=",")
_WITH_COMMA = f"{_PLAIN}|{_GROUPED}".format(mark=",", group=".")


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

    def require(self, column: str) -> None:
        """Refuse the first row that has no value here."""
        if (missing := self.missing(column)).any():
            raise UserError(
                "{file}, line {line} has no value in column “{column}”.",
                **self.where(column, missing),
            )

    def numeric(self, column: str) -> pd.Series:
        """Which cells hold a number."""
        return _plain_digits(self.cells[column]).str.fullmatch(f"{_WITH_POINT}|{_WITH_COMMA}")

    def numbers(self, column: str) -> pd.Series:
        """The column as floats, NaN where missing. Any other text is refused by its line."""
        text = _plain_digits(self.cells[column])
        point, comma = text.str.fullmatch(_WITH_POINT), text.str.fullmatch(_WITH_COMMA)
        two_ways = point & comma & text.str.contains("[.,]")
        if two_ways.any() and self._has_decimal_commas(column, two_ways):
            point &= ~two_ways
        comma &= ~point
        text = text.mask(comma, text[comma].str.replace(".", "").str.replace(",", "."))
        values = text.where(point | comma).str.replace("[, ']", "", regex=True).astype(float)
        unread = ~(values.abs() < float("inf")) & ~self.missing(column)
        if unread.any():
            raise UserError(
                "{file}, line {line}: “{value}” in column “{column}” is not a number.",
                **self.where(column, unread),
            )
        return values

    def _has_decimal_commas(self, column: str, two_ways: pd.Series) -> bool:
        """Settles `1,234` and `1.234` by the column's other numbers, or else the table's."""
        for cells in (self.cells[column], self.cells.head(PREVIEW_ROWS).stack()):
            text = _plain_digits(cells)
            point, comma = text.str.fullmatch(_WITH_POINT), text.str.fullmatch(_WITH_COMMA)
            # A workbook's real numbers always have points, and say nothing of its typed ones.
            points = (point & ~comma).sum() if self.separator else 0
            if (commas := (comma & ~point).sum()) or points:
                return bool(commas > points)
        if self.separator in (",", None) or not self.cells[column].str.contains(",").any():
            return False
        if self.separator == ";":
            return True
        raise UserError(
            "{file}, line {line}: the comma of “{value}” in column “{column}” may mark decimals "
            "or thousands. Save the table as XLSX.",
            **self.where(column, two_ways),
        )

    def where(self, column: str, bad: pd.Series) -> dict[str, object]:
        """The fields of a message about the first bad cell."""
        line = bad.idxmax()
        value = self.cells.at[line, column][:60]
        return {"file": self.name, "line": line, "value": value, "column": column}


def _plain_digits(cells: pd.Series) -> pd.Series:
    """Full-width digits, fixed spaces and accountants' negatives, in their plain form."""
    odd = ~cells.str.isascii() | cells.str.endswith((")", "-"))
    plain = cells[odd].str.normalize("NFKC").str.replace("\u2212", "-")
    for negative in (r"^\((\d[\d.,]*)\)$", r"^(\d[\d.,]*)-$"):
        plain = plain.str.replace(negative, r"-\1", regex=True)
    return cells.mask(odd, plain)
