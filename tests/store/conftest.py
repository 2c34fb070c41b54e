import uuid

import pytest

from benchmarks.postgres import PROGRAMS, postgres_server
from core.store.database import open_site


@pytest.fixture(scope="session")
def postgres():
    """The address of a throw-away PostgreSQL server on loopback."""
    if PROGRAMS is None:
        pytest.skip("PostgreSQL is not in /usr/lib/postgresql")
    with postgres_server() as server:
        yield server.address


@pytest.fixture(params=["sqlite", "postgresql"])
def no_site_yet(request, monkeypatch):
    """Points at an empty database, once of each kind."""
    if request.param == "postgresql":
        import psycopg

        server, name = request.getfixturevalue("postgres"), f"site_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        monkeypatch.setenv("VISTAPULSE_DATABASE_URL", f"{server}/{name}")


@pytest.fixture
def site(no_site_yet):
    """An empty site, once on each database."""
    engine = open_site()
    yield engine
    engine.dispose()
