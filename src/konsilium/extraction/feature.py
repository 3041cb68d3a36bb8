"""What extraction takes and what it gives."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["demographic", "visit", "diagnosis", "clinical", "laboratory", "instrumental", "drug", "drug_effect"]
ValueType = Literal["binary", "number", "text", "date", "time", "category", "concept"]
Assertion = Literal["present", "absent", "possible"]
Subject = Literal["patient", "family"]
Method = Literal["rule", "mapping", "calculation", "function", "model"]
Value = bool | float | str

MAX_TEXT_CHARACTERS = 20_000_000
FLAGGED = "_flagged"
"""Ends the name of a feature with a flag, so that a reader who ignores flags cannot take it for a good value."""


class Feature(NamedTuple):
    """One fact about a patient. A named tuple, because millions are made."""

    feature: str
    kind: Kind
    type: ValueType
    value: Value | None
    """A date or time is in ISO form. An implausible number is None, and stands in `details` as `written`."""
    unit: str | None = None
    """UCUM."""
    code: str | None = None
    """ICD-10 for a diagnosis or finding, ATC for a drug, LOINC for a measurement."""
    start: int | None = None
    end: int | None = None
    assertion: Assertion = "present"
    subject: Subject = "patient"
    past: bool = False
    section: str | None = None
    date: str | None = None
    """The date that the text gives for it: 2024-03-05, 2024-03 or 2024."""
    method: Method = "rule"
    version: str = ""
    flag: str | None = None
    """Why the value must not be used: `implausible`, `unknown_unit` or `unreadable`."""
    details: Mapping[str, object] | None = None

    def to_json(self) -> dict[str, object]:
        return dict(zip(self._fields, self, strict=True))


class Entry(NamedTuple):
    """A coded field of a structured document."""

    system: str
    """`loinc`, `icd10`, `atc`, `snomed`, `nsi-vital`, `nsi-lab`, `esklp`, another's OID or URL, or empty."""
    code: str
    value: Value | None = None
    unit: str | None = None
    date: str | None = None
    display: str | None = None
    role: Literal["observation", "diagnosis", "drug"] = "observation"
    assertion: Assertion = "present"
    subject: Subject = "patient"
    past: bool = False
    details: Mapping[str, object] | None = None


@dataclass(frozen=True)
class RecordContext:
    """What is known of a record besides its text."""

    date: datetime.date | None = None
    sex: Literal["female", "male"] | None = None
    age: float | None = None
    """In years, on the record's date."""
    birth_date: datetime.date | None = None
    supplier: str | None = None
    fields: Mapping[str, object] = field(default_factory=dict)
    """Structured columns, for code mapping and program functions."""
    entries: Sequence[Entry] = ()


def full_years(born: datetime.date, day: datetime.date) -> int:
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))
