"""Deleting a study, or one member's part in it."""

from sqlalchemy import delete, exists, select

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.storage.database import Database
from konsilium.storage.study_tables import studies
from konsilium.storage.study_tables import study_answers as answers
from konsilium.storage.study_tables import study_cases as cases
from konsilium.storage.study_tables import study_dialogues as dialogues
from konsilium.storage.study_tables import study_members as members
from konsilium.storage.study_tables import study_messages as messages
from konsilium.storage.study_tables import study_model_answers as model_answers
from konsilium.storage.study_tables import study_pairs as pairs
from konsilium.storage.study_tables import study_votes as votes
from konsilium.workflows.studies.members import Member, list_members
from konsilium.workflows.studies.study import Study, take_turn

_STILL_OPEN = Phrase("Close the study before you delete it.", "Прежде чем удалить исследование, закройте его.")
_HAS_DIALOGUES = Phrase(
    "«{}» took part in dialogues and cannot be removed. Revoke the link, and exclude the cases.",
    "Участника «{}» нельзя удалить: у него есть диалоги. Отзовите ссылку и исключите эти случаи.",
)


def delete_study(database: Database, study: Study) -> list[Member]:
    """Returns those who were its members. Its reports are runs, and stay."""
    if not study.closed:
        raise InputError(_STILL_OPEN)
    with database.write() as connection:
        take_turn(connection, study)
        former = list_members(connection, study)
        for column, parent in (
            (messages.c.dialogue, dialogues),
            (votes.c.pair, pairs),
            (answers.c.case_id, cases),
            (model_answers.c.case_id, cases),
        ):
            connection.execute(delete(column.table).where(column.in_(select(parent.c.id).filter_by(study=study.id))))
        for table in (dialogues, pairs, cases, members):
            connection.execute(delete(table).filter_by(study=study.id))
        connection.execute(delete(studies).filter_by(id=study.id))
    return former


def remove_member(database: Database, member: Member) -> None:
    """With their answers and votes."""
    took_part = exists().where((dialogues.c.volunteer == member.id) | (dialogues.c.doctor == member.id))
    with database.write() as connection:
        take_turn(connection, member.study)
        if connection.scalar(select(took_part)):
            raise InputError(_HAS_DIALOGUES.format(member.name))
        for table in (answers, votes):
            connection.execute(delete(table).filter_by(member=member.id))
        connection.execute(delete(members).filter_by(id=member.id))
