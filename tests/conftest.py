import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.browser import browsers, find_chromium, serve
from core.access.passes import issue_pass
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


@pytest.fixture(autouse=True)
def manager(home, monkeypatch):
    """Pages that AppTest runs have no cookies, so they are handed a manager's pass."""
    monkeypatch.setattr("core.ui.access.own_pass", functools.cache(lambda: issue_pass(1)))


@pytest.fixture
def demo_user(manager, monkeypatch):
    monkeypatch.setattr("core.ui.access.own_pass", lambda: None)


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
    path = find_chromium()
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    return path


@pytest.fixture
def dashboard(chromium, home, tmp_path):
    """The address of a freshly started server."""
    log = tmp_path / "server.log"
    with serve(log) as (address, _process):
        yield address
    assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture
def open_browser(chromium, tmp_path):
    """Opens a tab in a new Chromium, as a manager unless `signed_in` is False.

    `webcam` is RGB frames, which it plays in a loop.
    """
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    with browsers(tmp_path) as launch:
        yield launch


@pytest.fixture(scope="session")
def reader():
    from core.monitor.readings import Reader

    return Reader()


@pytest.fixture
def stored_visits():
    """Reads the real site's visits back, as the export has them."""

    def read():
        import pandas as pd

        from core.store.database import open_site
        from core.store.exports import COLUMNS, visit_tables

        return pd.concat(list(visit_tables(open_site())) or [pd.DataFrame(columns=COLUMNS)])

    return read
