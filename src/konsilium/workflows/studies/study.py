"""A study, and what its parts share."""

import re
import secrets
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, bindparam, insert, select, update

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.storage.database import Database
from konsilium.storage.study_tables import studies

MAX_K = 10
MAX_TITLE_CHARACTERS = 200
MAX_INSTRUCTION_CHARACTERS = 5_000
PRIME = 2**31 - 1
"""Lots lie below it, so that the product of two fits in 64 bits."""

# PostgreSQL stores no NUL, and Word's XML none of these.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HOLD = select(studies.c.id).where(studies.c.id == bindparam("study")).with_for_update(key_share=True)


class NotFound(LookupError):
    """Also for what exists but is another's, so that the two cannot be told apart."""


@dataclass(frozen=True)
class Study:
    id: str
    title: str
    instructions: str
    k: int
    closed: bool
    created: datetime

    def require_open(self) -> None:
        if self.closed:
            raise InputError(
                Phrase("The study is closed and takes no more answers.", "Исследование закрыто, ответы не принимаются.")
            )


def create_study(database: Database, title: str, *, k: int = 3, instructions: str = "") -> Study:
    """Doctors write up to `k` diagnoses for a case, and read the `instructions` beside each."""
    title = typed(one_line(title), Phrase("Title", "Название"), MAX_TITLE_CHARACTERS)
    if instructions := storable(instructions).strip():
        typed(instructions, Phrase("Instructions", "Инструкция"), MAX_INSTRUCTION_CHARACTERS)
    if not 1 <= k <= MAX_K:
        raise InputError(Phrase("Allow from 1 to {} diagnoses.", "Число диагнозов — от 1 до {}.").format(MAX_K))
    study = Study(new_id(), title, instructions, k, False, now())
    with database.write() as connection:
        connection.execute(insert(studies), asdict(study))
    return study


def find_study(database: Database, study_id: str) -> Study:
    with database.read() as connection:
        row = connection.execute(select(studies).where(studies.c.id == storable(study_id))).first()
    if row is None:
        raise NotFound
    return Study(*row)


def list_studies(database: Database) -> list[Study]:
    with database.read() as connection:
        return [Study(*row) for row in connection.execute(select(studies).order_by(studies.c.created.desc()))]


def set_closed(database: Database, study: Study, closed: bool) -> None:
    with database.write() as connection:
        connection.execute(update(studies).where(studies.c.id == study.id).values(closed=closed))


def take_turn(connection: Connection, study: Study) -> None:
    """Until the transaction ends, others who call this for the study wait. SQLite's writers wait anyway."""
    connection.execute(_HOLD, {"study": study.id})


def storable(text: str) -> str:
    return _UNSTORABLE.sub(" ", text).replace("\r\n", "\n")


def one_line(text: str) -> str:
    return " ".join(storable(text).split())


def typed(text: str, field: str, most: int) -> str:
    """The text, unless it is empty or too long."""
    if not 0 < len(text) <= most:
        problem = Phrase("{}: write from 1 to {:,} characters.", "{}: введите от 1 до {:,} знаков.")
        raise InputError(problem.format(field, most))
    return text


def new_id() -> str:
    return secrets.token_hex(8)


def draw_lot() -> int:
    return 1 + secrets.randbelow(PRIME - 1)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
