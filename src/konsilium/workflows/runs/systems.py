"""The systems that a trial may call from the workbench. Only an administrator adds to them."""

from collections.abc import Mapping

from sqlalchemy import delete, select

from konsilium.algorithms.registry import list_algorithms
from konsilium.descriptions import validate_description
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.storage.bulk import upsert
from konsilium.storage.database import Database
from konsilium.storage.workbench_tables import systems
from konsilium.trials.plan import System

VENDOR_ANSWERS = ".vendor-answers.xlsx"
"""No upload has a name that begins with a dot."""
BY_FILE = f"file:{VENDOR_ANSWERS}"
TOKEN_PREFIX = "KONSILIUM_SYSTEM_"
MAX_NAME_CHARACTERS = 100


def register_system(database: Database, name: str, description: Mapping[str, object]) -> None:
    """A browser session must not be able to run a program on the server, or to read its files or other secrets."""
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or not name.isprintable():
        message = Phrase("Give a name of 1 to {} characters.", "Укажите название длиной от 1 до {} знаков.")
        raise InputError(message.format(MAX_NAME_CHARACTERS))
    address = str(description.get("system"))
    own = [f"algorithm:{algorithm.name}" for algorithm in list_algorithms(database)]
    if not (address.lower().startswith(("http://", "https://")) or address in (BY_FILE, *own)):
        raise InputError(
            Phrase(
                "The address must begin with http:// or https://.", "Адрес должен начинаться с http:// или https://."
            )
        )
    system = validate_description(description, System, name)
    if system.token_env and not system.token_env.startswith(TOKEN_PREFIX):
        message = Phrase("The variable's name must begin with {}.", "Имя переменной должно начинаться с {}.")
        raise InputError(message.format(TOKEN_PREFIX))
    with database.write() as connection:
        upsert(connection, systems, [{"name": name, "content": system.model_dump_json(exclude_defaults=True)}])


def list_systems(database: Database) -> dict[str, System]:
    with database.read() as connection:
        rows = connection.execute(select(systems).order_by(systems.c.name))
        return {name: System.model_validate_json(content) for name, content in rows}


def find_system(database: Database, name: str) -> System:
    if not (system := list_systems(database).get(name)):
        message = Phrase(
            "The administrator has not registered a system «{}».", "Администратор не зарегистрировал систему «{}»."
        )
        raise InputError(message.format(name))
    return system


def remove_system(database: Database, name: str) -> None:
    with database.write() as connection:
        connection.execute(delete(systems).where(systems.c.name == name))
