"""The confusion matrix (7.1.3) and the formulas of 7.1.4–7.1.9."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

PREVALENCE_BOUND = ("accuracy", "ppv", "npv", "f1")
THRESHOLD_METRICS = ("sensitivity", "specificity", "accuracy", "ppv", "npv", "lr_positive", "lr_negative", "fpr", "f1")


class Confusion(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def tally(cls, truth: NDArray[np.bool_], positive: NDArray[np.bool_]) -> Self:
        tp, ill, flagged = (int(np.count_nonzero(rows)) for rows in (truth & positive, truth, positive))
        return cls(tp, flagged - tp, ill - tp, len(truth) - ill - flagged + tp)


def formula(metric: str, cells: Any, prevalence: float | None = None) -> Any:
    """A metric of tp, fp, fn and tn, which may be numpy scalars or arrays; NaN where it is undefined."""
    tp, fp, fn, tn = cells
    with np.errstate(divide="ignore", invalid="ignore"):
        if metric == "lr_positive":
            return tp / (tp + fn) / (fp / (fp + tn))
        if metric == "lr_negative":
            return fn / (tp + fn) / (tn / (fp + tn))
        if prevalence is not None and metric in PREVALENCE_BOUND:
            ill, healthy = prevalence / (tp + fn), (1 - prevalence) / (fp + tn)
            tp, fp, fn, tn = tp * ill, fp * healthy, fn * ill, tn * healthy
        counted, rest = parts(metric, tp, fp, fn, tn)
        return 2 * counted / (2 * counted + rest) if metric == "f1" else counted / (counted + rest)


def parts(metric: str, tp: Any, fp: Any, fn: Any, tn: Any) -> tuple[Any, Any]:
    """The numerator of a proportion and the rest of its denominator. F1 is 2J/(1+J) of the proportion J given here."""
    if metric == "accuracy":
        return tp + tn, fp + fn
    if metric == "f1":
        return tp, fp + fn
    return {"sensitivity": (tp, fn), "specificity": (tn, fp), "ppv": (tp, fp), "npv": (tn, fn), "fpr": (fp, tn)}[metric]
