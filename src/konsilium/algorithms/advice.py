"""What an algorithm answers."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from konsilium.algorithms.inputs import Reading, Refusal
from konsilium.language import Language, Phrase, join_phrases, translate


class Score(NamedTuple):
    """What a plug-in computes. A higher value speaks for the outcome."""

    value: float
    text: str
    category: str | None = None


@dataclass(frozen=True)
class Advice:
    """A score, or the reasons why there is none."""

    text: str
    readings: Mapping[str, Reading]
    score: float | None = None
    positive: bool | None = None
    category: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict, repr=False)
    """What to call the inputs beside a score."""
    refusals: tuple[Refusal, ...] = ()

    @classmethod
    def refused(cls, refusals: Sequence[Refusal], readings: Mapping[str, Reading]) -> Self:
        return cls(_no_answer([refusal.reason for refusal in refusals]), readings, refusals=tuple(refusals))

    @property
    def is_outside_population(self) -> bool:
        return any(refusal.kind == "population" for refusal in self.refusals)

    @property
    def until(self) -> datetime.date:
        """The last day on which the same profile gives the same advice."""
        return min((found.until for found in self.readings.values() if found.until), default=datetime.date.max)

    def reply(self) -> dict[str, object]:
        """As a system under test replies."""
        return {"error": str(self.text)} if self.refusals else {"score": self.score}

    def to_json(self, language: Language = "en") -> dict[str, object]:
        return {
            "score": self.score,
            "positive": self.positive,
            "category": self.category,
            "text": translate(self.text, language),
            "refusals": [
                {"kind": kind, "input": name, "reason": translate(reason, language)}
                for kind, name, reason in self.refusals
            ],
            "inputs": [
                {
                    "name": name,
                    "value": found.value,
                    "date": found.date and found.date.isoformat(),
                    "record": found.record,
                    "sentence": found.sentence,
                    "unrecorded": found.unrecorded,
                }
                for name, found in self.readings.items()
            ],
        }


def _no_answer(reasons: list[str]) -> Phrase:
    listed = join_phrases("; ", reasons)
    return Phrase(f"No answer: {listed}.", f"Нет ответа: {listed.ru}.")
