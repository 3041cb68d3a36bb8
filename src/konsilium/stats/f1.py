"""F1 over units, such as lines or cases, that each hold several answers."""

import numpy as np
from numpy.typing import ArrayLike

from konsilium.language import Phrase
from konsilium.stats.estimate import Estimate
from konsilium.stats.means import bounded_mean


def pooled_f1(hits: ArrayLike, errors: ArrayLike, confidence: float = 0.95) -> Estimate:
    """From each unit's true positives, and its false positives and negatives together.

    F1 is the mean of the units' own F1, weighted by their sizes, so its interval allows for errors that come together.
    """
    twice = 2 * np.asarray(hits, np.float64)
    sizes = twice + np.asarray(errors, np.float64)
    if not sizes.any():
        return Estimate.undefined(Phrase("nothing was labelled or found", "ничего не размечено и не найдено"))
    counted = sizes > 0
    return bounded_mean(twice[counted] / sizes[counted], confidence, sizes[counted])
