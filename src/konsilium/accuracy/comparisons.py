"""Algorithms compared in pairs, on the cases that both answered."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from konsilium.accuracy.sample import Rows, Sample, selection
from konsilium.accuracy.settings import Settings
from konsilium.stats.paired import PairedTest, delong_test, holm, mcnemar_test
from konsilium.stats.roc import placements


@dataclass(frozen=True, eq=False)
class Contender:
    """An algorithm's answers, case by case."""

    name: str
    truth: NDArray[Any]
    answered: NDArray[np.bool_]
    right: NDArray[np.bool_] | None
    scores: NDArray[np.float64] | None = None
    binary: bool = True
    prevalence_given: bool = False

    @cached_property
    def _all_placements(self) -> NDArray[np.float64]:
        return placements(self.truth, np.asarray(self.scores))

    def placements(self, rows: Rows) -> NDArray[np.float64]:
        if isinstance(rows, slice):
            return self._all_placements
        return placements(self.truth[rows], np.asarray(self.scores)[rows])


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    cases: int
    left_out: int
    """Cases that either refused or left unanswered."""
    tests: Mapping[str, PairedTest]
    """By metric. The first is the main one: AUC for two scores, and otherwise the share of right answers."""
    p_adjusted: float | None = None
    """The main p-value, adjusted by Holm's rule for the number of pairs."""

    @property
    def metric(self) -> str:
        return next(iter(self.tests))

    @property
    def p_value(self) -> float | None:
        return self.tests[self.metric].p_value

    def to_json(self) -> dict[str, object]:
        return {
            "a": self.a,
            "b": self.b,
            "p_value": self.p_value,
            "p_adjusted": self.p_adjusted,
            "metric": self.metric,
            "cases": self.cases,
            "left_out": self.left_out,
            "tests": {metric: test.to_json() for metric, test in self.tests.items()},
        }


def compare(contenders: Sequence[Contender], sample: Sample, settings: Settings) -> tuple[Comparison, ...]:
    """Every pair that answers the same question, which is to say has the same reference values."""
    pairs = [
        _compare(a, b, sample, settings)
        for a, b in itertools.combinations(contenders, 2)
        if a.truth.dtype == b.truth.dtype and np.array_equal(a.truth, b.truth)
    ]
    adjusted = holm([pair.p_value for pair in pairs])
    return tuple(replace(pair, p_adjusted=p) for pair, p in zip(pairs, adjusted, strict=True))


def _compare(a: Contender, b: Contender, sample: Sample, settings: Settings) -> Comparison:
    shared = a.answered & b.answered
    tests = {}
    if a.right is not None and b.right is not None:
        among = {"agreement": shared}
        if a.scores is not None:
            among = {"accuracy": shared, "sensitivity": shared & a.truth, "specificity": shared & ~a.truth}
            if a.prevalence_given or b.prevalence_given or not settings.representative:
                del among["accuracy"]  # it would weigh the classes as this sample does
        for metric, kept in among.items():
            tests[metric] = mcnemar_test(a.right[kept], b.right[kept], settings.confidence, sample.units_of(kept))
    if a.scores is not None:
        rows = selection(shared)
        truth, units = a.truth[rows], sample.units_of(rows)
        area = {"auc": delong_test(truth, a.placements(rows), b.placements(rows), settings.confidence, units)}
        # A single point has a smaller area than the curve through it, so binary answers are compared as answers.
        tests = tests | area if (a.binary or b.binary) and "accuracy" in tests else area | tests
    cases = int(np.count_nonzero(shared))
    return Comparison(a.name, b.name, cases, sample.size - cases, tests)
