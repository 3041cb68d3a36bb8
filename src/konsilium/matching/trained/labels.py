"""Pairs with their raters' majority, and how well the raters agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.matching.votes import VOTE_HEADERS, Votes, each_vote, read_votes
from konsilium.stats.estimate import Estimate
from konsilium.stats.proportions import proportion
from konsilium.stats.resampling import RESAMPLES, percentile_limits
from konsilium.tables.reader import TableSource, read_table

Pair = tuple[str, str]


class Labelled(NamedTuple):
    pair: Pair
    same: bool


@dataclass(frozen=True)
class Labels:
    inputs: dict[str, str]
    """SHA-256 by the name of each table."""
    pairs: list[Labelled]
    """Without ties, and without pairs of one wording, which every matcher gets right."""
    votes: int
    ties: int
    identical: int
    unanimous: Estimate
    alpha: Estimate


def read_labels(sources: TableSource | Sequence[TableSource]) -> Labels:
    listed = [sources] if isinstance(sources, str | Path) or not isinstance(sources, Sequence) else sources
    tables = [read_table(source, VOTE_HEADERS) for source in listed]
    votes = dict(sorted(read_votes(tables).items()))
    # Letter case tells abbreviations apart, so each diagnosis keeps one of its own spellings.
    spelling = {
        fold(text): text for text in sorted({text for *pair, _ in each_vote(tables) for text in pair}, reverse=True)
    }
    distinct = {key: count for key, count in votes.items() if key[0] != key[1]}
    decided = [
        Labelled((spelling[a], spelling[b]), count.same > count.different)
        for (a, b), count in distinct.items()
        if count.same != count.different
    ]
    shared = [count for count in distinct.values() if sum(count) > 1]
    single = Estimate.undefined(Phrase("no pair has two votes", "ни у одной пары нет двух голосов"))
    return Labels(
        inputs={str(table.name): table.sha256 for table in tables},
        pairs=decided,
        votes=sum(map(sum, votes.values())),
        ties=len(distinct) - len(decided),
        identical=len(votes) - len(distinct),
        unanimous=proportion(sum(0 in count for count in shared), len(shared)) if shared else single,
        alpha=krippendorff_alpha(shared) if shared else single,
    )


def krippendorff_alpha(votes: Sequence[Votes]) -> Estimate:
    """Agreement beyond chance. Unlike Fleiss's kappa, it allows pairs to have different numbers of votes."""
    patterns, counts = np.unique(np.array(votes), axis=0, return_counts=True)
    same, different = patterns.T
    draws = np.random.default_rng(0).multinomial(len(votes), counts / len(votes), RESAMPLES)
    weights = np.vstack([counts, draws])
    yes, no = weights @ same, weights @ different
    if not (yes[0] and no[0]):
        return Estimate.undefined(Phrase("all the votes are alike", "все голоса одинаковы"))
    with np.errstate(invalid="ignore"):
        alphas = 1 - (yes + no - 1) * (weights @ (same * different / (same + different - 1))) / (yes * no)
    low, high = percentile_limits(alphas[1:])
    if not low < high:
        return Estimate(
            float(alphas[0]), None, None, Phrase("none: the votes do not vary", "нет: голоса не расходятся")
        )
    return Estimate(float(alphas[0]), float(low), float(high), Phrase("bootstrap of pairs", "бутстреп по парам"))
