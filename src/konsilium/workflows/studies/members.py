"""The people invited to a study. A member outlives their links, so a new link leads to the same answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.storage.database import Database
from konsilium.storage.study_tables import studies
from konsilium.storage.study_tables import study_cases as cases
from konsilium.storage.study_tables import study_members as members
from konsilium.storage.study_tables import study_model_answers as model_answers
from konsilium.tables.spellings import BLANK_WORDS
from konsilium.workflows.studies.study import Study, draw_lot, new_id, one_line, storable, take_turn, typed

MAX_NAME_CHARACTERS = 100
MAX_MEMBERS = 2_000
NAME_TAKEN = Phrase(
    "The study already has someone named «{}». Give another name.",
    "В исследовании уже есть участник «{}». Укажите другое имя.",
)
_BY_ID = select(members, studies).join_from(members, studies).where(members.c.id == bindparam("member"))


class Duty(StrEnum):
    PANEL = "panel"
    """Diagnoses the cases, and may then judge pairs."""
    JUDGE = "judge"
    INTERVIEWER = "interviewer"
    """A doctor who leads dialogues."""
    DOCTORS_VOLUNTEER = "doctors_volunteer"
    MODELS_VOLUNTEER = "models_volunteer"


VOLUNTEERS = (Duty.DOCTORS_VOLUNTEER, Duty.MODELS_VOLUNTEER)


@dataclass(frozen=True)
class Member:
    id: str
    study: Study
    name: str
    duty: Duty
    shuffle: int
    token: str | None


def add_members(database: Database, study: Study, names: Sequence[str], duty: Duty) -> list[Member]:
    """All of them or none. A panel doctor's name is their name as a rater in the report."""
    names = [name for name in map(one_line, names) if name] or [""]
    with database.write() as connection:
        take_turn(connection, study)
        taken = {*map(fold, [*member_names(connection, study), *model_names(connection, study)])}
        if len(taken) + len(names) > MAX_MEMBERS:
            problem = Phrase("A study takes up to {:,} people.", "В исследовании не больше {:,} участников.")
            raise InputError(problem.format(MAX_MEMBERS))
        for name in names:
            if fold(typed(name, Phrase("Name", "Имя"), MAX_NAME_CHARACTERS)) in BLANK_WORDS:
                problem = Phrase(
                    "«{}» reads as an empty cell. Give a name.", "«{}» означает пустую ячейку. Укажите имя."
                )
                raise InputError(problem.format(name))
            if fold(name) in taken:
                raise InputError(NAME_TAKEN.format(name))
            taken.add(fold(name))
        added = [Member(new_id(), study, name, duty, draw_lot(), None) for name in names]
        connection.execute(
            insert(members), [vars(member) | {"study": study.id, "duty": duty.value} for member in added]
        )
    return added


def find_member(database: Database, member_id: str) -> Member | None:
    with database.read() as connection:
        row = connection.execute(_BY_ID, {"member": storable(member_id)}).first()
    return _member(row, Study(*row[len(members.c) :])) if row else None


def list_members(connection: Connection, study: Study) -> list[Member]:
    return [_member(row, study) for row in connection.execute(select(members).where(members.c.study == study.id))]


def attach_token(database: Database, member: Member, token_id: str) -> None:
    with database.write() as connection:
        connection.execute(update(members).where(members.c.id == member.id).values(token=token_id))


def member_names(connection: Connection, study: Study) -> list[str]:
    return [member.name for member in list_members(connection, study)]


def model_names(connection: Connection, study: Study) -> list[str]:
    return list(
        connection.scalars(select(model_answers.c.model).join(cases).where(cases.c.study == study.id).distinct())
    )


def _member(row: Row[Any], study: Study) -> Member:
    member_id, _, name, duty, shuffle, token = row[: len(members.c)]
    return Member(member_id, study, name, Duty(duty), shuffle, token)
