"""ROC curves in both coordinate systems of 7.1.7, thinned for drawing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from konsilium.accuracy.confusion import formula
from konsilium.stats.roc import RocCurve

_MOST_POINTS = 1000


@dataclass(frozen=True, eq=False)
class Curves:
    thresholds: NDArray[np.float64]
    fpr: NDArray[np.float64]
    sensitivity: NDArray[np.float64]
    ppv: NDArray[np.float64]
    npv: NDArray[np.float64]
    """PPV and NPV are NaN where they are undefined."""

    @classmethod
    def of(cls, curve: RocCurve, prevalence: float | None, representative: bool) -> Self:
        points: NDArray[np.int64] | slice = slice(None)
        if len(curve.thresholds) > _MOST_POINTS:
            steps = np.linspace(0, 1, _MOST_POINTS // 2)
            along = [np.searchsorted(hits, np.ceil(steps * hits[-1]).astype(np.int64)) for hits in (curve.tp, curve.fp)]
            points = np.unique(np.concatenate(along))
        tp, fp = curve.tp[points], curve.fp[points]
        cells = (tp, fp, curve.positives - tp, curve.negatives - fp)
        ppv, npv = (formula(metric, cells, prevalence) for metric in ("ppv", "npv"))
        if prevalence is None and not representative:
            ppv = npv = np.full(len(tp), np.nan)
        return cls(curve.thresholds[points], formula("fpr", cells), formula("sensitivity", cells), ppv, npv)
