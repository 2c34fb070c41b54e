from datetime import date
from pathlib import Path

from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from core.satisfaction.report import build_report
from core.store import spots
from core.store.database import open_site
from core.store.recordings import save_recording
from tests.gestures import choose, click, press, settle
from tests.made_up import recording

PAGE = Path(__file__).parents[2] / "pages" / "spots.py"


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def opened_on(view):
    page = AppTest.from_file(PAGE, default_timeout=60)
    page.query_params["view"] = view
    return page


def test_spots_are_added_once_and_the_site_is_named():
    page = opened_on("All spots").run()
    for name in ("Gate", "gate"):
        labelled(page.text_input, "New spot").set_value(name)
        labelled(page.button, "Add spot").click().run()
    assert "already" in page.error[0].value
    page = opened_on("Site").run()
    labelled(page.text_input, "Site name").set_value("West Lake")
    labelled(page.selectbox, "Time zone").set_value("Asia/Kolkata")
    labelled(page.button, "Save site").click().run()
    site = open_site()
    assert spots.spot_names(site) == ["Gate"]
    assert (spots.site_name(site), spots.site_zone(site).key) == ("West Lake", "Asia/Kolkata")


def test_a_recording_is_moved_and_a_spot_regrouped_then_merged(dashboard, open_browser):
    site = open_site()
    save_recording(site, "Bridge", recording("happy"))
    save_recording(site, "Gate", recording(*["fear"] * 5))
    page = open_browser(viewport={"width": 1366, "height": 1500})
    page.goto(f"{dashboard}/spots?view=What+was+analysed")

    expect(page.get_by_text("Tick recordings")).to_be_visible()
    expect(page.get_by_test_id("glide-cell-1-0")).to_be_attached()
    settle(page)
    page.get_by_test_id("stDataFrame").click(position={"x": 17, "y": 52}, delay=100)
    choose(page, "Move to spot", "Bridge")
    press(page, "Move")
    expect(page.get_by_text("Tick recordings")).to_be_visible()
    assert build_report(site).spots["visits"].tolist() == [6, 0]

    click(page.get_by_role("tab", name="All spots"))
    click(page.get_by_test_id("stExpander").get_by_text("Bridge"))
    click(page.get_by_role("radiogroup", name="fear").get_by_text("positive"))
    click(page.get_by_role("button", name="Save spot"))
    expect(page.get_by_text("Own grouping")).to_be_visible()
    report = build_report(site)
    assert (report.totals.index, report.last) == (100, date(2026, 5, 1))

    page.reload()
    click(page.get_by_text("Own grouping"))
    choose(page, "Merge into", "Gate")
    press(page, "Merge")
    click(page.get_by_role("button", name="Move everything of Bridge to Gate"))
    expect(page.get_by_test_id("stExpander").filter(has_text="Bridge")).to_have_count(0)
    assert build_report(site).spots[["name", "visits"]].to_numpy().tolist() == [["Gate", 6]]
