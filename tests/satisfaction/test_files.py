import io
import json
from datetime import date, datetime

import openpyxl
import pandas as pd
import pypdfium2
import pytest

from core.language import speaking
from core.satisfaction import wording
from core.satisfaction.demo import demo_site
from core.satisfaction.files import render
from core.satisfaction.report import build_report
from core.store import logbook
from core.store.database import scratch_site
from tests.made_up import bring, visits_csv

AWKWARD = (
    "=1+1",
    "{=A1}",
    "<r>&</r>",
    '#read("x") $x$ *b*',
    "constructor",
    "http://a.b",
    "西门 {x}",
)


@pytest.fixture(scope="module")
def demo():
    return build_report(demo_site(date(2026, 6, 1)), simulated=True)


def pages(report):
    document = pypdfium2.PdfDocument(render(report, "pdf"))
    return [page.get_textpage().get_text_bounded() for page in document]


def book(report):
    return openpyxl.load_workbook(io.BytesIO(render(report, "xlsx")))


def test_every_file_has_the_same_numbers(demo):
    keys = ["name", "visits", "index", "low", "high"]
    spots = [[spot[key] for key in keys] for spot in json.loads(render(demo, "json"))["spots"]]
    assert len(spots) == 8
    assert pd.read_csv(io.BytesIO(render(demo, "csv")))[keys].to_numpy().tolist() == spots
    assert [list(row[:5]) for row in book(demo)["Spots"].values][1:] == spots
    text = "".join(pages(demo))
    for name, visits, index, low, high in spots:
        assert f"{name} {index:+} {low:+} to {high:+}" in text
        assert f"{visits:,}" in text
    assert all(wording.finding_text(finding) in text for finding in demo.findings)


def test_simulated_data_says_so_in_every_file(demo):
    assert json.loads(render(demo, "json"))["simulated"]
    assert b"simulated" in render(demo, "csv")
    assert "Simulated" in book(demo)["Summary"]["A2"].value
    assert ["Simulated" in page for page in pages(demo)] == [True, True]


def test_the_workbook_has_real_dates_and_charts(demo):
    sheets = book(demo)
    assert sheets["Trend"]["A2"].value == datetime(2026, 5, 4)
    assert isinstance(sheets["Fixes"]["B2"].value, datetime)
    assert [len(sheets[name]._charts) for name in ("Spots", "Trend", "Expressions")] == [1, 1, 1]


def test_the_chinese_pdf_carries_its_own_font(demo):
    with speaking("zh"):
        assert "在周末下午比其他景点低" in pages(demo)[0]
        content = render(demo, "pdf")
    assert b"+NotoSansSC" in content
    assert b"/FontFile" in content


def test_a_name_stays_text_in_every_file():
    site = scratch_site()
    bring(
        site, "visits", visits_csv(4, spots=AWKWARD, index=lambda spot, *_: -40 * (spot == "=1+1"))
    )
    logbook.log_fix(site, "=1+1", date(2026, 3, 3), "@SUM(A1) #pagebreak()", 14)
    report = build_report(site)
    assert {spot["name"] for spot in json.loads(render(report, "json"))["spots"]} == set(AWKWARD)
    assert b"\n'=1+1," in render(report, "csv")
    sheets = book(report)
    assert {cell.value for cell in sheets["Spots"]["A"][1:]} == set(AWKWARD)
    cells = [cell for sheet in sheets for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    text = "".join(pages(report))
    assert [name for name in (*AWKWARD, "#pagebreak()") if name not in text] == []


def test_a_large_site_with_long_names_fits_two_pages():
    site, names = scratch_site(), [f"{number} {'很长的名字' * 19}" for number in range(70)]
    bring(site, "visits", visits_csv(2, spots=names, hourly=1))
    for name in names[:9]:
        logbook.log_fix(site, name, date(2026, 3, 3), "word " * 59, 14)
    document = pypdfium2.PdfDocument(render(build_report(site), "pdf"))
    assert len(document) == 2
    for page in document:
        (footer,) = page.get_textpage().get_text_bounded(top=42).splitlines()
        assert footer.startswith("VistaPulse")


def test_an_empty_site_gives_every_file():
    report = build_report(scratch_site())
    assert json.loads(render(report, "json"))["spots"] == []
    assert render(report, "csv").count(b"\n") == 1
    assert book(report)["Spots"].max_row == 1
    assert ["no visits" in page for page in pages(report)] == [True]


def test_a_handful_of_visits_gives_counts_and_no_empty_chart():
    site = scratch_site()
    bring(site, "visits", "spot,start,expression\nA,2026-05-01 10:00,happy\nB,2026-05-01 11:00,sad")
    (page,) = pages(build_report(site))
    assert "1 looked happy" in page
    assert "Visits by hour of the day" in page
    assert "Index by" not in page
    assert "ranked" not in page
