"""The size of a test set and its justification (6.2.13)."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from konsilium.datasets import power as formulas
from konsilium.descriptions import Description
from konsilium.stats.proportions import ProportionMethod

Share = Annotated[float, Field(gt=0, lt=1)]
Metric = Literal["sensitivity", "specificity", "auc"]
ASSURANCE = 0.9


class SizeGoals(Description):
    """What the test must be able to show."""

    expected: dict[Metric, Share]
    """The values that the algorithm is believed to have."""
    declared: dict[Metric, Share] = Field(default_factory=dict)
    """The values that the lower limits of the intervals must reach."""
    half_width: Annotated[float, Field(gt=0, lt=0.5)] | None = None
    """Of the intervals of sensitivity and specificity."""
    prevalence: Share | None = None
    """The share of positive cases in the test set. Without it the classes are taken to be sampled apart."""
    power: Annotated[float, Field(ge=0.5, le=0.999)] = 0.8
    refusals: Annotated[float, Field(ge=0, lt=1)] = 0.0
    confidence: Annotated[float, Field(ge=0.95, le=0.99)] = 0.95
    interval: ProportionMethod = "wilson"

    @model_validator(mode="after")
    def _check(self) -> Self:
        for metric, declared in self.declared.items():
            if self.expected.get(metric, 0) <= declared:
                raise ValueError(
                    f"give an expected {metric} above the declared {declared:g}: "
                    "no number of cases shows a claim that is only just true"
                )
        if self.declared.get("auc", 0.5) < 0.5:
            raise ValueError("the declared auc must be 0.5 or more")
        for metric in self.expected.keys() - self.declared.keys():
            if metric == "auc" or self.half_width is None:
                goal = "a declared value" + " or a half-width" * (metric != "auc")
                raise ValueError(f"the expected {metric} needs a goal: {goal}")
        if not self.expected or (self.half_width and self.expected.keys() == {"auc"}):
            raise ValueError("give the expected sensitivity or specificity, or an expected and a declared auc")
        return self


@dataclass(frozen=True)
class Requirement:
    """What one goal needs, in answered cases."""

    metric: Metric
    goal: Literal["width", "claim"]
    positives: int
    negatives: int
    textbook: float
    """For comparison: Buderer's size for a width, the first size with the power for a claim, Obuchowski's for AUC."""
    power: float | None = None
    """Exact, at this size."""
    right_answers: int | None = None
    """How many of these cases must be answered rightly to confirm the claim."""


@dataclass(frozen=True)
class SizePlan:
    goals: SizeGoals
    requirements: tuple[Requirement, ...]

    @property
    def positives(self) -> int:
        return max(each.positives for each in self.requirements)

    @property
    def negatives(self) -> int:
        return max(each.negatives for each in self.requirements)

    @property
    def total(self) -> int:
        """Cases to enrol, so that each class has enough answered cases on average."""
        needed = [_ceil(size / share) for size, share in self._classes()]
        return max(needed) if self.goals.prevalence else sum(needed)

    @property
    def assured_total(self) -> int:
        """The same, so that each class has enough nine times in ten."""
        from scipy.special import nbdtrik

        needed = [
            size + (_ceil(float(nbdtrik(ASSURANCE, size, share))) if size and share < 1 else 0)
            for size, share in self._classes()
        ]
        return max(self.total, max(needed) if self.goals.prevalence else sum(needed))

    def met_by(self, positives: int, negatives: int) -> bool:
        return positives >= self.positives and negatives >= self.negatives

    def to_json(self) -> dict[str, object]:
        sizes = {name: getattr(self, name) for name in ("positives", "negatives", "total", "assured_total")}
        return sizes | {"requirements": list(map(asdict, self.requirements)), "goals": self.goals.model_dump()}

    def _repr_html_(self) -> str:
        import polars as pl

        return pl.DataFrame(map(asdict, self.requirements))._repr_html_()

    def _classes(self) -> list[tuple[int, float]]:
        """Each class's size, and the share of enrolled cases that add to it."""
        prevalence, answered = self.goals.prevalence, 1 - self.goals.refusals
        shares = (prevalence, 1 - prevalence) if prevalence else (1, 1)
        return [(self.positives, shares[0] * answered), (self.negatives, shares[1] * answered)]


def plan_size(goals: SizeGoals) -> SizePlan:
    """The cases that each goal needs, by the interval that the verdict will use."""
    requirements = [*_for_proportion(goals, "sensitivity"), *_for_proportion(goals, "specificity")]
    if "auc" in goals.declared:
        ratio = 1 / goals.prevalence - 1 if goals.prevalence else 1.0
        given = goals.declared["auc"], goals.expected["auc"], ratio, goals.power, goals.confidence
        size, textbook = formulas.logit_size(*given), formulas.obuchowski_size(*given)
        requirements.append(Requirement("auc", "claim", size, _ceil(size * ratio), textbook))
    return SizePlan(goals, tuple(requirements))


def _for_proportion(goals: SizeGoals, metric: Metric) -> Iterator[Requirement]:
    if (expected := goals.expected.get(metric)) is None:
        return

    def classes(size: int) -> tuple[int, int]:
        return (size, 0) if metric == "sensitivity" else (0, size)

    method = goals.confidence, goals.interval
    if goals.half_width:
        size = formulas.size_for_width(expected, goals.half_width, *method)
        textbook = formulas.normal_size(expected, goals.half_width, goals.confidence)
        yield Requirement(metric, "width", *classes(size), textbook)
    if declared := goals.declared.get(metric):
        first, size = formulas.size_for_claim(declared, expected, goals.power, *method)
        power = float(formulas.claim_power(np.array([size]), declared, expected, *method)[0])
        needed = int(formulas.successes_needed(np.array([size]), declared, *method)[0])
        yield Requirement(metric, "claim", *classes(size), first, power, needed)


def _ceil(size: float) -> int:
    """Without the extra case that 138 / 0.2 = 690.0000000000001 would add."""
    return math.ceil(round(size, 7))
