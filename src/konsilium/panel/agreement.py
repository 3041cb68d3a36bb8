"""Pairwise P@k and R@k, as observed and in each resample of the cases."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from konsilium.panel.comparisons import Comparisons
from konsilium.panel.overlap import count_overlap
from konsilium.panel.settings import METRICS, Metric, Settings
from konsilium.panel.shares import Shares
from konsilium.stats.resampling import resample_counts


@dataclass(frozen=True)
class Overlaps:
    """Arrays by case and pair of raters."""

    seen: NDArray[np.bool_]
    by_depth: dict[int, NDArray[np.int16]]
    """μ of the two top-k lists, for each k."""

    def of_cases(self, cases: NDArray[np.bool_]) -> "Overlaps":
        return Overlaps(self.seen[cases], {k: overlap[cases] for k, overlap in self.by_depth.items()})


def find_overlaps(
    comparisons: Comparisons, settings: Settings, depths: Sequence[int], doubtful_as: bool | None = None
) -> Overlaps:
    matches = comparisons.matches(doubtful_as)
    members = np.array(comparisons.rater_pairs.members, np.int64).reshape(-1, 2)
    seen = comparisons.answers.scored[:, members[:, 0]] & comparisons.answers.scored[:, members[:, 1]]
    return Overlaps(seen, {k: count_overlap(matches[..., :k, :k], settings.overlap) for k in depths})


def case_values(overlap: NDArray[np.int16], metric: Metric) -> NDArray[np.int16]:
    """μ for precision, χ for recall."""
    return overlap if metric == "precision" else np.minimum(overlap, 1)


def _drawn_totals(values: NDArray[np.int16], settings: Settings) -> NDArray[np.float32]:
    """By measure, pair and draw, so that a pair's draws lie together.

    Single precision is exact for these whole numbers, and large blocks keep the product fast.
    """
    flat = values.reshape(len(values), -1).astype(np.float32)
    blocks = resample_counts(len(values), settings.resamples, settings.seed)
    totals = []
    while batch := list(islice(blocks, 64)):
        totals.append(flat.T @ np.concatenate(batch, dtype=np.float32).T)
    return np.concatenate(totals, axis=1).reshape(*values.shape[1:], settings.resamples)


@lru_cache(maxsize=128)
def _half_cases(owner: str, settings: Settings) -> NDArray[np.float64]:
    """The random weights of half a case of agreement and half a case of none, added to each draw.

    As in Jeffreys' interval: without them, a model that never matches would get an interval of zero width.
    They follow the owner's name, so that a rater's interval does not depend on who else is scored.
    """
    random = np.random.default_rng([settings.seed, 1, zlib.crc32(owner.encode())])
    return random.gamma(0.5, size=(2, 1, settings.resamples))


class Agreement:
    """The totals of every pair of raters. All pairs share the same draws of cases, so that they compare in pairs."""

    def __init__(self, overlaps: Overlaps, settings: Settings) -> None:
        self._settings = settings
        self._seen = overlaps.seen
        measures = [(k, metric) for k in overlaps.by_depth for metric in METRICS]
        self._place = {measure: place for place, measure in enumerate(measures, start=1)}
        values = np.stack([self._seen, *(case_values(overlaps.by_depth[k], metric) for k, metric in measures)], axis=1)
        self._totals = values.sum(axis=0)
        self._drawn = _drawn_totals(values, settings)

    def cases(self, pair: int) -> int:
        return int(self._totals[0, pair])

    def shares(self, pairs: Sequence[int], k: int, metric: Metric, owner: str = "") -> Shares:
        """The metric for those of the pairs that have a case in common."""
        met = np.array(pairs, np.int64)
        met = met[self._totals[0, met] > 0]
        cases = int(self._seen[:, met].any(axis=1).sum())
        # Where all the pairs saw the same cases, as in most studies, one row of counts serves them all.
        counted = met[:1] if (self._totals[0, met] == cases).all() else met
        counts, drawn_counts = self._totals[0, counted], self._drawn[0, counted]
        agreeing, differing = _half_cases(owner, self._settings) * (counts / max(cases, 1))[:, None]
        place, scale = self._place[k, metric], k * k if metric == "precision" else 1
        drawn = self._drawn[place, met] + agreeing
        drawn /= np.where(drawn_counts > 0, (drawn_counts + agreeing + differing) * scale, np.nan)
        return Shares(self._totals[place, met] / counts / scale, drawn.T, cases)
