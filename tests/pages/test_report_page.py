import json
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from core.store.database import open_site, site_exists
from tests.gestures import click, download, fill, metric, upload
from tests.made_up import bring, visits_csv

AWKWARD = "![x](http://localhost:1/x.png) <b>:red[西门]</b> $a$"


def test_the_first_screen_is_the_demo_and_a_fix_tried_there_stays_in_that_browser(
    dashboard, open_browser
):
    page, hosts = open_browser(), set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    page.goto(dashboard)
    expect(page.get_by_text("Simulated data.")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart").nth(3)).to_contain_text("Glass Bridge")
    click(page.get_by_text(re.compile("Ticket Gate is .* on weekend afternoons")))
    click(page.get_by_role("button", name="Show this spot below"))
    expect(page.get_by_text("Index against crowding")).to_be_visible()
    expect(page.get_by_role("tab", name="One spot")).to_be_in_viewport()
    expect(page).to_have_url(re.compile(r"focus=Ticket\+Gate"))

    click(page.get_by_role("tab", name="Fixes"))
    fill(page.get_by_label("What was done"), "Oiled the wheels")
    click(page.get_by_role("button", name="Log this fix"))
    expect(page.get_by_text("Oiled the wheels").first).to_be_visible()
    expect(page.get_by_label("What was done")).to_be_empty()
    page.reload()
    expect(page.get_by_text("Repainted the signs")).to_be_visible()
    expect(page.get_by_text("Oiled the wheels")).to_have_count(0)
    assert not site_exists()
    assert hosts <= {"localhost", None}


def test_an_imported_table_becomes_a_report_whose_download_has_the_same_figures(
    dashboard, open_browser, tmp_path
):
    table = tmp_path / "visits.csv"
    table.write_text(
        visits_csv(
            8, spots=(AWKWARD, "B", "C"), index=lambda spot, *_: -30 * (spot == AWKWARD), hourly=10
        ),
        "utf-8",
    )
    page = open_browser()
    page.goto(f"{dashboard}/?view=Import")
    upload(page, table)
    click(page.get_by_role("button", name="Import this file"))
    expect(metric(page, "Visits")).to_have_text("1,920")
    expect(page.get_by_text("Simulated data.")).to_have_count(0)
    finding = page.get_by_test_id("stExpander").first
    assert AWKWARD in finding.inner_text().replace("\u2060", "")
    expect(finding.locator("img, a, b")).to_have_count(0)

    click(page.get_by_role("tab", name="Noted days"))
    click(page.get_by_text("Leave out of every figure"))
    click(page.get_by_role("button", name="Note these days"))
    expect(metric(page, "Visits")).to_have_text("1,680")
    click(page.get_by_role("button", name="Download"))
    file = download(page.get_by_role("button", name="JSON"))
    totals = json.loads(file.path().read_bytes())["totals"]
    expect(metric(page, "Satisfaction index")).to_have_text(f"{totals['index']:+}")


def test_a_link_carries_the_days_spots_tab_and_language(dashboard, open_browser):
    bring(open_site(), "visits", visits_csv(5, spots="AB", hourly=2))
    page = open_browser()
    page.goto(f"{dashboard}/?from=2026-03-03&to=2026-03-04&spot=B&lang=zh")
    expect(metric(page, "到访人次")).to_have_text("32")
    click(page.get_by_role("button", name="下载"))
    file = download(page.get_by_role("button", name="CSV（按景点）"))
    assert file.path().read_text("utf-8-sig").startswith("景点,到访人次")

    page.keyboard.press("Escape")
    click(page.get_by_role("tab", name="改进记录"))
    expect(page).to_have_url(re.compile("view=Fixes"))
    click(page.get_by_text("English"))
    expect(page.get_by_role("button", name="Log this fix")).to_be_visible()
