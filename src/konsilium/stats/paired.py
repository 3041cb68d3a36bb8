"""Tests of two algorithms on the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from konsilium.language import Phrase
from konsilium.stats.clusters import BY_PATIENT, Units, design_effect, worst_design_effect
from konsilium.stats.confidence import normal_quantile
from konsilium.stats.estimate import Estimate

_DELONG = Phrase("paired DeLong", "парный критерий Делонга")
_MCNEMAR = Phrase("exact McNemar, Bonett–Price interval", "точный критерий Мак-Немара, интервал Бонетта — Прайса")


@dataclass(frozen=True)
class PairedTest:
    """The first algorithm minus the second, and the two-sided p-value."""

    difference: Estimate
    p_value: float | None

    def to_json(self) -> dict[str, object]:
        return {"difference": self.difference.to_json(), "p_value": self.p_value}


def delong_test(
    truth: NDArray[np.bool_],
    first: NDArray[np.float64],
    second: NDArray[np.float64],
    confidence: float = 0.95,
    units: Units | None = None,
) -> PairedTest:
    """Compare two areas, given the `placements` of each algorithm's scores."""
    positives = int(np.count_nonzero(truth))
    negatives = len(truth) - positives
    if min(positives, negatives) < 2:
        reason = Phrase("each class needs at least two cases", "в каждом классе нужно не менее двух случаев")
        return PairedTest(Estimate.undefined(reason), None)
    influence = first - second
    difference = float(influence @ truth) / positives
    influence -= difference
    influence *= np.where(truth, (positives * (positives - 1)) ** -0.5, (negatives * (negatives - 1)) ** -0.5)
    error = math.sqrt(influence @ influence)
    if error < 1e-14:
        reason = Phrase("no interval: the difference does not vary", "интервала нет: разность не варьирует")
        return PairedTest(Estimate(difference, None, None, _DELONG, reason), None if difference else 1.0)
    method = _DELONG
    if units is not None:
        error *= math.sqrt(design_effect(influence, units, confidence))
        method = BY_PATIENT.format(method)
    p_value = math.erfc(abs(difference) / error / math.sqrt(2))
    return PairedTest(_difference(difference, difference, error, confidence, method), p_value)


def mcnemar_test(
    first: NDArray[np.bool_], second: NDArray[np.bool_], confidence: float = 0.95, units: Units | None = None
) -> PairedTest:
    """Compare two shares of right answers, given where each algorithm was right."""
    from scipy.special import betainc

    if not len(first):
        return PairedTest(Estimate.undefined(Phrase("no shared cases", "нет общих случаев")), None)
    effect, method = 1.0, _MCNEMAR
    if units is not None:
        lead = first.astype(np.float64) - second
        effect = design_effect(lead, units, confidence) if lead.any() else worst_design_effect(units)
        method = BY_PATIENT.format(method)
    size = len(first) / effect
    wins, losses = np.count_nonzero(first & ~second) / effect, np.count_nonzero(second & ~first) / effect
    p_value = 1.0 if wins == losses else min(1.0, 2 * float(betainc(max(wins, losses), min(wins, losses) + 1, 0.5)))
    centre = (wins - losses) / (size + 2)
    error = math.sqrt(((wins + losses + 2) / (size + 2) - centre**2) / (size + 2))
    return PairedTest(_difference(float((wins - losses) / size), float(centre), error, confidence, method), p_value)


def _difference(value: float, centre: float, error: float, confidence: float, method: str) -> Estimate:
    half = normal_quantile(confidence) * error
    return Estimate(value, max(-1.0, centre - half), min(1.0, centre + half), method)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """P-values adjusted for their number by Holm's step-down rule."""
    ordered = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted = list(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(ordered):
        highest = max(highest, min(1.0, p * (len(ordered) - rank)))
        adjusted[index] = highest
    return adjusted
