from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.tables import read_table
from core.tables.dates import instants


def read(*cells, zone="Asia/Shanghai"):
    text = "spot;date\n" + "\n".join(f"Gate;{cell}" for cell in cells)
    table = read_table("dates.csv", text.encode(), ["spot", "date"])
    return instants(table, "date", ZoneInfo(zone)).dt.strftime("%Y-%m-%d %H:%M").tolist()


def test_every_spelling_of_a_time_reads_alike():
    spellings = [
        *("2026-05-01 14:30", "2026-05-01T14:30:00.250", "2026/5/1 14:30:00", "2026.5.1 14:30"),
        *("2026-05-01T06:30:00Z", "2026-05-01T12:00:00+05:30", "2026-05-01 06:30:00 UTC"),
        *("2026-05-01 14:30 GMT+8", "2026-05-01 01:30:00 -0500", "2026/5/1 2:30 PM"),
        *(
            "2026年5月1日 14:30",
            "2026年5月1日14时30分",
            "2026/5/1 下午2:30",
            "２０２６／５／１ １４：３０",
        ),
        *("May 1, 2026 2:30 pm", "1 May 2026 14:30", "01.05.2026 14:30", "20260501143000"),
        *("46143.6041667", "1777617000", "Fri, 01 May 2026 06:30:00 GMT"),
    ]
    assert dict(zip(spellings, read(*spellings), strict=True)) == dict.fromkeys(
        spellings, "2026-05-01 14:30"
    )


def test_every_spelling_of_a_day_reads_alike():
    spellings = [
        "2026-05-01",
        "2026/5/1",
        "2026年5月1日",
        "2026年5月1日 星期五",
        "20260501",
        "1-May-26",
        "46143",
    ]
    assert set(read(*spellings)) == {"2026-05-01 00:00"}


def test_the_order_of_day_and_month_is_settled_by_the_other_rows():
    assert read("01/05/2026", "13/05/2026")[0] == "2026-05-01 00:00"
    assert read("01/05/2026 2:30 PM", "1/13/26")[0] == "2026-01-05 14:30"


@pytest.mark.parametrize("cells", [["01/05/2026"], ["13/05/2026", "05/13/2026"], ["26/05/01"]])
def test_a_doubtful_order_is_refused(cells):
    with pytest.raises(UserError, match=r"line 2: .* cannot be told apart"):
        read(*cells)


@pytest.mark.parametrize(
    "cell",
    [
        "",
        "soon",
        "now",
        "2026-02-30",
        "May 2026",
        "14:30",
        "2026",
        "0026-05-01",
        "9999-01-01",
        "May 1, 2026 14:30 XYZ",
    ],
)
def test_what_is_no_whole_date_is_named_by_line(cell):
    with pytest.raises(UserError, match=r"line 3(: .* is not a date| has no value)"):
        read("2026-05-01", cell)


def test_hours_that_daylight_saving_skips_or_repeats_stay_on_their_day():
    found = read("2026-03-29 02:30", "2026-10-25 02:30", zone="Europe/Berlin")
    assert found == ["2026-03-29 03:00", "2026-10-25 02:30"]


@given(st.datetimes(datetime(1992, 1, 1), datetime(2099, 1, 1)))
def test_any_chinese_date_reads_back(when):
    cell = f"{when.year}年{when.month}月{when.day}日 {when.hour}:{when:%M}"
    assert read(cell) == [f"{when:%Y-%m-%d %H:%M}"]
