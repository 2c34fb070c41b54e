from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from core.errors import UserError
from core.monitor.start_time import parse_start, start_of

ZONE = ZoneInfo("Asia/Kolkata")
INSIDE = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("path", "local"),
    [
        ("ch01_20190306074318.mp4", "2019-03-06 07:43:18"),
        ("D01_20210520120026.mp4", "2021-05-20 12:00:26"),
        ("192.0.2.64_01_20240905185931898.mp4", "2024-09-05 18:59:31"),
        ("NVR_ch1_main_20230131000000_20230131010000.dav", "2023-01-31 00:00:00"),
        ("2018-05-19/001/dav/10/10.36.45-10.45.00[R][0@0][0].dav", "2018-05-19 10:36:45"),
        (r"D:\2024-01-01\2018-05-19\001\dav\10\10.36.45-10.45.00[R].dav", "2018-05-19 10:36:45"),
        ("backup_20250101000000/VID_20240501_101530.mp4", "2024-05-01 10:15:30"),
        ("WhatsApp Video 2024-05-01 at 10.15.30.mp4", "2024-05-01 10:15:30"),
        ("WhatsApp Video 2024-05-01 at 10.15.30 PM.mp4", "2024-05-01 22:15:30"),
        ("Screen Recording 2024-05-01 at 2.15.30\u202fPM.mov", "2024-05-01 14:15:30"),
        ("Photo 2024-05-01 at 12.15.30 am.jpg", "2024-05-01 00:15:30"),
        ("20240501_101530 amphitheatre.mp4", "2024-05-01 10:15:30"),
        ("PXL_20240501_044530123.mp4", "2024-05-01 10:15:30"),
    ],
)
def test_the_name_gives_local_time_and_wins_over_the_content(path, local):
    assert start_of(path, INSIDE, ZONE) == datetime.fromisoformat(local).replace(tzinfo=ZONE)


@pytest.mark.parametrize(
    "path", ["IMG_1234.mov", "20241399999999.mp4", "20240501.mp4", "20990501101530.mp4"]
)
def test_without_a_time_in_the_name_the_content_decides_or_nothing_does(path):
    assert start_of(path, INSIDE, ZONE) == INSIDE
    assert start_of(path, None, ZONE) is None


@pytest.mark.parametrize(
    "text",
    ["2026-05-01 09:30", "2026/5/1 9：30：00", "2026年5月1日 9:30", "2026-05-01T12:00+08:00"],
)
def test_typed_times_are_the_sites_unless_they_say_otherwise(text):
    assert parse_start(text, ZONE) == datetime(2026, 5, 1, 4, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "noon",
        "01/05/2026 09:30",
        "2026-13-01 09:30",
        "0226-05-01 09:30",
        "2026-05-01",
        "2962-05-01 09:30",
    ],
)
def test_an_unclear_time_is_refused(text):
    with pytest.raises(UserError, match="is not a time"):
        parse_start(text, ZONE)
