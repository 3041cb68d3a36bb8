"""The notes of a table or a text file, each with what its other columns say."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from konsilium.errors import InputError
from konsilium.extraction.feature import RecordContext
from konsilium.language import Phrase

if TYPE_CHECKING:
    from konsilium.tables.reader import TableSource
    from konsilium.tables.table import Table

TEXT_SUFFIXES = (".txt", ".text", ".md")
SEXES: dict[str, Literal["female", "male"]] = {
    **dict.fromkeys(["f", "female", "ж", "жен", "женский", "женщина", "2"], "female"),
    **dict.fromkeys(["m", "male", "м", "муж", "мужской", "мужчина", "1"], "male"),
}
_COLUMN_NAMES = {
    "id": ("id", "ид", "номер", "№"),
    "text": ("text", "текст", "note", "запись"),
    "date": ("date", "дата"),
    "sex": ("sex", "пол", "gender"),
    "age": ("age", "возраст"),
    "birth_date": ("birth_date", "дата рождения"),
    "supplier": ("supplier", "поставщик"),
}
_UNREAD = Phrase(
    "the cell cannot be read as {}. Correct it or leave it blank",
    "значение не читается как {}. Исправьте его или оставьте ячейку пустой",
)
_EXPECTED = {
    "date": Phrase("a date, such as 31.12.2025", "дата, например 31.12.2025"),
    "sex": Phrase("a sex, such as м or ж", "пол, например м или ж"),
    "age": Phrase("an age in years", "возраст в годах"),
}


class SourceNote(NamedTuple):
    id: str
    text: str
    context: RecordContext | None = None
    error: str | None = None


def read_notes(
    source: "TableSource", id_column: str | None = None, text_column: str | None = None
) -> Iterator[SourceNote]:
    """A text file is one note. A table without an id column gets its row numbers as ids."""
    # The table libraries take a third of a second to load, which a text file can do without.
    if isinstance(source, str | Path) and (path := Path(source)).suffix.lower() in TEXT_SUFFIXES:
        yield note_of_bytes(path.read_bytes(), path.name)
        return
    from konsilium.tables.reader import iter_tables

    for table in iter_tables(source, columns=[id_column or "id", text_column or "text"], tolerant=True):
        yield from _table_notes(table, id_column, text_column)


def note_of_bytes(data: bytes, name: str) -> SourceNote:
    from konsilium.tables.decoding import decode

    return SourceNote(name, decode(data, name))


def _table_notes(table: "Table", id_column: str | None, text_column: str | None) -> Iterator[SourceNote]:
    columns = {role: table.find(*names) for role, names in _COLUMN_NAMES.items()}
    columns |= {role: table.column(name) for role, name in [("id", id_column), ("text", text_column)] if name}
    if columns["text"] is None and len(table.faults) < len(table):
        table.column("text")
    blank = [None] * len(table)
    ids = table.text(columns["id"]).to_list() if columns["id"] else blank
    texts = table.raw_text(columns["text"]).to_list() if columns["text"] else blank
    known, errors = _context_columns(table, columns)
    fields = {name: table.text(name).to_list() for name in table.columns if name not in columns.values()}
    for index, number in enumerate(table.rows.tolist()):
        context = None
        if known or fields:
            filled = {name: cells[index] for name, cells in fields.items() if cells[index] is not None}
            context = RecordContext(fields=filled, **{role: cells[index] for role, cells in known.items()})
        error = table.error(index, table.faults[number]) if number in table.faults else errors.get(index)
        yield SourceNote(ids[index] or str(number), texts[index] or "", context, error.message if error else None)


def _context_columns(
    table: "Table", columns: dict[str, str | None]
) -> tuple[dict[str, list[Any]], dict[int, InputError]]:
    known: dict[str, list[Any]] = {}
    errors = {}
    for role, column in columns.items():
        if column is None or role in ("id", "text"):
            continue
        written = table.text(column).to_list()
        known[role] = values = _converted(table, role, column, written)
        for index, (cell, value) in enumerate(zip(written, values, strict=True)):
            if value is None and cell is not None and cell.lower() not in ("-", "na", "n/a", "nan"):
                errors[index] = table.error(index, _UNREAD.format(_EXPECTED.get(role, _EXPECTED["date"])), column)
    return known, errors


def _converted(table: "Table", role: str, column: str, written: list[str | None]) -> list[Any]:
    if role == "sex":
        return [cell and SEXES.get(cell.lower().rstrip(".")) for cell in written]
    if role == "age":
        return table.numbers(column, strict=False).to_list()
    if role == "supplier":
        return written
    days: list[datetime.date | None] = table.dates(column, strict=False).dt.date().to_list()
    return days
