"""The mean of values between 0 and 1."""

import numpy as np
from numpy.typing import NDArray

from konsilium.language import Phrase
from konsilium.stats.clusters import BY_PATIENT, Units, design_effect
from konsilium.stats.estimate import Estimate
from konsilium.stats.proportions import proportion_limits

_METHOD = Phrase("Wilson at the effective size", "метод Уилсона по эффективному объёму")


def bounded_mean(
    values: NDArray[np.float64],
    confidence: float = 0.95,
    weights: NDArray[np.float64] | None = None,
    units: Units | None = None,
) -> Estimate:
    """Wilson's interval at the size at which a proportion would vary as much as this mean does."""
    mean = float(np.average(values, weights=weights))
    varied = values.min() < values.max()
    influence = values - (mean if varied else values[0])
    influence *= 1 / len(values) if weights is None else weights / weights.sum()
    variance = float(influence @ influence)
    size = mean * (1 - mean) / variance if variance > 0 and 0 < mean < 1 else len(values)
    if units is not None:
        size /= design_effect(influence, units, confidence)
    low, high = proportion_limits(mean * size, size, confidence)
    return Estimate(mean, float(low), float(high), _METHOD if units is None else BY_PATIENT.format(_METHOD))
