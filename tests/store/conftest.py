import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from core.store.database import open_site


@pytest.fixture(scope="session")
def postgres():
    """The address of a throw-away PostgreSQL server on loopback."""
    programs = next(Path("/usr/lib/postgresql").glob("*/bin"), None)
    if programs is None:
        pytest.skip("PostgreSQL is not in /usr/lib/postgresql")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "-N")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        run("pg_ctl", "start", "--log", f"{folder}/log", "-o", options)
        yield f"postgresql://test@127.0.0.1:{port}"
        run("pg_ctl", "stop", "--mode=immediate")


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
