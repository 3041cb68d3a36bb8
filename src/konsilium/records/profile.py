"""The patient's digital profile (5.1.7): each feature's history and current value."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from konsilium.extraction.feature import FLAGGED, full_years
from konsilium.records.conflicts import Conflict, find_conflicts, find_denials
from konsilium.records.dates import DAYS_IN_YEAR
from konsilium.records.facts import Fact, Key, ProfileRecord, gather_facts, key_of, shown_date
from konsilium.records.fhir_export import fhir_bundle

if TYPE_CHECKING:
    import polars as pl

    from konsilium.records.record import Sex

__all__ = ["Conflict", "Fact", "Profile", "ProfileRecord"]


@dataclass(frozen=True)
class Profile:
    patient: str
    records: tuple[ProfileRecord, ...] = field(repr=False)
    """The latest version of each, oldest first."""
    on: datetime.date | None = None

    def as_of(self, day: datetime.date) -> "Profile":
        """From the records dated up to the end of that day. What a later record tells of the past is not in it."""
        day = day.date() if isinstance(day, datetime.datetime) else day
        return Profile(self.patient, tuple(record for record in self.records if record.date.date() <= day), day)

    @property
    def pending(self) -> int:
        """How many of its records are not processed yet, and so add nothing."""
        return sum(record.features is None for record in self.records)

    @property
    def sex(self) -> "Sex | None":
        return self.records[-1].sex if self.records else None

    @cached_property
    def birth_date(self) -> datetime.date | None:
        return next((record.birth_date for record in reversed(self.records) if record.birth_date), None)

    @property
    def age(self) -> float | None:
        """In full years on the profile's date, or else on that of its last record."""
        return self.age_on(self.on or self.records[-1].date.date()) if self.records else None

    def age_on(self, day: datetime.date) -> float | None:
        """With no birth date, the last stated age plus the full years since."""
        if born := self.birth_date:
            return float(full_years(born, day))
        if not self.records or (age := self.records[-1].age) is None:
            return None
        stated = self.records[-1].date.date()
        return age + full_years(stated, day) if age == int(age) else age + (day - stated).days / DAYS_IN_YEAR

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """Oldest first."""
        return tuple(gather_facts(self.records))

    @cached_property
    def current(self) -> tuple[Fact, ...]:
        """The latest word on each thing."""
        return tuple(map(_current, _usable(self.facts).values()))

    @cached_property
    def conflicts(self) -> tuple[Conflict, ...]:
        return tuple(_conflicts(self.facts))

    def latest(self, feature: str) -> Fact | None:
        """The patient's own current value of a measurement or finding."""
        facts = _usable(self.history(feature)).get((feature, "patient", None))
        return _current(facts) if facts else None

    def history(self, feature: str) -> list[Fact]:
        """Flagged values included."""
        return list(self._histories.get(feature, ()))

    def is_disputed(self, feature: str) -> bool:
        """Whether an open conflict puts its current value in doubt."""
        return any(conflict.open for conflict in _conflicts(self.history(feature)))

    def to_json(self) -> dict[str, object]:
        return {
            "patient": self.patient,
            "on": self.on and self.on.isoformat(),
            "sex": self.sex,
            "age": self.age,
            "records": len(self.records),
            "pending": self.pending,
            "features": self._rows(),
            "conflicts": [conflict.to_json() for conflict in self.conflicts],
        }

    def to_frame(self) -> "pl.DataFrame":
        """A row for each fact. A number stands in `number`, and any other value in `value`."""
        import polars as pl

        text = ("patient", "date", "feature", "value", "unit", "code", "assertion", "subject", "flag", "record")
        schema: dict[str, Any] = dict.fromkeys(text[:3], pl.String) | {"number": pl.Float64}
        schema |= dict.fromkeys(text[3:], pl.String) | dict.fromkeys(("past", "current", "conflict"), pl.Boolean)
        schema |= dict.fromkeys(("supplier", "sentence", "method", "version"), pl.String)
        rows = [row | _split_value(row) | {"patient": self.patient} for row in self._rows()]
        return pl.DataFrame({name: [row[name] for row in rows] for name in schema}, schema, strict=False)

    def to_fhir(self) -> dict[str, object]:
        """A FHIR R4 bundle of the patient and every fact that is not flagged."""
        return fhir_bundle(self.patient, self.sex, self.birth_date, self.facts)

    def _repr_html_(self) -> str:
        return self.to_frame().filter("current").drop("patient", "current", "method", "version")._repr_html_()

    @cached_property
    def _histories(self) -> dict[str, list[Fact]]:
        histories: dict[str, list[Fact]] = {}
        for fact in self.facts:
            name = fact.feature.feature
            histories.setdefault(name, []).append(fact)
            if name.endswith(FLAGGED):
                histories.setdefault(name.removesuffix(FLAGGED), []).append(fact)
        return histories

    def _rows(self) -> list[dict[str, object]]:
        current = set(self.current)
        disputed = {fact for conflict in self.conflicts for fact in conflict.facts}
        return [
            fact.feature.to_json()
            | {
                "record": fact.record.id,
                "supplier": fact.record.supplier,
                "date": shown_date(fact.date),
                "stated_date": fact.feature.date,
                "sentence": fact.sentence,
                "current": fact in current,
                "conflict": fact in disputed,
                "repeats": fact.repeats,
            }
            for fact in self.facts
        ]


def _usable(facts: Iterable[Fact]) -> dict[Key, list[Fact]]:
    """A measurement that a note recalls with no date («ранее до 180») says nothing of the present."""
    usable: dict[Key, list[Fact]] = {}
    for fact in facts:
        feature = fact.feature
        if not (feature.flag or (feature.type == "number" and feature.past and not feature.date)):
            usable.setdefault(key_of(feature), []).append(fact)
    return usable


def _conflicts(facts: Iterable[Fact]) -> Iterator[Conflict]:
    usable = _usable(facts)
    yield from find_denials([history for key, history in usable.items() if key[:2] == ("diagnosis", "patient")])
    for history in usable.values():
        if len(history) > 1:
            yield from find_conflicts(history, _current(history))


def _current(history: list[Fact]) -> Fact:
    return max(reversed(history), key=_recency)


def _recency(fact: Fact) -> tuple[object, ...]:
    """At one time, the present outranks the past, and a firm statement a doubt."""
    return fact.date, not fact.feature.past, fact.feature.assertion != "possible"


def _split_value(row: dict[str, object]) -> dict[str, object]:
    value = row["value"]
    if row["type"] == "number":
        return {"number": value, "value": None}
    return {"number": None, "value": str(value).lower() if isinstance(value, bool) else value}
