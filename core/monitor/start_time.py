"""When a recording began."""

import contextlib
import re
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from ..errors import UserError

LIKELY_YEARS = range(1990, 2100)  # any other is a slip of the finger
_DAY = r"(?<!\d)(20\d\d)[-_./年]?(\d\d)[-_./月]?(\d\d)日?"
_CLOCK = r"(\d\d)[-_.:时]?(\d\d)[-_.:分]?(\d\d)"
_IN_NAME = re.compile(rf"{_DAY}(?:[-_T ]| at )?{_CLOCK}(?:\d{{3}})?(?!\d)")
# Dahua keeps the day in a folder: 2018-05-19/001/dav/10/10.36.45-10.45.00[R][0@0][0].dav
_IN_FOLDERS = re.compile(rf"(?:.*/)?{_DAY}/(?:.*/)?{_CLOCK}-\d\d\.\d\d\.\d\d[^/]*$")
_TYPED = re.compile(
    r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?[T ]*(\d\d?):(\d\d)(?::(\d\d))?", re.IGNORECASE
)


def start_of(path: str, created: datetime | None, zone: ZoneInfo) -> datetime | None:
    """The time in a file's name, else the one written inside it, in UTC.

    The file system's time is never used: copying changes it, and would move visits to another day.
    """
    path = path.replace("\\", "/")
    name = path.rpartition("/")[2]
    for match in (*_IN_NAME.finditer(name), _IN_FOLDERS.match(path)):
        if match:
            # Recorders write local time; Google's Pixel phones alone write UTC.
            with contextlib.suppress(ValueError):
                return in_utc(_moment(match), UTC if name.startswith("PXL_") else zone)
    return in_utc(created, zone) if created else None


def parse_start(text: str, zone: ZoneInfo) -> datetime:
    """A time as a user types it; without an offset it is the site's."""
    match = _TYPED.fullmatch(text.strip())
    try:
        moment = _moment(match) if match else datetime.fromisoformat(text.strip())
        if moment.year not in LIKELY_YEARS:
            raise ValueError(moment)
        return in_utc(moment, zone)
    except (ValueError, OverflowError) as error:
        raise UserError(
            '"{text}" is not a time. Write it like 2026-05-01 09:30.', text=text
        ) from error


def in_utc(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def _moment(match: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second = map(int, match.groups("0"))
    return datetime(year, month, day, hour, minute, second)
