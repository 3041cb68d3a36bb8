"""Format and logic control of one record and its features (5.1.3). Faults are reported; the record stays as it is."""

import datetime
from collections.abc import Mapping
from typing import Literal, NamedTuple

from konsilium.extraction.feature import FLAGGED, Feature, RecordContext
from konsilium.language import Phrase
from konsilium.records.dates import DAYS_IN_YEAR
from konsilium.vocabulary.concepts import Concept

Group = Literal["gap", "contradiction", "impossible", "copy"]
CONTRADICTION = "contradiction"
"""The flag of a feature that cannot be true beside the rest of its record."""

CHECKS: dict[str, tuple[Group, Phrase]] = {
    "empty": ("gap", Phrase("No text and no structured field", "Нет ни текста, ни структурированных полей")),
    "nothing_found": ("gap", Phrase("No clinical feature found", "Не найдено ни одного клинического признака")),
    "undated": ("gap", Phrase("No date of its own", "Нет собственной даты")),
    "failed": ("gap", Phrase("Extraction failed", "Извлечение не удалось")),
    "unreadable": ("gap", Phrase("A value that cannot be read", "Нечитаемое значение")),
    "unknown_unit": ("gap", Phrase("A value in an unknown unit", "Значение в неизвестных единицах")),
    "future_date": ("contradiction", Phrase("Dated after it was received", "Датирована позже, чем получена")),
    "age": ("contradiction", Phrase("Age does not fit the birth date", "Возраст не согласуется с датой рождения")),
    "event_date": (
        "contradiction",
        Phrase("An event before birth or after the record's date", "Событие до рождения или позже даты записи"),
    ),
    "stay": ("contradiction", Phrase("Discharged before admission", "Выписка раньше поступления")),
    "sex_diagnosis": ("contradiction", Phrase("A diagnosis of the other sex", "Диагноз не соответствует полу")),
    "pressure": (
        "contradiction",
        Phrase("Systolic pressure not above diastolic", "Систолическое давление не выше диастолического"),
    ),
    "other_sex": ("contradiction", Phrase("Sex differs from the record before", "Пол иной, чем в предыдущей записи")),
    "other_birth": (
        "contradiction",
        Phrase("Age or birth date does not fit the record before", "Возраст не согласуется с предыдущей записью"),
    ),
    "implausible": ("impossible", Phrase("An impossible value", "Невозможное значение")),
    "copied": ("copy", Phrase("Text copied from an earlier record", "Текст скопирован из более ранней записи")),
}

# For a code that came without a concept of the vocabulary.
_SEX_OF_CATEGORY = {
    f"{letter}{number:02}": sex
    for sex, letter, first, last in [
        *(("female", "C", 51, 58), ("female", "D", 25, 28), ("female", "N", 70, 98), ("female", "O", 0, 99)),
        *(("female", "Q", 50, 52), ("female", "Z", 32, 36)),
        *(("male", "C", 60, 63), ("male", "D", 29, 29), ("male", "N", 40, 51), ("male", "Q", 53, 55)),
    ]
    for number in range(first, last + 1)
}
_PRESSURES = ("systolic_bp", "diastolic_bp")
_STAY = ("admission_date", "discharge_date")
_ONE_READING_CHARACTERS = 25
_AGE_SLACK_YEARS = 1.1
_TIME_ZONES = datetime.timedelta(days=1)


class Fault(NamedTuple):
    check: str
    feature: str | None = None


def control(
    text: str, record: RecordContext, received: datetime.date, features: list[Feature], concepts: Mapping[str, Concept]
) -> list[Fault]:
    """The faults of a record. Features that it contradicts are flagged in place, so that nothing relies on them."""
    assert record.date
    faults = []
    if not (text.strip() or record.fields or record.entries):
        faults.append(Fault("empty"))
    elif all(feature.kind == "demographic" for feature in features):
        faults.append(Fault("nothing_found"))
    if record.date > received + _TIME_ZONES:
        faults.append(Fault("future_date"))
    if record.birth_date and record.age is not None and not is_same_age(record.age, record.birth_date, record.date):
        faults.append(Fault("age"))

    contradicted: dict[int, str] = {}
    pressures, stay = [], {}
    for index, feature in enumerate(features):
        if feature.subject != "patient":
            continue
        if feature.feature.startswith(_PRESSURES):
            pressures.append(index)
        elif feature.feature in _STAY:
            stay[feature.feature] = index
        elif feature.code and feature.assertion != "absent" and _sex_of(feature, concepts) not in (None, record.sex):
            contradicted[index] = "sex_diagnosis"
        if feature.date and feature.date > record.date.isoformat():
            faults.append(Fault("event_date", _name(feature)))
        elif feature.date and _is_before_birth(feature.date, record):
            contradicted[index] = "event_date"
    if pressures:
        contradicted |= dict.fromkeys(_reversed_pressures(features, pressures), "pressure")
    if len(stay) == len(_STAY) and _is_reversed(*(str(features[stay[name]].value) for name in _STAY)):
        contradicted |= dict.fromkeys(stay.values(), "stay")
    for index, feature in enumerate(features):
        if index in contradicted:
            features[index] = feature._replace(flag=feature.flag or CONTRADICTION)
            faults.append(Fault(contradicted[index], _name(feature)))
        elif feature.flag:
            faults.append(Fault(feature.flag if feature.flag in CHECKS else "implausible", _name(feature)))
    return faults


def _name(feature: Feature) -> str:
    return feature.feature.removesuffix(FLAGGED)


def _written(feature: Feature) -> object:
    """Extraction withholds the value that it flags."""
    return (feature.details or {}).get("written") if feature.flag else feature.value


def is_same_age(age: float, birth_date: datetime.date, day: datetime.date) -> bool:
    return abs((day - birth_date).days / DAYS_IN_YEAR - age) <= _AGE_SLACK_YEARS


def _sex_of(feature: Feature, concepts: Mapping[str, Concept]) -> str | None:
    if feature.kind not in ("diagnosis", "clinical"):
        return None
    key = feature.value if feature.kind == "diagnosis" else feature.feature
    concept = concepts.get(str(key))
    return concept.sex if concept else _SEX_OF_CATEGORY.get(str(feature.code)[:3])


def _is_reversed(first: str, second: str) -> bool:
    """Whether two ISO dates, either perhaps only a year or a month, are surely out of order."""
    shared = min(len(first), len(second))
    return first[:shared] > second[:shared]


def _is_before_birth(date: str, record: RecordContext) -> bool:
    assert record.date
    earliest = record.birth_date.isoformat() if record.birth_date else str(record.date.year - int(record.age or 0) - 1)
    return _is_reversed(earliest, date)


def _reversed_pressures(features: list[Feature], indices: list[int]) -> list[int]:
    """The readings whose highest systolic value is not above their highest diastolic one."""
    readings: list[list[int]] = []
    for index in indices:
        feature = features[index]
        previous = features[readings[-1][-1]] if readings else None
        if previous is None or not _is_one_reading(previous, feature):
            readings.append([])
        readings[-1].append(index)
    reversed_ones = []
    for reading in readings:
        values = [(_name(features[index]), _written(features[index])) for index in reading]
        systolic, diastolic = (
            [v for n, v in values if n == name and isinstance(v, int | float)] for name in _PRESSURES
        )
        if systolic and diastolic and max(systolic) <= max(diastolic):
            reversed_ones += reading
    return reversed_ones


def _is_one_reading(previous: Feature, feature: Feature) -> bool:
    if previous.end is None or feature.start is None:
        return previous.start == feature.start and previous.date == feature.date
    begins_next = (_name(previous), _name(feature)) == _PRESSURES[::-1] and feature.start != previous.start
    return feature.start - previous.end <= _ONE_READING_CHARACTERS and not begins_next
