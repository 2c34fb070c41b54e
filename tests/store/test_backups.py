import contextlib
import sqlite3
import threading
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from core.errors import UserError
from core.store import backups, database, schema
from core.store.addresses import Address
from core.store.backups import back_up, restore
from core.store.database import open_site, reading, site_in
from core.store.recordings import list_recordings, save_recording
from core.store.sources import add_source
from tests.made_up import bring, recording


def contents(engine):
    """Every row of every table, but for the count of changes."""
    with reading(engine) as connection:
        return {
            table.name: connection.execute(
                sa.select(*(c for c in table.c if c.name != "changes")).order_by(*table.primary_key)
            ).all()
            for table in schema.metadata.sorted_tables
        }


def changes(engine):
    with reading(engine) as connection:
        return connection.scalar(sa.select(schema.site.c.changes))


def fill(engine):
    save_recording(engine, "观景台", recording("happy", "unreadable"))
    save_recording(engine, "Gate", recording("sad"))
    bring(engine, "fixes", "spot,date,description\nGate,2026-05-01,Shade")
    add_source(engine, "North", "Gate", Address("network", "rtsp://192.0.2.1/1", "me", "p#ss"))
    return contents(engine)


def test_a_restore_brings_back_every_row_and_keeps_what_it_replaces(site, tmp_path):
    then = fill(site)
    file = back_up(site, tmp_path / "备份 #1?" / "site.db")
    save_recording(site, "Lake", recording("fear"))
    now, count = contents(site), changes(site)
    kept = restore(file, tmp_path)
    assert contents(site) == then
    assert changes(site) > count
    restore(kept, tmp_path)
    assert contents(site) == now


def test_a_backup_moves_a_site_to_either_database_and_recording_goes_on(no_site_yet, tmp_path):
    with site_in(tmp_path / "other.db") as other:
        then, file = fill(other), back_up(other, tmp_path)
    assert restore(file, tmp_path) is None
    assert contents(open_site()) == then
    assert save_recording(open_site(), "Lake", recording("fear"))


def test_backups_and_restores_are_whole_while_visits_are_being_written(site, tmp_path):
    stop, written = threading.Event(), threading.Semaphore(0)

    def write():
        while not stop.is_set():
            save_recording(site, "Gate", recording("happy", "sad"))
            written.release()
            stop.wait(0.002)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        for turn in range(3):
            assert written.acquire(timeout=60)
            restore(back_up(site, tmp_path / f"{turn}.db"), tmp_path)
        assert writer.is_alive()
    finally:
        stop.set()
        writer.join()
    for file in [*tmp_path.glob("*.db"), back_up(site, tmp_path)]:
        with site_in(file) as backup:
            assert set(list_recordings(backup, None, "", 10**6)["visits"]) == {2}


def test_a_restore_that_fails_halfway_changes_nothing(site, tmp_path):
    before, file = fill(site), back_up(site, tmp_path)
    with contextlib.closing(sqlite3.connect(file)) as backup, backup:
        backup.execute("UPDATE visits SET spot_id = 99")
    with pytest.raises(UserError):
        restore(file, tmp_path)
    assert contents(site) == before


@pytest.mark.parametrize("fault", ["absent", "empty", "text", "half", "newer"])
def test_a_file_that_is_no_sound_backup_changes_nothing(tmp_path, fault):
    before, file = fill(open_site()), back_up(open_site(), tmp_path)
    with contextlib.closing(sqlite3.connect(file)) as backup, backup:
        backup.execute("UPDATE alembic_version SET version_num = '9999'")
    whole = file.read_bytes()
    spoilt = {"empty": b"", "text": b"spot,start\n" * 99, "half": whole[: len(whole) // 2]}
    file.write_bytes(spoilt.get(fault, whole))
    with pytest.raises(UserError, match="newer" if fault == "newer" else "as a backup"):
        restore(tmp_path / "absent.db" if fault == "absent" else file, tmp_path)
    assert contents(open_site()) == before


def test_an_older_releases_backup_is_migrated_and_left_as_it_was(site, tmp_path):
    old = sa.create_engine(f"sqlite:///{tmp_path}/old.db", poolclass=sa.NullPool)
    with old.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(backups.__file__).parent / "migrations"))
        command.upgrade(config, "0001")
        connection.execute(sa.text("UPDATE site SET name = 'West Lake'"))
    before = (tmp_path / "old.db").read_bytes()
    restore(tmp_path / "old.db", tmp_path)
    assert contents(site)["site"][0].name == "West Lake"
    assert (tmp_path / "old.db").read_bytes() == before


def test_only_a_backup_is_written_over(tmp_path, home):
    file = back_up(open_site(), tmp_path / "nightly.db")
    assert back_up(open_site(), file) == file
    with pytest.raises(UserError, match="no backup to replace"):
        back_up(open_site(), home / "vistapulse.db")


def test_a_folder_that_is_not_there_yet_gets_a_dated_backup(vistapulse, tmp_path):
    open_site()
    file = Path(vistapulse("backup", f"{tmp_path}/nightly/").stdout.strip())
    assert list((tmp_path / "nightly").glob("vistapulse-*.db")) == [file]


@pytest.mark.parametrize("ruined_from", [0, 8192])
def test_the_commands_bring_back_a_site_whose_file_is_ruined(
    vistapulse, tmp_path, home, ruined_from
):
    assert "no site here" in vistapulse("backup", tmp_path, check=False).stderr
    before = fill(open_site())
    open_site().dispose()
    database._open.cache_clear()
    file, live = vistapulse("backup", tmp_path).stdout.strip(), home / "vistapulse.db"
    live.write_bytes(live.read_bytes()[:ruined_from].ljust(live.stat().st_size, b"x"))
    assert "damaged-" in vistapulse("restore", file).stderr
    assert contents(open_site()) == before


@pytest.mark.parametrize(
    ("file", "uri"),
    [
        (PurePosixPath("/mnt/a #1?.db"), "file:///mnt/a%20%231%3F.db"),
        (PureWindowsPath(r"D:\backups\a.db"), "file:///D:/backups/a.db"),
        (PureWindowsPath(r"\\nas\backups\a.db"), "file:////nas/backups/a.db"),
    ],
)
def test_each_systems_paths_are_spelled_as_sqlite_wants(file, uri):
    assert backups._read_only_uri(file) == f"{uri}?mode=ro"


def test_a_ruined_file_that_cannot_be_moved_is_explained(tmp_path, home, monkeypatch):
    with site_in(file := tmp_path / "backup.db"):
        home.mkdir()
    (home / "vistapulse.db").write_bytes(b"x" * 4096)

    def in_use(*_paths):
        raise PermissionError(13, "It is in use")

    monkeypatch.setattr(Path, "rename", in_use)
    with pytest.raises(UserError, match="cannot be moved away: It is in use"):
        restore(file, home)
