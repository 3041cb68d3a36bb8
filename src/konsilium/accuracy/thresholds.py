"""The four criteria for a cut-off (7.1.7), within floors (7.2.4–7.2.5)."""

from collections.abc import Mapping

import numpy as np

from konsilium.accuracy.confusion import formula
from konsilium.accuracy.rounding import NOISE
from konsilium.accuracy.settings import Criterion
from konsilium.stats.roc import RocCurve


def choose_threshold(
    curve: RocCurve, criterion: Criterion, floors: Mapping[str, float] | None = None, prevalence: float | None = None
) -> float | None:
    """The best observed score, or None if none meets the floors.

    Ties go to the larger Se + Sp, and then to the lower, more sensitive threshold.
    """
    positives, negatives = curve.positives, curve.negatives
    if not positives or not negatives:
        return None
    tp, fp, thresholds = curve.tp, curve.fp, curve.thresholds
    for metric, floor in (floors or {}).items():
        kept = formula(metric, (tp, fp, positives - tp, negatives - fp), prevalence) >= floor - NOISE
        tp, fp, thresholds = tp[kept], fp[kept], thresholds[kept]
    if not len(thresholds):
        return None
    # Se and Sp times both class sizes: whole numbers, so that ties are exact.
    if criterion == "youden":
        merit = tp * negatives - fp * positives
    elif criterion == "balance":
        merit = -np.abs(tp * negatives - (negatives - fp) * positives)
    else:
        merit = tp if criterion == "max-sensitivity" else -fp
    best = np.flatnonzero(merit == merit.max())[::-1]
    return float(thresholds[best[np.argmax(tp[best] * negatives - fp[best] * positives)]])
