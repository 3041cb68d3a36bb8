"""Each metric of a confusion matrix with its interval (7.1.6)."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from konsilium.accuracy.confusion import PREVALENCE_BOUND, THRESHOLD_METRICS, Confusion, formula, parts
from konsilium.accuracy.settings import Settings
from konsilium.language import Phrase
from konsilium.stats.auc import NO_NEGATIVES, NO_POSITIVES
from konsilium.stats.clusters import BY_PATIENT, Units, design_effect, worst_design_effect
from konsilium.stats.confidence import normal_quantile
from konsilium.stats.estimate import Estimate
from konsilium.stats.proportions import METHOD_NAMES, proportion_limits
from konsilium.stats.ratios import koopman_limits

Cells = NDArray[np.float64]
"""tp, fp, fn and tn; fractional once they are reduced to their effective size."""

NOT_REPRESENTATIVE = Phrase(
    "the sample is not representative, and no prevalence was given (7.1.8–7.1.9)",
    "выборка нерепрезентативна, а частота состояния в целевой популяции не задана (7.1.8–7.1.9)",
)
_NEVER_POSITIVE = Phrase("there are no positive answers", "нет положительных ответов")
_NEVER_NEGATIVE = Phrase("there are no negative answers", "нет отрицательных ответов")
_UNBOUNDED = {
    "lr_positive": Phrase("unbounded: there are no false positives", "не ограничено: нет ложноположительных"),
    "lr_negative": Phrase("unbounded: there are no true negatives", "не ограничено: нет истинно отрицательных"),
}
_KOOPMAN = Phrase("Koopman", "метод Купмана")
_MERCALDO = Phrase("Mercaldo's logit", "логит Меркальдо")
_BAYES_ON_KOOPMAN = Phrase("Bayes on Koopman's limits", "формула Байеса по границам Купмана")
_COMBINED = Phrase("MOVER on {}", "MOVER, {}")
_JACCARD = Phrase("{} on TP/(TP+FP+FN)", "{} для ИП/(ИП+ЛП+ЛО)")


def confusion_metrics(confusion: Confusion, settings: Settings, prevalence: float | None) -> dict[str, Estimate]:
    """The metrics of independent cases."""
    cells = np.array(confusion, dtype=np.float64)
    return {metric: _estimate(metric, cells, settings, prevalence) for metric in THRESHOLD_METRICS}


def answer_metrics(
    truth: NDArray[np.bool_],
    positive: NDArray[np.bool_],
    units: Units | None,
    settings: Settings,
    prevalence: float | None,
) -> tuple[Confusion, dict[str, Estimate]]:
    """With several rows per patient, each interval is taken at the metric's effective sample size."""
    confusion = Confusion.tally(truth, positive)
    metrics = confusion_metrics(confusion, settings, prevalence)
    if units is not None:
        cells = np.array(confusion, dtype=np.float64)
        cell_of_row = 2 * ~positive + ~truth
        for metric, plain in metrics.items():
            if plain.value is not None:
                effect = _design_effect(metric, cells, cell_of_row, units, settings, prevalence)
                widened = _estimate(metric, cells / effect, settings, prevalence)
                metrics[metric] = replace(widened, value=plain.value, method=BY_PATIENT.format(plain.method))
    return confusion, metrics


def _design_effect(
    metric: str,
    cells: Cells,
    cell_of_row: NDArray[np.int64],
    units: Units,
    settings: Settings,
    prevalence: float | None,
) -> float:
    value = float(formula(metric, cells, prevalence))
    if value in (0, math.inf) or (value == 1 and not metric.startswith("lr_")):
        # No row varies, so the data cannot show how alike a patient's rows are.
        counted = np.ones(4) if _compares_classes(metric, prevalence) else sum(parts(metric, *np.eye(4)))
        return worst_design_effect(units[np.flatnonzero(np.take(counted, cell_of_row))])
    # A complex step gives the derivative by each cell without rounding error.
    gradient = formula(metric, cells[:, None] + 1e-20j * np.eye(4), prevalence).imag / 1e-20
    gradient[np.abs(gradient) * cells.sum() < 1e-12] = 0
    return design_effect(gradient[cell_of_row], units, settings.confidence)


def _estimate(metric: str, cells: Cells, settings: Settings, prevalence: float | None) -> Estimate:
    if reason := _why_undefined(metric, cells, settings, prevalence):
        return Estimate.undefined(reason)
    value = float(formula(metric, cells, prevalence))
    method: str = METHOD_NAMES[settings.interval]
    if metric.startswith("lr_"):
        low, high = koopman_limits(*_ratio_counts(metric == "lr_positive", cells), settings.confidence)
        return Estimate(value, low, high, _KOOPMAN, _UNBOUNDED[metric] if value == math.inf else None)
    if prevalence is None or metric not in PREVALENCE_BOUND:
        counted, rest = parts(metric, *cells)
        low, high = map(float, proportion_limits(counted, counted + rest, settings.confidence, settings.interval))
        if metric == "f1":
            low, high, method = 2 * low / (1 + low), 2 * high / (1 + high), _JACCARD.format(method)
    elif metric in ("ppv", "npv"):
        low, high, method = _predictive_limits(metric == "ppv", cells, prevalence, settings.confidence)
    else:
        (low, high), method = _combined_limits(metric, value, cells, prevalence, settings), _COMBINED.format(method)
    return Estimate(value, low, high, method)


def _why_undefined(metric: str, cells: Cells, settings: Settings, prevalence: float | None) -> str | None:
    tp, fp, fn, tn = cells
    needs_both = _compares_classes(metric, prevalence)
    if not cells.any():
        return Phrase("there are no answers", "нет ответов")
    if tp + fn == 0 and (needs_both or metric == "sensitivity" or (metric == "f1" and fp == 0)):
        return NO_POSITIVES
    if fp + tn == 0 and (needs_both or metric in ("specificity", "fpr")):
        return NO_NEGATIVES
    if metric in PREVALENCE_BOUND and prevalence is None and not settings.representative:
        return NOT_REPRESENTATIVE
    if tp + fp == 0 and metric in ("ppv", "lr_positive"):
        return _NEVER_POSITIVE
    if fn + tn == 0 and metric in ("npv", "lr_negative"):
        return _NEVER_NEGATIVE
    return None


def _compares_classes(metric: str, prevalence: float | None) -> bool:
    """Whether the metric is made of Se and Sp, and is not itself a proportion of the cases."""
    return metric.startswith("lr_") or (prevalence is not None and metric in PREVALENCE_BOUND)


def _ratio_counts(positive: bool, cells: Cells) -> tuple[float, float, float, float]:
    tp, fp, fn, tn = cells.tolist()
    return (tp, tp + fn, fp, fp + tn) if positive else (fn, tp + fn, tn, fp + tn)


def _predictive_limits(positive: bool, cells: Cells, prevalence: float, confidence: float) -> tuple[float, float, str]:
    """Bayes' rule on the limits of the likelihood ratio. With its log interval, this is Mercaldo's logit."""
    x1, n1, x2, n2 = _ratio_counts(positive, cells)
    if x1 and x2 and (x1 < n1 or x2 < n2):
        spread = math.exp(normal_quantile(confidence) * math.sqrt((1 / x1 - 1 / n1) + (1 / x2 - 1 / n2)))
        ratio = x1 / n1 * n2 / x2
        limits, method = (ratio / spread, ratio * spread), _MERCALDO
    else:
        limits, method = koopman_limits(x1, n1, x2, n2, confidence), _BAYES_ON_KOOPMAN
    most, least = (1 / (1 + limit * prevalence / (1 - prevalence)) for limit in limits)
    return (1 - most, 1 - least, method) if positive else (least, most, method)


def _combined_limits(
    metric: str, value: float, cells: Cells, prevalence: float, settings: Settings
) -> tuple[float, float]:
    """Move Se and Sp to their limits one at a time, and add the two shifts of the metric in squares."""
    tp, fp, fn, tn = cells
    right, sizes = np.array([tp, tn]), np.array([tp + fn, fp + tn])
    shifts = []
    for limits in proportion_limits(right, sizes, settings.confidence, settings.interval):
        se, sp = np.where(np.eye(2, dtype=np.bool_), limits, right / sizes).T
        shifts.append(float(np.hypot(*(formula(metric, (se, 1 - sp, 1 - se, sp), prevalence) - value))))
    return max(0.0, value - shifts[0]), min(1.0, value + shifts[1])
