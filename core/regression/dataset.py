"""A table's columns, sorted into numbers, categories, and those that teach nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd

from ..errors import UserError
from ..language import N_, translate
from ..tables import Table, heading_key
from .columns import NAMES_OR_IDS, ROW_COUNT, begins_with_a_date, read_column, why_unusable

MIN_ROWS = 10  # fewer leave nothing to test on, and hardly settle a quadratic
MAX_ROWS = 1_000_000

CAR_LABELS = {
    "Name": N_("Car model"),
    "Miles_per_Gallon": N_("MPG"),
    "Cylinders": N_("Cylinders"),
    "Displacement": N_("Displacement"),
    "Horsepower": N_("Horsepower"),
    "Weight_in_lbs": N_("Weight (lb)"),
    "Acceleration": N_("0–60 mph (s)"),
    "Year": N_("Model year"),
    "Origin": N_("Origin"),
}
_SAME_COLUMN = {"miles_per_gallon": "mpg", "weight_in_lbs": "weight"}
_TOTALS = ("total", "totals", "total:", "grand total", "sum", "合计", "总计")


@dataclass(frozen=True, eq=False)
class Dataset:
    """`values` has float columns and text columns, NaN where missing, indexed by line."""

    name: str
    values: pd.DataFrame
    unusable: Mapping[str, str]  # the reason, by column, for leaving it out of "all features"
    faults: Mapping[str, UserError]  # raised only if that column is used
    has_total_row: bool
    dates: frozenset[str]  # columns of numbers that were dates
    is_cars: bool = False

    def label(self, column: str) -> str:
        return translate(CAR_LABELS[column]) if self.is_cars else column

    def is_number(self, column: str) -> bool:
        return self.values[column].dtype == float

    def find(self, heading: str) -> str | None:
        """The column with that heading, in whatever case."""
        if heading in self.values:
            return heading
        return next((column for column in self.values if _key(column) == _key(heading)), None)

    def column(self, heading: str) -> str:
        if (column := self.find(heading)) is None:
            raise UserError(
                "{file} has no column “{column}”. Its columns are: {columns}",
                file=self.name,
                column=heading[:60],
                columns=", ".join(self.values)[:300],
            )
        return column

    def named_features(self, names: str) -> tuple[str, ...]:
        """Features as typed: `A,B`, a heading that itself holds a comma, or `all`."""
        if self.find(names):
            return (names,)
        if names.strip().casefold() == "all":
            return ()
        return tuple(name.strip() for name in re.split("[,，]", names) if name.strip())

    def usable_features(self, target: str) -> tuple[str, ...]:
        others = [column for column in self.values if column != target]
        usable = [column for column in others if column not in self.unusable]
        # In a table of x = 1, 2, 3... and y, the count is the feature.
        return tuple(usable or [c for c in others if self.unusable[c] == ROW_COUNT])

    def default_target(self) -> str:
        """MPG if it is there, or else the last column of numbers, where targets usually stand."""
        numbers = [column for column in self.values if self.is_number(column)]
        if not numbers:
            raise UserError("{file} has no column of numbers to predict.", file=self.name)
        usable = [column for column in numbers if column not in {*self.unusable, *self.dates}]
        return self.find("mpg") or (usable or numbers)[-1]

    def default_features(self, target: str) -> tuple[str, ...]:
        horsepower = self.find("horsepower")
        return (horsepower,) if horsepower and horsepower != self.find(target) else ()


@cache
def cars() -> Dataset:
    from vega_datasets import local_data

    frame = pd.read_json(local_data.cars.filepath)
    frame["Year"] = frame["Year"].str[:4]
    frame.index += 1
    table = Table("cars", frame.astype("str").fillna(""), ",")
    return replace(from_table(table), is_cars=True)


def from_table(table: Table) -> Dataset:
    if not MIN_ROWS <= len(table.cells) <= MAX_ROWS:
        raise UserError(
            "{file} has {rows:,} rows. The playground needs at least {least}, and takes at most "
            "{most:,}.",
            file=table.name,
            rows=len(table.cells),
            least=MIN_ROWS,
            most=MAX_ROWS,
        )
    has_total_row = _ends_in_a_total(table.cells)
    table = replace(table, cells=table.cells.iloc[: -1 if has_total_row else None])
    values, faults = {}, {}
    for column in table.cells:
        try:
            values[column] = read_column(table, column)
        except UserError as fault:
            values[column] = pd.to_numeric(table.cells[column], errors="coerce").astype(float)
            faults[column] = fault.with_traceback(None)
    reasons = {column: why_unusable(column, series) for column, series in values.items()}
    unusable = {
        column: reason
        for column, reason in reasons.items()
        if reason and (column not in faults or reason == NAMES_OR_IDS)
    }
    dates = frozenset(column for column in values if begins_with_a_date(table.cells[column]))
    return Dataset(table.name, pd.DataFrame(values), unusable, faults, has_total_row, dates)


def _key(heading: str) -> str:
    return _SAME_COLUMN.get(heading_key(heading), heading_key(heading))


def _ends_in_a_total(cells: pd.DataFrame) -> bool:
    return any(
        cell.casefold() in _TOTALS and (cells[column] == cell).sum() == 1
        for column, cell in cells.iloc[-1].items()
    )
