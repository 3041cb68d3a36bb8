import importlib
import pkgutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from konsilium import storage
from konsilium.errors import InputError
from konsilium.storage.database import open_database, using
from konsilium.storage.metadata import metadata
from konsilium.storage.schema import MIGRATIONS, missing_guards, revisions


def test_migrations_build_the_declared_tables(database):
    for module in pkgutil.iter_modules(storage.__path__):
        if module.name.endswith("_tables"):
            importlib.import_module(f"konsilium.storage.{module.name}")
    with using(database, create=True) as opened, opened.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        assert missing_guards(connection) == []


def test_revisions_form_one_line_in_the_order_of_their_files():
    walked = [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]
    assert walked[::-1] == revisions()


def test_a_later_release_s_database_is_refused(database):
    with using(database, create=True) as opened, opened.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="later release"):
        open_database(database)


def test_reading_makes_no_database(database):
    with pytest.raises(InputError, match="no Konsilium database"):
        open_database(database)


def test_threads_may_create_one_database_at_once(database):
    def count(_):
        with using(database, create=True) as opened, opened.read() as connection:
            return connection.scalar(text("SELECT count(*) FROM ledger"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(4))) == [1] * 4


def test_a_failed_transaction_leaves_nothing(database):
    with using(database, create=True) as opened:
        with pytest.raises(ZeroDivisionError), opened.write() as connection:
            connection.execute(text("UPDATE ledger SET records = 7"))
            raise ZeroDivisionError
        with opened.read() as connection:
            assert connection.scalar(text("SELECT records FROM ledger")) == 0


def test_only_its_owner_reads_a_new_file(tmp_path):
    open_database(tmp_path / "new.db", create=True).close()
    assert stat.S_IMODE((tmp_path / "new.db").stat().st_mode) == 0o600


def test_other_files_are_left_alone(tmp_path):
    (tmp_path / "notes.csv").write_text("id,text\n" * 100)
    with pytest.raises(InputError, match="not a database"):
        open_database(tmp_path / "notes.csv", create=True)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE invoices (n)")
    before = (tmp_path / "other.db").read_bytes()
    with pytest.raises(InputError, match="other tables"):
        open_database(tmp_path / "other.db", create=True)
    assert (tmp_path / "other.db").read_bytes() == before


def test_errors_hide_the_password(tmp_path):
    with pytest.raises(InputError) as caught:
        open_database(f"postgresql://user:hunter2@/name?host={tmp_path}")
    assert "hunter2" not in str(caught.value)
    with pytest.raises(InputError, match="postgresql://"):
        open_database("mysql://user@/name")


def test_writers_that_wait_for_sqlite_leave_the_connections_to_readers(tmp_path):
    def write(database):
        with database.write():
            return database.engine.pool.checkedout()

    with using(tmp_path / "k.db", create=True) as database, ThreadPoolExecutor(20) as pool:
        assert set(pool.map(write, [database] * 200)) == {1}


def test_a_restored_backup_gets_its_write_ahead_log_back(tmp_path):
    open_database(tmp_path / "k.db", create=True).close()
    with closing(sqlite3.connect(tmp_path / "k.db")) as original:
        original.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
    with using(tmp_path / "backup.db") as database, database.read() as connection:
        assert connection.scalar(text("PRAGMA journal_mode")) == "wal"
