"""Reads the right answers for a table of notes: a column for each feature, or lists of pairs."""

import re
from collections.abc import Iterator

from konsilium.errors import InputError, suggest
from konsilium.extraction.extractor import Extractor
from konsilium.extraction.feature import Feature
from konsilium.extraction.structured.cells import cell_key, yes_or_no
from konsilium.extraction.structured.numbers import NumberCells
from konsilium.language import Phrase
from konsilium.tables.table import Table
from konsilium.vocabulary.linker import load_linker

Label = tuple[str, float | str]

_PAIR_COLUMNS = ("numbers", "findings")
_CODED = ("diagnosis", "drug")
_ASSERTIONS = {
    "present": "present",
    "absent": "absent",
    "possible": "possible",
    "возможно": "possible",
    "?": "possible",
}
_NO_LABELS = Phrase(
    "{}: no labels. Add a column for each feature to score, such as cough, systolic_bp or diagnosis.",
    "{}: нет разметки. Добавьте столбец для каждого оцениваемого признака, например cough, systolic_bp или diagnosis.",
)
_NOT_PAIRS = Phrase(
    'give a list of pairs, such as [["cough", "present"]]', 'нужен список пар, например [["cough", "present"]]'
)
_UNKNOWN = Phrase("«{}» is not a known feature. {}", "признак «{}» неизвестен. {}")
_UNREAD = Phrase("«{}» is no label of {}. Give {}", "«{}» не подходит для {}. Укажите {}")
_NUMBER = Phrase("a number; part several with «;»", "число; несколько чисел разделите «;»")
_ASSERTION = Phrase("present, absent or possible (or yes and no)", "present, absent или possible (либо «да» и «нет»)")


def label_of(feature: Feature) -> Label:
    if feature.feature in _CODED:
        return feature.feature, feature.code or ""
    if feature.type == "binary":
        return feature.feature, feature.assertion
    return feature.feature, round(feature.value, 2) if isinstance(feature.value, int | float) else str(feature.value)


def read_labels(table: Table, extractor: Extractor) -> tuple[set[str], list[set[Label]]]:
    """The features to score, and each row's labels. A blank cell says that the note does not mention the feature."""
    rules = extractor.rules
    types = {key: "binary" for key, concept in load_linker().vocabulary.items() if concept.finding}
    types |= {name: "category" if rule.values else "binary" for name, rule in rules.findings.items()}
    types |= {name: "quality" if rule.qualitative else "number" for name, rule in rules.measurements.items()}
    types |= dict.fromkeys(_CODED, "code")
    by_key = {cell_key(name): name for name in types}
    columns = {column: by_key[key] for column in table.columns if (key := cell_key(column)) in by_key}
    labels: list[set[Label]] = [set() for _ in range(len(table))]
    for index, column, name, written in _written(table, columns):
        if name not in types:
            raise table.error(index, _UNKNOWN.format(name, suggest(name, types)), column)
        if (value := _value(types[name], written)) is None:
            raise table.error(
                index, _UNREAD.format(written, name, _ASSERTION if types[name] == "binary" else _NUMBER), column
            )
        labels[index].add((name, value))
    if not (scored := {*columns.values(), *(name for row in labels for name, _ in row)}):
        raise InputError(_NO_LABELS.format(table.name))
    return scored, labels


def _written(table: Table, columns: dict[str, str]) -> Iterator[tuple[int, str, str, str]]:
    for column, name in columns.items():
        separator = r"[;,\s]+" if name in _CODED else ";"
        for index, items in enumerate(table.lists(column)):
            parts = [part.strip() for item in items for part in re.split(separator, item)]
            yield from ((index, column, name, part) for part in parts if part)
    for column in filter(None, map(table.find, _PAIR_COLUMNS)):
        for index, pairs in enumerate(table.json(column)):
            if not isinstance(pairs or [], list) or any(
                not isinstance(pair, list) or len(pair) != 2 for pair in pairs or []
            ):
                raise table.error(index, _NOT_PAIRS, column)
            yield from ((index, column, str(name), str(value)) for name, value in pairs or [])


def _value(kind: str, written: str) -> float | str | None:
    if kind == "binary":
        answer = yes_or_no(written)
        return _ASSERTIONS.get(written.lower().rstrip(".")) if answer is None else "present" if answer else "absent"
    if kind in ("number", "quality") and (number := NumberCells.plain(written)) is not None:
        return round(number, 2)
    return None if kind == "number" else written.upper() if kind == "code" else written.lower()
