"""A patient's recommendations, each with its algorithm's last trial."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING, NamedTuple, Self

from konsilium.algorithms.advice import Advice
from konsilium.algorithms.algorithm import Algorithm
from konsilium.algorithms.trial_results import TrialResult, describe_trial
from konsilium.language import Language, translate

if TYPE_CHECKING:
    from konsilium.records.profile import Profile


class Recommendation(NamedTuple):
    algorithm: str
    title: str
    fingerprint: str
    threshold: float
    advice: Advice
    trial: TrialResult | None = None

    def to_json(self, language: Language = "en") -> dict[str, object]:
        return {
            "algorithm": self.algorithm,
            "title": translate(self.title, language),
            "fingerprint": self.fingerprint,
            "threshold": self.threshold,
            **self.advice.to_json(language),
            "trial": self.trial and self.trial.to_json(),
        }


@dataclass(frozen=True)
class Recommendations:
    patient: str
    on: datetime.date
    items: tuple[Recommendation, ...]
    prepared: bool = False
    outdated: bool = False
    """Since they were prepared, the records, features or algorithms have changed, or a value has aged."""

    def with_trials(self, trials: Mapping[tuple[str, float], TrialResult]) -> Self:
        """A trial counts only for the very algorithm, at the very threshold, that it tried."""
        items = (item._replace(trial=trials.get((item.fingerprint, item.threshold))) for item in self.items)
        return replace(self, items=tuple(items))

    def to_json(self, language: Language = "en") -> dict[str, object]:
        return {
            "patient": self.patient,
            "on": self.on.isoformat(),
            "prepared": self.prepared,
            "outdated": self.outdated,
            "recommendations": [item.to_json(language) for item in self.items],
        }

    def _repr_html_(self) -> str:
        rows = [(item.title, item.advice.text, describe_trial(item.trial)) for item in self.items]
        cells = ("".join(f'<td style="text-align: left">{escape(cell)}</td>' for cell in row) for row in rows)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def recommend(profile: "Profile", day: datetime.date, algorithms: Sequence[Algorithm]) -> Recommendations:
    known = profile.as_of(day)
    items = (
        Recommendation(
            algorithm.name, algorithm.title, algorithm.fingerprint, algorithm.threshold, algorithm.advise(known)
        )
        for algorithm in algorithms
    )
    return Recommendations(profile.patient, day, tuple(items))
