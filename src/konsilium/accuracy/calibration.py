"""Whether predicted probabilities match observed frequencies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from konsilium.stats.clusters import Units
from konsilium.stats.estimate import Estimate
from konsilium.stats.means import bounded_mean
from konsilium.stats.proportions import proportion

_MOST_BINS, _LEAST_IN_A_BIN = 10, 20


@dataclass(frozen=True)
class CalibrationBin:
    cases: int
    predicted: float
    observed: Estimate


@dataclass(frozen=True)
class Calibration:
    brier: Estimate
    baseline: float
    """The Brier score of answering the prevalence to everyone."""
    bins: tuple[CalibrationBin, ...]

    def to_json(self) -> dict[str, object]:
        bins = [{"cases": b.cases, "predicted": b.predicted, "observed": b.observed.to_json()} for b in self.bins]
        return {"brier": self.brier.to_json(), "baseline": self.baseline, "bins": bins}


def calibrate(
    truth: NDArray[np.bool_],
    scores: NDArray[np.float64],
    units: Units | None,
    confidence: float,
    prevalence: float | None,
) -> Calibration:
    """Bins hold about equal numbers of cases. A given prevalence reweights the two classes."""
    share = float(truth.mean())
    base = prevalence or share
    of_ill, of_healthy = base / share, (1 - base) / (1 - share)
    weights = None if prevalence is None else np.where(truth, of_ill, of_healthy)

    def reweighted(counted: float | None) -> float | None:
        return counted and counted * of_ill / (counted * of_ill + (1 - counted) * of_healthy)

    count = min(_MOST_BINS, max(2, len(scores) // _LEAST_IN_A_BIN))
    ordered, of_positives = np.sort(scores), np.sort(np.compress(truth, scores))
    edges = np.unique(ordered[np.arange(count) * len(scores) // count])
    bins = []
    for limits in zip(edges, [*edges[1:], np.inf], strict=True):
        all_cases, ill = (values[slice(*np.searchsorted(values, limits))] for values in (ordered, of_positives))
        if units is None:
            found = proportion(len(ill), len(all_cases), confidence)
        else:
            rows = (scores >= limits[0]) & (scores < limits[1])
            found = bounded_mean(truth[rows].astype(np.float64), confidence, units=units[rows])
        observed = Estimate(reweighted(found.value), reweighted(found.low), reweighted(found.high), found.method)
        extra = of_ill - of_healthy
        predicted = (of_healthy * all_cases.sum() + extra * ill.sum()) / (
            of_healthy * len(all_cases) + extra * len(ill)
        )
        bins.append(CalibrationBin(len(all_cases), float(predicted), observed))
    return Calibration(bounded_mean((scores - truth) ** 2, confidence, weights, units), base * (1 - base), tuple(bins))
