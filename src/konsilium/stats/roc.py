"""The empirical ROC curve. A higher score means positive, and score ≥ threshold is a positive answer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

_BLOCK = 2**13  # thresholds summed at once: fresh memory for whole columns would cost more than the arithmetic


@dataclass(frozen=True, eq=False)
class RocCurve:
    """True and false positives at each distinct score, from the highest down."""

    thresholds: NDArray[np.float64]
    tp: NDArray[np.int64]
    fp: NDArray[np.int64]

    @classmethod
    def from_scores(cls, truth: NDArray[np.bool_], scores: NDArray[np.float64]) -> Self:
        """Scores are compared exactly: those 1e-16 apart are not ties."""
        # Sorting values is several times faster than sorting indices, and the order of rows is not needed.
        distinct = np.sort(scores)
        first = np.ones(len(scores), dtype=np.bool_)
        np.not_equal(distinct[1:], distinct[:-1], out=first[1:])
        below = np.flatnonzero(first)
        if len(below) < len(scores):
            distinct = distinct[below]
        places = np.searchsorted(distinct, np.sort(np.compress(truth, scores)))
        tp, fp = np.bincount(places, minlength=len(distinct))[::-1], below[::-1]
        np.cumsum(tp, out=tp)
        np.subtract(len(scores), fp, out=fp)
        fp -= tp
        return cls(distinct[::-1], tp, fp)

    @property
    def positives(self) -> int:
        return int(self.tp[-1]) if len(self.tp) else 0

    @property
    def negatives(self) -> int:
        return int(self.fp[-1]) if len(self.fp) else 0

    @cached_property
    def area(self) -> float:
        """The chance that a positive case outscores a negative one, a tie counting half."""
        outscored = sum(float(counts @ above) for counts, above in _steps(self.fp, self.tp))
        return outscored / (self.positives * self.negatives)

    def delong_variance(self) -> float:
        """The variance of the area by DeLong et al. (1988); NaN with fewer than two cases in a class."""
        if min(self.positives, self.negatives) < 2:
            return math.nan
        variance = 0.0
        for own, other, share in ((self.fp, self.tp, self.area), (self.tp, self.fp, 1 - self.area)):
            size, others = float(own[-1]), float(other[-1])
            squares = sum(float(counts @ (above - share * others) ** 2) for counts, above in _steps(own, other))
            variance += squares / others**2 / (size - 1) / size
        return variance


def _steps(own: NDArray[np.int64], other: NDArray[np.int64]) -> Iterator[tuple[NDArray[np.float64], ...]]:
    """At each threshold: the cases of one class, and how many of the other class score higher, ties as half."""
    yield own[:1].astype(np.float64), other[:1] / 2
    for start in range(0, len(own) - 1, _BLOCK):
        mine, theirs = (hits[start : start + _BLOCK + 1].astype(np.float64) for hits in (own, other))
        yield mine[1:] - mine[:-1], (theirs[1:] + theirs[:-1]) / 2


def placements(truth: NDArray[np.bool_], scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row, the share of the other class that it is rightly ranked against. Either class averages the area."""
    shares = np.empty(len(scores))
    for rows, is_positive in ((np.flatnonzero(truth), True), (np.flatnonzero(~truth), False)):
        others = np.sort(scores[truth != is_positive])
        rows[:] = rows[np.argsort(scores[rows])]  # sorted keys are found far faster
        own = scores[rows]
        below = (np.searchsorted(others, own) + np.searchsorted(others, own, "right")) / max(1, 2 * len(others))
        shares[rows] = below if is_positive else 1 - below
    return shares
