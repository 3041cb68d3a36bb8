import hashlib
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from konsilium.errors import InputError
from konsilium.records.intake import ingest
from konsilium.records.ledger import seal_of
from konsilium.records.processing import process_patients
from konsilium.records.verification import verify
from konsilium.storage.database import open_database, using
from konsilium.storage.record_tables import records


@pytest.fixture
def filled(database, table):
    ingest(table("Кашель.", {"birth_date": "1974-01-01", "age": None}, {"глюкоза": "5"}, "Жар."), database)
    return database


def tamper(database, *statements):
    """As an administrator would: with the guards off, and on again afterwards."""
    with using(database) as opened, opened.write() as connection:
        if connection.dialect.name == "sqlite":
            guards = connection.execute(text("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")).all()
            off, on = [f"DROP TRIGGER {name}" for name, _ in guards], [sql for _, sql in guards]
        else:
            off, on = ["ALTER TABLE records DISABLE TRIGGER USER"], ["ALTER TABLE records ENABLE TRIGGER USER"]
        for statement in (*off, *statements, *on):
            connection.exec_driver_sql(statement)


def found(database, seal=None):
    return [(fault.kind, fault.number) for fault in verify(database, seal).faults]


def test_the_database_itself_refuses_changes(filled):
    opened = open_database(filled)
    own = {"sqlite": "INSERT OR REPLACE INTO records SELECT * FROM records", "postgresql": "TRUNCATE records CASCADE"}
    for statement in ("UPDATE records SET text = ''", "DELETE FROM records", own[opened.engine.dialect.name]):
        with pytest.raises(DBAPIError, match="cannot be changed"), opened.write() as connection:
            connection.exec_driver_sql(statement)
    opened.close()
    assert verify(filled).intact and verify(filled).records == 4


def test_a_change_to_any_column_is_found(filled):
    values = {"INTEGER": "77", "DOUBLE": "49.5", "DATE": "'2001-01-01'", "DATETIME": "'2001-01-01 00:00:00'"}
    tamper(filled, "CREATE TABLE saved AS SELECT * FROM records WHERE number = 2")
    for column in list(records.columns)[1:]:
        value = values.get(str(column.type), "'x'")
        tamper(filled, f"UPDATE records SET {column.name} = {value} WHERE number = 2")
        assert found(filled)[0] == ("changed", 2), column.name
        tamper(filled, "DELETE FROM records WHERE number = 2", "INSERT INTO records SELECT * FROM saved")
    assert found(filled) == []


@pytest.mark.parametrize("where, first", [("number = 1", 1), ("number IN (2, 3)", 2), ("number = 4", 4), ("1 = 1", 1)])
def test_removals_are_found_and_outlast_later_intake(filled, table, where, first):
    tamper(filled, f"DELETE FROM records WHERE {where}")
    assert found(filled) == [("removed", first)]
    ingest(table({"id": "later"}), filled)
    assert found(filled) == [("removed", first)]


def test_features_give_away_a_removal_hidden_in_the_ledger(db, table, extractor):
    ingest(table("Кашель.", "Жар."), db)
    process_patients(db, ["p"], extractor)
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript("""
            DROP TRIGGER records_no_delete; DELETE FROM records WHERE number = 2;
            UPDATE ledger SET records = 1, seal = (SELECT seal FROM records)
        """)
    assert ("removed", 2) in found(db)


def test_a_seal_kept_outside_exposes_a_doctored_ledger(filled, table):
    seal = verify(filled).seal
    ingest(table({"id": "later"}), filled)
    assert found(filled, seal) == []
    cut = "UPDATE ledger SET records = 3, seal = (SELECT seal FROM records WHERE number = 3)"
    tamper(filled, "DELETE FROM records WHERE number > 3", cut)
    assert (found(filled), found(filled, seal)) == ([], [("seal", None)])
    with pytest.raises(InputError):
        verify(filled, "not a seal")


def test_a_lost_guard_or_ledger_is_reported(filled):
    with using(filled) as opened, opened.write() as connection:
        on = " ON records" if connection.dialect.name == "postgresql" else ""
        connection.exec_driver_sql(f"DROP TRIGGER records_no_update{on}")
        connection.exec_driver_sql("DELETE FROM ledger")
    assert found(filled) == [("ledger", None), ("guard", None)]


def test_a_byte_changed_in_the_file_is_found(db, table):
    ingest(table("Кашель."), db)
    original = db.read_bytes()
    for damaged in ("Машель".encode(), b"\xff" * 12):
        db.write_bytes(original.replace("Кашель".encode(), damaged))
        assert [fault.kind for fault in verify(db).faults] == ["changed"]


def test_the_seal_s_formula_is_fixed():
    row = (1, "s", "i", "i", 0, 1, "p", "D", "male", 50.0, None, "table", b"raw", "я\n", None, b"\x01", "R")
    described = '[1,"s","i","i",0,1,"p","D","male","50.0",null,"table","я\\n",null,"01","R"]'
    assert seal_of(b"before", row) == hashlib.sha256(b"before" + described.encode() + b"raw").digest()
