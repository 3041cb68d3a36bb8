"""Models' answers to a study's cases."""

import orjson
from sqlalchemy import delete, select

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.panel.layouts import HEADERS, Layout, answer_rows
from konsilium.storage.bulk import upsert
from konsilium.storage.database import Database
from konsilium.storage.study_tables import study_cases as cases
from konsilium.storage.study_tables import study_model_answers as model_answers
from konsilium.tables.reader import TableSource, read_table
from konsilium.trials.asking.cases import TEXT_NAMES
from konsilium.workflows.studies.cases import case_names
from konsilium.workflows.studies.members import MAX_NAME_CHARACTERS, NAME_TAKEN, member_names, model_names
from konsilium.workflows.studies.study import Study, one_line, storable, take_turn, typed

_UNKNOWN = Phrase(
    "{}: the study has no case «{}» (such ids: {:,}). Use the ids of the exported cases.",
    "{}: в исследовании нет случая «{}» (таких номеров: {:,}). Возьмите номера из выгрузки случаев.",
)
_DIFFERS = Phrase(
    "«{}» already has another answer to case «{}». Remove the model first, or give this run its own name.",
    "У «{}» уже есть другой ответ на случай «{}». Сначала удалите модель или дайте этому прогону своё имя.",
)


def add_model_answers(database: Database, study: Study, source: TableSource) -> list[str]:
    """Add a table in any layout that `konsilium panel` reads, whole or not at all, and name its models."""
    table = read_table(source, columns=HEADERS)
    given = answer_rows(table, Layout(ignored=TEXT_NAMES), one_of_several=True)
    if given.is_empty():
        raise InputError(Phrase("{} holds no answers.", "В {} нет ответов.").format(table.name))
    with database.write() as connection:
        take_turn(connection, study)
        ids, people = case_names(connection, study), {*map(fold, member_names(connection, study))}
        if unknown := [name for name in given["case"].unique(maintain_order=True) if name not in ids]:
            raise InputError(_UNKNOWN.format(table.name, unknown[0], len(unknown)))
        spellings, names = {fold(name): name for name in model_names(connection, study)}, {}
        for rater in given["rater"].unique(maintain_order=True):
            name = typed(one_line(rater), Phrase("The model's name", "Название модели"), MAX_NAME_CHARACTERS)
            if fold(name) in people:
                raise InputError(NAME_TAKEN.format(name))
            names[rater] = spellings.setdefault(fold(name), name)
        earlier = select(model_answers).join(cases).where(cases.c.study == study.id, ~model_answers.c.failed)
        kept = {(row.case_id, row.model): row.diagnoses for row in connection.execute(earlier)}
        rows = []
        for case, rater, diagnoses, failed in given.iter_rows():
            key, listed = (ids[case], names[rater]), orjson.dumps(list(map(storable, diagnoses))).decode()
            if key not in kept:
                rows.append({"case_id": key[0], "model": key[1], "diagnoses": listed, "failed": failed})
            elif not failed and kept[key] != listed:
                raise InputError(_DIFFERS.format(key[1], case))
        if rows:
            upsert(connection, model_answers, rows)
    return list(names.values())


def remove_model(database: Database, study: Study, model: str) -> None:
    own = model_answers.c.case_id.in_(select(cases.c.id).where(cases.c.study == study.id))
    with database.write() as connection:
        connection.execute(delete(model_answers).where(own, model_answers.c.model == storable(model)))
