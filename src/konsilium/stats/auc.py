"""The area under the ROC curve, with an interval that never has zero width and never leaves 0–1."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.stats.clusters import BY_PATIENT, Units, count_units, worst_design_effect
from konsilium.stats.confidence import check_confidence, few_units_inflation, normal_quantile
from konsilium.stats.estimate import Estimate
from konsilium.stats.resampling import RESAMPLES, percentile_limits, resample_counts, resample_indices, tally_rows
from konsilium.stats.roc import RocCurve
from konsilium.stats.roots import boundary

AucMethod = Literal["logit", "symmetric", "bootstrap"]

NO_POSITIVES = Phrase("there are no positive cases", "нет положительных случаев")
NO_NEGATIVES = Phrase("there are no negative cases", "нет отрицательных случаев")
_NEWCOMBE = Phrase("Newcombe's score interval", "интервал Ньюкомба")
_PERCENTILE = Phrase("bootstrap percentile", "процентильный бутстреп")
_DELONG = {"logit": Phrase("DeLong, logit", "метод Делонга, логит"), "symmetric": Phrase("DeLong", "метод Делонга")}
_RESAMPLED = {"logit": Phrase("logit", "логит"), "symmetric": Phrase("symmetric", "симметричный")}


def auc(
    truth: ArrayLike,
    scores: ArrayLike,
    confidence: float = 0.95,
    method: AucMethod = "logit",
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Estimate:
    """The AUC of scores against 0/1 or boolean labels. Scores are never flipped."""
    check_confidence(confidence)
    labels, values = as_booleans(truth), np.asarray(scores, dtype=np.float64)
    if values.shape != labels.shape or not np.isfinite(values).all():
        raise InputError(Phrase("Give one finite score for each label.", "Нужна одна конечная оценка на каждую метку."))
    curve = RocCurve.from_scores(labels, values)
    if method == "bootstrap":
        return resampled_auc(curve, labels, values, None, confidence, method, resamples, seed)
    return auc_estimate(curve, confidence, method)


def as_booleans(labels: ArrayLike) -> NDArray[np.bool_]:
    """Refuses anything but 0 and 1, since a cast would make both 1 and 2 positive."""
    given = np.asarray(labels)
    if given.ndim != 1 or (given.dtype != np.bool_ and not ((given == 0) | (given == 1)).all()):
        raise InputError(
            Phrase("Labels must be a list of 0 and 1, or of booleans.", "Метки должны быть списком из 0 и 1.")
        )
    return given.astype(np.bool_, copy=False)


def auc_estimate(curve: RocCurve, confidence: float = 0.95, method: AucMethod = "logit") -> Estimate:
    """The area with DeLong's interval, for independent rows."""
    if not curve.positives or not curve.negatives:
        return Estimate.undefined(NO_NEGATIVES if curve.positives else NO_POSITIVES)
    area, variance = curve.area, curve.delong_variance()
    if not variance > 0:
        return Estimate(area, *_newcombe_limits(area, curve.positives, curve.negatives, confidence), _NEWCOMBE)
    scale = "symmetric" if method == "symmetric" else "logit"
    return Estimate(area, *_normal_limits(area, variance, confidence, scale), _DELONG[scale])


def resampled_auc(
    curve: RocCurve,
    truth: NDArray[np.bool_],
    scores: NDArray[np.float64],
    units: Units | None,
    confidence: float,
    method: AucMethod,
    resamples: int,
    seed: int,
) -> Estimate:
    """The area with an interval from resampling units, or rows when there are none."""
    if not curve.positives or not curve.negatives:
        return auc_estimate(curve)
    area = curve.area
    classes = [] if units is None else [units[truth], units[~truth]]
    fewest = min(map(count_units, classes), default=min(curve.positives, curve.negatives))
    draws = resample_areas(truth, scores, units, resamples, seed)
    low, high = map(float, percentile_limits(draws, confidence))
    name = _PERCENTILE
    if fewest < 2 or not low < high:
        sizes = [len(rows) / worst_design_effect(rows) for rows in classes] or [curve.positives, curve.negatives]
        (low, high), name = _newcombe_limits(area, sizes[0], sizes[1], confidence), _NEWCOMBE
    elif method != "bootstrap":
        variance = float(np.nanvar(draws)) * few_units_inflation(fewest, confidence)
        (low, high), name = _normal_limits(area, variance, confidence, method), _RESAMPLED[method]
    return Estimate(area, low, high, name if units is None else BY_PATIENT.format(name))


def resample_areas(
    truth: NDArray[np.bool_], scores: NDArray[np.float64], units: Units | None, resamples: int, seed: int
) -> NDArray[np.float64]:
    """The area in each resample; NaN where a resample holds one class. Scores are sorted once."""
    cells, width = _rank_cells(truth, scores)
    if units is None:
        tallies = (tally_rows(cells.take(drawn), width) for drawn in resample_indices(len(cells), resamples, seed))
    else:
        from scipy.sparse import csr_array

        dense = np.unique(units, return_inverse=True)[1]
        rows_by_unit = csr_array((np.ones(len(cells), dtype=np.int64), (cells, dense)), shape=(width, dense.max() + 1))
        counts = resample_counts(rows_by_unit.shape[1], resamples, seed)
        tallies = (np.asarray(rows_by_unit @ drawn.T).T for drawn in counts)
    areas = []
    for tally in tallies:
        negative, positive = tally[:, : width // 2], tally[:, width // 2 :]
        up_to = np.cumsum(negative, axis=1)
        won = 2 * np.einsum("ij,ij->i", positive, up_to) - np.einsum("ij,ij->i", positive, negative)
        with np.errstate(invalid="ignore"):
            areas.append(won / (2 * positive.sum(axis=1) * up_to[:, -1]))
    return np.concatenate(areas)


def _rank_cells(truth: NDArray[np.bool_], scores: NDArray[np.float64]) -> tuple[NDArray[np.int64], int]:
    """A cell for each row, by class and rank. Neighbouring scores of one class share a rank: the area is the same."""
    levels = np.unique(scores, return_inverse=True)[1]
    share = np.bincount(levels, weights=truth) / np.bincount(levels)
    mixed = (share > 0) & (share < 1)
    ranks = np.concatenate([[0], np.cumsum((share[1:] != share[:-1]) | mixed[1:])])
    count = int(ranks[-1]) + 1
    return ranks[levels] + count * truth, 2 * count


def hanley_mcneil_variance(area: float, positives: float, negatives: float) -> float:
    """The variance that a true area implies, in the form of Newcombe (2006), which treats both classes alike."""
    others = (positives + negatives) / 2 - 1
    return area * (1 - area) * (1 + others * ((1 - area) / (2 - area) + area / (1 + area))) / (positives * negatives)


def _newcombe_limits(area: float, positives: float, negatives: float, confidence: float) -> tuple[float, float]:
    critical = normal_quantile(confidence) ** 2

    def accepted(true_area: float) -> bool:
        return (area - true_area) ** 2 <= critical * hanley_mcneil_variance(true_area, positives, negatives)

    return boundary(accepted, area, 0.0), boundary(accepted, area, 1.0)


def _normal_limits(area: float, variance: float, confidence: float, scale: str) -> tuple[float, float]:
    half = normal_quantile(confidence) * math.sqrt(variance)
    if scale == "symmetric":
        return max(0.0, area - half), min(1.0, area + half)
    shrink = math.exp(-half / (area * (1 - area)))
    return area * shrink / (area * shrink + 1 - area), area / (area + (1 - area) * shrink)
