"""The pairs that people should judge, in order of what they could change."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.votes import VOTE_HEADERS, PairKey, pair_key, read_votes
from konsilium.panel.agreement import Overlaps, case_values
from konsilium.panel.answers import NOTHING, read_tables
from konsilium.panel.comparisons import Comparisons
from konsilium.panel.overlap import count_overlap
from konsilium.panel.results import DoubtfulPair, PanelResult, Score
from konsilium.panel.settings import METRICS, Settings
from konsilium.stats.estimate import Estimate
from konsilium.tables.writer import check_table_path, write_table

_NEAR = 0.01
"""Added to the distance from a limit to 1, so that a limit at 1 does not outweigh all else."""


def rank_doubtful(
    comparisons: Comparisons, overlaps: Overlaps, headlines: Mapping[int, Score], settings: Settings
) -> tuple[DoubtfulPair, ...]:
    """Decide each doubtful pair the other way, alone, and weigh the change in every model's scores
    against the distance that its interval must move to change the verdict. Pairs between two models are left out.
    """
    answers, rater_pairs = comparisons.answers, comparisons.rater_pairs
    sides = [rater_pairs.within(answers.experts), *(rater_pairs.of(model, answers.experts) for model in headlines)]
    side_of, weight = np.full(len(rater_pairs.members), NOTHING), np.zeros(len(rater_pairs.members))
    counts = overlaps.seen.sum(axis=0)
    for side, pairs in enumerate(sides):
        met = [pair for pair in pairs if counts[pair]]
        side_of[met], weight[met] = side, 1 / (counts[met] * len(met))

    question_of, examples = _questions(comparisons)
    asked = question_of[comparisons.cells]
    case, pair, row, column = np.nonzero((asked != NOTHING) & (side_of != NOTHING)[:, None, None])
    shape = len(examples), *overlaps.seen.shape
    question, case, pair = np.unravel_index(
        np.unique(np.ravel_multi_index((asked[case, pair, row, column], case, pair), shape)), shape
    )
    flipped = comparisons.matches()[case, pair] ^ (asked[case, pair] == question[:, None, None])
    before, after = overlaps.by_depth[settings.k], count_overlap(flipped, settings.overlap)

    effects, distances = [np.zeros((len(examples), 1))], [1.0]
    for metric in METRICS:
        totals = case_values(before, metric).sum(axis=0) * weight
        levels = np.array([totals[pairs].sum() for pairs in sides])
        moved = np.tile(levels, (len(examples), 1))
        change = case_values(after, metric) - case_values(before[case, pair], metric)
        np.add.at(moved, (question, side_of[pair]), change * weight[pair])
        with np.errstate(divide="ignore", invalid="ignore"):
            effects.append(np.nan_to_num(moved[:, 1:] / moved[:, :1] - levels[1:] / levels[0], posinf=0, neginf=0))
        distances += [_distance(score.of(metric)) for score in headlines.values()]
    effect = np.hstack(effects)
    urgency = np.abs(effect).round(12) / distances
    names = [None, *[answers.raters[model] for model in headlines] * len(METRICS)]
    cases = np.bincount(np.unique(question * shape[1] + case) // shape[1], minlength=len(examples))
    probability, most = comparisons.probability[examples], urgency.argmax(axis=1)
    return tuple(
        DoubtfulPair(
            *comparisons.texts(examples[q]),
            float(probability[q]),
            int(cases[q]),
            float(effect[q, most[q]]),
            names[most[q]],
        )
        for q in np.lexsort((-cases, -urgency.max(axis=1))).tolist()
        if cases[q]
    )


def _questions(comparisons: Comparisons) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Pairs that differ only in letter case or spacing are one question. Its number by pair, and an example of each."""
    doubtful = np.flatnonzero(comparisons.doubtful)
    numbers: dict[PairKey, int] = {}
    question_of = np.full(len(comparisons.doubtful) + 1, NOTHING, np.int32)
    question_of[doubtful] = [
        numbers.setdefault(pair_key(*comparisons.texts(pair)), len(numbers)) for pair in doubtful.tolist()
    ]
    return question_of, doubtful[np.unique(question_of[doubtful], return_index=True)[1]]


def _distance(score: Estimate) -> float:
    limits = [abs(limit - 1) for limit in (score.low, score.high) if limit is not None]
    return min(*limits, 1.0) + _NEAR if limits else 1.0


def check_doubtful_path(path: str | Path) -> Path:
    """Refuse to overwrite people's votes, or any other table than an unfilled one."""
    path = check_table_path(path)
    if path.exists() and path.stat().st_size:
        [table] = read_tables(path, VOTE_HEADERS)
        if len(table) and (table.columns != VOTE_HEADERS or read_votes([table])):
            problem = Phrase(
                "{} holds votes or other data and would be overwritten. Name a new file.",
                "В {} есть голоса или другие данные, и они были бы стёрты. Укажите новый файл.",
            )
            raise InputError(problem.format(path))
    return path


def write_doubtful(result: PanelResult, path: str | Path) -> None:
    """Write the doubtful pairs as a table to fill in and give back as `judgements`."""
    write_table(result.doubtful_table(), check_doubtful_path(path))
