"""What a panel doctor reads and writes. Every query here is bound to one member."""

from collections.abc import Sequence
from dataclasses import dataclass

import orjson
from sqlalchemy import BigInteger, Connection, bindparam, func, insert, select, update

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.storage.database import Database
from konsilium.storage.study_tables import study_answers as answers
from konsilium.storage.study_tables import study_cases as cases
from konsilium.storage.study_tables import study_members as members
from konsilium.workflows.studies.members import Member
from konsilium.workflows.studies.study import PRIME, NotFound, now, one_line, storable, typed

MAX_DIAGNOSIS_CHARACTERS = 300

_ANSWERED_ELSEWHERE = Phrase(
    "You have already answered this case, perhaps in another tab, and that answer is kept. "
    "Reload the page to go on; you can change it under «My answers».",
    "Вы уже ответили на этот случай, возможно в другой вкладке, и тот ответ сохранён. "
    "Обновите страницу, чтобы продолжить; изменить его можно в разделе «Мои ответы».",
)
_OWN = cases.outerjoin(answers, (answers.c.case_id == cases.c.id) & (answers.c.member == bindparam("doctor")))
_IN_STUDY = (cases.c.study == bindparam("study")) & (cases.c.excluded == False)  # noqa: E712
# Lots are random, so each multiplier gives a uniform shuffle, and cases added later fall into it evenly.
_ORDER = cases.c.lot * bindparam("shuffle", type_=BigInteger) % PRIME, cases.c.id
_COUNTS = select(func.count(answers.c.member), func.count()).select_from(_OWN).where(_IN_STUDY)
_NEXT = select(cases.c.id).select_from(_OWN).where(_IN_STUDY, answers.c.member.is_(None)).order_by(*_ORDER).limit(1)
_CASES = select(cases.c.id, cases.c.text, answers.c.diagnoses, answers.c.final).select_from(_OWN).where(_IN_STUDY)
_ONE = _CASES.where(cases.c.id == bindparam("chosen"))
_ANSWERED = _CASES.where(answers.c.member.is_not(None)).order_by(answers.c.saved.desc())
_HOLD = select(members.c.id).where(members.c.id == bindparam("doctor")).with_for_update(key_share=True)
_INSERT = insert(answers)


@dataclass(frozen=True)
class OwnCase:
    id: str
    text: str
    diagnoses: Sequence[str] | None
    """None until it is answered."""
    final: bool


@dataclass(frozen=True)
class Desk:
    answered: int
    total: int
    case: OwnCase | None
    """None when all are answered."""


def open_desk(database: Database, doctor: Member, case_id: str | None = None) -> Desk:
    """The doctor's next case, or one that they have answered."""
    with database.read() as connection:
        answered, total = connection.execute(_COUNTS, _bound(doctor)).one()
        chosen = case_id or connection.scalar(_NEXT, _bound(doctor))
        return Desk(answered, total, _own_case(connection, doctor, chosen) if chosen else None)


def own_answers(database: Database, doctor: Member, skip: int, count: int) -> list[OwnCase]:
    """The latest first."""
    with database.read() as connection:
        return [_case(*row) for row in connection.execute(_ANSWERED.offset(skip).limit(count), _bound(doctor))]


def save_answer(
    database: Database, doctor: Member, case_id: str, diagnoses: Sequence[str], *, replace: bool = True
) -> None:
    """Store a ranked list. An empty one is an answer with no diagnosis."""
    doctor.study.require_open()
    written = [diagnosis for diagnosis in map(one_line, diagnoses) if diagnosis]
    for diagnosis in written:
        typed(diagnosis, Phrase("Diagnosis", "Диагноз"), MAX_DIAGNOSIS_CHARACTERS)
    if len(written) > doctor.study.k:
        raise InputError(Phrase("Write at most {} diagnoses.", "Диагнозов — не больше {}.").format(doctor.study.k))
    answer = {"diagnoses": orjson.dumps(written).decode(), "saved": now()}
    with database.write() as connection:
        connection.execute(_HOLD, _bound(doctor))
        case = _own_case(connection, doctor, case_id)
        if case.final:
            raise InputError(
                Phrase(
                    "You have begun to judge pairs, so this answer can no longer be changed.",
                    "Вы начали сравнивать пары, поэтому этот ответ уже нельзя изменить.",
                )
            )
        if not replace and case.diagnoses not in (None, written):
            raise InputError(_ANSWERED_ELSEWHERE)
        if case.diagnoses is None:
            connection.execute(_INSERT, answer | {"member": doctor.id, "case_id": case.id, "final": False})
        else:
            connection.execute(
                update(answers).where(answers.c.member == doctor.id, answers.c.case_id == case.id), answer
            )


def make_final(database: Database, doctor: Member) -> None:
    """Give up changing one's answers, as the price of seeing others' diagnoses in pairs."""
    with database.write() as connection:
        connection.execute(_HOLD, _bound(doctor))
        if connection.scalar(_NEXT, _bound(doctor)):
            raise InputError(Phrase("Answer all your cases first.", "Сначала ответьте на все свои случаи."))
        connection.execute(update(answers).where(answers.c.member == doctor.id).values(final=True))


def is_final(connection: Connection, doctor: Member) -> bool:
    """Whether nothing that the doctor sees now could change an answer of theirs."""
    unsettled = select(cases.c.id).select_from(_OWN).where(_IN_STUDY, answers.c.final.is_not(True)).limit(1)
    return connection.scalar(unsettled, _bound(doctor)) is None


def _bound(doctor: Member) -> dict[str, object]:
    return {"doctor": doctor.id, "study": doctor.study.id, "shuffle": doctor.shuffle}


def _own_case(connection: Connection, doctor: Member, case_id: str) -> OwnCase:
    row = connection.execute(_ONE, _bound(doctor) | {"chosen": storable(case_id)}).first()
    if row is None:
        raise NotFound
    return _case(*row)


def _case(case_id: str, text: str, diagnoses: str | None, final: bool | None) -> OwnCase:
    return OwnCase(case_id, text, None if diagnoses is None else orjson.loads(diagnoses), bool(final))
