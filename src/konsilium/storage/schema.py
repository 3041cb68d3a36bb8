"""Which version of the schema a database has, and bringing it up to date."""

from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text

from konsilium.errors import InputError
from konsilium.language import Phrase

MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = 0x4B4F4E53
_GUARDS = {
    "sqlite": (
        "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'records'",
        {"records_no_update", "records_no_delete", "records_no_replace"},
    ),
    "postgresql": (
        "SELECT tgname FROM pg_trigger WHERE tgrelid = 'records'::regclass AND tgenabled IN ('O', 'A')",
        {"records_no_update", "records_no_delete", "records_no_truncate"},
    ),
}


def revisions() -> list[str]:
    """Read from the file names, so that a database which is up to date opens without loading Alembic."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_revision(connection: Connection, name: str) -> str | None:
    """None for an empty database. Another program's, or a later release's, is refused."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if not {"alembic_version", "ledger"}.issubset(tables):
        message = Phrase(
            "{}: this database holds other tables than Konsilium's. Name a new or empty one.",
            "{}: в этой базе данных чужие таблицы. Укажите новую или пустую базу.",
        )
        raise InputError(message.format(name))
    revision: str = connection.execute(text("SELECT version_num FROM alembic_version")).scalar_one()
    if revision not in revisions():
        message = Phrase(
            "{}: written by a later release of Konsilium (schema {}). Upgrade Konsilium.",
            "{}: база создана более новым выпуском Konsilium (схема {}). Обновите Konsilium.",
        )
        raise InputError(message.format(name, revision))
    return revision


def migrate(connection: Connection, revision: str = "head") -> None:
    """Upgrade inside the caller's write transaction, so that a kill leaves the old schema whole."""
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def missing_guards(connection: Connection) -> list[str]:
    """The triggers that should protect raw records and were dropped or switched off."""
    query, expected = _GUARDS[connection.dialect.name]
    return sorted(expected.difference(connection.scalars(text(query))))
