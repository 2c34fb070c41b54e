"""Whether a column holds numbers, dates or categories, and whether it can teach anything."""

import re
from dataclasses import replace
from unicodedata import normalize

import pandas as pd

from ..errors import UserError
from ..language import N_
from ..tables import Table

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

_ID_HEADING = re.compile(r"(?i:(^|[\W_])(id|uuid))$|[a-z]I[Dd]$|编号$|序号$")
_SERIAL_HEADING = re.compile(r"(?i)(^|[\W_])(index|no\.?|nr|number|code|key|serial)$|[号码#]$")
_UNIT = re.compile(r"(?P<before>[$€£¥￥]?)\s*[-+]?\d(?:[\d.,]*\d)?\s*(?P<after>[^\d-]{0,8})")
_DATE = r"^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[ T](\d\d?:\d\d)[\d:.]*)?$"


def read_column(table: Table, column: str) -> pd.Series:
    missing = table.missing(column)
    if (years := _dates_as_years(table.cells[column][~missing])) is not None:
        return years.reindex(table.cells.index)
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


def begins_with_a_date(cells: pd.Series) -> bool:
    return bool(cells[cells != ""].head(1).str.match(_DATE).any())


def _dates_as_years(cells: pd.Series) -> pd.Series | None:
    """Noon on 2 July 2026 is 2026.5. None unless every cell is a date with its year first."""
    if not begins_with_a_date(cells):
        return None
    parts = cells.str.extract(_DATE)
    spelled = parts[0] + "-" + parts[1] + "-" + parts[2] + " " + parts[3].fillna("0:00")
    dates = pd.to_datetime(spelled, format="%Y-%m-%d %H:%M", errors="coerce").dt
    if dates.year.isna().any():
        return None
    days = dates.day_of_year - 1 + (dates.hour + dates.minute / 60) / 24
    return dates.year + days / (365 + dates.is_leap_year)


def _meant_as_numbers(cells: pd.Series, numeric: pd.Series) -> bool:
    """True of measurements with slips among them, and not of labels such as 1, 2, 3 and 4+."""
    if numeric.sum() >= NUMERIC_SHARE * len(cells):
        return True
    if cells[numeric].nunique() <= MOST_NUMBERED_LABELS:
        return False
    one_word_for_missing = cells[~numeric].nunique() <= 2
    like_ids = cells.nunique() > len(cells) / 2 and not cells[numeric].str.contains("[.,]").any()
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


def why_unusable(heading: str, column: pd.Series) -> str | None:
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
    # Shuffled, a count still begins at 0 or 1, and ages from 18 to 65 do not.
    counts = consecutive and (present.is_monotonic_increasing or 0 <= present.min() <= 1)
    return ROW_COUNT if counts and not present.between(*YEARS).all() else None
