"""A study's cases. Of an uploaded table only the chosen columns are stored, so a reference cannot reach a doctor."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import orjson
from sqlalchemy import Connection, insert, select, update

from konsilium.errors import InputError
from konsilium.language import Phrase, join_phrases
from konsilium.matching.exact import fold
from konsilium.panel.answers import natural_order
from konsilium.panel.layouts import CASE, case_ids
from konsilium.panel.subgroups import group_cases
from konsilium.records.identifiers.kinds import TITLES
from konsilium.records.identifiers.search import find_identifiers, mask_identifiers
from konsilium.storage.database import Database
from konsilium.storage.study_tables import study_cases as cases
from konsilium.tables.header import fold_name
from konsilium.tables.reader import TableSource, read_table
from konsilium.tables.table import Table
from konsilium.trials.asking.cases import TEXT_NAMES, read_cases
from konsilium.workflows.studies.study import NotFound, Study, draw_lot, new_id, storable, take_turn

MAX_CASES = 20_000
MAX_CASE_NAME_CHARACTERS = 200
EXPORTED = ("case", "text")
HEADERS = [*CASE, *TEXT_NAMES]

_REFERENCE = re.compile(r"diagnos[ie]s|диагноз|эталон|\b(?:reference|truth|label|dx|icd\d*|мкб\d*)\b")
_GIVES_AWAY = Phrase(
    "The column «{}» would give the answer away. Leave it out; if doctors must see it, rename it in the file.",
    "Столбец «{}» подскажет врачам ответ. Не выбирайте его, а если врачи должны его видеть, переименуйте в файле.",
)
_NOTHING_SHOWN = Phrase("Choose the columns that doctors will read.", "Выберите столбцы, которые будут читать врачи.")
_IDENTIFIERS = Phrase(
    "{}: the text holds {} (rows: {}). Remove that from the file, or choose to mask identifiers.",
    "{}: в тексте есть {} (строки: {}). Уберите это из файла или включите замену персональных данных.",
)
_KNOWN = Phrase(
    "the study already has a case «{}». Give new cases new ids",
    "случай «{}» уже есть в исследовании. Дайте новым случаям новые номера",
)
_LONG_NAME = Phrase("a case's id is longer than {} characters", "номер случая длиннее {} знаков")
_NOT_A_SUBGROUP = Phrase(
    "The column «{}» cannot define subgroups: it names the cases or their text. Rename it.",
    "Столбец «{}» не может задавать подгруппы: это имя занято номером или текстом случая. Переименуйте его.",
)


@dataclass(frozen=True)
class Case:
    id: str
    name: str
    excluded: bool
    subgroups: Mapping[str, str]
    text: str


def add_cases(
    database: Database,
    study: Study,
    source: TableSource,
    *,
    shown: Sequence[str] = (),
    subgroups: Sequence[str] = (),
    mask: bool = False,
) -> int:
    """Add all the rows or none. Doctors read the `shown` columns, by default the one named dialogue or text."""
    table = read_table(source, columns=[*HEADERS, *shown])
    shown = [*map(table.column, shown)] or text_columns(table)
    if not shown:
        raise InputError(_NOTHING_SHOWN)
    if references := [column for column in shown if _REFERENCE.search(fold_name(column))]:
        raise InputError(_GIVES_AWAY.format(references[0]))
    names = [storable(name) for name in case_ids(table)]
    texts = _anonymous(table, list(map(storable, read_cases(table, shown, table.column(*CASE)).texts())), mask)
    columns = {column: table.text(column).to_list() for column in map(table.column, subgroups)}
    for column in columns:
        if column == table.column(*CASE) or fold(column) in EXPORTED:
            raise InputError(_NOT_A_SUBGROUP.format(column))
        group_cases([table], column, names)  # refuses now what the report would refuse later
    with database.write() as connection:
        take_turn(connection, study)
        known = case_names(connection, study)
        if len(known) + len(names) > MAX_CASES:
            problem = Phrase("A study takes up to {:,} cases.", "В исследовании не больше {:,} случаев.")
            raise InputError(problem.format(MAX_CASES))
        for index, name in enumerate(names):
            if name in known:
                raise table.error(index, _KNOWN.format(name))
            if len(name) > MAX_CASE_NAME_CHARACTERS:
                raise table.error(index, _LONG_NAME.format(MAX_CASE_NAME_CHARACTERS))
        rows = [
            case_row(study, name, text, {column: cells[index] for column, cells in columns.items() if cells[index]})
            for index, (name, text) in enumerate(zip(names, texts, strict=True))
        ]
        connection.execute(insert(cases), rows)
    return len(rows)


def text_columns(table: Table) -> list[str]:
    """The fullest of the columns named dialogue or text, if there is any."""
    named = filter(None, map(table.find, TEXT_NAMES))
    return sorted(named, key=lambda column: table.text(column).str.len_chars().sum())[-1:]


def _anonymous(table: Table, texts: list[str], mask: bool) -> list[str]:
    if mask:
        return [mask_identifiers(text) for text in texts]
    found = {index: identifiers for index, text in enumerate(texts) if (identifiers := find_identifiers(text))}
    if found:
        kinds: list[str] = sorted({TITLES[item.kind] for identifiers in found.values() for item in identifiers})
        raise InputError(_IDENTIFIERS.format(table.name, join_phrases(", ", kinds), table.name_rows(found)))
    return texts


def case_row(study: Study, name: str, text: str, subgroups: Mapping[str, str]) -> dict[str, object]:
    place = {"id": new_id(), "study": study.id, "name": name, "lot": draw_lot(), "excluded": False}
    return place | {"subgroups": orjson.dumps(subgroups).decode(), "text": text}


def case_names(connection: Connection, study: Study) -> dict[str, str]:
    """Each case's id by its name."""
    rows = connection.execute(select(cases.c.name, cases.c.id).where(cases.c.study == study.id))
    return {row.name: row.id for row in rows}


def list_cases(connection: Connection, study: Study) -> list[Case]:
    rows = connection.execute(select(cases).where(cases.c.study == study.id))
    listed = [Case(row.id, row.name, row.excluded, orjson.loads(row.subgroups), row.text) for row in rows]
    return sorted(listed, key=lambda case: natural_order(case.name))


def set_excluded(database: Database, study: Study, case_id: str, excluded: bool) -> None:
    """An excluded case keeps its answers, but leaves the doctors' pages, the exports and the report."""
    change = update(cases).where(cases.c.study == study.id, cases.c.id == storable(case_id)).values(excluded=excluded)
    with database.write() as connection:
        if not connection.execute(change).rowcount:
            raise NotFound
