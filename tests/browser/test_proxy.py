"""The documented HTTPS proxy, and what else a browser on another computer meets."""

import contextlib
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect

from core.access.password import set_password
from core.monitor.preview import jpeg
from tests.footage import pair
from tests.gestures import click, fill, upload

DOCS = Path(__file__).parents[2] / "docs" / "access.md"
# Nothing but one port on loopback, and no change to the machine's trusted authorities.
CONFINED = """{
	admin off
	default_bind 127.0.0.1
	auto_https disable_redirects
	skip_install_trust
	storage file_system store
}
"""


@pytest.fixture
def proxied(dashboard, tmp_path):
    if not shutil.which("caddy"):
        pytest.skip("Caddy is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"https://127.0.0.1:{probe.getsockname()[1]}"
    site = re.search(r"```caddyfile\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1]
    site = site.replace("https://192.168.1.20", address)
    site = site.replace("localhost:8501", dashboard.removeprefix("http://"))
    (tmp_path / "Caddyfile").write_text(CONFINED + site)
    folders = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(tmp_path))
    with subprocess.Popen(["caddy", "run"], cwd=tmp_path, env=os.environ | folders) as caddy:
        try:
            for _ in range(300):
                with contextlib.suppress(OSError):
                    root = tmp_path / "store/pki/authorities/local/root.crt"
                    trust = ssl.create_default_context(cafile=root)
                    urllib.request.urlopen(address, context=trust).close()
                    break
                time.sleep(0.1)
            else:
                pytest.fail("Caddy's root.crt does not vouch for the dashboard")
            yield address
        finally:
            caddy.kill()


def test_behind_the_documented_proxy_a_password_uploads_and_the_webcam_work(proxied, open_browser):
    set_password("a long enough phrase")
    page = open_browser([pair()], 5, signed_in=False, webrtc=False, ignore_https_errors=True)
    page.goto(f"{proxied}/spots")
    expect(page.get_by_text("For managers only")).to_be_visible()
    click(page.get_by_role("link", name="Sign in"))
    fill(page.locator("input[type=password]"), "a long enough phrase", enter=True)
    expect(page.get_by_role("link", name="Access")).to_be_visible()
    (cookie,) = (c for c in page.context.cookies() if c["name"].startswith("vistapulse"))
    assert (cookie["secure"], cookie["httpOnly"]) == (True, True)

    click(page.get_by_role("link", name="Expression monitor"))
    photo = {"name": "a.jpg", "mimeType": "", "buffer": jpeg(pair())}
    upload(page, photo)
    click(page.get_by_role("button", name="Analyse"))
    expect(page.get_by_text("Visits: 2.")).to_be_visible()
    click(page.get_by_text("Webcam", exact=True))
    page.frame_locator("iframe").get_by_role("button", name="Start camera").click()
    expect(page.locator(".relay canvas")).to_be_visible()
    expect(page.get_by_text("Faces in view")).to_be_visible()


def test_over_plain_http_the_page_says_why_there_is_no_camera(dashboard, open_browser):
    page = open_browser(signed_in=False)
    page.goto(f"{dashboard.replace('localhost', 'office.test')}/gaze")
    expect(page.get_by_role("alert").filter(has_text="localhost or HTTPS")).to_be_visible()


def test_a_named_ice_server_is_asked_and_its_silence_does_not_stop_the_camera(
    request, open_browser, monkeypatch
):
    with socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        stun.settimeout(10)
        servers = [{"urls": f"stun:127.0.0.1:{stun.getsockname()[1]}"}]
        monkeypatch.setenv("VISTAPULSE_ICE_SERVERS", json.dumps(servers))
        page = open_browser([pair()], 5)
        page.goto(f"{request.getfixturevalue('dashboard')}/monitor?source=camera")
        page.frame_locator("iframe").get_by_role("button", name="Start camera").click()
        expect(page.get_by_text("Faces in view")).to_be_visible()
        binding_request = b"\x00\x01"
        assert stun.recv(2048).startswith(binding_request)
