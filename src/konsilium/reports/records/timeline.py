"""A profile as one line for each thing: its current value and how it came to be."""

from dataclasses import dataclass

from konsilium.extraction.feature import FLAGGED
from konsilium.records.facts import Fact, Key, key_of
from konsilium.records.profile import Profile
from konsilium.reports.extraction.highlighting import KIND_NAMES

_IN_HEADLINE = ("sex", "age", "birth_date")
_LEAST_RANGE = 0.3
"""Of the values' size, so that a small change does not look like a steep one."""


@dataclass(frozen=True)
class Line:
    current: Fact | None
    """None when no value can be used."""
    history: list[Fact]
    """Newest first."""
    disputed: bool

    @property
    def shown(self) -> Fact:
        return self.current or self.history[0]

    @property
    def points(self) -> list[tuple[float, float, Fact]]:
        """The dated numbers, scaled to 0..1 in time and in value; none when they make no course."""
        dated = [fact for fact in reversed(self.history) if fact.feature.date or not fact.feature.past]
        numbers = {fact: fact.feature.value for fact in dated if not fact.feature.flag}
        values = {fact: value for fact, value in numbers.items() if isinstance(value, float)}
        days = [fact.date for fact in values]
        if not days or days[0] == days[-1]:
            return []
        low, high = min(values.values()), max(values.values())
        middle = (low + high) / 2
        height = max(high - low, abs(middle) * _LEAST_RANGE) or 1
        return [
            ((fact.date - days[0]) / (days[-1] - days[0]), 0.5 + (value - middle) / height, fact)
            for fact, value in values.items()
        ]


def timeline(profile: Profile) -> dict[str, list[Line]]:
    """By the title of each kind of feature. What is said of relatives comes last."""
    histories: dict[Key, list[Fact]] = {}
    for fact in sorted(profile.facts, key=lambda fact: fact.date):
        name, subject, code = key_of(fact.feature)
        if name not in _IN_HEADLINE:
            histories.setdefault((name.removesuffix(FLAGGED), subject, code), []).append(fact)
    current = {key_of(fact.feature): fact for fact in profile.current}
    disputed = {fact for conflict in profile.conflicts if conflict.open for fact in conflict.facts}
    by_kind: dict[str, list[Line]] = {kind: [] for kind in KIND_NAMES}
    for key, facts in sorted(histories.items(), key=lambda item: item[0][1] != "patient"):
        by_kind[facts[0].feature.kind].append(Line(current.get(key), facts[::-1], not disputed.isdisjoint(facts)))
    return {KIND_NAMES[kind]: lines for kind, lines in by_kind.items() if lines}
