"""Dates and times in users' tables, however their spreadsheet spelled them."""

import contextlib
import re
import warnings
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from dateutil import parser

from ..errors import UserError
from .limits import PREVIEW_ROWS
from .table import Table

# A recorder that lost power restarts in 1970. Anything outside these years is a slip of the hand.
FIRST_YEAR, LAST_YEAR = 1970, 2100

_ZONED = r"\d:\d\d(?:[.,]\d+)?\s*(?:Z|[+-]\d\d(?::?\d\d)?)$"
_ISO = r"\d{4}-\d\d?-\d\d?(?:[T ]\d\d?:\d\d?(?::\d\d?(?:\.\d+)?)?\s*(?:Z|[+-]\d\d(?::?\d\d)?)?)?"
_YEAR_LAST = r"^(\d\d?)([/.-])(\d\d?)[/.-](\d{4}|\d\d)\b"
_UNLIKE_ISO = r"(?:\d\d?[/. -](?:\d\d?|[A-Za-z]{3,9})|[A-Za-z]{3,9} \d\d?,?)[/. -]\d{4}\b"
_RESPELLINGS = (
    (r"\s*\(?(星期|周)[一二三四五六日天]\)?", ""),
    (r"^(\d{4})\s*[年/.-]\s*(\d\d?)\s*[月/.-]\s*(\d\d?)\s*(?:[日号]\s*|$|\s+|T)", r"\1-\2-\3 "),
    (r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3"),
    (r"^(\d{4})(\d\d)(\d\d)[T_ ]?(\d\d)(\d\d)(\d\d)", r"\1-\2-\3 \4:\5:\6"),
    (r"(\d)[时点]$", r"\1:00"),
    (r"(\d)[时点分](\d)", r"\1:\2"),
    (r"[分秒]$", ""),
    (r"上午\s*(\S+)$", r"\1 AM"),
    (r"(?:下午|晚上)\s*(\S+)$", r"\1 PM"),
    # In POSIX, and so in dateutil, GMT+8 is west of Greenwich. People mean east.
    (r"\s*\b(?:UTC|GMT)([+-])(\d)\b", r"\g<1>0\2"),
    (r"\s*\b(?:UTC|GMT)([+-])", r"\1"),
)


def instants(table: Table, column: str, zone: ZoneInfo) -> pd.Series:
    """The column in `zone`, which is also the zone of times that name none."""
    table.require(column)
    codes, spellings = pd.factorize(table.cells[column])
    lines = table.cells.index[np.unique(codes, return_index=True)[1]]
    text = pd.Series(spellings, index=lines, dtype="str")
    if (odd := ~text.str.fullmatch(_ISO)).any():
        text[odd] = _as_iso(table, column, text[odd])
    found = pd.to_datetime(
        text.where(text.str.fullmatch(_ISO)), format="ISO8601", utc=True, errors="coerce"
    )
    if (unread := ~found.dt.year.between(FIRST_YEAR, LAST_YEAR)).any():
        raise UserError(
            "{file}, line {line}: “{value}” is not a date. Write it like 2026-05-01 or "
            "2026-05-01 14:30.",
            **table.where(column, unread),
        )
    local = ~text.str.contains(_ZONED)
    found = found.dt.as_unit("ms")
    # Either reading of an hour that daylight saving repeats lands in the same hour of the report.
    clock = found[local].dt.tz_localize(None)
    summer = np.ones(len(clock), bool)
    found[local] = clock.dt.tz_localize(zone, summer, "shift_forward").dt.tz_convert("UTC")
    return found.dt.tz_convert(zone).iloc[codes].set_axis(table.cells.index)


def with_plain_dates(table: Table) -> Table:
    """Columns of dates such as `3 May 2026`, spelled as a workbook's arrive. The rest stay."""
    plain = {}
    for column, cells in table.cells.items():
        if not cells.head(PREVIEW_ROWS).str.match(_UNLIKE_ISO).any():
            continue
        filled = replace(table, cells=table.cells.loc[~table.missing(column), [column]])
        with contextlib.suppress(UserError):
            moments = instants(filled, column, ZoneInfo("UTC")).dt.tz_localize(None)
            plain[column] = moments.astype("str").reindex(cells.index).fillna(cells)
    return replace(table, cells=pd.DataFrame(dict(table.cells.items()) | plain)) if plain else table


def _as_iso(table: Table, column: str, text: pd.Series) -> pd.Series:
    text = text.str.normalize("NFKC")
    for pattern, replacement in _RESPELLINGS:
        text = text.str.replace(pattern, replacement, regex=True)
    text = _year_first(table, column, text).str.strip()
    odd = ~text.str.fullmatch(_ISO)
    return text.mask(odd, text[odd].map(_parse))


def _year_first(table: Table, column: str, text: pd.Series) -> pd.Series:
    """Whether 01/02/2026 is in January is settled by the column's other dates, or refused."""
    parts = text.str.extract(_YEAR_LAST).dropna()
    if parts.empty:
        return text
    one, two = parts[0].astype(int), parts[2].astype(int)
    day_first, month_first = (one > 12).any() or (parts[1] == ".").all(), (two > 12).any()
    # 26/5/1 may begin with its year, as Chinese spreadsheets write it.
    doubtful = (parts[3].str.len() == 2) & (one > 12) & (parts[1] != ".")
    if day_first == month_first:
        doubtful |= one != two
    if doubtful.any():
        raise UserError(
            "{file}, line {line}: in “{value}” the day and the month cannot be told apart. "
            "Write dates like 2026-05-01.",
            **table.where(column, doubtful),
        )
    day, month = (parts[0], parts[2]) if day_first else (parts[2], parts[0])
    year = parts[3].where(parts[3].str.len() == 4, "20" + parts[3])
    rest = text[parts.index].str.replace(_YEAR_LAST, "", regex=True).str.lstrip(", T")
    return (year + "-" + month + "-" + day + " " + rest).reindex(text.index).fillna(text)


def _parse(text: str) -> str:
    """The rarer spellings, one at a time. Empty for what is not a whole date."""
    if re.fullmatch(r"[3-7]\d{4}([.,]\d+)?", text):
        days = pd.Timedelta(days=float(text.replace(",", "."))).round("s")
        return (pd.Timestamp("1899-12-30") + days).isoformat()  # a spreadsheet's serial number
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        return pd.Timestamp(int(text.ljust(13, "0")), unit="ms", tz="UTC").isoformat()
    if not re.search("[A-Za-z]", text):
        return ""
    try:
        with warnings.catch_warnings(action="error"):
            # A part that the text lacks comes from the default, and then these two differ.
            one, two = (parser.parse(text, default=datetime(2000 + n, n, n)) for n in (1, 3))
    except (ValueError, OverflowError, Warning):
        return ""
    return one.isoformat() if one == two else ""
