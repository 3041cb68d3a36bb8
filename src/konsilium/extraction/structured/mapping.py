"""Code mapping (5.3.2): a record's columns and coded entries become features."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from konsilium.extraction.drugs.dictionary import DrugDictionary
from konsilium.extraction.feature import FLAGGED, Entry, Feature, RecordContext
from konsilium.extraction.measuring.measurements import Measurements
from konsilium.extraction.note import Note
from konsilium.extraction.rules import RuleFile
from konsilium.extraction.structured.cells import cell_key, is_blank, yes_or_no
from konsilium.extraction.structured.coded import CodedNames
from konsilium.extraction.structured.numbers import NumberCells
from konsilium.extraction.structured.targets import Target, Targets
from konsilium.vocabulary.concepts import Vocabulary

_TIME = re.compile(r"(?<![\d.:])([01]?\d|2[0-3]):([0-5]\d)")
_OLDEST = 120


class CodeMapping:
    def __init__(
        self,
        paths: Sequence[Path],
        rules: RuleFile,
        measurements: Measurements,
        vocabulary: Vocabulary,
        drugs: DrugDictionary,
        read_text: Callable[[str], list[Feature]],
    ) -> None:
        self._findings = rules.findings
        self._quantities = measurements.quantities
        self._vocabulary = vocabulary
        self._numbers = NumberCells(measurements.values)
        self._coded = CodedNames(vocabulary, drugs, read_text)
        self._targets = Targets(paths, measurements.quantities, [*vocabulary, *rules.findings])

    def __call__(self, note: Note) -> None:
        record = note.record
        if record.sex or record.age is not None or record.birth_date or record.fields or record.entries:
            note.features += [feature._replace(method="mapping", version=note.version) for feature in self._map(record)]

    def _map(self, record: RecordContext) -> Iterator[Feature]:
        yield from _person(record)
        for column, cell in record.fields.items():
            targets, unit = self._targets.of_field((record.supplier, column))
            # After any other name, the words in brackets qualify it: «Курение (отец)».
            if targets and (unit is None or self._is_unit_of(targets[0], unit)):
                for feature in self._read(targets, cell, unit):
                    yield feature._replace(details={**(feature.details or {}), "field": column})
        for entry in record.entries:
            for feature in self._entry(entry, record.supplier):
                details = {**(feature.details or {}), **(entry.details or {}), "field": f"{entry.system} {entry.code}"}
                yield feature._replace(
                    value=False if feature.type == "binary" and entry.assertion == "absent" else feature.value,
                    assertion=feature.assertion if entry.assertion == "present" else entry.assertion,
                    subject=feature.subject if entry.subject == "patient" else entry.subject,
                    past=entry.past,
                    date=entry.date,
                    details=details,
                )

    def _is_unit_of(self, target: Target, unit: str) -> bool:
        quantity = self._quantities.get(target.feature)
        return quantity is not None and bool(self._numbers.known_unit(quantity, unit))

    def _entry(self, entry: Entry, supplier: str | None) -> Iterator[Feature]:
        target = self._targets.of_code(supplier, entry.system, entry.code)
        if entry.role != "observation" and target is None:
            is_coded = entry.system == ("icd10" if entry.role == "diagnosis" else "atc")
            yield from self._coded.read(
                entry.role, entry.code if is_coded else entry.display or entry.code, entry.display
            )
            return
        targets = [target] if target else []
        if not targets and entry.display:
            targets, qualifier = self._targets.of_field((supplier, entry.display))
            if targets and qualifier and not self._is_unit_of(targets[0], qualifier):
                return
        if targets:
            cell = entry.value
            if cell is None and targets[0].feature not in self._quantities:
                cell = targets[0].values.get(entry.code, True)
            yield from self._read(targets, cell, entry.unit)

    def _read(self, targets: list[Target], cell: object, unit: str | None) -> Iterator[Feature]:
        target = targets[0]
        if target.values:
            key = cell_key(f"{cell:g}" if isinstance(cell, float) else str(cell))
            recoded = next((value for code, value in target.values.items() if cell_key(code) == key), None)
            # A code that the file does not list must not be read as a plain 0 or 1.
            is_own = recoded is None and cell in target.values.values() and not isinstance(cell, float)
            if recoded is None and not is_own and not is_blank(cell):
                yield _unreadable(Feature(target.feature, target.kind, target.type or "text", None), cell)
                return
            cell = cell if is_own else recoded
        # «none» is a blank, unless it is one of the feature's values.
        rule = self._findings.get(target.feature)
        if is_blank(cell) and not (rule and cell in rule.values):
            return
        for feature in self._features(targets, cell, unit or target.unit):
            feature = _unreadable(feature, cell) if feature.value is None and not feature.flag else feature
            yield feature if target.subject == "patient" else feature._replace(subject=target.subject)

    def _features(self, targets: list[Target], cell: object, unit: str | None) -> list[Feature]:
        """A value of None stands for a cell that cannot be read."""
        target = targets[0]
        name = target.feature
        if name in self._quantities:
            return self._numbers.read([self._quantities[target.feature] for target in targets], cell, unit)
        if name in ("diagnosis", "drug"):
            return self._coded.read(name, str(cell))
        if rule := self._findings.get(name):
            if not rule.values:
                return [_binary(Feature(name, rule.kind, "binary", None, code=rule.code), cell)]
            value = next((value for value in rule.values if cell_key(value) == cell_key(str(cell))), None)
            return [Feature(name, rule.kind, "category", value, code=rule.code)]
        if target.type is None and (concept := self._vocabulary.get(name)):
            answer = _binary(Feature(name, "clinical", "binary", None, code=concept.code), cell)
            if concept.finding or answer.value is None:
                return [answer]
            return [self._coded.diagnosis(concept.key, concept.code)._replace(assertion=answer.assertion)]
        return [_typed(target if target.type else self._targets.declared[name], cell, unit)]


def _person(record: RecordContext) -> Iterator[Feature]:
    if record.sex:
        yield Feature("sex", "demographic", "category", record.sex)
    if record.birth_date:
        yield Feature("birth_date", "demographic", "date", record.birth_date.isoformat())
    if record.age is not None:
        age = Feature("age", "demographic", "number", float(record.age), "a", "30525-0")
        yield age if 0 <= record.age <= _OLDEST else _unreadable(age, record.age)._replace(flag="implausible")


def _binary(feature: Feature, cell: object) -> Feature:
    answer = yes_or_no(cell)
    return feature._replace(value=answer, assertion="absent" if answer is False else "present")


def _typed(target: Target, cell: object, unit: str | None) -> Feature:
    feature = Feature(target.feature, target.kind, target.type or "text", str(cell))
    match target.type:
        case "binary":
            return _binary(feature, cell)
        case "number":
            return feature._replace(value=NumberCells.plain(cell), unit=unit)
        case "time":
            time = _TIME.search(str(cell))
            return feature._replace(value=time and f"{time[1]:0>2}:{time[2]}")
        case "date":
            from konsilium.tables.spellings import parse_date

            day = parse_date(str(cell))
            return feature._replace(value=day.date().isoformat() if day else None)
    return feature


def _unreadable(feature: Feature, cell: object) -> Feature:
    return feature._replace(
        feature=feature.feature + FLAGGED, value=None, flag="unreadable", details={"written": str(cell)}
    )
