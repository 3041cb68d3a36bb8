"""How far a study has come."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, FromClause, func, select

from konsilium.panel.answers import natural_order
from konsilium.storage.database import Database
from konsilium.storage.study_tables import study_answers as answers
from konsilium.storage.study_tables import study_cases as cases
from konsilium.storage.study_tables import study_dialogues as dialogues
from konsilium.storage.study_tables import study_model_answers as model_answers
from konsilium.storage.study_tables import study_pairs as pairs
from konsilium.storage.study_tables import study_votes as votes
from konsilium.workflows.studies.judging import JUDGES
from konsilium.workflows.studies.members import Duty, Member, list_members
from konsilium.workflows.studies.study import Study


class MemberProgress(NamedTuple):
    member: Member
    answers: int
    votes: int
    dialogues: int


class ModelProgress(NamedTuple):
    name: str
    answers: int
    failed: int


@dataclass(frozen=True)
class Overview:
    cases: int
    excluded: int
    members: list[MemberProgress]
    models: list[ModelProgress]
    settled_pairs: int
    """With all three votes."""
    waiting_pairs: int
    open_dialogues: int


def review_study(database: Database, study: Study) -> Overview:
    counted = (cases.c.study == study.id) & ~cases.c.excluded
    cast = (pairs.c.study == study.id) & votes.c.same.is_not(None)
    held, finished = dialogues.c.study == study.id, dialogues.c.case_id.is_not(None)
    with database.read() as connection:

        def count(source: FromClause, by: Column[Any], *conditions: ColumnElement[bool]) -> Counter[Any]:
            query = select(by, func.count()).select_from(source).where(*conditions).group_by(by)
            return Counter({row[0]: row[1] for row in connection.execute(query)})

        by_exclusion = count(cases, cases.c.excluded, cases.c.study == study.id)
        answered = count(answers.join(cases), answers.c.member, counted)
        voted = count(votes.join(pairs), votes.c.member, cast)
        talked = count(dialogues, dialogues.c.volunteer, held, finished)
        talked += count(dialogues, dialogues.c.doctor, held, finished)
        asked = count(model_answers.join(cases), model_answers.c.model, counted)
        failed = count(model_answers.join(cases), model_answers.c.model, counted, model_answers.c.failed)
        settled = {pair for pair, number in count(votes.join(pairs), votes.c.pair, cast).items() if number >= JUDGES}
        queued = count(pairs, pairs.c.id, pairs.c.study == study.id, pairs.c.place.is_not(None))
        under_way = count(dialogues, dialogues.c.study, held, ~finished).total()
        members = list_members(connection, study)
    members.sort(key=lambda member: (list(Duty).index(member.duty), natural_order(member.name)))
    return Overview(
        cases=by_exclusion[False],
        excluded=by_exclusion[True],
        members=[
            MemberProgress(member, answered[member.id], voted[member.id], talked[member.id]) for member in members
        ],
        models=[ModelProgress(name, asked[name] - failed[name], failed[name]) for name in sorted(asked)],
        settled_pairs=len(settled),
        waiting_pairs=len(queued.keys() - settled),
        open_dialogues=under_way,
    )
