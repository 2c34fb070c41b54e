import io
import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from skimage.data import astronaut

from benchmarks.gaze_sittings import press_space, recorded, sample_by_hand, sit_down
from tests.gestures import click, download, metric

FPS = 8  # few enough for a busy machine to keep up with
EMPTY_ROOM = [np.zeros((48, 64, 3), np.uint8)]
_KEEP_TRACKS = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wishes) => {
  const stream = await open(wishes);
  (top.tracks ??= []).push(...stream.getTracks());
  return stream;
};
"""
_REFUSE = """(_, name) => {
  navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("refused", name));
}"""


def button(page, name):
    return page.get_by_role("button", name=name)


def expect_dot(page, left, top):
    """Wait until the dot is in that quarter of the screen."""
    page.wait_for_function(
        """([left, top]) => {
          const box = document.querySelector(".gaze-dot.on")?.getBoundingClientRect();
          return box && (left ? box.x < innerWidth * 0.4 : box.x > innerWidth * 0.6)
                     && (top ? box.y < innerHeight * 0.4 : box.y > innerHeight * 0.6);
        }""",
        arg=[left, top],
    )


def expect_dot_to_follow(page, sitting, frames):
    for frame in frames:
        page.evaluate(f"webcam.frame = {frame}")
        expect_dot(page, *(sitting.dots[frame] < 0.5).tolist())


def test_the_space_bar_teaches_a_dot_that_follows_on_both_axes(shared, dashboard, open_browser):
    sitting, page = recorded(shared / "gaze" / "s01"), open_browser(EMPTY_ROOM)
    sit_down(page, dashboard, sitting, range(48), FPS)
    expect(button(page, "Train the classic network")).to_be_disabled()
    # The camera's Start button still has the focus, and some dots lie over its frame.
    sample_by_hand(page, sitting, range(20))
    expect(metric(page, "Training samples")).to_have_text("16")
    expect(metric(page, "Validation samples")).to_have_text("4")
    expect(button(page, "Train the classic network")).to_be_enabled()
    corners = [32, 35, 47, 44]
    expect_dot_to_follow(page, sitting, corners)
    assert page.locator(".gaze-dot").bounding_box()["width"] == pytest.approx(40)

    page.evaluate("webcam.frame = -1")
    expect(page.locator(".gaze-dot")).to_have_css("opacity", "0")
    expect(page.get_by_text("No face in view")).to_be_visible()
    page.wait_for_timeout(1000)
    assert not press_space(page)
    expect(page.get_by_text("No sample was taken")).to_be_visible()

    page.get_by_role("tab", name="Save and load").click()
    saved = download(button(page, "Download calibration")).path().read_bytes()
    assert list(json.loads(saved)["estimators"]) == ["default"]
    upload = page.get_by_role("tabpanel").locator("input[type=file]")
    upload.set_input_files({"name": "a.json", "mimeType": "application/json", "buffer": saved[:99]})
    expect(page.get_by_text("is damaged")).to_be_visible()
    click(button(page, "Reset"))
    expect(metric(page, "Default's error")).to_have_text("—")
    upload.set_input_files({"name": "b.json", "mimeType": "application/json", "buffer": saved})
    page.set_viewport_size({"width": 1000, "height": 700})
    expect_dot_to_follow(page, sitting, corners[:3])


def test_without_webrtc_guided_calibration_leads_to_a_heat_map_of_where_one_looked(
    shared, dashboard, open_browser
):
    sitting, page = recorded(shared / "gaze" / "s03"), open_browser(EMPTY_ROOM, webrtc=False)
    sit_down(page, dashboard, sitting, range(36, 134), FPS)
    expect(page.locator(".relay canvas")).to_be_visible()
    page.evaluate("frames => webcam.follows = frames", list(range(36, 85)))
    button(page, "Calibrate").click()
    page.keyboard.press("Escape")
    expect(page.get_by_text("Stopped before the end")).to_be_visible()
    page.wait_for_function("!document.fullscreenElement")
    button(page, "Calibrate").click()
    page.wait_for_function("document.fullscreenElement")
    expect(page.get_by_text("fresh dots.")).to_be_visible(timeout=120_000)
    assert float(metric(page, "Default's error").inner_text().rstrip("%")) < 15
    expect_dot_to_follow(page, sitting, [85, 91, 133, 127])

    page.get_by_role("tab", name="Attention test").click()
    page.get_by_role("slider").press("Home")
    button(page, "Start the test").click()
    expect(page.get_by_text("Most looked at: bottom left")).to_be_visible()
    gaze = pd.read_csv(io.BytesIO(download(button(page, "Gaze points")).path().read_bytes()))
    assert gaze.columns.tolist() == ["seconds", "x", "y", "on_picture"]
    assert (
        Image.open(io.BytesIO(download(button(page, "Heat map")).path().read_bytes())).format
        == "PNG"
    )


@pytest.mark.parametrize("webrtc", [True, False])
def test_the_camera_goes_off_on_leaving_and_no_other_host_is_asked(dashboard, open_browser, webrtc):
    page = open_browser([astronaut()], FPS, webrtc=webrtc)
    page.add_init_script(_KEEP_TRACKS)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{dashboard}/gaze")
    page.frame_locator("iframe").get_by_role("button", name="Start camera").click()
    expect(page.get_by_text("Light is good")).to_be_visible()
    expect(button(page, "Calibrate")).to_be_enabled()
    page.mouse.move(900, 600)
    page.keyboard.press("Space")
    answered = metric(page, "Training samples").filter(has_text="1")
    expect(answered.or_(page.get_by_text("No sample was taken"))).to_have_count(1)
    assert page.evaluate("tracks.some(track => track.readyState === 'live')")
    page.get_by_role("link", name="Spots").click()
    page.wait_for_function("tracks.every(track => track.readyState === 'ended')")
    expect(page.locator(".gaze-layer")).to_have_count(0)
    assert [url for url in asked if url.startswith("http") and dashboard not in url] == []


def test_a_missing_or_blocked_camera_is_explained(dashboard, open_browser):
    page = open_browser()
    page.goto(f"{dashboard}/gaze")
    camera = page.frame_locator("iframe")
    start = camera.get_by_role("button", name="Start camera")
    for refusal, message in [("NotFoundError", "No camera was"), ("NotAllowedError", "is blocked")]:
        start.evaluate(_REFUSE, refusal)
        start.click()
        expect(camera.get_by_text(message)).to_be_visible()
    expect(button(page, "Calibrate")).to_be_disabled()
