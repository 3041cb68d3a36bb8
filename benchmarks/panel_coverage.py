"""How often the panel's 95% intervals cover the truth, in simulated studies whose true scores are known exactly.

Run: python -m benchmarks.panel_coverage [RUNS]
"""

import sys
from collections import Counter
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from konsilium.matching.exact import ExactMatcher
from konsilium.panel.agreement import find_overlaps
from konsilium.panel.answers import NOTHING, Answers
from konsilium.panel.comparisons import compare_diagnoses
from konsilium.panel.scoring import Scorer
from konsilium.panel.settings import Settings
from konsilium.progress import no_progress

K = 3
CANDIDATES = 20
CLARITY = (0.3, 1.0, 2.0)
"""A case is hard, usual or easy for everyone at once, which correlates the pairs."""
HARDNESS = (0.0, 0.5, 1.0)
LISTS = np.array(list(permutations(range(CANDIDATES), K)))


@dataclass(frozen=True)
class Scenario:
    name: str
    experts: tuple[float, ...]
    """Their skills: how strongly each prefers the likelier diagnoses."""
    model: float = 1.3
    cases: int = 360
    seen: float = 1.0
    """The chance that an expert sees a case."""


SCENARIOS = [
    Scenario("7 equal experts", (1.0,) * 7),
    Scenario("7 slightly unequal experts", tuple(np.linspace(0.85, 1.15, 7))),
    Scenario("7 unequal experts", tuple(np.linspace(0.5, 1.5, 7))),
    Scenario("3 equal experts", (1.0,) * 3),
    Scenario("4 experts, one guessing", (1.5, 1.5, 1.5, 0.0)),
    Scenario("10 equal experts, each seeing 30% of the cases", (1.0,) * 10, seen=0.3),
    Scenario("3 equal experts, 30 cases", (1.0,) * 3, cases=30),
]


def _list_chances(skill: float, clarity: float) -> np.ndarray:
    """Diagnoses are drawn one after another, without return, in proportion to their weights."""
    weights = np.arange(1, CANDIDATES + 1) ** (-skill * clarity)
    picked = (weights / weights.sum())[LISTS]
    return (picked / (1 - picked.cumsum(axis=1) + picked)).prod(axis=1)


def true_scores(scenario: Scenario) -> dict[tuple[str, float], float]:
    """By summing over every pair of sets of diagnoses."""
    sets, set_of = np.unique(np.sort(LISTS), axis=0, return_inverse=True)
    members = np.eye(CANDIDATES)[sets].sum(axis=1)
    shared = members @ members.T
    chances = {
        skill: np.array([np.bincount(set_of.ravel(), _list_chances(skill, clarity)) for clarity in CLARITY])
        for skill in (*scenario.experts, scenario.model)
    }
    truth = {}
    for name, table in [("rpad", shared), ("rrad", np.minimum(shared, 1))]:
        among = [(chances[a] @ table * chances[b]).sum() for a, b in combinations(scenario.experts, 2)]
        own = [(chances[scenario.model] @ table * chances[expert]).sum() for expert in scenario.experts]
        for h in HARDNESS:
            truth[name, h] = ((1 - h) * max(own) + h * np.mean(own)) / ((1 - h) * min(among) + h * np.mean(among))
    return truth


def simulate(scenario: Scenario, random: np.random.Generator) -> Answers:
    skills = (*scenario.experts, scenario.model)
    clarity = random.choice(CLARITY, scenario.cases)[:, None, None]
    liking = -clarity * np.array(skills)[:, None] * np.log(np.arange(1, CANDIDATES + 1))
    lists = np.argsort(-liking - random.gumbel(size=liking.shape))[..., :K]
    answered = random.random(lists.shape[:2]) < [*[scenario.seen] * len(scenario.experts), 1]
    lists[~answered] = NOTHING
    cases, raters, diagnoses = (tuple(map(str, range(size))) for size in liking.shape)
    failed = np.zeros_like(answered)
    return Answers(cases, raters, len(scenario.experts), diagnoses, lists, answered * K, answered, failed, ())


def coverage(scenario: Scenario, runs: int, resamples: int = 2000) -> dict[tuple[str, float], float]:
    truth, random = true_scores(scenario), np.random.default_rng(72313)
    covered: Counter[tuple[str, float]] = Counter()
    for run in range(runs):
        settings = Settings(K, HARDNESS, "one-to-one", 0.95, resamples, seed=run)
        comparisons = compare_diagnoses(simulate(scenario, random), ExactMatcher(), {}, no_progress)
        scorer = Scorer(comparisons, find_overlaps(comparisons, settings, [K]), settings)
        for score in scorer.scores(len(scenario.experts), K, HARDNESS):
            for name, estimate in [("rpad", score.rpad), ("rrad", score.rrad)]:
                low, high = estimate.low, estimate.high
                covered[name, score.hardness] += low is not None and low <= truth[name, score.hardness] <= high
    return {key: covered[key] / runs for key in truth}


if __name__ == "__main__":
    print("| Panel | " + " | ".join(f"RPAD / RRAD, H = {h:g}" for h in HARDNESS) + " |\n" + "|---" * 4 + "|")
    for scenario in SCENARIOS:
        found = coverage(scenario, int(sys.argv[1]) if sys.argv[1:] else 2000)
        cells = (f"{found['rpad', h]:.1%} / {found['rrad', h]:.1%}" for h in HARDNESS)
        print(f"| {scenario.name} | {' | '.join(cells)} |", flush=True)
