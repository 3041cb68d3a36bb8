"""The `database` fixture: every test that takes it runs on SQLite and on a real PostgreSQL."""

import os
import uuid
from contextlib import contextmanager

import pytest


@contextmanager
def empty_postgres(server):
    """The URL of a new database on the server, dropped afterwards."""
    import psycopg
    from sqlalchemy import make_url

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The path or URL of a database that has no tables yet."""
    if request.param == "sqlite":
        yield str(tmp_path / "konsilium.db")
        return
    if not os.environ.get("KONSILIUM_TEST_POSTGRES"):
        pytest.skip("KONSILIUM_TEST_POSTGRES is not set; .ci/postgres starts a server")
    with empty_postgres(os.environ["KONSILIUM_TEST_POSTGRES"]) as url:
        yield url
