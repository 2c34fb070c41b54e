import subprocess
import sys

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core.errors import UserError
from core.store import database, schema
from core.store.database import open_site, reading, writing
from core.store.recordings import list_recordings, save_recording
from tests.made_up import recording


def test_the_migrations_build_the_schema(site):
    with reading(site) as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def set_revision(site, revision):
    with writing(site) as connection:
        connection.execute(sa.text(f"UPDATE alembic_version SET version_num = '{revision}'"))


@pytest.mark.parametrize("revision", ["9999", "0001b"])
def test_a_database_from_a_newer_release_is_refused_even_by_those_who_have_it_open(site, revision):
    set_revision(site, revision)
    with pytest.raises(UserError, match="newer"):
        save_recording(site, "Gate", recording("happy"))
    database._open.cache_clear()
    with pytest.raises(UserError, match="newer"):
        open_site()
    assert list_recordings(site, None, "", 1).empty


def test_a_newer_releases_file_is_left_as_it_was_to_the_byte(home):
    home.mkdir()
    with database.site_in(file := home / "vistapulse.db") as newer:
        set_revision(newer, "9999")
    before = file.read_bytes()
    with pytest.raises(UserError, match="newer"):
        open_site()
    assert file.read_bytes() == before


def test_processes_that_start_together_on_a_new_site_all_get_their_visits_in(no_site_yet):
    script = """
from core.store.database import open_site
from core.store.recordings import save_recording
from tests.made_up import recording
for _ in range(3):
    save_recording(open_site(), "Gate", recording("happy"))
"""
    writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert list_recordings(open_site(), None, "", 100)["visits"].sum() == 9


def test_a_file_that_is_no_database_is_explained(home):
    home.mkdir()
    (home / "vistapulse.db").write_text("not a database, but long enough to be looked at" * 9)
    with pytest.raises(UserError, match="not a database"):
        open_site()


@pytest.mark.parametrize("address", ["secret", "mysql://me:secret@127.0.0.1/site"])
def test_an_unusable_address_is_refused_without_being_repeated(address, monkeypatch):
    monkeypatch.setenv("VISTAPULSE_DATABASE_URL", address)
    with pytest.raises(UserError, match="must be") as refusal:
        open_site()
    assert "secret" not in str(refusal.value)


def test_a_missing_database_is_explained_without_the_password(postgres, monkeypatch):
    address = postgres.replace("test@", "test:secret@")
    monkeypatch.setenv("VISTAPULSE_DATABASE_URL", f"{address}/absent")
    with pytest.raises(UserError, match="absent") as refusal:
        open_site()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("no_site_yet", ["postgresql"], indirect=True)
def test_both_ends_notice_a_machine_that_has_lost_power(site):
    for _use in range(2):  # each ends in a rollback
        with reading(site) as connection:
            assert connection.scalar(sa.text("SHOW tcp_keepalives_idle")) == "30"
            assert connection.scalar(sa.text("SHOW lock_timeout")) == "10min"
            assert "keepalives_idle=30" in connection.connection.driver_connection.info.dsn


def test_running_out_of_connections_is_explained():
    engine = sa.create_engine(
        "sqlite://", poolclass=sa.QueuePool, pool_size=1, max_overflow=0, pool_timeout=0
    )
    with engine.connect(), pytest.raises(UserError, match="cannot be used"), reading(engine):
        pass
