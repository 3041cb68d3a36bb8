"""Small studies, and the article's formulas written out plainly to check against."""

import random
from itertools import combinations, permutations
from statistics import mean

import numpy as np
import polars as pl

from konsilium.panel.evaluation import evaluate_panel

EXPERTS = ["e1", "e2", "e3"]


class NeighbourMatcher:
    """Diagnoses are numbers, and neighbours match: 1 = 2 and 2 = 3, but 1 ≠ 3."""

    name = "neighbours"

    def __init__(self, by_distance=(1.0, 0.9)):
        self.by_distance, self.asked = dict(enumerate(by_distance)), []

    def probability(self, a, b):
        return self.by_distance.get(abs(int(a) - int(b)), 0.0)

    def probabilities(self, pairs):
        self.asked += pairs
        return np.array([self.probability(a, b) for a, b in pairs])

    def unrecognised(self, diagnoses):
        return [text for text in diagnoses if text == "0"]


def long_table(study):
    """A study is {rater: {case: list}}."""
    rows = [
        (str(case), rater, rank, diagnosis)
        for rater, answers in study.items()
        for case, diagnoses in answers.items()
        for rank, diagnosis in enumerate(diagnoses or [None], 1)
    ]
    schema = {"case": pl.String, "rater": pl.String, "rank": pl.Int64, "diagnosis": pl.String}
    return pl.DataFrame(rows, schema=schema, orient="row")


def evaluate(study, experts=EXPERTS, **options):
    table = long_table(study) if isinstance(study, dict) else study
    return evaluate_panel(table, experts, **{"matcher": "exact", "resamples": 500} | options)


def random_study(seed, cases=12, raters=(*EXPERTS, "m1", "m2"), seen=1.0, diagnoses=9):
    pick = random.Random(seed)
    return {
        rater: {
            case: [str(pick.randrange(diagnoses)) for _ in range(pick.randint(0, 5))]
            for case in range(cases)
            if case == 0 or pick.random() < seen
        }
        for rater in raters
    }


def skilled_study(skills, cases=200, seed=1):
    """Each rater names the true diagnosis with its own chance, and otherwise one of its own."""
    pick = random.Random(seed)
    return {
        rater: {case: ["грипп" if pick.random() < skill else f"ошибка {rater}"] for case in range(cases)}
        for rater, skill in (dict.fromkeys(EXPERTS, 0.7) | skills).items()
    }


def overlap(first, second, same):
    """By trying every one-to-one assignment."""
    short, long = sorted([first, second], key=len)
    return max(sum(map(same, short, chosen)) for chosen in permutations(long, len(short)))


def pair_scores(study, experts, a, b, k, same):
    cases = {case for expert in experts for case in study[expert]}
    cases = [case for case in cases if all(case in study[rater] for rater in (a, b) if rater in experts)]
    counts = [overlap(study[a].get(case, [])[:k], study[b].get(case, [])[:k], same) for case in cases]
    return mean(counts) / k**2, mean(count > 0 for count in counts)


def relative_scores(study, experts, rater, k, hardness, same):
    others = [expert for expert in experts if expert != rater]
    own = zip(*(pair_scores(study, experts, rater, other, k, same) for other in others), strict=True)
    among = zip(*(pair_scores(study, experts, a, b, k, same) for a, b in combinations(others, 2)), strict=True)
    scores = []
    for top, bottom in zip(own, among, strict=True):
        divisor = (1 - hardness) * min(bottom) + hardness * mean(bottom)
        scores.append(((1 - hardness) * max(top) + hardness * mean(top)) / divisor if divisor else None)
    return scores
