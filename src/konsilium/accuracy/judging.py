"""Declared metrics (7.2.2) and the bands of 7.2.3. Values are compared unrounded."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from konsilium.accuracy.names import METRIC_NAMES
from konsilium.accuracy.rounding import NOISE, shown
from konsilium.accuracy.settings import Claims
from konsilium.language import Phrase
from konsilium.stats.estimate import Estimate

Band = Literal["unacceptable", "promising", "acceptable"]
Status = Literal["confirmed", "reached", "missed"]

PROMISING_FROM, ACCEPTABLE_ABOVE = 0.61, 0.81
BANDED = ("sensitivity", "specificity", "accuracy", "agreement")
UPPER_LIMITS = ("fpr", "lr_negative")


def band(value: float) -> Band:
    """A value in one of the standard's gaps, 0.60–0.61 and 0.80–0.81, takes the lower band."""
    if value > ACCEPTABLE_ABOVE + NOISE:
        return "acceptable"
    return "promising" if value >= PROMISING_FROM - NOISE else "unacceptable"


@dataclass(frozen=True)
class Target:
    """A declared value or a floor, beside what was measured."""

    metric: str
    limit: float
    estimate: Estimate
    floor: bool = False
    of_class: str | None = None
    """With many classes, a declared value must hold for each; this is the class that does worst."""

    @property
    def label(self) -> str:
        name = METRIC_NAMES[self.metric]
        return name if self.of_class is None else Phrase("{} for «{}»", "{} для «{}»").format(name, self.of_class)

    @property
    def requirement(self) -> Phrase:
        return Phrase("{} {:.12g}", "{} {:.12g}").format("≤" if self.metric in UPPER_LIMITS else "≥", self.limit)

    @property
    def cautious_limit(self) -> float | None:
        return self.estimate.high if self.metric in UPPER_LIMITS else self.estimate.low

    @property
    def status(self) -> Status:
        if not self._meets(self.estimate.value):
            return "missed"
        return "confirmed" if self._meets(self.cautious_limit) else "reached"

    def merit(self) -> float:
        """Higher is better, and undefined is worst."""
        value = self.estimate.value
        return -math.inf if value is None else -value if self.metric in UPPER_LIMITS else value

    def _meets(self, number: float | None) -> bool:
        if number is None:
            return False
        return number <= self.limit + NOISE if self.metric in UPPER_LIMITS else number >= self.limit - NOISE

    def objection(self, require_confirmed: bool) -> Phrase | None:
        if self.estimate.value is None:
            undefined = Phrase(
                "{} is required to be {} but is undefined: {}.", "{}: требуется {}, но не определено: {}."
            )
            return undefined.format(self.label, self.requirement, self.estimate.reason)
        if self.status == "missed":
            missed = Phrase("{} is {}, and must be {}.", "{}: получено {}, требуется {}.")
            return missed.format(self.label, shown(self.estimate.value, [self.limit]), self.requirement)
        if self.status == "reached" and require_confirmed and self.cautious_limit is not None:
            unconfirmed = Phrase(
                "{} is not confirmed: its interval reaches {}, and must be {}.",
                "{}: не подтверждено, граница интервала {}, требуется {}.",
            )
            return unconfirmed.format(self.label, shown(self.cautious_limit, [self.limit]), self.requirement)
        return None

    def to_json(self) -> dict[str, object]:
        return {
            "metric": self.metric,
            "limit": self.limit,
            "kind": "floor" if self.floor else "declared",
            "class": self.of_class,
            "status": self.status,
        }


def targets(claims: Claims, metrics: Mapping[str, Estimate]) -> Iterator[Target]:
    for floor, limits in ((False, claims.declared), (True, claims.floors)):
        for metric, limit in limits.items():
            yield Target(metric, limit, metrics[metric], floor)


def unacceptable(claims: Claims, measured: Iterable[Target]) -> Iterator[Phrase]:
    """Objections from the lowest band. One-sided use waives the side it does not serve, and accuracy with it."""
    served = "sensitivity" if claims.purpose == "detection" else "specificity"
    for each in measured:
        value = each.estimate.value
        if value is not None and band(value) == "unacceptable" and (not claims.one_sided or each.metric == served):
            message = Phrase(
                "{} is {}: unacceptably low for clinical use (7.2.3).",
                "{}: значение {} неприемлемо низкое для клинической практики (7.2.3).",
            )
            yield message.format(each.label, shown(value, [PROMISING_FROM]))
