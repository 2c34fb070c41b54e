"""When a recording began."""

import contextlib
import re
import unicodedata
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from ..errors import UserError

EARLIEST_YEAR = 1990
# A start further ahead is a slip, and would draw the report's default dates away from the data.
CLOCK_SLACK = timedelta(days=1)
_DAY = r"(?<!\d)(20\d\d)[-_./年]?(\d\d)[-_./月]?(\d\d)日?"
_CLOCK = r"(\d\d|\d(?=\.))[-_.:时]?(\d\d)[-_.:分]?(\d\d)"
_HALF = r"(?: ?([AaPp])[Mm](?![A-Za-z]))?"
_IN_NAME = re.compile(rf"{_DAY}(?:[-_T ]| at )?{_CLOCK}(?:\d{{3}})?(?!\d){_HALF}")
# Dahua keeps the day in a folder: 2018-05-19/001/dav/10/10.36.45-10.45.00[R][0@0][0].dav
_IN_FOLDERS = re.compile(rf"(?:.*/)?{_DAY}/(?:.*/)?{_CLOCK}{_HALF}-\d\d\.\d\d\.\d\d[^/]*$")
_TYPED = re.compile(
    rf"(\d{{4}})[-/.年](\d\d?)[-/.月](\d\d?)[日T ]+(\d\d?):(\d\d)(?::(\d\d))?{_HALF}"
)


def start_of(path: str, created: datetime | None, zone: ZoneInfo) -> datetime | None:
    """The time in a file's name, else the one written inside it, in UTC.

    The file system's time is never used: copying changes it, and would move visits to another day.
    """
    path = unicodedata.normalize("NFKC", path).replace("\\", "/")
    name = path.rpartition("/")[2]
    for match in (*_IN_NAME.finditer(name), _IN_FOLDERS.match(path)):
        if match:
            # Recorders write local time; Google's Pixel phones alone write UTC.
            with contextlib.suppress(ValueError):
                return _in_utc(_moment(match), UTC if name.startswith("PXL_") else zone)
    with contextlib.suppress(ValueError, OverflowError):
        return _in_utc(created, zone) if created else None
    return None


def parse_start(text: str, zone: ZoneInfo) -> datetime:
    """A day and a time as a user types them; without an offset they are the site's."""
    typed = unicodedata.normalize("NFKC", text).strip()
    with contextlib.suppress(ValueError, OverflowError):
        if match := _TYPED.fullmatch(typed):
            return _in_utc(_moment(match), zone)
        if len(typed) > len("2026-05-01"):  # a day alone would put the visits at midnight
            return _in_utc(datetime.fromisoformat(typed), zone)
    raise UserError(
        '"{text}" is not a time in the past. Write it like 2026-05-01 09:30.', text=text
    )


def _in_utc(moment: datetime, zone: tzinfo) -> datetime:
    moment = moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    if moment.year < EARLIEST_YEAR or moment > datetime.now(UTC) + CLOCK_SLACK:
        raise ValueError(moment)
    return moment


def _moment(match: re.Match[str]) -> datetime:
    *numbers, half = match.groups("0")
    year, month, day, hour, minute, second = map(int, numbers)
    if half != "0":
        hour = hour % 12 + 12 * (half in "Pp")
    return datetime(year, month, day, hour, minute, second)
