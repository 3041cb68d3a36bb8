"""The notes of a table or a text file, each with what its other columns say."""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, NamedTuple

from konsilium.errors import InputError
from konsilium.extraction.feature import MAX_TEXT_CHARACTERS, RecordContext
from konsilium.language import Phrase

if TYPE_CHECKING:
    from konsilium.tables.reader import TableSource
    from konsilium.tables.table import Table

TEXT_SUFFIXES = (".txt", ".text", ".md")
SEXES: dict[str, Literal["female", "male"]] = {
    **dict.fromkeys(["f", "female", "ж", "жен", "женский", "женщина", "2"], "female"),
    **dict.fromkeys(["m", "male", "м", "муж", "мужской", "мужчина", "1"], "male"),
}
_LONGEST_HEADER = 4096
_OPENS_A_TABLE = re.compile(r'\s*\[?\{\s*"|(?=.*[,;\t])(?:.*[,;\t])?"?(?:text|текст)"?(?:[,;\t]|\s*$)', re.IGNORECASE)
_NO_TEXT = Phrase("there is no text", "нет текста")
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
    """A text file is one note, unless it opens as a table does. Without an id column, row numbers are the ids."""
    from konsilium.tables.decoding import open_text

    if isinstance(source, str | Path) and (path := Path(source)).suffix.lower() in TEXT_SUFFIXES:
        with open_text(path) as file:
            text = file.readline(_LONGEST_HEADER)
            if not (text_column or _OPENS_A_TABLE.match(text)):
                yield SourceNote(path.name, text + file.read(MAX_TEXT_CHARACTERS))
                return
    # The table libraries are slow to load, and a text file can do without them.
    from konsilium.tables.reader import iter_tables

    for table in iter_tables(source, columns=[id_column or "id", text_column or "text"], tolerant=True):
        yield from _table_notes(table, id_column, text_column)


def read_stream(stream: BinaryIO, id_column: str | None = None, text_column: str | None = None) -> Iterator[SourceNote]:
    """Standard input is read as a text file is. Readers go over a file twice, so it is kept in a private folder."""
    with TemporaryDirectory(prefix="konsilium-") as folder:
        path = Path(folder, "stdin.txt")
        with path.open("wb") as file:
            copyfileobj(stream, file)
        yield from read_notes(path, id_column, text_column)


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
        fault = table.faults.get(number) or (None if texts[index] or (context and context.fields) else _NO_TEXT)
        error = table.error(index, fault) if fault else errors.get(index)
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
