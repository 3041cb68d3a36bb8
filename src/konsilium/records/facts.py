"""A patient's features as dated facts, each tied to its record, with copied text counted once."""

import datetime
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from konsilium.extraction.feature import Feature
from konsilium.records.copies import CopyFinder
from konsilium.records.dates import partial_date
from konsilium.text.sentences import sentence_ends
from konsilium.text.tokens import Tokens

if TYPE_CHECKING:
    from konsilium.records.record import Sex

Key = tuple[str, str, object]

LONGEST_SENTENCE = 600
_MANY_AT_ONCE = frozenset({"diagnosis", "drug", "drug_effect"})


@dataclass(frozen=True, eq=False)
class ProfileRecord:
    number: int
    id: str
    supplier: str
    version: int
    date: datetime.datetime
    sex: "Sex"
    age: float | None
    birth_date: datetime.date | None
    text: str = field(repr=False)
    features: Sequence[Feature] | None = field(repr=False)
    """None until it is processed."""

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        """The span of the sentence around a span, cut short in a text that has no stops."""
        starts = self._sentence_starts
        first = max(starts[bisect_right(starts, start) - 1], start - LONGEST_SENTENCE // 2)
        after = min(starts[min(bisect_right(starts, end - 1), len(starts) - 1)], end + LONGEST_SENTENCE // 2)
        return first, first + len(self.text[first:after].rstrip())

    @cached_property
    def _sentence_starts(self) -> list[int]:
        tokens = Tokens(self.text)
        return [*(tokens.starts[index] for index in (0, *sentence_ends(tokens)[:-1])), len(self.text)]


@dataclass(eq=False, slots=True)
class Fact:
    feature: Feature
    record: ProfileRecord
    date: datetime.datetime
    """The feature's own date where the record gives an earlier one, and otherwise the record's."""
    copies: tuple[ProfileRecord, ...] = ()
    """The later records that repeat it in copied text."""

    @property
    def repeats(self) -> tuple[str, ...]:
        return tuple(record.id for record in self.copies)

    @property
    def sentence(self) -> str | None:
        """None for a structured field and a calculated value."""
        start, end = self.feature.start, self.feature.end
        return None if start is None or end is None else self.record.text[slice(*self.record.sentence(start, end))]


def key_of(feature: Feature) -> Key:
    """What a fact is about. A patient has one weight, but many diagnoses and drugs."""
    which = None
    if feature.kind in _MANY_AT_ONCE and feature.type != "number":
        which = (feature.details or {}).get("substance") or feature.value or feature.code
    return feature.feature, feature.subject, which


def shown_date(moment: datetime.datetime) -> str:
    return moment.isoformat().removesuffix("T00:00:00")


def gather_facts(records: Sequence[ProfileRecord]) -> list[Fact]:
    """The facts of a patient's records, which must come oldest first. So do the facts."""
    finder = CopyFinder()
    facts: list[Fact] = []
    stated: dict[tuple[object, ...], Fact] = {}
    for record in records:
        copied = finder.add(record.text) if len(records) > 1 else []
        own: dict[tuple[object, ...], Fact] = {}
        fresh: set[str] = set()
        repeated: set[str] = set()
        for feature in _without_twins(record.features or ()):
            statement = (*feature[:6], feature.assertion, feature.subject, feature.past, feature.date)
            original = stated.get(statement) if copied and _is_copied(feature, copied, fresh, repeated) else None
            (repeated if original else fresh).add(feature.feature)
            if original is None:
                facts.append(Fact(feature, record, _date(feature, record)))
                own.setdefault(statement, facts[-1])
            elif record not in original.copies[-1:]:
                original.copies += (record,)
        stated |= own
    facts.sort(key=lambda fact: fact.date)
    return facts


def _is_copied(feature: Feature, copied: list[tuple[int, int]], fresh: set[str], repeated: set[str]) -> bool:
    """A calculated value is a copy when what it measures was: the same weight gives the same BMI."""
    if feature.start is not None:
        index = bisect_right(copied, feature.start, key=lambda span: span[0]) - 1
        return index >= 0 and feature.start < copied[index][1]
    inputs = _inputs(feature)
    return bool(inputs & repeated) and not (inputs - {"sex", "age", "birth_date"}) & fresh


def _inputs(feature: Feature) -> set[str]:
    inputs = feature.details.get("inputs") if feature.details else None
    return set(map(str, inputs)) if isinstance(inputs, Iterable) else set()


def _without_twins(features: Sequence[Feature]) -> Sequence[Feature]:
    """A СЭМД says each thing twice, in words and in code. The one with a sentence is kept."""
    coded = [feature for feature in features if feature.start is None and feature.kind != "demographic"]
    if not coded:
        return features

    def statement(feature: Feature) -> tuple[object, ...]:
        return feature.feature, feature.value, feature.code, feature.assertion, feature.subject, feature.past

    written = {statement(feature): index for index, feature in enumerate(features) if feature.start is not None}
    kept = list(features)
    twins = set()
    for feature in coded:
        index = written.get(statement(feature))
        if index is not None and kept[index].date in (None, feature.date):
            kept[index] = kept[index]._replace(date=feature.date)
            twins.add(id(feature))
    return [feature for feature in kept if id(feature) not in twins]


def _date(feature: Feature, record: ProfileRecord) -> datetime.datetime:
    if feature.date is None or feature.date == record.date.date().isoformat():
        return record.date
    return min(partial_date(feature.date), record.date)
