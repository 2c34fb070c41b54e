"""`vistapulse watch` as it is run, against a real RTSP server."""

import os
from datetime import datetime, timedelta
from urllib.parse import quote

import psutil
import pytest
import sqlalchemy as sa

from benchmarks.cameras import PASSWORD, Camera, until, watching
from core.satisfaction.report import build_report
from core.store import sources
from core.store.addresses import Address
from core.store.database import open_site
from core.store.hours import Hours
from core.store.recordings import list_recordings
from core.store.spells import latest_spells
from core.store.spots import site_zone
from core.watch.outbox import Outbox
from core.watch.status import status_of
from tests.footage import walk, write_video


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "watch.log"
    yield path
    said = path.read_text()
    assert not any(text in said for text in ("Traceback", "Warning", PASSWORD, quote(PASSWORD))), (
        said
    )


def states(site):
    return {source.name: status_of(site, source).state for source in sources.all_sources(site)}


def reaches(site, **wanted):
    def reached():
        now = {name: state.replace("overloaded", "live") for name, state in states(site).items()}
        return wanted.items() <= now.items()

    until(reached)


def recorded(site):
    return list_recordings(site, None, "", 100)


def test_sources_are_read_side_by_side_through_faults_and_changes(
    camera, clips, log, tmp_path, vistapulse
):
    site = open_site()
    gate = sources.add_source(site, "gate", "Gate", camera.address("gate"))
    (tmp_path / "nvr").mkdir()
    os.utime(write_video(tmp_path / "nvr" / "ch01_20240501101530.mp4", walk()), (0, 0))
    with Camera(*clips) as hung, watching(log) as watch:
        hung.stall()
        sources.add_source(site, "hung", "Bridge", hung.address("gate"))
        sources.add_source(site, "nvr", "Lake", Address("folder", str(tmp_path / "nvr")))
        reaches(site, gate="live", nvr="live", hung="offline")
        until(lambda: (recorded(site).groupby("spot")["visits"].sum() > 0).sum() == 2)

        camera.switch_off()
        reaches(site, gate="offline")
        camera.switch_on()
        hung.recover()
        reaches(site, gate="live", hung="live")

        later = datetime.now(site_zone(site)) + timedelta(hours=2)
        shut = Hours(later.time(), (later + timedelta(hours=1)).time())
        sources.change_source(site, gate, "gate", "Gate", camera.address("gate"), shut)
        reaches(site, gate="closed", hung="live")
        family = watch.children(recursive=True)
    assert watch.returncode == 0
    until(lambda: all(map(is_gone, family)))
    assert set(states(site).values()) == {"unwatched"}

    # The report counts the time between the outage's two sides as a gap.
    spells = latest_spells(site, gate, 100)
    live_s = (
        sum(s.until_ms - s.start_ms for s in spells if s.state in ("live", "overloaded")) / 1000
    )
    runs = recorded(site).query("spot == 'Gate'")
    assert len(runs) >= 2
    assert runs["seconds"].sum() <= live_s + 4
    today = later.date()
    hours = build_report(site, today - timedelta(2), today).spots.set_index("name")["camera_hours"]
    assert hours["Gate"] == pytest.approx(runs["seconds"].sum() / 3600, abs=0.05)
    exported = vistapulse("export", "visits").stdout
    assert ",camera," in exported and "127.0.0.1" not in exported


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("no_site_yet", ["postgresql"], indirect=True)
def test_visits_outlast_an_absent_database_and_a_kill(site, postgres, camera, log, home):
    server = sa.create_engine(site.url.set(database="postgres"), isolation_level="AUTOCOMMIT")

    def allow_connections(allowed):
        name = site.url.database
        with server.connect() as connection:
            connection.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}")
            ended = (
                f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
            )
            connection.exec_driver_sql(ended)

    def waiting_visits():
        outbox = Outbox(next((home / "watch").glob("outbox*.db")))
        return [visit for piece in outbox.oldest()[0] for visit in piece.recording.visits]

    sources.add_source(site, "gate", "Gate", camera.address("gate"))
    with watching(log) as watch:
        reaches(site, gate="live")
        allow_connections(False)
        until(lambda: "database cannot be used" in log.read_text() and waiting_visits())
        family = watch.children(recursive=True)
        watch.kill()
        until(lambda: all(map(is_gone, family)))
    waiting = len(waiting_visits())
    allow_connections(True)
    before = recorded(site)["visits"].sum()
    allow_connections(False)
    camera.switch_off()
    with watching(log):
        until(lambda: "Waiting for the database" in log.read_text())
        allow_connections(True)
        reaches(site, gate="offline")
    assert recorded(site)["visits"].sum() == before + waiting
    assert waiting_visits() == []
    server.dispose()


def test_two_commands_share_the_sources_and_survive_a_crash(camera, log, tmp_path, vistapulse):
    site, second_log = open_site(), tmp_path / "second.log"
    gate = sources.add_source(site, "gate", "Gate", camera.address("gate"))
    sources.add_source(site, "other", "Bridge", camera.address("h265"))
    assert "no camera or folder named x" in vistapulse("watch", "--source=x", check=False).stderr
    with watching(log, "--source", "GATE") as first:
        reaches(site, gate="live", other="unwatched")
        with watching(second_log):
            reaches(site, other="live")
            (worker,) = (child for server in first.children() for child in server.children())
            worker.kill()
            until(lambda: any("died" in str(s.remark) for s in latest_spells(site, gate, 9)))
            reaches(site, gate="live")
    assert "gate is read by another" in second_log.read_text()
    assert "gate: " not in second_log.read_text()
    assert "other: " not in log.read_text()


def test_while_nothing_can_be_written_the_time_is_a_gap(camera, log):
    site = open_site()
    gate = sources.add_source(site, "gate", "Gate", camera.address("gate"))
    with watching(log) as watch:
        until(lambda: recorded(site)["seconds"].sum() > 1)
        # Room for the log alone. The soak benchmark fills a real disk.
        watch.rlimit(psutil.RLIMIT_FSIZE, (4000, psutil.RLIM_INFINITY))
        until(lambda: "Not recording" in log.read_text())
        full = datetime.now(site_zone(site))
        until(lambda: datetime.now(site_zone(site)) > full + timedelta(seconds=3))
        watch.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        until(lambda: len(recorded(site)) == 2)
        reaches(site, gate="live")
    after, before = recorded(site).itertuples()
    assert before.start + timedelta(seconds=before.seconds) < full < after.start
    causes = [str(s.remark) for s in latest_spells(site, gate, 9) if s.state == "unstored"]
    assert "Nothing can be written" in causes[0]
