"""Where a patient's records disagree about one thing."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from konsilium.language import Phrase
from konsilium.records.facts import Fact, shown_date

NUMBERS_AGREE_WITHIN = 0.05
_LIFELONG = frozenset({"sex", "birth_date", "blood_group", "rh_factor"})
_SAME_TIME = Phrase("Different statements for the same time", "Разные сведения на одно и то же время")
_CHANGED = Phrase("This cannot change, yet it differs", "Это не может меняться, но различается")
_DENIED = Phrase(
    "A chronic or past disease is later denied", "Хроническое или перенесённое заболевание позже отрицается"
)
_STALE_COPY = Phrase(
    "A later record repeats the older value in copied text",
    "Более поздняя запись повторяет прежнее значение в скопированном тексте",
)


class Conflict(NamedTuple):
    feature: str
    code: str | None
    reason: str
    facts: tuple[Fact, ...]
    open: bool
    """Whether the current value is among those in dispute."""

    def to_json(self) -> dict[str, object]:
        sides = [
            {
                "value": fact.feature.value,
                "assertion": fact.feature.assertion,
                "record": fact.record.id,
                "date": shown_date(fact.date),
            }
            for fact in self.facts
        ]
        return {"feature": self.feature, "code": self.code, "reason": self.reason, "open": self.open, "facts": sides}


def find_conflicts(history: Sequence[Fact], current: Fact) -> Iterator[Conflict]:
    """`history` is the usable facts about one thing, oldest first."""
    name, code = current.feature.feature, current.feature.code
    if name in _LIFELONG:
        if len(by_value := {fact.feature.value: fact for fact in history}) > 1:
            yield Conflict(name, code, _CHANGED, tuple(by_value.values()), open=True)
        return
    if current.feature.subject != "patient":  # one relative may have what another has not
        return
    for _, group in groupby((fact for fact in history if not fact.feature.past), key=lambda fact: fact.date):
        if len(together := tuple(group)) > 1 and _disagree(together):
            yield Conflict(name, code, _SAME_TIME, together, current in together)
    for fact in history:
        if fact.copies and fact.copies[-1].date > current.date and _disagree((fact, current)):
            yield Conflict(name, code, _STALE_COPY, (fact, current), open=False)


def find_denials(diagnoses: Sequence[Sequence[Fact]]) -> Iterator[Conflict]:
    """Given each diagnosis's history. To deny diabetes is also to deny its type 2."""
    denials = {facts[-1].feature.value: facts[-1] for facts in diagnoses if facts[-1].feature.assertion == "absent"}
    for facts in diagnoses if denials else ():
        if lasting := next(filter(_is_lasting, reversed(facts)), None):
            ancestors: Any = (lasting.feature.details or {}).get("ancestors") or ()
            denial = next((denials[key] for key in (lasting.feature.value, *ancestors) if key in denials), None)
            if denial and denial.date > lasting.date:
                yield Conflict("diagnosis", lasting.feature.code, _DENIED, (lasting, denial), open=True)


def _is_lasting(fact: Fact) -> bool:
    course = (fact.feature.details or {}).get("course")
    return fact.feature.assertion == "present" and (course == "chronic" or (fact.feature.past and course != "acute"))


def _disagree(facts: Sequence[Fact]) -> bool:
    if {"present", "absent"} <= {fact.feature.assertion for fact in facts}:
        return True
    if facts[0].feature.type == "category" and facts[0].feature.kind not in ("drug", "drug_effect"):
        return len({fact.record for fact in facts}) > 1 and len({fact.feature.value for fact in facts}) > 1
    # One note may give a range or a series, so only records whose values do not overlap disagree.
    by_record: dict[int, list[float]] = {}
    for fact in facts:
        if fact.feature.type == "number" and isinstance(fact.feature.value, int | float):
            by_record.setdefault(fact.record.number, []).append(fact.feature.value)
    if len(by_record) < 2:
        return False
    low, high = min(map(max, by_record.values())), max(map(min, by_record.values()))
    return high - low > NUMBERS_AGREE_WITHIN * abs(high)
