"""Opens a site's database, and lets one writer in at a time."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.engine.interfaces import DBAPIConnection

from ..errors import UserError
from ..settings import Settings
from . import schema

# Long enough to sit out another writer's import of a few million visits.
BUSY_TIMEOUT_S = 600
# Any number would do, so long as every writer to a PostgreSQL site asks for the same one.
_POSTGRES_LOCK = 0x56495354
# A machine that loses power says nothing. Without these its client would wait for hours, or its
# server keep the writers' lock for as long. Each side now gives the other up after a minute.
_POSTGRES_CLIENT = {
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
    "client_encoding": "utf8",
}
_POSTGRES_SERVER = f"""
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
    SET lock_timeout = '{BUSY_TIMEOUT_S}s'
"""
_FILE = "vistapulse.db"
_IN_MEMORY = sa.make_url("sqlite://")
_MIGRATIONS = Path(__file__).parent / "migrations"


def open_site() -> sa.Engine:
    """The real site, made or migrated if need be."""
    settings = Settings()
    return _open(settings.database_url, settings.home.expanduser().absolute())


def site_url() -> sa.URL:
    settings = Settings()
    return _parse(settings.database_url, settings.home.expanduser().absolute())


@contextmanager
def site_in(file: Path) -> Iterator[sa.Engine]:
    """A site in one SQLite file that nobody else has open, made or migrated if need be."""
    engine = _create(sa.URL.create("sqlite", database=str(file)))
    try:
        _migrate(engine)
        yield engine
    finally:
        engine.dispose()


def site_exists() -> bool:
    """False until something has opened the real site, so that a first look need not make it."""
    settings = Settings()
    return bool(settings.database_url) or (settings.home.expanduser() / _FILE).exists()


def scratch_site(like: sa.Engine | None = None) -> sa.Engine:
    """A site in memory, empty or a copy of another such. It is gone when the engine is."""
    engine = _create(_IN_MEMORY, poolclass=sa.QueuePool, pool_size=1, max_overflow=0)
    if like:
        with like.connect() as source, engine.connect() as target:
            source.connection.backup(target.connection.driver_connection)
        return engine
    with engine.begin() as connection:
        schema.metadata.create_all(connection, checkfirst=False)
        connection.execute(schema.site.insert().values(id=1, name="", changes=0))
    return engine


@contextmanager
def reading(engine: sa.Engine) -> Iterator[sa.Connection]:
    """One consistent view, whatever is written meanwhile."""
    with _explained(), engine.connect() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


@contextmanager
def writing(engine: sa.Engine) -> Iterator[sa.Connection]:
    """One transaction: all of it is stored, or none."""
    with _alone(engine) as connection:
        if engine.url != _IN_MEMORY:  # a newer release may have migrated it since it was opened
            _revision(connection)
        connection.execute(schema.site.update().values(changes=schema.site.c.changes + 1))
        yield connection


def insert_plain(connection: sa.Connection, table: sa.Table, rows: Iterable[Sequence]) -> None:
    """Whole rows of numbers and text, straight through the driver: three times as fast."""
    names = table.c.keys()
    marks = ", ".join(["?" if connection.dialect.name == "sqlite" else "%s"] * len(names))
    statement = f"INSERT INTO {table.name} ({', '.join(names)}) VALUES ({marks})"
    connection.exec_driver_sql(statement, list(map(tuple, rows)))


def digest(*parts: object) -> int:
    """A row id that is the same for the same content, with room to count upwards from it."""
    text = "\x1f".join(map(str, parts)).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest()) >> 2


@lru_cache(maxsize=8)
def _open(database_url: str | None, home: Path) -> sa.Engine:
    with _explained():
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        engine = _create(_parse(database_url, home))
        with FileLock(home / "migration.lock"):
            _migrate(engine)
            # Not before, since this writes to the file, which may be a newer release's.
            if engine.dialect.name == "sqlite":
                with engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    return engine


def _parse(database_url: str | None, home: Path) -> sa.URL:
    if database_url is None:
        return sa.URL.create("sqlite", database=str(home / _FILE))
    # The address may hold a password, so the message does not repeat it.
    unusable = UserError("VISTAPULSE_DATABASE_URL must be a sqlite:/// or postgresql:// address.")
    try:
        url = sa.make_url(database_url)
    except (sa.exc.ArgumentError, ValueError):
        raise unusable from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        if "@" in (url.host or ""):
            raise UserError("In VISTAPULSE_DATABASE_URL, write a password's @ as %40.")
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise unusable
    return url


def _create(url: sa.URL, **options: object) -> sa.Engine:
    if url.get_backend_name() != "sqlite":
        return _create_postgres(url)
    arguments = {"timeout": BUSY_TIMEOUT_S, "isolation_level": None, "check_same_thread": False}
    engine = sa.create_engine(url, connect_args=arguments, **options)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA cache_size = -65536")  # KiB; large imports touch every page

    return engine


def _create_postgres(url: sa.URL) -> sa.Engine:
    try:
        engine = sa.create_engine(url, pool_pre_ping=True, connect_args=_POSTGRES_CLIENT)
    except ImportError:
        raise UserError('PostgreSQL needs its driver: pip install "psycopg[binary]"') from None

    @sa.event.listens_for(engine, "connect")
    def configure(connection: DBAPIConnection, _record: object) -> None:
        connection.cursor().execute(_POSTGRES_SERVER)
        connection.commit()  # a rollback would undo the settings

    return engine


def _migrate(engine: sa.Engine) -> None:
    with reading(engine) as connection:
        is_ours = sa.inspect(connection).has_table("alembic_version")
        if is_ours and _revision(connection) == schema.REVISION:
            return

    from alembic import command
    from alembic.config import Config

    with _alone(engine) as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def _revision(connection: sa.Connection) -> str | None:
    found = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if found not in (None, schema.REVISION):
        known = {file.name.partition("_")[0] for file in _MIGRATIONS.glob("versions/*.py")}
        if found not in known or found > schema.REVISION:
            raise UserError("This database was made by a newer VistaPulse. Please upgrade.")
    return found


@contextmanager
def _alone(engine: sa.Engine) -> Iterator[sa.Connection]:
    with _explained(), engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRES_LOCK)))
        yield connection


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (sa.exc.DBAPIError, sa.exc.TimeoutError, OSError) as error:
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        raise UserError("The database cannot be used: {cause}", cause=cause) from error
