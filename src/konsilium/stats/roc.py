"""The empirical ROC curve. A higher score means positive, and score ≥ threshold is a positive answer."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray


def run_starts(ordered: NDArray[np.float64]) -> NDArray[np.int64]:
    """Where each distinct value begins. Scores are compared exactly: those 1e-16 apart are not ties."""
    first = np.ones(len(ordered), dtype=np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return np.flatnonzero(first)


@dataclass(frozen=True, eq=False)
class RocCurve:
    """True and false positives at each distinct score, from the highest down."""

    thresholds: NDArray[np.float64]
    tp: NDArray[np.int64]
    fp: NDArray[np.int64]

    @classmethod
    def from_scores(cls, truth: NDArray[np.bool_], scores: NDArray[np.float64]) -> Self:
        # Sorting values is several times faster than sorting indices, and the order of rows is not needed.
        ordered = np.sort(scores)
        starts = run_starts(ordered)
        distinct = ordered[starts]
        places = np.searchsorted(distinct, np.sort(np.compress(truth, scores)))
        tp = np.cumsum(np.bincount(places, minlength=len(distinct))[::-1])
        return cls(distinct[::-1], tp, len(scores) - starts[::-1] - tp)

    @property
    def positives(self) -> int:
        return int(self.tp[-1]) if len(self.tp) else 0

    @property
    def negatives(self) -> int:
        return int(self.fp[-1]) if len(self.fp) else 0

    def area(self) -> float:
        """The chance that a positive case outscores a negative one, a tie counting half."""
        counts, outscored_by = _steps(self.tp, self.fp)
        return 1 - float(counts @ outscored_by) / (self.positives * self.negatives)

    def delong_variance(self) -> float:
        """The variance of the area by DeLong et al. (1988); NaN with fewer than two cases in a class."""
        if min(self.positives, self.negatives) < 2:
            return math.nan
        variance = 0.0
        for own, other in ((self.tp, self.fp), (self.fp, self.tp)):
            counts, above = _steps(own, other)
            size = float(own[-1])
            above -= counts @ above / size
            variance += float(counts @ np.square(above, out=above)) / float(other[-1]) ** 2 / (size - 1) / size
        return variance


def _steps(own: NDArray[np.int64], other: NDArray[np.int64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """At each threshold: the cases of one class, and how many of the other class score higher, ties as half."""
    counts, above = own.astype(np.float64), other.astype(np.float64)
    counts[1:] -= own[:-1]
    above[1:] += other[:-1]
    above /= 2
    return counts, above


def score_levels(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """The rank of each score among the distinct scores, from 0."""
    return np.unique(scores, return_inverse=True)[1]


def placements(truth: NDArray[np.bool_], scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row, the share of the other class that it is rightly ranked against. Either class averages the area."""
    cells = 2 * score_levels(scores) + truth
    counts = np.bincount(cells, minlength=(cells.max(initial=0) | 1) + 1).reshape(-1, 2)
    below = np.cumsum(counts, axis=0) - counts / 2
    below /= np.maximum(counts.sum(axis=0), 1)
    below[:, 1] = 1 - below[:, 1]
    return below.ravel()[cells ^ 1]
