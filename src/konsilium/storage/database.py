"""A connection to SQLite or PostgreSQL that behaves the same on both."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TypeAlias

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from konsilium.errors import InputError, require_extra
from konsilium.language import Phrase
from konsilium.storage.schema import migrate, revisions, stored_revision

WAIT_SECONDS = 300
"""How long a writer waits for its turn at an SQLite file."""
_SQLITE_CACHE_KIB = 32_000


class Database:
    """Safe to share between threads. Open one with `open_database`."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine = engine
        self.name = name
        """Without the password."""
        self._is_sqlite = engine.dialect.name == "sqlite"
        # Left to SQLite, waiting threads sleep ever longer, and each holds one of the pool's connections.
        self._turn = threading.Lock() if self._is_sqlite else nullcontext()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection that sees one state of the database throughout."""
        with self.engine.connect() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, committed when the block ends."""
        with self._turn, self.engine.begin() as connection:
            if self._is_sqlite:
                # A transaction that asked for the lock only at its first write would fail instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self.engine.dispose()


DatabaseSource: TypeAlias = str | Path | Database


def open_database(location: str | Path, *, create: bool = False) -> Database:
    """Open an SQLite file or a database URL, and bring its schema up to date."""
    url = _url(str(location))
    if url.get_backend_name() == "sqlite":
        database = Database(_sqlite_engine(url, create), str(url.database))
    else:
        require_extra("postgres", "psycopg")
        shown = url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
        database = Database(create_engine(url, hide_parameters=True, pool_pre_ping=True), shown)
    try:
        with _explained(database.name):
            _bring_up_to_date(database, create)
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def using(source: DatabaseSource, *, create: bool = False) -> Iterator[Database]:
    """The database for the length of one job. One that was passed in open stays open."""
    database = source if isinstance(source, Database) else open_database(source, create=create)
    try:
        with _explained(database.name):
            yield database
    finally:
        if database is not source:
            database.close()


def _bring_up_to_date(database: Database, create: bool) -> None:
    with database.read() as connection:
        revision = stored_revision(connection, database.name)
    if revision is None and not create:
        raise _no_database(database.name)
    if database.engine.dialect.name == "sqlite":
        _use_write_ahead_log(database.engine)
    if revision != revisions()[-1]:
        with database.write() as connection:
            migrate(connection)


def _url(location: str) -> URL:
    try:
        url = make_url(location) if "://" in location else URL.create("sqlite", database=location)
    except (ArgumentError, ValueError):
        url = None
    if url is not None and url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url is None or url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError(
            Phrase(
                "The database must be a file's path or a URL such as postgresql://user@host/name.",
                "Укажите путь к файлу базы данных или адрес вида postgresql://user@host/name.",
            )
        )
    return URL.create("sqlite", database=str(Path(str(url.database)).expanduser()))


def _sqlite_engine(url: URL, create: bool) -> Engine:
    path = Path(str(url.database))
    if not path.exists():
        if not create:
            raise _no_database(str(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    # With no isolation level the driver begins nothing by itself, and `Database` says how to begin.
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": WAIT_SECONDS, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute(f"PRAGMA cache_size = -{_SQLITE_CACHE_KIB}")

    return engine


def _use_write_ahead_log(engine: Engine) -> None:
    """Readers then never wait for a writer. A file restored from a dump or by `VACUUM INTO` has lost the setting."""
    deadline = time.monotonic() + WAIT_SECONDS
    with engine.connect() as connection:
        while True:
            try:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except DBAPIError as error:
                cause = getattr(error.orig, "sqlite_errorname", "")
                if cause.startswith("SQLITE_READONLY"):  # an archived copy has no writers
                    return
                if cause != "SQLITE_BUSY" or time.monotonic() > deadline:  # the switch ignores the busy timeout
                    raise
                time.sleep(0.02)


def _no_database(name: str) -> InputError:
    message = Phrase(
        "{}: no Konsilium database here. `konsilium ingest` makes one.",
        "{}: здесь нет базы данных Konsilium. Её создаёт `konsilium ingest`.",
    )
    return InputError(message.format(name))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """A server that is down, a full disk or a file of another kind is the user's to mend."""
    try:
        yield
    except IntegrityError:
        raise
    except DBAPIError as error:
        # The lines after the first may quote a row.
        raise InputError(f"{name}: {str(error.orig).strip().partition(chr(10))[0]}") from None
