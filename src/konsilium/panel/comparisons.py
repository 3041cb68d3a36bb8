"""Which diagnoses meet in a study, and whether they are the same."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from konsilium.matching.exact import fold
from konsilium.matching.matcher import SAME_AT, Matcher
from konsilium.matching.votes import PairKey, Votes, pair_key
from konsilium.panel.answers import NOTHING, Answers
from konsilium.progress import Progress

DOUBTFUL = (0.2, 0.8)
"""The matcher's probabilities at which people are asked."""
_BATCH = 100_000


@dataclass(frozen=True)
class RaterPairs:
    """Unordered pairs of different raters."""

    raters: int

    @cached_property
    def members(self) -> list[tuple[int, int]]:
        return [(a, b) for a in range(self.raters) for b in range(a)]

    def of(self, rater: int, others: Iterable[int]) -> list[int]:
        """The numbers of the pairs that a rater forms with the others."""
        ordered = ((max(rater, other), min(rater, other)) for other in others if other != rater)
        return [a * (a - 1) // 2 + b for a, b in ordered]

    def within(self, group: Iterable[int]) -> list[int]:
        members = list(group)
        return [pair for place, rater in enumerate(members) for pair in self.of(rater, members[:place])]


@dataclass(frozen=True)
class Comparisons:
    """The distinct pairs of diagnoses that two raters gave for one case."""

    answers: Answers
    rater_pairs: RaterPairs
    cells: NDArray[np.int32]
    """By case, pair of raters and the two ranks: an index into the arrays below, or NOTHING."""
    diagnoses: NDArray[np.int64]
    """Two indexes into the answers' diagnoses."""
    probability: NDArray[np.float64]
    same: NDArray[np.bool_]
    judged: NDArray[np.bool_]
    doubtful: NDArray[np.bool_]
    unused_votes: int
    """Pairs that people judged and that do not meet in this study."""

    def matches(self, doubtful_as: bool | None = None) -> NDArray[np.bool_]:
        """The cells that hold the same diagnosis twice, with doubtful pairs as decided or all counted one way."""
        same = self.same if doubtful_as is None else np.where(self.doubtful, doubtful_as, self.same)
        return np.append(same, False)[self.cells]

    def texts(self, pair: int) -> tuple[str, str]:
        a, b = self.diagnoses[pair]
        return self.answers.diagnoses[a], self.answers.diagnoses[b]


def compare_diagnoses(
    answers: Answers, matcher: Matcher, votes: Mapping[PairKey, Votes], progress: Progress
) -> Comparisons:
    """Ask the matcher once about each distinct pair; people's majority overrides it."""
    rater_pairs = RaterPairs(len(answers.raters))
    cells, pairs = _distinct_pairs(answers, rater_pairs)
    texts = answers.diagnoses
    probability = np.empty(len(pairs))
    for start in range(0, len(pairs), _BATCH):
        progress(start, len(pairs))
        batch = [(texts[a], texts[b]) for a, b in zip(*pairs[start : start + _BATCH].T.tolist(), strict=True)]
        probability[start : start + _BATCH] = matcher.probabilities(batch)

    voted, lead, used = np.zeros(len(pairs), bool), np.zeros(len(pairs), np.int64), set()
    named = {text for key in votes for text in key}
    is_named = np.array([fold(text) in named for text in texts], bool)
    for pair in np.flatnonzero(is_named[pairs].all(axis=1)):
        if (key := pair_key(*(texts[index] for index in pairs[pair]))) in votes:
            voted[pair], lead[pair] = True, votes[key].same - votes[key].different
            used.add(key)
    judged = lead != 0
    same = np.where(judged, lead > 0, probability >= SAME_AT)
    doubtful = ~judged & (voted | (probability >= DOUBTFUL[0]) & (probability <= DOUBTFUL[1]))
    return Comparisons(answers, rater_pairs, cells, pairs, probability, same, judged, doubtful, len(votes) - len(used))


def _distinct_pairs(answers: Answers, rater_pairs: RaterPairs) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    cases, _, k = answers.lists.shape
    base = max(len(answers.diagnoses), 1)

    def keys(a: int, b: int) -> NDArray[np.int64]:
        """One number for each pair of diagnoses; negative where a list has ended."""
        ours, theirs = answers.lists[:, a, :, None], answers.lists[:, b, None, :]
        key: NDArray[np.int64] = np.minimum(ours, theirs) * base + np.maximum(ours, theirs)
        return key

    # One pair of raters at a time, twice, keeps the memory at four bytes a cell.
    found = [np.empty(0, np.int64), *(_distinct(keys(a, b)) for a, b in rater_pairs.members)]
    distinct = _distinct(np.concatenate(found))
    cells = np.empty((cases, len(rater_pairs.members), k, k), np.int32)
    for pair, (a, b) in enumerate(rater_pairs.members):
        key = keys(a, b)
        cells[:, pair] = np.where(key < 0, NOTHING, np.searchsorted(distinct, key))
    return cells, np.stack(np.divmod(distinct, base), axis=1)


def _distinct(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """Sorting is several times faster here than the hashing of `np.unique`."""
    ordered = np.sort(keys[keys >= 0])
    return ordered[np.diff(ordered, prepend=NOTHING) > 0]
