from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from benchmarks.cameras import PASSWORD, until, watching
from core.store.addresses import Address
from core.store.database import open_site
from core.store.recordings import list_recordings, save_recording
from core.store.retention import retention_days
from core.store.source_files import SourceFile, files_of, put_file
from core.store.sources import add_source, all_sources
from tests.gestures import choose, click, fill, press, settle
from tests.made_up import recording
from tests.pages.test_spots_page import labelled, opened_on


def test_a_manager_adds_a_camera_draws_a_zone_and_sees_its_state(
    dashboard, open_browser, camera, tmp_path
):
    page = open_browser(viewport={"width": 1366, "height": 1500})
    page.goto(f"{dashboard}/spots")
    click(page.get_by_role("tab", name="Cameras and folders"))
    form = page.get_by_test_id("stExpander")
    fill(form.get_by_role("textbox", name="Name", exact=True), "*North* gate")
    choose(form, "Spot", "Gate")
    fill(form.get_by_role("textbox", name="Address"), camera.url("gate"))
    click(form.get_by_role("button", name="Add paused").first)
    board = page.get_by_test_id("stTable")
    expect(board).to_contain_text("*North* gatePausedGate")

    click(page.get_by_role("button", name="Check placement"))
    expect(page.get_by_text("large, sharp and frontal enough")).to_be_visible()
    settle(page)
    box = page.get_by_alt_text("Snapshot").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.5, box["y"] + box["height"] * 0.25)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 30, box["y"] + box["height"] * 0.75)
    page.mouse.up()
    (zone,) = until(lambda: all_sources(open_site())[0].zones)
    assert zone == pytest.approx((0.5, 0.25, 1, 0.75), abs=0.01)
    expect(page.get_by_text("The zones are saved")).to_be_visible()
    press(page, "Remove this zone")
    until(lambda: not all_sources(open_site())[0].zones)

    click(page.get_by_role("tab", name="Settings"))
    click(page.get_by_role("button", name="Save settings"))
    expect(page.get_by_text("gate is saved").last).to_be_visible()
    typed = page.locator("input").evaluate_all("inputs => inputs.map(input => input.value)")
    assert PASSWORD not in page.content() + "".join(typed)

    click(page.get_by_role("button", name="Resume reading"))
    expect(board).to_contain_text("Not being read")
    with watching(tmp_path / "watch.log"):
        expect(board).to_contain_text("Live")
        camera.switch_off()
        expect(board).to_contain_text("Offline")


def test_a_file_is_given_its_time(tmp_path):
    site = open_site()
    key = add_source(site, "nvr", "Gate", Address("folder", str(tmp_path)))
    put_file(site, key, SourceFile("clip.mp4", "1 1", "needs_time"))
    page = opened_on("Cameras and folders")
    for typed in ("", "yesterday", "2026-05-01 09:30"):
        page.session_state[f"source-{key}"] = True
        if typed:
            labelled(page.text_input, "Began at").set_value(typed)
            labelled(page.button, "Read this file").click()
        assert bool(page.run().error) == (typed == "yesterday")
    start_ms = datetime(2026, 5, 1, 1, 30, tzinfo=UTC).timestamp() * 1000
    assert [file.start_ms for file in files_of(site, key, ["timed"])] == [start_ms]


def test_a_retention_period_says_what_it_deletes_before_it_does():
    site = open_site()
    save_recording(site, "Gate", recording("happy", "sad", start="2020-05-01T10:00+08:00"))
    page = opened_on("Site").run()
    labelled(page.number_input, "Days to keep visits").set_value(90).run()
    assert retention_days(site) is None
    labelled(page.button, "Delete visits after 90 days, for good (now: 2)").click().run()
    assert (retention_days(site), len(list_recordings(site, None, "", 9))) == (90, 0)
    labelled(page.button, "Keep visits for good").click().run()
    assert retention_days(site) is None
