"""Labelled diagnosis lines, from a table."""

import re
from typing import NamedTuple

from konsilium.errors import InputError
from konsilium.extraction.coder.lines import Example, Label, Line, Span, overlap
from konsilium.language import Phrase
from konsilium.tables.table import Table
from konsilium.vocabulary.linker import Linker

TEXT_NAMES = ("text", "diagnosis", "текст", "диагноз")
CODE_NAMES = ("code", "codes", "icd", "код", "коды", "мкб", "код мкб")
MAX_LINE_CHARACTERS = 10_000
MAX_LINES = 200_000

_CODE = re.compile(r"[A-Z]\d\d(?:\.\d{1,2}){0,2}|[A-Z]\d\d-[A-Z]\d\d")
_LATIN = str.maketrans("АВСЕНКМОРТХ,–", "ABCEHKMOPTX.-", " *+†")
_BETWEEN_CODES = re.compile(r"[;\n]|,(?!\d)|(?<=\d)\s+(?=[^\W\d])")

_BAD_CODE = Phrase("«{}» is not an ICD-10 code such as J06.9", "«{}» — не код МКБ-10 вида J06.9")
_BAD_TEXT = Phrase(
    "give a diagnosis line of up to 10,000 characters", "укажите строку диагноза длиной не более 10 000 знаков"
)
_BAD_ENTITIES = Phrase(
    'write a list such as [{"start": 0, "end": 7, "code": "K29.7"}], with offsets inside the text',
    'нужен список вида [{"start": 0, "end": 7, "code": "K29.7"}] с позициями внутри текста',
)
_BAD_SIZE = Phrase(
    "{}: training takes from 1 to 200,000 lines, and at least one code.",
    "{}: для обучения нужно от 1 до 200 000 строк и хотя бы один код.",
)


class _Entity(NamedTuple):
    code: str
    place: tuple[int, int] | None = None


def read_examples(table: Table, linker: Linker) -> list[Example]:
    """Codes stand in `entities`, with their places, or in `code`, without."""
    if len(table) > MAX_LINES:
        raise InputError(_BAD_SIZE.format(table.name))
    text_column, code_column = table.column(*TEXT_NAMES), table.column("entities", *CODE_NAMES)
    placed = code_column == table.find("entities")
    cells = table.json(code_column) if placed else table.lists(code_column)
    examples = []
    for index, (text, cell) in enumerate(zip(table.raw_text(text_column), cells, strict=True)):
        if not text or len(text) > MAX_LINE_CHARACTERS:
            raise table.error(index, _BAD_TEXT, text_column)
        try:
            entities = (
                _entities(cell or [], text)
                if placed
                else [_Entity(_code(code)) for item in cell for code in _BETWEEN_CODES.split(item) if code.strip()]
            )
        except InputError as error:
            raise table.error(index, error.message, code_column) from None
        line = Line(text, linker)
        examples.append(Example(line, [Label(entity.code, _span(line, entity, entities)) for entity in entities]))
    if not any(example.labels for example in examples):
        raise InputError(_BAD_SIZE.format(table.name))
    return examples


def _code(written: object) -> str:
    code = str(written).strip().upper().translate(_LATIN).rstrip(".")
    code = re.sub(r"^([A-Z]\d\d)(?=\d)", r"\1.", code)
    if not _CODE.fullmatch(code):
        raise InputError(_BAD_CODE.format(str(written)[:20]))
    return code


def _entities(cell: object, text: str) -> list[_Entity]:
    if not isinstance(cell, list) or not all(isinstance(item, dict) and "code" in item for item in cell):
        raise InputError(_BAD_ENTITIES)
    entities = []
    for item in cell:
        start, end, quoted = item.get("start"), item.get("end"), str(item.get("text") or "")
        if quoted and quoted in text:
            # The words outrank the offsets, which move when a spreadsheet changes line breaks.
            places = [found.start() for found in re.finditer(re.escape(quoted), text)]
            start = min(places, key=lambda place: abs(place - (start if isinstance(start, int) else 0)))
            end = start + len(quoted)
        elif quoted:
            start = end = None
        if start is None and end is None:
            entities.append(_Entity(_code(item["code"])))
        elif isinstance(start, int) and isinstance(end, int) and 0 <= start <= end <= len(text):
            entities.append(_Entity(_code(item["code"]), (start, end)))
        else:
            raise InputError(_BAD_ENTITIES)
    return entities


def _span(line: Line, entity: _Entity, entities: list[_Entity]) -> Span | None:
    """A code with no place goes to the mention of its category, or to the one part of the line that no other claims."""
    if entity.place and (span := line.span(*entity.place))[0] < span[1]:
        return span
    categories = {span: mention.code[:3] for span, mention in line.mentions.items() if mention.assertion != "absent"}
    if own := [span for span, category in categories.items() if category == entity.code[:3]]:
        return next((span for span in own if line.mentions[span].code == entity.code), own[0])
    if sum(not other.place and other.code[:3] not in categories.values() for other in entities) > 1:
        return None
    claimed = [line.span(*other.place) for other in entities if other.place]
    claimed += [span for span, category in categories.items() if any(category == other.code[:3] for other in entities)]
    free = [clause for clause in line.clauses if not any(overlap(clause, span) for span in claimed)]
    # A line's only code is that of its main diagnosis, which is written first.
    return free[0] if len(free) == 1 or (free and len(entities) == 1) else None
