import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import av
import pytest
from hypothesis import settings

from core.language import set_language

ROOT = Path(__file__).parents[1]
os.environ["TZ"] = "Asia/Shanghai"  # away from UTC, so that a forgotten conversion shows

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    """CI provides everything that tests can ask for, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FAIL_ON_SKIP") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty site of its own, and speaks English."""
    monkeypatch.setenv("VISTAPULSE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("VISTAPULSE_DATABASE_URL", raising=False)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    set_language("en")
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real faces and videos of ../shared/data are absent")
    return folder


@pytest.fixture
def vistapulse():
    """Runs the installed command."""

    def run(*arguments, check=True):
        command = [shutil.which("vistapulse", path=Path(sys.executable).parent), *arguments]
        done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8-sig")
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    return path


@pytest.fixture
def dashboard(chromium, home, tmp_path):
    """The address of a freshly started server."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"]
    log = tmp_path / "server.log"
    with log.open("w") as out:
        server = subprocess.Popen(
            [*command, f"--server.port={port}"], cwd=ROOT, stdout=out, stderr=out
        )
    address = f"http://localhost:{port}"
    try:
        for _ in range(600):
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{address}/_stcore/health"):
                break
            time.sleep(0.1)
        yield address
    finally:
        server.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(10)
        server.kill()
    assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture
def open_browser(chromium, tmp_path):
    """Opens a tab in a new Chromium. `webcam` is RGB frames, which it plays in a loop."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright, contextlib.ExitStack() as browsers:

        def launch(webcam=None, fps=25, **context):
            flags = ["--allow-loopback-in-peer-connection", "--disable-background-networking"]
            if webcam is not None:
                clip = tmp_path / f"webcam{time.monotonic_ns()}.y4m"
                _write_y4m(clip, webcam, fps)
                flags += [
                    "--use-fake-device-for-media-stream",
                    "--use-fake-ui-for-media-stream",
                    f"--use-file-for-fake-video-capture={clip}",
                ]
            browser = playwright.chromium.launch(executable_path=chromium, args=flags)
            browsers.callback(browser.close)
            page = browser.new_page(**{"viewport": {"width": 1366, "height": 900}} | context)
            page.set_default_timeout(60_000)
            return page

        yield launch


def _write_y4m(path, pictures, fps):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("rawvideo", fps)
        stream.pix_fmt = "yuv420p"
        for number, picture in enumerate(pictures):
            if number == 0:
                stream.height, stream.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
