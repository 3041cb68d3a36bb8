"""Records in a table, one to a row."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, repeat
from typing import Any

import polars as pl

from konsilium.errors import InputError
from konsilium.extraction.sources import SEXES
from konsilium.language import Phrase
from konsilium.records.dates import DAYS_IN_YEAR, age_and_birth
from konsilium.records.identifiers.fields import kind_in, kind_in_cell, kind_of_heading
from konsilium.records.identifiers.kinds import TITLES, Identifier, Kind
from konsilium.records.identifiers.search import first_identifiers
from konsilium.records.record import MAX_RECORD_BYTES, Reading, Record, Rejection, admit, place_of
from konsilium.records.workers import in_order, local_workers
from konsilium.tables.reader import TableSource, iter_tables
from konsilium.tables.spellings import BLANK_WORDS
from konsilium.tables.table import Table

COLUMNS = {
    "id": ("id", "record", "record_id", "ид", "номер", "№", "номер записи", "id записи"),
    "patient": ("patient", "patient_id", "пациент", "id пациента", "ид пациента", "код пациента"),
    "date": ("date", "дата", "дата записи", "дата приёма", "дата визита"),
    "sex": ("sex", "gender", "пол"),
    "age": ("age", "возраст"),
    "birth_date": ("birth_date", "birthdate", "date_of_birth", "birth_year", "дата рождения", "год рождения"),
    "text": ("text", "note", "текст", "запись", "note_text", "текст записи"),
    "supplier": ("supplier", "поставщик"),
}
HEADER_HINTS = [name for names in COLUMNS.values() for name in names]
_REQUIRED = ("id", "patient", "date")
# Columns that hold a section of the note. They join the text under their heading.
_SECTIONS = (
    *("жалобы", "анамнез", "анамнез заболевания", "анамнез жизни", "осмотр", "объективно", "объективный статус"),
    *("заключение", "рекомендации"),
)

_AGE_PART = r"(\d+(?:[.,]\d+)?)\s*([a-zа-я]+)\.?\s*"
_YEARS_IN = {"л": 1, "г": 1, "y": 1, "м": 1 / 12, "m": 1 / 12, "н": 7 / DAYS_IN_YEAR, "w": 7 / DAYS_IN_YEAR}
_YEARS_IN |= dict.fromkeys("дсd", 1 / DAYS_IN_YEAR)
_CAN_IDENTIFY = r"\p{L}|\d(?:\D{0,3}\d){9}"
_WORDS_OF_PROSE = 5
_PIECES_WORTH_WORKERS = 3
_SEARCHING_WORKERS = 2
# A spreadsheet's error, or a long number that it has rounded.
_SPOILT_ID = r"^(?:#[\p{L}/0]+[!?]|\d(?:[.,]\d+)?e\+\d+)$"
_IN_TEXT = Phrase("column «{}», characters {}–{}", "столбец «{}», знаки {}–{}")
_IN_COLUMN = Phrase("column «{}»", "столбец «{}»")


def read_rows(source: TableSource, supplier: str | None, name: str | None) -> Iterator[Record | Rejection]:
    """`name` is what to call the file in messages."""
    pieces = iter_tables(source, HEADER_HINTS, tolerant=True)
    first = list(islice(pieces, _PIECES_WORTH_WORKERS))
    is_long = len(first) == _PIECES_WORTH_WORKERS
    waiting: deque[Table] = deque()

    def notes() -> Iterator[list[str]]:
        for table in chain(first, pieces):
            waiting.append(table)
            yield [text if len(text) <= MAX_RECORD_BYTES else "" for text in _texts(table)]

    # The notes of a long table are searched in other processes while this one stores the rows before them.
    with local_workers(None if is_long else 1, most=_SEARCHING_WORKERS) as (executor, _):
        for in_texts in in_order(executor, 1, first_identifiers, notes()):
            table = waiting.popleft()
            yield from _read_piece(table, in_texts, supplier, name or table.name)


def _texts(table: Table) -> list[str]:
    column = table.find(*COLUMNS["text"])
    return table.raw_text(column).fill_null("").to_list() if column else [""] * len(table)


def find_columns(table: Table) -> dict[str, str | None]:
    return {role: (table.column if role in _REQUIRED else table.find)(*names) for role, names in COLUMNS.items()}


def ids_in(table: Table, column: str) -> list[str | None]:
    """Taken for an id, «#N/A» or «1,23E+15» would join strangers into one patient, and «17.0» would split one."""
    cells = table.text(column).str.replace(r"^(\d+)[.,]0$", "$1")
    lower = cells.str.to_lowercase()
    return cells.set((lower.is_in(BLANK_WORDS) | lower.str.contains(_SPOILT_ID)).fill_null(False), None).to_list()


def _read_piece(
    table: Table, in_texts: list[Identifier | None], supplier: str | None, name: str
) -> Iterator[Record | Rejection]:
    if len(table.faults) == len(table) > 0:
        yield from (Rejection(None, fault, "unreadable", place_of((name, row))) for row, fault in table.faults.items())
        return
    _check_header(table)
    columns = find_columns(table)
    sections = list(filter(None, map(table.find, _SECTIONS)))
    others = [column for column in table.columns if column not in columns.values() and column not in sections]

    if not (columns["text"] or sections):
        _check_no_notes_among(table, others)

    suppliers = table.text(columns["supplier"]).to_list() if columns["supplier"] else repeat(None)
    ids, patients = (ids_in(table, str(columns[role])) for role in ("id", "patient"))
    dates = table.dates(str(columns["date"]), strict=False).to_list()
    ages, births = _ages_and_births(table, columns, dates)
    contents = _contents(table)
    in_cells = _identifiers_in_cells(table, set(table.columns) - {columns[role] for role in ("id", "patient", "text")})
    fields = pl.DataFrame([table.text(column) for column in others]).iter_rows(named=True) if others else repeat(None)
    parts = pl.DataFrame([table.text(column) for column in sections]).iter_rows() if sections else repeat(())
    rows = zip(
        *(table.rows.tolist(), suppliers, ids, patients, dates, _sexes(table, columns["sex"])),
        *(ages, births, contents, _texts(table), in_texts, fields, parts),
        strict=False,
    )
    for row, named, id_, patient, date, sex, age, born, content, text, found, row_fields, row_parts in rows:
        if row in table.faults:
            yield Rejection(None, table.faults[row], "unreadable", place_of((name, row)), supplier or "")
            continue
        identifier = in_cells.get(row)
        if found:
            identifier = found.kind, _IN_TEXT.format(columns["text"], found.start + 1, found.end)
        if row_parts:
            headed = [f"{heading}: {part}" for heading, part in zip(sections, row_parts, strict=True) if part]
            text = "\n".join([text, *headed] if text else headed)
        filled = row_fields and {column: cell for column, cell in row_fields.items() if cell is not None}
        own_supplier = named or supplier or ""
        if named and kind_in(named):
            own_supplier = supplier or ""
        reading = Reading(
            "table", own_supplier, id_, patient, date, sex, age, born, content, text, filled, identifier=identifier
        )
        yield admit(reading, (name, row))


def _check_header(table: Table) -> None:
    """Headings are stored with every row and quoted in messages. A table with no header has a record there."""
    for number, column in enumerate(table.columns, 1):
        if kind := kind_in(column):
            message = Phrase(
                "The heading of column {} holds {}. The table needs a header: id, patient, date, sex, age, text.",
                "В заголовке столбца {} — {}. Таблице нужен заголовок: id, patient, date, sex, age, text.",
            )
            raise InputError(message.format(number, TITLES[kind]))


def _check_no_notes_among(table: Table, columns: list[str]) -> None:
    """Notes under another heading would be stored as a structured field, and never read."""
    for column in columns:
        is_prose = (table.text(column).str.count_matches(r"\p{L}{3} ").drop_nulls() >= _WORDS_OF_PROSE).mean()
        if isinstance(is_prose, float) and is_prose > 0.5 and not re.search("диагноз|diagnos", column.lower()):
            message = Phrase(
                "Column «{}» seems to hold the notes. Name it `text`; if it does not, add an empty column `text`.",
                "Похоже, записи — в столбце «{}». Назовите его `text`; иначе добавьте пустой столбец `text`.",
            )
            raise InputError(message.format(column))


def _contents(table: Table) -> list[bytes]:
    """Each row as a JSON object of its cells, untouched."""
    cells = pl.DataFrame([table.raw_text(column) for column in table.columns])
    return cells.to_struct().struct.json_encode().cast(pl.Binary).to_list()


def _sexes(table: Table, column: str | None) -> list[str | None]:
    if column is None:
        return [None] * len(table)
    cells = table.text(column).str.to_lowercase().str.strip_suffix(".")
    # 1 and 2 are the Ministry's codes and ISO 5218's. Beside a 0, nobody knows what 1 means.
    words = {word: sex for word, sex in SEXES.items() if not word.isdigit()} if (cells == "0").any() else SEXES
    return cells.replace_strict(words, default=None, return_dtype=pl.String).to_list()


def _ages_and_births(table: Table, columns: dict[str, str | None], dates: list[Any]) -> tuple[list[Any], list[Any]]:
    ages: list[Any] = [None] * len(table)
    births: list[Any] = [None] * len(table)
    if column := columns["age"]:
        numbers, cells = table.numbers(column, strict=False), table.text(column)
        ages = numbers.to_list()
        for index in (numbers.is_null() & cells.is_not_null()).arg_true():
            ages[index] = _spelled_age(cells[index])
    if column := columns["birth_date"]:
        births, cells = table.dates(column, strict=False).dt.date().to_list(), table.text(column)
        for index in cells.str.contains(r"^(?:19|20)[0-9]{2}(?:-(?:0[1-9]|1[0-2]))?$").fill_null(False).arg_true():
            if ages[index] is None:
                ages[index] = age_and_birth(cells[index], dates[index])[0]
    return ages, births


def _spelled_age(cell: str) -> float | None:
    """«54 года», «1 г. 3 мес.», «10 дней»."""
    if len(cell) > 50 or not re.fullmatch(f"(?:{_AGE_PART})+", cell := cell.lower()):
        return None
    parts = [(float(number.replace(",", ".")), _YEARS_IN.get(unit[0])) for number, unit in re.findall(_AGE_PART, cell)]
    return round(sum(number * (years or 0) for number, years in parts), 4) if all(part[1] for part in parts) else None


def _identifiers_in_cells(table: Table, columns: set[str]) -> dict[int, tuple[Kind, str]]:
    """By row number. Each distinct value is searched once."""
    found: dict[int, tuple[Kind, str]] = {}
    for column in sorted(columns):
        cells = table.text(column)
        distinct = cells.drop_nulls().unique()
        if not kind_of_heading(column):
            distinct = distinct.filter(distinct.str.contains(_CAN_IDENTIFY))
        kinds = {
            cell: kind for cell in distinct if len(cell) <= MAX_RECORD_BYTES and (kind := kind_in_cell(cell, column))
        }
        for index in cells.is_in(list(kinds)).fill_null(False).arg_true() if kinds else ():
            found[int(table.rows[index])] = kinds[cells[index]], _IN_COLUMN.format(column)
    return found
