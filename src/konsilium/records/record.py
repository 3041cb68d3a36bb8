"""A record on its way in, and what turns one away (5.2.2, 5.2.3)."""

import datetime
import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import orjson

from konsilium.extraction.feature import Entry, full_years
from konsilium.language import Phrase
from konsilium.records.dates import stored_time
from konsilium.records.identifiers.fields import kind_in_id
from konsilium.records.identifiers.kinds import TITLES, Kind

Sex = Literal["female", "male"]
Format = Literal["table", "cda", "fhir"]
Cause = Literal["identifier", "incomplete", "impossible", "unreadable", "other_patient", "other_supplier"]

MAX_RECORD_BYTES = 20 * 2**20
MAX_ID_CHARACTERS = 300
MAX_AGE = 125
EARLIEST_YEAR = 1900

_BAD_ID = re.compile(rf"[\x00-\x1f]|^.{{{MAX_ID_CHARACTERS + 1}}}")
_NAMES = {
    "id": Phrase("the record's id", "идентификатор записи"),
    "patient": Phrase("the patient's id", "идентификатор пациента"),
    "supplier": Phrase("the supplier's name", "название поставщика"),
}
_MISSING = {
    "id": Phrase(
        "no record id (in a table, #N/A or 1.23E+15 counts as none)",
        "нет идентификатора записи (#Н/Д или 1,23E+15 в таблице им не считается)",
    ),
    "patient": Phrase(
        "no patient id (in a table, #N/A or 1.23E+15 counts as none)",
        "нет идентификатора пациента (#Н/Д или 1,23E+15 в таблице им не считается)",
    ),
    "date": Phrase(
        "the date is missing, unreadable or ambiguous; write it as 2024-03-05 or 05.03.2024",
        "даты нет, либо она нечитаема или неоднозначна; пишите 2024-03-05 или 05.03.2024",
    ),
    "sex": Phrase(
        "the sex is missing or unclear (5.2.3); write male or female, м or ж",
        "пол не указан или неясен (5.2.3); пишите м или ж",
    ),
    "age": Phrase(
        "neither the age nor the birth date is given in a readable form (5.2.3)",
        "ни возраст, ни дата рождения не указаны в читаемом виде (5.2.3)",
    ),
}
_HOLDS = Phrase(
    "{} in {} (5.2.2). Remove it, or run `konsilium deidentify` first",
    "{} — {} (5.2.2). Удалите эти данные или сначала выполните `konsilium deidentify`",
)
TOO_LARGE = Phrase("larger than 20 MB; split it", "больше 20 МБ; разделите запись")


class Reading(NamedTuple):
    """What a format's reader made of one record. None stands for missing or unreadable."""

    format: Format
    supplier: str
    id: str | None
    patient: str | None
    date: datetime.datetime | None
    sex: Sex | None
    age: float | None
    birth_date: datetime.date | None
    content: bytes
    text: str
    fields: Mapping[str, str] | None = None
    entries: Sequence[Entry] = ()
    faults: Sequence[str] = ()
    series: str | None = None
    """What the versions of this record share, where that is not its id."""
    revision: int = 0
    identity: bytes | None = None
    """What makes it the same record when sent again, where that is more than what was read."""
    identifier: tuple[Kind, str] | None = None
    """The first identifier that it holds, and where."""


class Record(NamedTuple):
    """An admitted record, with its values as they are stored."""

    supplier: str
    id: str
    series: str
    revision: int
    patient: str
    date: str
    sex: Sex
    age: float | None
    birth_date: str | None
    format: Format
    content: bytes
    text: str
    structured: str | None
    fingerprint: bytes
    birth_year: int
    origin: tuple[str, int | None]


class Rejection(NamedTuple):
    """It holds no text of the record, and no id that is itself an identifier."""

    id: str | None
    reason: str
    kind: Cause
    place: str
    supplier: str = ""
    date: datetime.datetime | None = None

    def to_json(self) -> dict[str, object]:
        return {"id": self.id or self.place, "reason": self.reason, "kind": self.kind, "place": self.place}


def place_of(origin: tuple[str, int | None]) -> str:
    name, row = origin
    return name if row is None else Phrase("{}, row {}", "{}, строка {}").format(name, row)


def admit(reading: Reading, origin: tuple[str, int | None]) -> Record | Rejection:
    """Check a reading for identifiers and for the least that must be known. `origin` is its file and row."""
    form, supplier, id_, patient, date, sex, age, born, content, text, fields, entries, faults, *_ = reading
    for name, value in (("id", id_), ("supplier", supplier), ("patient", patient)):
        if value and (fault := _fault_of_id(name, value)):
            safe_id = None if name == "id" or (id_ and value in id_) else id_
            return Rejection(safe_id, fault[1], fault[0], place_of(origin), supplier if name == "patient" else "", date)

    def rejected(cause: Cause, reason: str) -> Rejection:
        return Rejection(id_, reason, cause, place_of(origin), supplier, date)

    if len(content) > MAX_RECORD_BYTES:
        return rejected("unreadable", TOO_LARGE)
    if reading.identifier:
        return rejected("identifier", _HOLDS.format(TITLES[reading.identifier[0]], reading.identifier[1]))
    if not (id_ and patient and date and sex):
        return rejected("incomplete", _MISSING[next(name for name in _MISSING if not getattr(reading, name))])
    years = age if born is None else full_years(born, date)
    if years is None:
        return rejected("incomplete", _MISSING["age"])
    if date.year < EARLIEST_YEAR:
        return rejected("impossible", Phrase("the date is before 1900", "дата раньше 1900 года"))
    if not (0 <= years <= MAX_AGE and 0 <= (age or 0) <= MAX_AGE):
        reason = Phrase(
            "the age is not between 0 and 125 years; check it, the date and the birth date",
            "возраст вне пределов от 0 до 125 лет; проверьте его, дату записи и дату рождения",
        )
        return rejected("impossible", reason)
    structured = None
    if fields or entries or faults:
        parts = {"fields": fields or {}, "entries": [entry._asdict() for entry in entries], "faults": faults}
        structured = orjson.dumps(parts, option=orjson.OPT_SORT_KEYS).decode()
    when, birth, age = stored_time(date), born.isoformat() if born else None, age and abs(age)
    text = text.replace("\0", " ")  # PostgreSQL's text cannot hold it; `content` keeps it
    identity = reading.identity or orjson.dumps((id_, patient, when, sex, age, birth, text, structured))
    return Record(
        *(supplier, id_, reading.series or id_, reading.revision, patient, when, sex, age, birth, form, content),
        *(text, structured, hashlib.sha256(identity).digest(), (born.year if born else date.year - int(years)), origin),
    )


def _fault_of_id(name: str, value: str) -> tuple[Cause, str] | None:
    if _BAD_ID.search(value):
        problem = Phrase(
            "{} is longer than 300 characters or holds a control character",
            "{} длиннее 300 знаков или содержит управляющий символ",
        )
        return "unreadable", problem.format(_NAMES[name])
    if name != "supplier" and (kind := kind_in_id(value, of_person=name == "patient")):
        return "identifier", _HOLDS.format(TITLES[kind], _NAMES[name])
    return None
