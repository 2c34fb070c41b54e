import json
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from core.monitor.preview import jpeg
from core.monitor.sample import sample_clip
from core.vision.media import open_media
from tests.footage import pair
from tests.gestures import choose, click, download, fill, metric, upload


def camera_button(page, name):
    return page.frame_locator("iframe").get_by_role("button", name=name)


def wait_for_a_visit(stored_visits):
    for _ in range(120):
        if len(stored_visits()):
            break
        time.sleep(0.5)


@pytest.fixture
def smiling(shared):
    path = shared / "scenes/videos/one_smiling.mp4"
    with path.open("rb") as file, open_media(file, path.name) as video:
        return [frame.picture for frame in video.frames()]


def test_without_webrtc_a_tab_that_draws_nothing_records_and_closing_it_loses_no_visit(
    dashboard, open_browser, smiling, stored_visits
):
    page = open_browser(smiling, fps=5, webrtc=False)
    page.add_init_script("HTMLVideoElement.prototype.requestVideoFrameCallback = () => {}")
    page.goto(f"{dashboard}/monitor?source=camera")
    choose(page, "Record visits at", "Lake View")
    expect(page.get_by_text("visits are stored at Lake View")).to_be_visible()
    camera_button(page, "Start camera").click()
    expect(page.get_by_text("Most common expression: happy")).to_be_visible()
    height, width = smiling[0].shape[:2]
    box = page.locator(".relay canvas").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(width / height, 0.01)
    expect(page.locator("iframe")).to_be_hidden()
    page.close()
    wait_for_a_visit(stored_visits)
    assert set(stored_visits().expression) == {"happy"}


def test_a_real_clip_played_as_the_webcam_reaches_the_report(
    dashboard, open_browser, smiling, stored_visits
):
    page = open_browser(smiling, fps=5)
    page.goto(f"{dashboard}/monitor?source=camera")
    choose(page, "Record visits at", "Lake View")
    expect(page.get_by_text("visits are stored at Lake View")).to_be_visible()
    camera_button(page, "Start camera").click()
    expect(
        page.get_by_text("Visits: 1. Readable: 1. Most common expression: happy")
    ).to_be_visible()

    expect(page.locator(".relay")).to_be_hidden()  # so it came through WebRTC

    stranger = page.context.browser.new_page()
    stranger.goto(f"{dashboard}/monitor?source=camera")
    expect(stranger.get_by_text("Start the camera.")).to_be_visible()
    stranger.close()

    page.get_by_role("link", name="Report").click()
    wait_for_a_visit(stored_visits)
    click(page.get_by_role("link", name="Expression monitor"))
    click(page.get_by_text("Webcam", exact=True))
    expect(page.get_by_text("These visits are stored at Lake View")).to_be_visible()
    expect(camera_button(page, "Start camera")).to_be_visible()
    click(page.get_by_role("link", name="Report"))
    # A busy machine can stall the video for long enough to end a visit and begin another.
    expect(metric(page, "Visits")).to_have_text(str(len(stored_visits())))
    assert set(stored_visits().expression) == {"happy"}


def test_uploads_are_tried_then_saved_and_no_outside_host_is_asked(
    dashboard, open_browser, stored_visits, vistapulse
):
    page, hosts = open_browser(), set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    page.goto(f"{dashboard}/monitor")
    odd = "![x](y) **b** :red[c].jpg"
    files = {"VID_20260501_101530.mp4": sample_clip(), odd: jpeg(pair()), "bad.mp4": b"junk"}
    upload(
        page, [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )
    expect(page.get_by_role("button", name="Remove bad.mp4")).to_be_visible()
    expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
    click(page.get_by_role("button", name="Analyse"))
    expect(page.get_by_text("Visits: 4.")).to_be_visible()
    expect(page.get_by_text("bad.mp4 is not a photo or a video")).to_be_visible()
    expect(page.get_by_placeholder("Not known").first).to_have_value("2026-05-01 10:15:30")
    file = download(page.get_by_role("button", name="Download the readings"))
    assert odd in file.path().read_text("utf-8-sig")

    choose(page, "Spot", "=1+1")
    click(page.get_by_role("button", name="Save the visits"))
    expect(page.get_by_text("Nothing was saved: ![x](y) **b**")).to_be_visible()
    assert stored_visits().empty
    fill(page.get_by_placeholder("Not known").last, "2026-05-02 09:00")
    click(page.get_by_role("button", name="Save the visits"))
    click(page.get_by_role("link", name="Open the report"))
    expect(metric(page, "Visits")).to_have_text("4")
    assert json.loads(vistapulse("report", "--format=json").stdout)["spots"][0]["name"] == "=1+1"
    assert hosts <= {"localhost", None}


def test_a_chinese_browser_gets_chinese_and_can_run_the_sample(dashboard, open_browser):
    page = open_browser(locale="zh-CN")
    page.goto(f"{dashboard}/monitor")
    click(page.get_by_role("button", name="运行示例"))
    expect(page.get_by_text("到访 2 人次")).to_be_visible()
    picker = page.get_by_test_id("stFileUploaderDropzone")
    expect(picker).to_contain_text("选择文件每个文件最大 2GB")
    click(page.get_by_text("English"))
    expect(picker).to_contain_text("Upload2GB per file")
    expect(page.get_by_text("Simulated: a clip composed")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Run the sample")).to_be_visible()


def test_a_missing_camera_is_explained(dashboard, open_browser):
    page = open_browser()
    page.goto(f"{dashboard}/monitor?source=camera")
    camera_button(page, "Start camera").click()
    expect(page.frame_locator("iframe").get_by_role("alert")).to_contain_text("reload the page")
