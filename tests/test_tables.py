import bz2
import datetime
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import limits as past
from core.csv_text import csv_file
from core.errors import UserError
from core.tables import limits, read_table, read_table_file

CLEAN = "spot,rating\n瀑布,4.5\nNA,3\n007,1250.25\n"


def workbook(*sheets, corner=(0, 0)):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy/m/d"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return file.getvalue()


ROWS = [["spot", "rating"], ["瀑布", 4.5], ["NA", 3], ["007", 1250.25]]
FORMS = {
    "plain": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "GBK": CLEAN.encode("gbk"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows line ends": CLEAN.replace("\n", "\r\n").encode(),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "thousands commas": CLEAN.replace("1250.25", '"1,250.25"').encode(),
    "thousands points": "spot;rating\n瀑布;4,5\nNA;3\n007;1.250,25\n".encode(),
    "full-width digits": CLEAN.replace("4.5", "４．５").encode(),
    "title": f"Ratings, May\nRows,3\n\n{CLEAN}".encode(),
    "padded title": f"2026年5月,\n{CLEAN}".encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,\n").encode(),
    "spaces": CLEAN.replace(",", " , ").encode(),
    "trailing separator": CLEAN.replace("\n", ",\n").encode(),
    "separators of coloured cells": CLEAN.replace("\n", "," * 600 + "\n").encode(),
    "workbook": workbook(ROWS),
    "workbook with a title": workbook([["Ratings"], [], *ROWS], corner=(2, 1)),
    "workbook with notes first": workbook([["Notes"]], [], ROWS),
}


@pytest.mark.parametrize("required", [(), ("spot", "rating")])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form, required):
    table = read_table("t", FORMS[form], required)
    assert list(table.cells) == ["spot", "rating"]
    assert table.cells["spot"].tolist() == ["瀑布", "NA", "007"]
    assert table.numbers("rating").tolist() == [4.5, 3, 1250.25]


def test_wanted_columns_are_found_in_any_case_and_order_and_the_rest_left():
    table = read_table("t", b"Note,RATING, Spot \nx,4,Gate\n", ["spot"], ["rating", "date"])
    assert table.cells.to_dict("records") == [{"spot": "Gate", "rating": "4"}]


def test_a_column_is_found_by_its_alias():
    table = read_table("t", "景点\n瀑布\n".encode(), ["spot"], aliases={"景点": "spot"})
    assert table.cells["spot"].tolist() == ["瀑布"]


def test_rows_are_indexed_by_their_line_in_the_file():
    text = b'Title\n\na,b\n"two\nlines",1\n\nx,2\n'
    assert read_table("t", text).cells.index.tolist() == [4, 7]
    assert read_table("t", workbook(ROWS, corner=(3, 2))).cells.index.tolist() == [5, 6, 7]


def test_a_workbooks_dates_arrive_in_iso_form():
    rows = [["day", "time"], [datetime.date(2026, 5, 1), datetime.datetime(2026, 5, 1, 10, 30)]]
    cells = read_table("t", workbook(rows), ["day", "time"]).cells
    assert cells.iloc[0].tolist() == ["2026-05-01", "2026-05-01 10:30:00"]


def test_unnamed_and_repeated_headings_are_told_apart():
    assert list(read_table("t", b",a,a\n0,1,2\n1,3,4\n").cells) == ["(1)", "a", "a (3)"]


def test_a_header_alone_gives_no_rows():
    assert read_table("t", b"a,b\n", ["a"]).numbers("a").empty


def test_a_workbooks_typed_numbers_follow_each_other_and_its_real_ones_stay():
    table = read_table("t", workbook([["a", "b"], ["1.234", "0,5"], [1.234, 0.25], [2, 0.75]]))
    assert table.numbers("a").tolist() == [1234, 1.234, 2]


def test_negatives_may_be_written_as_accountants_do():
    table = read_table("t", "a;b\n(1,5);x\n1,5-;x\n\u22121,5;x\n".encode(), ["a"])
    assert table.numbers("a").tolist() == [-1.5] * 3


def test_missing_numbers_are_nan():
    values = read_table("t", b"a,b\n?,1\nNA,1\n,1\nn/a,1\n2,1\n").numbers("a")
    np.testing.assert_array_equal(values, [np.nan] * 4 + [2])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a,b\n"1,234",x', 1234),
        ('a,b\n"1,234","0,5"', 1.234),
        ("a;b\n1,234;x", 1.234),
        ("a;b\n1.234;x", 1.234),
        ("a;b\n1.234;2,5", 1234),
        ("a;b\n1,234;2.5", 1234),
        ("a\tb\n1,234\tx\n0,5\ty", 1.234),
    ],
)
def test_three_digits_after_a_mark_follow_the_rest_of_the_table(text, expected):
    assert read_table("t", text.encode(), ["a"], ["b"]).numbers("a").iloc[0] == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (workbook([]), "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither a CSV"),
        (workbook(ROWS)[:900], "damaged"),
        (b"PK\x03\x04", "damaged"),
        (b"b,c\n1,2\n", "lacks the columns a. Its header reads: b, c"),
        (b"a,A\n1,2\n", "two columns called “a”"),
        (b"a,b\n1,2\n1,5,2\n", "line 3 has more cells"),
        (b'a,b\n1,"open\n2,x\n', "line 2: a quotation mark"),
        (b"a,b\n1,2\n\nabc,2\n", "line 4: “abc” in column “a” is not a number"),
        (b"a,b\n1e999,2\n", "not a number"),
        (b"a\tb\n1,234\tx\n", "decimals or thousands"),
        (workbook([["a"], [1]], [["a"], [2]]), "several sheets"),
        (b"a" + b",b" * 500, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_gets_a_message_that_names_the_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        read_table("t", content, ["a"]).numbers("a")


def test_a_table_of_numbers_alone_asks_for_a_header():
    with pytest.raises(UserError, match="no header"):
        read_table("t", b"1,2\n3,4\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: past.workbook([past.row(1_048_576, ["XFD"])]), "too large"),
        (past.CASES["columns.xlsx"][1], "too large"),
        (lambda: past.workbook(map(past.row, range(2, 11_000)), "x" * 30_000), "more than 320 MB"),
        (lambda: b"a,b\n1,2\n" + b"1," * 501, "too large"),
        (lambda: b"a," * 400 + b"a\n" + b"x,1\n" * 101_000, "too large"),
        (lambda: b"a,b\n" + b"12," * 4_000_000, "line 2 does not end within"),
        (lambda: b'a,b\n1,2\n"' + (b"x" * 99 + b"\n") * 101_000, "line 3 does not end within"),
    ],
    ids=["far corner", "wide sheet", "repeated text", "wide row", "cells", "line", "quotation"],
)
def test_a_table_past_a_limit_is_refused(content, cause):
    with pytest.raises(UserError, match=cause):
        read_table("t", content())


def test_a_far_cell_that_has_only_a_colour_does_not_count():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["a", 1])
        sheet.write_blank("CV1000000", None, book.add_format({"bg_color": "red"}))
    assert read_table("t", file.getvalue(), ["a"]).numbers("a").tolist() == [1]


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("suffix", "pack"),
    {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zip": zipped}.items(),
)
def test_a_packed_table_is_read_up_to_the_limit(suffix, pack, tmp_path, monkeypatch):
    (path := tmp_path / f"t.csv.{suffix}").write_bytes(pack(CLEAN.encode()))
    assert read_table_file(path).numbers("rating").tolist() == [4.5, 3, 1250.25]
    path.write_bytes(pack(CLEAN.encode())[:-20])
    with pytest.raises(UserError, match="cannot be opened"):
        read_table_file(path)
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 1)
    for name, content in {
        path.name: pack(bytes(2 * 10**6)),
        "t.xlsx": past.workbook([b" " * 10**6]),
    }.items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(UserError, match="more than 1 MB"):
            read_table_file(tmp_path / name)


@pytest.mark.parametrize(
    "days", [("03/05/2026", "15/05/2026"), ("5/3/2026", "5/15/2026"), ("3 May 2026", "15 May 2026")]
)
def test_a_whole_tables_dates_arrive_in_iso_form_unless_they_are_ambiguous(days):
    text = "day,other,n\n{},01/02/2026,1\n,,2\n{},03/04/2026,3\n".format(*days)
    cells = read_table("t", text.encode()).cells
    assert cells["day"].tolist() == ["2026-05-03", "", "2026-05-15"]
    assert cells["other"].tolist() == ["01/02/2026", "", "03/04/2026"]


def test_limits_on_rows_and_bytes_are_enforced(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    with pytest.raises(UserError, match="too large"):
        read_table("t", CLEAN.encode())
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_MEGABYTES * 10**6 + 1)
    with pytest.raises(UserError, match="more than 320 MB"):
        read_table_file(tmp_path / "big.csv")


def test_a_file_that_is_not_there_is_named(tmp_path):
    with pytest.raises(UserError, match=r"gone\.csv cannot be opened"):
        read_table_file(tmp_path / "gone.csv")


TEXT = st.text("ab瀑=+-@'\",;\t\n 1.", min_size=1).filter(lambda text: text == text.strip())


@given(st.lists(st.tuples(TEXT, st.floats(allow_nan=False, allow_infinity=False)), min_size=1))
def test_what_the_product_writes_is_read_back_unchanged(rows):
    written = pd.DataFrame(rows, columns=["spot", "value"])
    table = read_table("t", csv_file(written), ["spot", "value"])
    assert table.cells["spot"].tolist() == written["spot"].tolist()
    assert table.numbers("value").tolist() == written["value"].tolist()


def test_empty_rows_below_a_table_count_towards_no_limit(monkeypatch):
    monkeypatch.setattr("core.tables.limits.MAX_ROWS", 500)
    assert len(read_table("t.csv", b"a,b\n1,2\n" + b",\r\n" * 1000).cells) == 1
