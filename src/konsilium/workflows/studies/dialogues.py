"""Dialogues of a volunteer with a doctor or a model. A message is masked before it is stored or passed on."""

from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple

import orjson
from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.records.identifiers.kinds import MASKS
from konsilium.records.identifiers.search import mask_identifiers
from konsilium.storage.database import Database
from konsilium.storage.study_tables import study_cases as cases
from konsilium.storage.study_tables import study_dialogues as dialogues
from konsilium.storage.study_tables import study_messages as messages
from konsilium.trials.asking.dialogues import dialogue_text
from konsilium.workflows.studies.cases import case_names, case_row
from konsilium.workflows.studies.members import Duty, Member
from konsilium.workflows.studies.study import Study, new_id, now, one_line, take_turn, typed

MAX_MESSAGE_CHARACTERS = 2_000
MAX_MESSAGES = 200
MAX_DIALOGUES = 500
"""For each volunteer."""

Speaker = Literal["doctor", "patient"]

_OPEN = dialogues.c.case_id.is_(None)
_FULL = Phrase("The dialogue has reached {} messages. Finish it.", "В диалоге уже {} сообщений. Завершите его.")
_WAIT = Phrase("Wait for the reply first.", "Сначала дождитесь ответа.")
_TOO_SHORT = Phrase(
    "Both sides must write something before the dialogue can be kept.",
    "Чтобы сохранить диалог, в нём должны быть сообщения обеих сторон.",
)
_ENDED = Phrase("This dialogue has ended.", "Этот диалог уже завершён.")


class Turn(NamedTuple):
    speaker: Speaker
    text: str

    @property
    def is_masked(self) -> bool:
        return any(mask in self.text for mask in MASKS.values())


@dataclass(frozen=True)
class Dialogue:
    id: str
    model: str | None
    has_doctor: bool
    turns: list[Turn]

    @property
    def awaits_model(self) -> bool:
        return bool(self.model and self.turns and self.turns[-1].speaker == "patient")


def side_of(member: Member) -> Speaker:
    return "doctor" if member.duty is Duty.INTERVIEWER else "patient"


def current_dialogue(database: Database, member: Member) -> Dialogue | None:
    with database.read() as connection:
        return _read(connection, _own(member))


def count_finished(database: Database, member: Member) -> int:
    with database.read() as connection:
        return connection.execute(select(func.count()).where(_with(member), ~_OPEN)).scalar_one()


def count_waiting(database: Database, study: Study) -> int:
    with database.read() as connection:
        return connection.execute(select(func.count()).where(_waiting(study))).scalar_one()


def begin_dialogue(database: Database, volunteer: Member, model: str | None) -> None:
    """Record the volunteer's consent. With no model, the dialogue waits for a doctor."""
    volunteer.study.require_open()
    with database.write() as connection:
        take_turn(connection, volunteer.study)
        held = connection.execute(select(func.count()).where(dialogues.c.volunteer == volunteer.id)).scalar_one()
        if held >= MAX_DIALOGUES:
            raise InputError(Phrase("One link allows {} dialogues.", "Предел диалогов на ссылку — {}.").format(held))
        if not _read(connection, _own(volunteer)):
            row = {"id": new_id(), "study": volunteer.study.id, "volunteer": volunteer.id, "model": model}
            connection.execute(insert(dialogues).values(**row, consented=now()))


def join_dialogue(database: Database, doctor: Member) -> None:
    """Take the volunteer who has waited longest, if any is still waiting."""
    doctor.study.require_open()
    with database.write() as connection:
        take_turn(connection, doctor.study)
        if not _read(connection, _own(doctor)) and (waiting := _read(connection, _waiting(doctor.study))):
            connection.execute(update(dialogues).where(dialogues.c.id == waiting.id).values(doctor=doctor.id))


def send_message(database: Database, member: Member, dialogue_id: str, text: str) -> None:
    member.study.require_open()
    written = typed(one_line(text), Phrase("Message", "Сообщение"), MAX_MESSAGE_CHARACTERS)
    turn = Turn(side_of(member), mask_identifiers(written))
    with database.write() as connection:
        dialogue = _held(connection, member, dialogue_id)
        if dialogue.turns[-1:] != [turn]:  # else the form was sent twice
            if dialogue.awaits_model:
                raise InputError(_WAIT)
            if len(dialogue.turns) >= MAX_MESSAGES:
                raise InputError(_FULL.format(MAX_MESSAGES))
            _append(connection, dialogue, turn)


def store_reply(database: Database, study: Study, asked: Dialogue, text: str) -> None:
    """Add a model's reply, unless the dialogue has ended or moved on since it was asked."""
    turn = Turn("doctor", mask_identifiers(one_line(text)))
    with database.write() as connection:
        take_turn(connection, study)
        if _read(connection, _OPEN & (dialogues.c.id == asked.id)) == asked:
            _append(connection, asked, turn)


def finish_dialogue(database: Database, member: Member, dialogue_id: str) -> None:
    """Make it a case, in the subgroup `led_by`: human or model."""
    member.study.require_open()
    with database.write() as connection:
        dialogue = _held(connection, member, dialogue_id)
        if len({turn.speaker for turn in dialogue.turns}) < 2:
            raise InputError(_TOO_SHORT)
        spoken = [{"role": turn.speaker, "content": turn.text} for turn in dialogue.turns]
        taken = case_names(connection, member.study)
        name = next(name for number in count(1) if (name := f"dialogue-{number}") not in taken)
        text = dialogue_text(orjson.dumps(spoken).decode())
        case = case_row(member.study, name, text, {"led_by": "model" if dialogue.model else "human"})
        connection.execute(insert(cases), case)
        connection.execute(update(dialogues).where(dialogues.c.id == dialogue.id).values(case_id=case["id"]))


def discard_dialogue(database: Database, member: Member, dialogue_id: str) -> None:
    with database.write() as connection:
        dialogue = _held(connection, member, dialogue_id)
        connection.execute(delete(messages).where(messages.c.dialogue == dialogue.id))
        connection.execute(delete(dialogues).where(dialogues.c.id == dialogue.id))


def _with(member: Member) -> ColumnElement[bool]:
    party = dialogues.c.doctor if side_of(member) == "doctor" else dialogues.c.volunteer
    return (dialogues.c.study == member.study.id) & (party == member.id)


def _own(member: Member) -> ColumnElement[bool]:
    return _OPEN & _with(member)


def _waiting(study: Study) -> ColumnElement[bool]:
    begun = exists().where(messages.c.dialogue == dialogues.c.id)
    return _OPEN & (dialogues.c.study == study.id) & dialogues.c.doctor.is_(None) & dialogues.c.model.is_(None) & begun


def _held(connection: Connection, member: Member, dialogue_id: str) -> Dialogue:
    take_turn(connection, member.study)
    dialogue = _read(connection, _own(member))
    if dialogue is None or dialogue.id != dialogue_id:
        raise InputError(_ENDED)
    return dialogue


def _read(connection: Connection, which: ColumnElement[bool]) -> Dialogue | None:
    row = connection.execute(select(dialogues).where(which).order_by(dialogues.c.consented).limit(1)).first()
    if row is None:
        return None
    turns = select(messages.c.speaker, messages.c.text).where(messages.c.dialogue == row.id).order_by(messages.c.place)
    return Dialogue(row.id, row.model, row.doctor is not None, [Turn(*turn) for turn in connection.execute(turns)])


def _append(connection: Connection, dialogue: Dialogue, turn: Turn) -> None:
    connection.execute(insert(messages).values(dialogue=dialogue.id, place=len(dialogue.turns), **turn._asdict()))
