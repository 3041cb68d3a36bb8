"""Rows that come in units, such as several rows per patient. A unit is a non-negative integer for each row."""

import numpy as np
from numpy.typing import NDArray

from konsilium.language import Phrase
from konsilium.stats.confidence import few_units_inflation

Units = NDArray[np.int64]

BY_PATIENT = Phrase("{}; patients resampled", "{}; с учётом повторных записей пациентов")


def count_units(units: Units) -> int:
    return int(np.count_nonzero(np.bincount(units)))


def worst_design_effect(units: Units) -> float:
    """The design effect if all rows of a unit were copies of one: the fallback when the data show no variation."""
    sizes = np.bincount(units).astype(np.float64)
    return float(sizes @ sizes / sizes.sum())


def design_effect(influence: NDArray[np.float64], units: Units, confidence: float) -> float:
    """How many rows are worth one independent row, for a statistic to which each row adds its `influence`.

    The variance of a sum over resampled units has a closed form, so no draws are needed.
    """
    counted = influence != 0
    independent = float(influence @ influence)
    if not 0 < independent < np.inf:
        return worst_design_effect(units)
    present = count_units(units[counted])
    if present < 2:
        return worst_design_effect(units[counted])
    sums = np.bincount(units, weights=influence)
    return max(1.0, float(sums @ sums) / independent * few_units_inflation(present, confidence))
