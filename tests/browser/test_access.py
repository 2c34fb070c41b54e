import re
import sys
import time

import pytest
from playwright.sync_api import expect

from benchmarks.browser import serve, sign_in
from core.monitor.preview import jpeg
from core.store.database import open_site
from tests.footage import pair
from tests.gestures import button, click, download, fill, press, upload
from tests.made_up import bring, visits_csv

SHUT = "For managers only."
REAL = "Hidden Valley"
PHOTO = {"name": "IMG_20260501_101530.jpg", "mimeType": "", "buffer": jpeg(pair())}


def stranger(page):
    """A tab in the same Chromium, with no cookies."""
    return page.context.browser.new_page()


def try_password(page, typed):
    fill(page.locator("input[type=password]"), typed)
    press(page, "Sign in")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell command")
def test_starting_opens_and_prints_a_link_that_the_browser_remembers(
    open_browser, tmp_path, monkeypatch
):
    log, opened = tmp_path / "server.log", tmp_path / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo \"$0\" > {opened}' %s")
    page = open_browser(signed_in=False)
    monkeypatch.setenv("HOME", str(tmp_path))  # with a screen, Streamlit writes there
    with serve(log, headless=False) as (address, _server):
        for _ in range(600):
            if opened.exists() and opened.read_text():
                break
            time.sleep(0.05)
        page.goto(opened.read_text().strip())
        expect(page.get_by_role("link", name="Access")).to_be_visible()
        assert page.url == f"{address}/"
        other = stranger(page)
        other.goto(opened.read_text().strip())
        expect(other.get_by_text("has been used up")).to_be_visible()
        other.goto(re.search(r"http\S+", log.read_text())[0])
        expect(other.get_by_role("link", name="Access")).to_be_visible()
        other.close()
        page.goto("about:blank")
    with serve(log) as (address, _server):
        page.goto(f"{address}/spots")
        expect(page.get_by_text("What was analysed")).to_be_visible()


def test_a_demo_user_gets_the_demos_and_nothing_of_the_real_site(dashboard, open_browser):
    bring(open_site(), "visits", visits_csv(3, spots=[REAL], hourly=2))
    page, heard = open_browser(signed_in=False), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda data: heard.append(data)))
    # The first of these is the first page that the server runs.
    for shut in ("spots", "?site=real"):
        page.goto(f"{dashboard}/{shut}")
        expect(page.get_by_text(SHUT)).to_be_visible()
        expect(page.locator("input[type=file]")).to_have_count(0)
    click(page.get_by_text("Demo site"))
    expect(page.get_by_text("Simulated data.")).to_be_visible()
    click(page.get_by_role("button", name="Download"))
    file = download(button(page, "JSON"))
    assert "Glass Bridge" in file.path().read_text("utf-8")

    page.goto(f"{dashboard}/monitor?source=camera")
    expect(page.get_by_text("Only managers can record")).to_be_visible()
    expect(page.get_by_role("combobox")).to_have_count(0)
    click(page.get_by_text("Photos and videos", exact=True))
    upload(page, PHOTO)
    press(page, "Analyse")
    expect(page.get_by_text(SHUT)).to_be_visible()
    expect(page.get_by_test_id("stImage").locator("img")).to_have_js_property(
        "naturalWidth", pair().shape[1]
    )
    expect(button(page, "Save the visits")).to_have_count(0)
    assert heard
    assert not any(REAL.encode() in data for data in heard if isinstance(data, bytes))

    sign_in(page)
    page.goto(dashboard)
    click(page.get_by_role("button", name="Download"))
    file = download(button(page, "JSON"))
    assert REAL in file.path().read_text("utf-8")
    assert stranger(page).request.get(file.url).status == 403


def test_a_password_lets_another_manager_in_until_it_is_changed(dashboard, open_browser):
    def set_password(first, second):
        fill(page.get_by_label("New password"), first)
        fill(page.get_by_label("The same again"), second)
        press(page, "Set the password")

    page = open_browser()
    other = stranger(page)
    other.goto(f"{dashboard}/sign_in")
    expect(other.get_by_text("No password has been set")).to_be_visible()
    page.goto(f"{dashboard}/sign_in")
    set_password("山水 and rivers", "山水 and rivers")
    expect(page.get_by_text("The password is set")).to_be_visible()
    other.reload()
    try_password(other, "mountains")
    expect(other.get_by_text("That is not the password")).to_be_visible()
    try_password(other, "山水 and rivers")
    expect(other.get_by_role("link", name="Access")).to_be_visible()
    assert "key" not in other.url
    click(other.get_by_role("link", name="Expression monitor"))
    upload(other, PHOTO)
    press(other, "Analyse")
    expect(button(other, "Save the visits")).to_be_visible()

    set_password("one long phrase", "another long phrase")
    expect(page.get_by_text("The two passwords differ")).to_be_visible()
    expect(page.get_by_text("The password is set")).to_be_hidden()
    set_password("another long phrase", "another long phrase")
    expect(page.get_by_text("The password is set")).to_be_visible()
    # The tab that was left open starts afresh, without the manager's pictures.
    expect(other.get_by_role("link", name="Sign in")).to_be_visible()
    expect(other.get_by_text("With no file at hand")).to_be_visible()
    click(other.get_by_role("link", name="Spots"))
    expect(other.get_by_text(SHUT)).to_be_visible()
    click(page.get_by_role("button", name="Sign out"))
    expect(button(page, "Sign in")).to_be_visible()


def test_demo_users_wait_for_a_place_and_managers_do_not(request, open_browser, monkeypatch):
    monkeypatch.setenv("VISTAPULSE_MAX_SESSIONS", "1")
    address = request.getfixturevalue("dashboard")
    manager = open_browser()
    first, second = stranger(manager), stranger(manager)
    for page, text in [(first, "With no file"), (second, "Sorry"), (manager, "With no file")]:
        page.goto(f"{address}/monitor")
        expect(page.get_by_text(text)).to_be_visible()
    click(second.get_by_role("link", name="Sign in"))
    expect(second.get_by_text("No password has been set")).to_be_visible()
    click(second.get_by_role("link", name="Expression monitor"))
    expect(second.get_by_text("Sorry")).to_be_visible()
    first.close()
    expect(second.get_by_text("With no file")).to_be_visible()
