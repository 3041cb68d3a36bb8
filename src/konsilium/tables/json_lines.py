"""JSON Lines, and a JSON array of objects."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np
import polars as pl

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.header import MAX_COLUMNS, TOO_WIDE, UNNAMED
from konsilium.tables.native import column_of
from konsilium.tables.piece import MAX_ROW_CHARACTERS, PIECE_CHARACTERS, ROW_TOO_LONG, SPARSE_CELLS, Piece

# Python writes a blank as NaN.
_DECODER = json.JSONDecoder(parse_constant=lambda word: None if word == "NaN" else word)
_NOT_AN_OBJECT = Phrase(
    'not a JSON object. Each row must be one, such as {"id": "1"}',
    'это не объект JSON. Каждая строка должна быть объектом, например {"id": "1"}',
)
_SCATTERED = Phrase(
    "the rows have almost no keys in common. Use the same keys in each row",
    "у строк почти нет общих ключей. Используйте в каждой строке одни и те же ключи",
)
_MOST_CELLS_PER_VALUE = 200


def read_json_lines(file: TextIO, name: str) -> Iterator[Piece]:
    is_array = file.read(4096).lstrip().startswith("[")
    file.seek(0)
    if is_array:
        array = _parse(file.read())
        if not isinstance(array, list):
            raise InputError(Phrase("{}: not valid JSON.", "{}: ошибка в JSON.").format(name))
        yield _piece(dict(enumerate(array, 1)))
        return
    objects: dict[int, Any] = {}
    size = 0
    for number, line in enumerate(iter(lambda: file.readline(MAX_ROW_CHARACTERS), ""), 1):
        if len(line) == MAX_ROW_CHARACTERS:
            raise InputError(Phrase("{}, row {}: {}.", "{}, строка {}: {}.").format(name, number, ROW_TOO_LONG))
        if not line.isspace():
            objects[number] = _parse(line)
        size += len(line)
        if size > PIECE_CHARACTERS:
            yield _piece(objects)
            objects, size = {}, 0
    yield _piece(objects)


def _parse(text: str) -> Any:
    """The value, or None when the text is not JSON."""
    try:
        value = _DECODER.decode(text)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(value, ensure_ascii=False).encode()  # half of a surrogate pair is not text
    except (ValueError, RecursionError):
        return None
    return value


def _piece(objects: dict[int, Any]) -> Piece:
    faults: dict[int, str] = {number: _NOT_AN_OBJECT for number, row in objects.items() if not isinstance(row, dict)}
    rows: list[dict[str, Any]] = [{} if number in faults else row for number, row in objects.items()]
    keys = dict.fromkeys(key for row in rows for key in row)
    if len(keys) > MAX_COLUMNS:
        faults, keys = dict.fromkeys(objects, TOO_WIDE), {}
    elif len(rows) * len(keys) > max(SPARSE_CELLS, _MOST_CELLS_PER_VALUE * sum(map(len, rows))):
        faults, keys = dict.fromkeys(objects, _SCATTERED), {}
    frame = pl.DataFrame([column_of(key, [row.get(key) for row in rows]) for key in keys or [UNNAMED.format(1)]])
    return Piece(frame, np.fromiter(objects, np.int64), faults)
