"""A table's columns, sorted into numbers, categories, and those that teach nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from unicodedata import normalize

import pandas as pd

from ..errors import UserError
from ..language import N_, translate
from ..tables import Table, heading_key

MIN_ROWS = 10  # fewer leave nothing to test on, and hardly settle a quadratic
MAX_ROWS = 1_000_000
MAX_CATEGORIES = 100  # each is an input of the network
NUMERIC_SHARE = 0.9  # with this share of numbers, the rest of a column are slips and not labels
MOST_NUMBERED_LABELS = 10
MAX_MAGNITUDE = 1e18  # squares of larger numbers overflow the network's 32-bit floats
YEARS = (1800, 2200)  # consecutive numbers in this range are years, not a row count

NAMES_OR_IDS = N_("names or ids")
ROW_COUNT = N_("counts the rows")
MANY_VALUES = N_("too many different texts")
CONSTANT = N_("the same in every row")
MOSTLY_EMPTY = N_("mostly empty")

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
_ID_HEADING = re.compile(r"(?i:(^|[\W_])(id|uuid))$|[a-z]I[Dd]$|编号$|序号$")
_SERIAL_HEADING = re.compile(r"(?i)(^|[\W_])(index|no\.?|nr|number|code|key|serial)$|[号码#]$")
_TOTALS = ("total", "totals", "total:", "grand total", "sum", "合计", "总计")
_UNIT = re.compile(r"(?P<before>[$€£¥￥]?)\s*[-+]?\d(?:[\d.,]*\d)?\s*(?P<after>[^\d-]{0,8})")


@dataclass(frozen=True, eq=False)
class Dataset:
    """`values` has float columns and text columns, NaN where missing, indexed by line."""

    name: str
    values: pd.DataFrame
    unusable: Mapping[str, str]  # the reason, by column, for leaving it out of "all features"
    faults: Mapping[str, UserError]  # raised only if that column is used
    has_total_row: bool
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
        usable = [column for column in numbers if column not in self.unusable]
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
            values[column] = _read_column(table, column)
        except UserError as fault:
            values[column] = pd.to_numeric(table.cells[column], errors="coerce").astype(float)
            faults[column] = fault.with_traceback(None)
    reasons = {column: _why_unusable(column, series) for column, series in values.items()}
    unusable = {
        column: reason
        for column, reason in reasons.items()
        if reason and (column not in faults or reason == NAMES_OR_IDS)
    }
    return Dataset(table.name, pd.DataFrame(values), unusable, faults, has_total_row)


def _key(heading: str) -> str:
    return _SAME_COLUMN.get(heading_key(heading), heading_key(heading))


def _ends_in_a_total(cells: pd.DataFrame) -> bool:
    return any(
        cell.casefold() in _TOTALS and (cells[column] == cell).sum() == 1
        for column, cell in cells.iloc[-1].items()
    )


def _read_column(table: Table, column: str) -> pd.Series:
    missing = table.missing(column)
    table = _without_unit(table, column, ~missing)
    if not _meant_as_numbers(table.cells[column][~missing], table.numeric(column)[~missing]):
        return _categories(table.cells[column], missing)
    numbers = table.numbers(column)
    if numbers.abs().max() > MAX_MAGNITUDE:
        raise UserError(
            "{file}, line {line}: the number in column “{column}” is too large to train on.",
            file=table.name,
            line=numbers.abs().idxmax(),
            column=column,
        )
    return numbers


def _meant_as_numbers(cells: pd.Series, numeric: pd.Series) -> bool:
    """True of measurements with slips among them, and not of labels such as 1, 2, 3 and 4+."""
    if numeric.sum() >= NUMERIC_SHARE * len(cells):
        return True
    if cells[numeric].nunique() <= MOST_NUMBERED_LABELS:
        return False
    one_word_for_missing = cells[~numeric].nunique() <= 2
    like_ids = cells.nunique() > len(cells) / 2
    return one_word_for_missing or (numeric.mean() > 0.5 and not like_ids)


def _without_unit(table: Table, column: str, filled: pd.Series) -> Table:
    """`$1,200` and `130 hp` are numbers, when the whole column has that same sign or unit."""
    cells = table.cells[column]
    first = _UNIT.fullmatch(cells[filled.idxmax()])
    if not first or not (first["before"] or first["after"]):
        return table
    bare = cells.str.removeprefix(first["before"]).str.removesuffix(first["after"]).str.strip()
    stripped = replace(table, cells=table.cells.assign(**{column: bare}))
    return stripped if stripped.numeric(column)[filled].mean() >= NUMERIC_SHARE else table


def _categories(cells: pd.Series, missing: pd.Series) -> pd.Series:
    """Spellings that differ only in case, width or a full stop are one, under the first."""
    if cells[~missing].str.fullmatch("[A-Z]{2,5}").all():
        missing = missing & (cells != "NA")  # among codes such as EU and APAC, it is a region
    spellings = {text: normalize("NFKC", text).casefold().rstrip(".") for text in cells.unique()}
    return cells.groupby(cells.map(spellings)).transform("first").mask(missing)


def _why_unusable(heading: str, column: pd.Series) -> str | None:
    present = column.dropna()
    distinct = present.nunique()
    if len(present) < len(column) / 2:
        return MOSTLY_EMPTY
    if distinct == 1:
        return CONSTANT
    if column.dtype != float:
        if distinct > len(present) / 2:
            return NAMES_OR_IDS
        return MANY_VALUES if distinct > MAX_CATEGORIES else None
    if (present % 1).any():
        return None
    unique = distinct == len(present)
    if _ID_HEADING.search(heading) or (unique and _SERIAL_HEADING.search(heading)):
        return NAMES_OR_IDS
    # A tenth may be missing, as when rows were deleted after they were numbered.
    consecutive = unique and present.max() - present.min() < 1.1 * distinct
    return ROW_COUNT if consecutive and not present.between(*YEARS).all() else None
